// Turning speed and height: their lines under the timeline, and their values at the playhead.

import { indexAt, nearestIndex } from "../lib/numbers.js";

export const CURVES = [
  { key: "turns_per_s", part: "turning", top: 6, colour: "#7cc0ff", text: (value) => `${value.toFixed(1)} rev/s` },
  { key: "height_m", part: "height", top: 0.6, colour: "#ffb020", text: (value) => `${Math.round(value * 100)} cm` },
];

/** The sizes of the values in view: at most one a pixel, the largest, so that no peak is lost. Null is a gap. */
export function pointsInView(times_s, values, { start_s, end_s, px_per_s }) {
  const [first, past] = [indexAt(times_s, start_s), Math.min(indexAt(times_s, end_s) + 2, times_s.length)];
  const stride = Math.ceil((past - first) / Math.max(1, (end_s - start_s) * px_per_s));
  const points = { x: [], y: [] };
  for (let i = first; i < past; i += stride) {
    const known = values.slice(i, Math.min(i + stride, past)).filter((value) => value !== null);
    points.x.push(times_s[i]);
    points.y.push(known.length ? Math.max(...known.map(Math.abs)) : null);
  }
  return points;
}

export function showValues(curves, time_s, parts) {
  const index = nearestIndex(curves.times_s, time_s);
  for (const { key, part, text } of CURVES) {
    const value = curves[key][index] ?? null;
    parts[part].textContent = value === null ? "unknown" : text(Math.abs(value));
  }
}
