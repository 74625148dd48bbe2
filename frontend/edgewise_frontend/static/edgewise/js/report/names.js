// What the report calls jumps, spins and elements.

import { capital, percent } from "../lib/format.js";

const TYPES = { toe_loop: "toe loop", salchow: "Salchow", loop: "loop", flip: "flip", lutz: "Lutz", axel: "Axel" };
const ROTATIONS = [null, "single", "double", "triple", "quadruple"];
const PARTS = { name: "name", ends: "timing", landed: "outcome" };
const LIST = new Intl.ListFormat("en-GB");

export function jumpName({ type, rotations }) {
  if (type) return capital(rotations ? `${ROTATIONS[rotations]} ${TYPES[type]}` : `${TYPES[type]}, turns unknown`);
  return rotations ? capital(`${ROTATIONS[rotations]} jump, type unknown`) : "Unnamed jump";
}

export function outcome({ landed }) {
  return { true: "Landed", false: "Fall" }[landed] ?? "Landing unknown";
}

export function certainty({ confidence, unsure, likeliest }) {
  return likeliest?.length && !unsure ? `${percent(confidence)} sure` : "";
}

/** Which parts of a jump are the coach's, and what the model makes of it. */
export function credit({ correction }) {
  if (!correction) return "";
  const { added, by, parts, model } = correction;
  const who = LIST.format(by.map((role) => `the ${role}`));
  if (added) return `Added by ${who}.`;
  const whose = `${capital(LIST.format(parts.map((part) => PARTS[part])))} set by ${who}.`;
  if (!model) return `${whose} The model no longer finds this jump.`;
  return parts.includes("name") && model.code ? `${whose} The model read ${model.code}.` : whose;
}

function spinName({ positions }) {
  const held = new Set(positions.map(({ position }) => position));
  if (held.size > 1) return "Combination spin";
  return held.has("other") ? "Spin" : `${capital([...held][0])} spin`;
}

/** Each element with its name, its jumps or spin, and `core_s`: its flights, or all of a spin. */
export function elementsOf({ elements, jumps, spins }) {
  // A result of an earlier version has jumps only.
  elements ??= jumps.map((jump, i) => ({ start_s: jump.entry_s, end_s: jump.exit_s, jumps: [i] }));
  return elements.map(({ start_s, end_s, code, ...element }) => {
    const spin = spins?.[element.spin];
    if (spin) return { start_s, end_s, spin, jumps: [], name: spinName(spin), core_s: [[start_s, end_s]] };
    const members = element.jumps.map((index) => jumps[index]);
    const name = code ? code + (members.some((jump) => jump.unsure) ? " ?" : "") : "Jump";
    return { start_s, end_s, jumps: members, name, core_s: members.map((jump) => [jump.takeoff_s, jump.landing_s]) };
  });
}

export function middle_s(jump) {
  return (jump.takeoff_s + jump.landing_s) / 2;
}
