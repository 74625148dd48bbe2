// Draws a pose on a canvas.

import { COLOURS } from "../lib/angles.js";
import { clamp } from "../lib/numbers.js";

export const OUTLINE = "rgb(8 16 28 / 0.7)";

/** The canvas's context, cleared, with a pixel for each of the screen's. */
export function blankContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  context.lineCap = "round";
  return context;
}

/** Points as fractions of the picture, in the pixels of the canvas that covers it. */
export function onCanvas(points, { width, height }) {
  return points.map((point) => point && [point[0] * width, point[1] * height]);
}

/** Thin on a distant skater, whom the lines would otherwise hide. */
function lineWidth(points) {
  const extents = [0, 1].map((axis) => points.map((point) => point[axis])).map((v) => Math.max(...v) - Math.min(...v));
  return clamp(Math.max(...extents) / 90, 1.25 * devicePixelRatio, 4 * devicePixelRatio);
}

/** Strokes the context's path. Dashes mean inferred. */
export function stroke(context, colour, width, dashed = false) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dashed ? [width, 2.5 * width] : []);
  context.stroke();
}

export function drawLine(context, [from, to], ...style) {
  context.beginPath();
  context.moveTo(from[0], from[1]);
  context.lineTo(to[0], to[1]);
  stroke(context, ...style);
}

/** Filled on the left and hollow on the right, so that colour is not the only sign. */
export function drawJoints(context, { ends, side }, width) {
  if (side === "centre") return;
  context.fillStyle = side === "left" ? COLOURS.left : "#08101c";
  for (const [x, y] of ends) {
    context.beginPath();
    context.arc(x, y, width * 1.1, 0, 2 * Math.PI);
    context.fill();
    stroke(context, COLOURS[side], width / 2);
  }
}

/** Those of `bones` whose two `points` are known. */
export function placedBones(bones, points) {
  return bones
    .map(([from, to, side]) => ({ joints: [from, to], ends: [points[from], points[to]], side }))
    .filter(({ ends }) => ends.every(Boolean));
}

/** Over the picture. Without points the canvas is cleared. */
export function drawSkeleton(canvas, fractions, bones) {
  const context = blankContext(canvas);
  if (!fractions) return;
  const points = onCanvas(fractions, canvas);
  const placed = placedBones(bones, points);
  const width = lineWidth(points.filter(Boolean));
  for (const { ends } of placed) drawLine(context, ends, OUTLINE, width * 1.8);
  for (const { ends, side } of placed) drawLine(context, ends, COLOURS[side], width);
  for (const bone of placed) drawJoints(context, bone, width);
}
