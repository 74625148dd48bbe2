// Keyboard control. The report's template lists these keys for the user.

import { clamp } from "../lib/numbers.js";

function changeSpeed(speeds, by) {
  const options = [...speeds.querySelectorAll("input")];
  options[clamp(options.findIndex((option) => option.checked) + by, 0, options.length - 1)].click();
}

/** Whether the focused element has its own use for this key. */
function isTaken({ target, key }) {
  if (target.closest("dialog, select, input:not([type=range], [type=radio])")) return true;
  return key === " " && target.matches("button, summary");
}

/** The player's own keys, and `more` actions by their key in lower case. `layout` holds the page's buttons. */
export function connectPlayerKeys(player, { speeds, layout }, more = {}) {
  const move = (direction) => (event) =>
    event.shiftKey || !player.times_s.length ? player.seek(player.position_s + direction) : player.step(direction);
  const actions = {
    " ": () => player.toggle(),
    k: () => player.toggle(),
    arrowleft: move(-1),
    arrowright: move(1),
    home: () => player.seek(0),
    end: () => player.seek(player.duration_s),
    "-": () => changeSpeed(speeds, -1),
    "+": () => changeSpeed(speeds, 1),
    "=": () => changeSpeed(speeds, 1),
    ...more,
  };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    action(event);
  });
  // A button clicked with the mouse would otherwise keep the focus, and with it the space bar.
  layout.addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  });
}

export function connectKeys(player, elements, editor, angles, parts) {
  connectPlayerKeys(player, parts, {
    p: () => elements.loopNeighbour(-1),
    n: () => elements.loopNeighbour(1),
    escape: () => (player.loop ? player.setLoop(null) : editor.close()),
    c: () => editor.openNearest(),
    a: () => parts.addJump.click(),
    t: () => editor.setEndHere("takeoff_s"),
    l: () => editor.setEndHere("landing_s"),
    s: () => parts.skeleton.click(),
    j: ({ shiftKey }) => angles.stepJoint(shiftKey ? -1 : 1),
    g: () => parts.showArcs.click(),
    d: () => parts.showModel.click(),
    m: () => parts.mute.click(),
    f: () => parts.fullscreen.click(),
    w: () => parts.wrongPerson.click(),
    "?": () => parts.help.click(),
  });
  parts.help.addEventListener("click", () => parts.keys.showModal());
}
