// The sensors in the files, each with the body segment that it is taken to sit on.

import { angleName } from "../lib/angles.js";
import { fromTemplate, say } from "../lib/dom.js";
import { capital, clock, facts, percent } from "../lib/format.js";

const SIDE_GUESSED = "Its name gives no side. Check the one chosen.";

function createRow({ key, file, kind, rate_hz, duration_s, lost_share, angle }, assign) {
  const row = fromTemplate("sensor-row");
  row.name.textContent = key;
  const lost = lost_share >= 0.01 && `${percent(lost_share)} of its samples lost`;
  const source = !file.startsWith(`${key}.`) && file;
  const length = `${clock(duration_s, 0)} long`;
  row.facts.textContent = facts(capital(kind), `${Math.round(rate_hz)} Hz`, length, lost, source);
  say(row.angle, angle && angleName(angle));
  row.segment.hidden = Boolean(angle);
  row.segment.ariaLabel = `Body segment of ${key}`;
  row.segment.onchange = () => assign(key, row.segment.value || null);
  return row;
}

/** Returns the function that shows a newer state. */
export function sensorList(parts, assign) {
  let shown = "";
  let rows = [];
  return ({ sensors, assignment, missing }) => {
    // Rows are kept while the sensors stay the same, so that an open list stays open.
    const listed = JSON.stringify(sensors, ["key", "file", "duration_s"]);
    if (shown !== listed) {
      shown = listed;
      rows = sensors.map((sensor) => createRow(sensor, assign));
      parts.sensors.replaceChildren(...rows.map((row) => row.root));
    }
    sensors.forEach(({ key, segment, side_guessed, caveat }, i) => {
      // A choice shows before the worker has come to it.
      rows[i].segment.value = (Object.hasOwn(assignment, key) ? assignment[key] : segment) ?? "";
      say(rows[i].caveat, facts(side_guessed && SIDE_GUESSED, caveat));
    });
    parts.sensorCard.hidden = !sensors.length;
    say(parts.missing, missing);
  };
}
