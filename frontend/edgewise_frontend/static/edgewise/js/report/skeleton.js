// Draws one pose on the canvas that covers the picture.

import { COLOURS } from "../lib/angles.js";
import { clamp } from "../lib/numbers.js";

const OUTLINE = "rgb(8 16 28 / 0.7)";

function fitToScreen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Thin on a distant skater, whom the lines would otherwise hide. */
function lineWidth(points) {
  const extents = [0, 1].map((axis) => points.map((point) => point[axis])).map((v) => Math.max(...v) - Math.min(...v));
  return clamp(Math.max(...extents) / 90, 1.25 * devicePixelRatio, 4 * devicePixelRatio);
}

function drawBone(context, [from, to], colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
}

/** Filled on the left and hollow on the right, so that colour is not the only sign. */
function drawJoint(context, point, side, width) {
  context.strokeStyle = COLOURS[side];
  context.fillStyle = side === "left" ? COLOURS.left : "#08101c";
  context.lineWidth = width / 2;
  context.beginPath();
  context.arc(...point, width * 1.1, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

/** A null pose clears the canvas. */
export function drawSkeleton(canvas, pose) {
  fitToScreen(canvas);
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (!pose) return;
  const points = pose.points.map((point) => point && [point[0] * canvas.width, point[1] * canvas.height]);
  const bones = pose.bones
    .map(([from, to, side]) => ({ ends: [points[from], points[to]], side }))
    .filter(({ ends }) => ends.every(Boolean));
  const width = lineWidth(points.filter(Boolean));
  context.lineCap = "round";
  for (const { ends } of bones) drawBone(context, ends, OUTLINE, width * 1.8);
  for (const { ends, side } of bones) drawBone(context, ends, COLOURS[side], width);
  for (const { ends, side } of bones.filter((bone) => bone.side !== "centre")) {
    for (const end of ends) drawJoint(context, end, side, width);
  }
}
