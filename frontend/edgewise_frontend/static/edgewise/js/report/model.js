// The skeleton in 3D, turned by mouse, finger or arrow keys. It has no perspective, so that a side view shows a
// joint's true bend.

import { COLOURS } from "../lib/angles.js";
import { ARROWS, say } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { finder, minus } from "./body-frame.js";
import { blankContext, drawJoints, drawLine, placedBones, stroke } from "./skeleton.js";

const QUARTER = Math.PI / 2;
// Just enough to see the ground.
const TILT = 0.14;
// As [yaw, pitch], from the yaw at which the athlete faces the viewer.
const VIEWPOINTS = {
  camera: () => [0, TILT],
  front: (facing) => [facing, TILT],
  side: (facing) => [facing - QUARTER, TILT],
  top: (facing) => [facing + 2 * QUARTER, QUARTER],
};
const TURN_PER_PX = 0.012;
const TURN_PER_KEY = Math.PI / 18;
const ROOM_M = { width: 1.6, height: 2.3 };
const CENTRE_M = 1;
const GROUND_M = 0.75;
const TILE_M = 0.25;
const HEAD_M = 0.09;

/** A point in metres as [right, up, away] for a viewer who has gone round by `yaw` and looks down by `pitch`. */
function turned([x, y, z], yaw, pitch) {
  const ahead = y * Math.cos(yaw) - x * Math.sin(yaw);
  const [cos, sin] = [Math.cos(pitch), Math.sin(pitch)];
  return [x * Math.cos(yaw) + y * Math.sin(yaw), z * cos + ahead * sin, ahead * cos - z * sin];
}

/** A round patch under the athlete. Its lines belong to the floor, and so pass by if the athlete travels. */
function groundLines(centre) {
  const lines = [];
  for (const axis of [0, 1]) {
    for (let at = Math.ceil((centre[axis] - GROUND_M) / TILE_M) * TILE_M; at < centre[axis] + GROUND_M; at += TILE_M) {
      const reach = Math.sqrt(Math.max(0, GROUND_M ** 2 - (at - centre[axis]) ** 2));
      lines.push([-reach, reach].map((by) => [centre[0] + by, centre[1] + by, 0].with(axis, at)));
    }
  }
  return lines;
}

/** About the nose, which is the head's only point. */
function drawHead(context, find, radius, width) {
  const [neck, head] = ["shoulder", "nose"].map(find);
  if (!neck || !head) return;
  drawLine(context, [neck, head], COLOURS.centre, width);
  context.beginPath();
  context.arc(head[0], head[1], radius, 0, 2 * Math.PI);
  context.fillStyle = "#2a384c";
  context.fill();
  stroke(context, COLOURS.centre, width / 2);
}

export class Model {
  #frame = null;
  #yaw = 0;
  #pitch = TILT;
  #facing = 0;

  constructor({ modelCanvas, modelNote, viewpoints }) {
    Object.assign(this, { canvas: modelCanvas, note: modelNote });
    new ResizeObserver(() => this.#draw()).observe(modelCanvas);
    for (const button of viewpoints.children) {
      button.addEventListener("click", () => this.#look(...VIEWPOINTS[button.value](this.#facing)));
    }
    this.#connectPointer(modelCanvas);
    modelCanvas.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#turn(...ARROWS[event.key].map((step) => step * TURN_PER_KEY));
    });
  }

  /** `frame` is null while there is none to show. */
  show(frame) {
    this.#frame = frame;
    this.#draw();
  }

  #connectPointer(canvas) {
    let last = null;
    // The focus would take the arrow keys away from the video.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      last = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerId !== last?.pointerId) return;
      this.#turn((event.clientX - last.clientX) * TURN_PER_PX, (event.clientY - last.clientY) * TURN_PER_PX);
      last = event;
    });
    canvas.addEventListener("lostpointercapture", () => (last = null));
  }

  #turn(right, down) {
    this.#look(this.#yaw - right, clamp(this.#pitch + down, 0, QUARTER));
  }

  #look(yaw, pitch) {
    [this.#yaw, this.#pitch] = [yaw, pitch];
    this.#draw();
  }

  #draw() {
    const context = blankContext(this.canvas);
    const { frames, row } = this.#frame ?? {};
    const find = frames && finder(frames.points_m[row], frames.joints);
    const hips = find?.("hip");
    say(this.note, hips === null ? "Unknown in this frame" : "Drag to turn");
    if (!hips) return;
    const [across_x, across_y] = minus(find("left_hip"), hips);
    this.#facing = Math.atan2(across_y, across_x);

    const { width, height } = this.canvas;
    const px_per_m = Math.min(width / ROOM_M.width, height / ROOM_M.height);
    const centre = hips.with(2, Math.max(CENTRE_M, hips[2]));
    const place = (point) => {
      const [right, up, away] = turned(minus(point, centre), this.#yaw, this.#pitch);
      return [width / 2 + right * px_per_m, height / 2 - up * px_per_m, away];
    };
    for (const line of groundLines(centre)) drawLine(context, line.map(place), "#44566f", devicePixelRatio);

    const points = frames.points_m[row].map((point) => point && place(point));
    const line_px = px_per_m / 45;
    const away = ({ ends }) => ends[0][2] + ends[1][2];
    for (const bone of placedBones(frames.bones, points).sort((a, b) => away(b) - away(a))) {
      const inferred = bone.joints.some((joint) => frames.inferred_points[row].includes(joint));
      drawLine(context, bone.ends, COLOURS[bone.side], inferred ? 0.7 * line_px : line_px, inferred);
      drawJoints(context, bone, line_px);
    }
    drawHead(context, finder(points, frames.joints), HEAD_M * px_per_m, line_px);
  }
}
