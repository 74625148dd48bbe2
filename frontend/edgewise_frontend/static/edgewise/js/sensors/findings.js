// The alignment's verdict, and the error figures that only matching recordings get.

import { angleName } from "../lib/angles.js";
import { fromTemplate, say } from "../lib/dom.js";
import { facts, percent } from "../lib/format.js";

const VERDICTS = {
  matched: "The recordings match",
  too_short: "Too short to align",
  ambiguous: "The alignment is not certain",
  mismatch: "The recordings do not match",
};

/** "−3.2°", and with `signed` also "+3.2°". */
export function tenths(value_deg, signed = false) {
  const format = { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: signed ? "exceptZero" : "auto" };
  return `${value_deg.toLocaleString("en", format).replace("-", "−")}°`;
}

/** What an offset that was set by hand goes against. */
function overruled({ verdict, quality, automatic }) {
  if (automatic.verdict === "matched") {
    const better = automatic.quality >= quality + 0.01;
    return better && `The automatic alignment fits better: there the curves are ${percent(automatic.quality)} alike.`;
  }
  const found = `Edgewise's own verdict was “${VERDICTS[automatic.verdict]}”.`;
  return verdict === "matched" && `${found} The figures are only as right as the offset that was set by hand.`;
}

function showVerdict(alignment, parts, canEdit) {
  const { verdict, message, quality, by_hand } = alignment;
  parts.verdict.dataset.verdict = verdict;
  say(parts.verdictTitle, VERDICTS[verdict]);
  say(parts.verdictMessage, message);
  const likeness = quality !== null && `The curves are ${percent(quality)} alike`;
  say(parts.quality, facts(by_hand ? "Aligned by hand" : likeness && "Automatic alignment", likeness));
  say(parts.overruled, by_hand && overruled(alignment));
  parts.advice.hidden = verdict !== "mismatch" || alignment.automatic.verdict !== "mismatch" || !canEdit;
  parts.noFigures.hidden = verdict === "matched";
  parts.confirmation.hidden = verdict !== "ambiguous" || by_hand || !canEdit;
}

function errorRow([angle, { mae_deg, rmse_deg, bias_deg, correlation }], chosen) {
  const row = fromTemplate("error-row");
  row.root.dataset.angle = angle;
  row.root.ariaCurrent = angle === chosen ? "true" : null;
  row.name.textContent = angleName(angle);
  row.mae.textContent = tenths(mae_deg);
  row.rmse.textContent = tenths(rmse_deg);
  row.bias.textContent = tenths(bias_deg, true);
  row.correlation.textContent = correlation?.toFixed(2).replace("-", "−") ?? "unknown";
  return row.root;
}

export function showFindings({ alignment, figures, angle }, { imu, can_edit }, parts) {
  parts.findings.ariaBusy = "false";
  parts.verdict.hidden = !alignment;
  if (alignment) showVerdict(alignment, parts, can_edit);
  const rows = Object.entries(figures);
  parts.figures.hidden = !rows.length;
  parts.errors.replaceChildren(...rows.map((row) => errorRow(row, angle)));
  const unseen = Object.keys(imu.notes).filter((name) => !figures[name]);
  say(parts.unseen, unseen.length && `Too few frames to compare: ${unseen.map(angleName).join(", ").toLowerCase()}.`);
  const removed = rows
    .filter(([, { offset_removed_deg }]) => offset_removed_deg !== null)
    .map(([name, { offset_removed_deg }]) => `${angleName(name).toLowerCase()} ${tenths(offset_removed_deg, true)}`);
  say(parts.removed, removed.length && `Offset removed from the video's angles: ${removed.join(", ")}.`);
  parts.nothingRemoved.hidden = removed.length > 0;
}
