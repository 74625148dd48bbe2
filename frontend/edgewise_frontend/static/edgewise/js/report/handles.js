// The two handles on the timeline by which the jump in hand is moved, with a finger, the mouse or the arrow keys.

import { clock } from "../lib/format.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

function connectHandle(handle, { player, editor, timeline }) {
  const { end } = handle.dataset;
  /** How far from the end the pointer took hold, while it does. */
  let grip_s = null;
  /** Where the handle was dragged to, until the server has answered. */
  let dragged_s = null;
  const place = () => {
    const time_s = dragged_s ?? editor.jump?.[end];
    handle.hidden = time_s === undefined || !timeline.shows(time_s);
    if (handle.hidden) return;
    handle.style.left = `${timeline.x(time_s)}px`;
    Object.assign(handle, { ariaValueNow: time_s, ariaValueMax: player.duration_s, ariaValueText: clock(time_s) });
  };
  const letGo = () => {
    if (grip_s === null) dragged_s = null;
    place();
  };

  handle.addEventListener("pointerdown", (event) => {
    event.stopPropagation();
    if (event.button !== 0) return;
    grip_s = timeline.timeAt(event) - (dragged_s ?? editor.jump[end]);
    handle.setPointerCapture(event.pointerId);
    player.pauseAt(editor.jump[end]);
  });
  handle.addEventListener("pointermove", (event) => {
    if (grip_s === null || !editor.jump) return;
    const time_s = player.frameNear(timeline.timeAt(event) - grip_s);
    if (time_s === (dragged_s ?? player.frameNear(editor.jump[end])) || !timeline.shows(time_s)) return;
    player.pauseAt((dragged_s = time_s));
    place();
  });
  handle.addEventListener("pointerup", () => {
    const moved = grip_s !== null && dragged_s !== null;
    grip_s = null;
    if (moved) editor.setEnd(end, dragged_s).then(letGo);
  });
  handle.addEventListener("pointercancel", () => {
    grip_s = null;
    letGo();
  });
  handle.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    editor.nudge(end, ARROWS[event.key]);
  });
  editor.addEventListener("jump", place);
  timeline.addEventListener("view", place);
}

export function connectHandles(player, editor, timeline, { track }) {
  editor.addEventListener("jump", () => timeline.closeIn(editor.jump));
  for (const handle of track.querySelectorAll(".handle")) connectHandle(handle, { player, editor, timeline });
}
