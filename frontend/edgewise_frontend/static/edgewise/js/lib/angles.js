// The joint angles' names and colours. An angle is a side and a joint, such as left_knee, or else trunk_lean.

import { capital } from "./format.js";

// Orange and blue stay apart for colour-blind eyes.
export const COLOURS = { left: "#ffb020", right: "#38bdf8", centre: "#ffffff" };

/** left, right or centre */
export function sideOf(angle) {
  return angle.match(/^(left|right)_/)?.[1] ?? "centre";
}

export function jointOf(angle) {
  return angle.replace(/^(left|right)_/, "");
}

export function anglesOf(joint) {
  return joint === "trunk_lean" ? [joint] : [`left_${joint}`, `right_${joint}`];
}

/** "Left knee" */
export function angleName(angle) {
  return capital(angle.replace("_", " "));
}

/** A whole number with a true minus sign, as "−12°" or with a `unit` of "°/s". */
export function degrees(value, unit = "°", inferred = false) {
  if (value === null) return "unknown";
  // Set apart, or the tilde would be read as a minus sign.
  return `${inferred ? "~\u202f" : ""}${String(Math.round(value)).replace("-", "−")}${unit}`;
}
