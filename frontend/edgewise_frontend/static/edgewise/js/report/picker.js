// "Wrong person?": the user points at the athlete on the picture, by mouse, finger or arrow keys.

import { ARROWS } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";

/** `onPick` gets the shown frame's time and the point, as fractions of the picture. */
export function connectPicker(player, { wrongPerson, picker, crosshair, pickHint, stopPicking, stage }, onPick) {
  const point = { x: 0.5, y: 0.5 };
  const aim = (x, y) => {
    Object.assign(point, { x: clamp(x, 0, 1), y: clamp(y, 0, 1) });
    Object.assign(crosshair.style, { left: `${point.x * 100}%`, top: `${point.y * 100}%` });
  };
  const setPicking = (picking) => {
    picker.hidden = pickHint.hidden = !picking;
    wrongPerson.ariaPressed = String(picking);
    (picking ? picker : stage).focus({ preventScroll: true });
    if (!picking) return;
    player.setLoop(null);
    player.video.pause();
    stage.scrollIntoView({ block: "nearest" });
  };
  const pick = () => {
    setPicking(false);
    onPick({ time_s: player.shown_s, ...point });
  };

  wrongPerson.addEventListener("click", () => setPicking(picker.hidden));
  stopPicking.addEventListener("click", () => setPicking(false));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !picker.hidden && setPicking(false));
  picker.addEventListener("click", ({ clientX, clientY }) => {
    const box = picker.getBoundingClientRect();
    aim((clientX - box.left) / box.width, (clientY - box.top) / box.height);
    pick();
  });
  picker.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter") return;
    event.preventDefault();
    const step = event.shiftKey ? 0.05 : 0.01;
    if (arrow) aim(point.x + arrow[0] * step, point.y + arrow[1] * step);
    else pick();
  });
}
