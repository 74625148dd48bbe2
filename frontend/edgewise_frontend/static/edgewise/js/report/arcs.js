// Angles on the picture. The number is the angle in 3D; the arc only shows where it lies, as the camera sees it.

import { COLOURS, jointOf, sideOf } from "../lib/angles.js";
import { clamp } from "../lib/numbers.js";
import { finder, minus, valueText } from "./body-frame.js";
import { blankContext, drawLine, onCanvas, OUTLINE, stroke } from "./skeleton.js";

const UP = [0, -1];

/** A quarter turn of the shank, towards the foot. */
function squareTo([x, y], foot) {
  return y * foot[0] - x * foot[1] > 0 ? [y, -x] : [-y, x];
}

// The parts that each arc stands on, and from those its tip, the direction of 0° and the limb's direction.
const bend = (before, tip, after) => [tip, minus(tip, before), minus(after, tip)];
const ARCS = {
  knee: [["hip", "knee", "ankle"], bend],
  hip: [["shoulder", "hip", "knee"], bend],
  elbow: [["shoulder", "elbow", "wrist"], bend],
  shoulder: [["hip", "shoulder", "elbow"], (hip, tip, elbow) => [tip, minus(hip, tip), minus(elbow, tip)]],
  ankle: [
    ["knee", "ankle", "heel", "toe"],
    (knee, tip, heel, toe) => [tip, squareTo(minus(tip, knee), minus(toe, heel)), minus(toe, heel)],
  ],
  trunk_lean: [["hip", "shoulder"], (tip, shoulder) => [tip, UP, minus(shoulder, tip)]],
};

/** Where an angle's arc lies: from the direction `start` through `sweep` radians. Null if a point is missing. */
export function arcOf(angle, points, joints) {
  const [parts, sides] = ARCS[jointOf(angle)];
  const ends = parts.map((part) => angle.replace(jointOf(angle), part)).map(finder(points, joints));
  if (!ends.every(Boolean)) return null;
  const [tip, zero, limb] = sides(...ends);
  const sweep = Math.atan2(zero[0] * limb[1] - zero[1] * limb[0], zero[0] * limb[0] + zero[1] * limb[1]);
  return { tip, start: Math.atan2(zero[1], zero[0]), sweep, limb_px: Math.hypot(...limb), ends };
}

function drawArc(context, { tip, start, sweep, radius, colour, inferred }) {
  const width = 1.75 * devicePixelRatio;
  const along = (direction) => [Math.cos(direction), Math.sin(direction)].map((v, i) => tip[i] + 1.35 * radius * v);
  const outline = () => {
    context.beginPath();
    context.arc(...tip, radius, start, start + sweep, sweep < 0);
  };
  outline();
  context.lineTo(...tip);
  context.fillStyle = `${colour}${inferred ? "1a" : "55"}`;
  context.fill();
  outline();
  if (!inferred) stroke(context, OUTLINE, 2 * width);
  stroke(context, colour, width, inferred);
  for (const edge of [start, start + sweep]) drawLine(context, [tip, along(edge)], colour, width * 0.7, inferred);
}

/** Beside the joint's left and right limbs both, and below any label that is already there. */
function drawLabels(context, arcs) {
  const { width, height } = context.canvas;
  const size = clamp(Math.min(width, height) / 26, 13 * devicePixelRatio, 22 * devicePixelRatio);
  const taken = [];
  context.font = `700 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  context.textBaseline = "middle";
  for (const { joint, tip, text, colour, inferred } of arcs) {
    const both = arcs.filter((arc) => arc.joint === joint);
    const beside = Math.max(...both.flatMap(({ ends, radius }) => ends.map(([x]) => x + radius)));
    const box = { width: context.measureText(text).width + 0.7 * size, height: 1.45 * size };
    box.x = clamp(beside + size / 2, 0, width - box.width);
    box.y = clamp(tip[1] - box.height, 0, height - 2 * box.height);
    const covers = ({ x, y }) => Math.abs(x - box.x) < box.width && Math.abs(y - box.y) < box.height;
    while (taken.some(covers)) box.y = taken.find(covers).y + box.height + 2;
    taken.push(box);
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, size / 3);
    context.fillStyle = "rgb(8 16 28 / 0.85)";
    context.fill();
    if (inferred) stroke(context, colour, devicePixelRatio, true);
    context.fillStyle = colour;
    context.fillText(text, box.x + 0.35 * size, box.y + 0.54 * box.height);
  }
}

/** `frame` is null while there is none to show. */
export function drawArcs(canvas, frame, angles) {
  const context = blankContext(canvas);
  if (!frame) return;
  const { frames, row } = frame;
  const points = onCanvas(frames.points_in_picture[row], canvas);
  const arcs = angles.flatMap((angle) => {
    const arc = frames.angles_deg[angle][row] !== null && arcOf(angle, points, frames.joints);
    if (!arc) return [];
    const side = sideOf(angle);
    const radius = clamp(0.5 * arc.limb_px, 12 * devicePixelRatio, 60 * devicePixelRatio);
    const name = { left: "L", right: "R" }[side]?.concat(angles.length > 2 ? ` ${jointOf(angle)}` : "") ?? "Trunk";
    const text = `${name} ${valueText(frame, angle)}`;
    const inferred = frames.inferred_angles[angle][row];
    return { ...arc, radius, text, inferred, joint: jointOf(angle), colour: COLOURS[side] };
  });
  for (const arc of arcs) drawArc(context, arc);
  drawLabels(context, arcs);
}
