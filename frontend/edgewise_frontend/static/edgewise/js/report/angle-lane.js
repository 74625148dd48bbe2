// The timeline's lane of joint angles. Left is thick and right is thin, inferred is dotted, and unknown is a gap.

import { COLOURS, sideOf } from "../lib/angles.js";
import { GRID } from "../lib/plot.js";

const WIDTHS_PX = { left: 3.5, right: 1.75, centre: 2.5 };
// A joint that barely moves must not fill the lane with its noise.
const SCALES = { deg: { ticksuffix: "°", leastSpan: 40 }, "deg/s": { ticksuffix: "°/s", leastSpan: 200 } };
// Kept free for the lane's label.
const LABEL_PX = 20;

function traces([angle, parts]) {
  const side = sideOf(angle);
  return Object.entries(parts).map(([part, { times_s, values }]) => ({
    type: "scatter",
    mode: "lines",
    name: `${angle} ${part}`,
    x: times_s,
    y: values,
    line: { color: COLOURS[side], width: WIDTHS_PX[side], dash: part === "seen" ? "solid" : "2px,4px" },
    hoverinfo: "skip",
  }));
}

/** `angles` is an answer of the angles route, or null before the first. */
export function angleLane(angles, height_px) {
  if (!angles) return { traces: [], axis: { visible: false } };
  const lines = Object.entries(angles.curves).flatMap(traces);
  const { ticksuffix, leastSpan } = SCALES[angles.unit];
  const values = lines.flatMap(({ y }) => y).filter((value) => value !== null);
  const low = Math.min(0, ...values);
  const span = Math.max(low + leastSpan, ...values) - low;
  const range = [low - 0.06 * span, low + (span * height_px) / (height_px - LABEL_PX)];
  const ticks = { ticksuffix, side: "right", ticklabelposition: "inside top", nticks: Math.round(height_px / 20) };
  return { traces: lines, axis: { range, ...ticks, gridcolor: GRID, zerolinecolor: "#55647a" } };
}
