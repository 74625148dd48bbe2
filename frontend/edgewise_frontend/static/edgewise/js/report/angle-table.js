// The table of angles: each one's value at the playhead, and its range, peak speed and error over a stretch.

import { angleName, anglesOf, degrees, sideOf } from "../lib/angles.js";
import { connectToggle, fromTemplate, isPressed, say } from "../lib/dom.js";
import { capital, percent } from "../lib/format.js";
import { valueText } from "./body-frame.js";

const WELL_SEEN = 0.9;

/** Left against right in words. It is `clear` if it exceeds the two sides' errors together, at each end of a range. */
function difference({ range_deg, mean_deg }, left, right) {
  const side = (value) => (value > 0 ? "left" : "right");
  const phrases = [
    [range_deg / 2, `${side(range_deg)} range ${degrees(Math.abs(range_deg))} larger`],
    [mean_deg, `${side(mean_deg)} ${degrees(Math.abs(mean_deg))} more on average`],
  ];
  const known = left.error_deg !== null && right.error_deg !== null;
  const limit_deg = known ? left.error_deg + right.error_deg : 0.5;
  const beyond = phrases.filter(([value]) => Math.abs(value) > limit_deg).map(([, phrase]) => phrase);
  // Each side's own range may then say otherwise.
  const where = Math.min(left.seen_share, right.seen_share) < WELL_SEEN ? " where both are seen" : "";
  if (beyond.length) return { text: capital(beyond.join(", ")) + where, clear: known };
  return { text: `Ranges ${degrees(Math.abs(range_deg))} apart${where}${known ? ", within the error" : ""}` };
}

function showFigure(element, text) {
  say(element, text);
  element.classList.toggle("words", !text.includes("°"));
}

function showExtremes(row, extremes) {
  const { min_deg, max_deg, range_deg = null, peak_speed_deg_s = null, error_deg = null, seen_share } = extremes ?? {};
  showFigure(row.range, extremes ? degrees(range_deg) : "not seen");
  say(row.ends, extremes && `${degrees(min_deg, "")} to ${degrees(max_deg)}`);
  showFigure(row.peak, degrees(peak_speed_deg_s, "°/s"));
  // Rounded up, so that it never looks smaller than it is.
  showFigure(row.error, error_deg === null ? "unknown" : `± ${degrees(Math.ceil(error_deg))}`);
  say(row.seen, seen_share < WELL_SEEN && `seen ${percent(seen_share)}`);
}

export class AngleTable {
  #groups = new Map();
  #rows = new Map();

  /** `onChoose` gets a joint whose name was tapped. */
  constructor(table, joints, { onChoose, onPin }) {
    for (const joint of joints) {
      const group = fromTemplate("joint-rows");
      group.name.textContent = angleName(joint);
      group.name.addEventListener("click", () => onChoose(joint));
      group.pin.ariaLabel = `Keep ${angleName(joint).toLowerCase()} on the video`;
      connectToggle(group.pin, onPin);
      group.root.append(...anglesOf(joint).map((angle) => this.#addRow(angle)));
      this.#groups.set(joint, group);
      table.append(group.root);
    }
  }

  /** The joints to draw on the video, whichever is chosen. */
  get pinned() {
    return [...this.#groups].filter(([, { pin }]) => isPressed(pin)).map(([joint]) => joint);
  }

  showChosen(chosen) {
    for (const [joint, { root }] of this.#groups) root.classList.toggle("chosen", joint === chosen);
  }

  showFrame(frame) {
    for (const [angle, { now }] of this.#rows) showFigure(now, frame ? valueText(frame, angle) : "…");
  }

  showSummary({ angle_summary, left_right }) {
    for (const [angle, row] of this.#rows) showExtremes(row, angle_summary[angle]);
    for (const [joint, group] of this.#groups) {
      const sides = anglesOf(joint).map((angle) => angle_summary[angle]);
      const { text = "", clear = false } = left_right[joint] ? difference(left_right[joint], ...sides) : {};
      group.difference.textContent = text;
      group.difference.classList.toggle("clear", clear);
    }
  }

  #addRow(angle) {
    const row = fromTemplate("angle-row");
    row.root.dataset.angle = angle;
    row.root.dataset.side = sideOf(angle);
    row.side.textContent = sideOf(angle) === "centre" ? "Lean" : capital(sideOf(angle));
    this.#rows.set(angle, row);
    return row.root;
  }
}
