// What the report assumes about slow motion, and the form that corrects it.

import { say } from "../lib/dom.js";
import { rate } from "../lib/format.js";

function source({ capture_fps, tagged_capture_fps }) {
  const tag = tagged_capture_fps
    ? `The file says it was filmed at ${rate(tagged_capture_fps)}.`
    : "The file does not say that it is slow motion.";
  return capture_fps ? `Set by hand to ${rate(capture_fps)}. ${tag}` : tag;
}

/** The request for the capture rate, where jumps are too slow to be true. */
function request({ can_edit }, { jumps }) {
  const slowed = jumps.filter((jump) => jump.unknown_because === "slowed");
  if (!slowed.length) return "";
  const factor = Math.max(...slowed.map((jump) => jump.looks_slowed_by ?? 0));
  const by = factor ? `, roughly ${factor.toFixed(factor < 3 ? 1 : 0)}×` : "";
  const looks = `${slowed.length < jumps.length ? "Part of this" : "This"} video looks slowed${by}.`;
  const ask = can_edit ? "Enter the rate that the camera recorded at" : "Your coach can enter the capture rate";
  return `${looks} ${ask} to get air time, height and turning speed.`;
}

function speed({ slow_factor, capture_fps }) {
  if (slow_factor !== 1) return `slowed ${Number(slow_factor.toFixed(2))}×`;
  return capture_fps ? "none" : "not set";
}

/** Why a rate that was set by hand looks mistyped, if it does. */
function doubt({ capture_fps }, { athlete_found, jumps, video }) {
  if (!capture_fps) return "";
  if (video.slow_factor === 1) return "This rate is not above the one the video plays at, so it is taken as real time.";
  if (jumps.some((jump) => jump.unknown_because === "hurried")) return "This rate looks too high: check it.";
  const found = jumps.some(({ correction }) => !correction || correction.model);
  return athlete_found && !found ? "No jump was found at this rate. A wrong rate hides jumps: check it." : "";
}

/** Returns the function that shows a video and its result. `onSet` gets the rate, or null to go by the file. */
export function connectSlowMotion({ slowMotion, slowFactor, slowSource, slowDoubt, slowForm }, onSet) {
  const input = slowForm.elements.capture_fps;
  slowForm.addEventListener("submit", (event) => {
    event.preventDefault();
    onSet(input.valueAsNumber || null);
  });
  return (video, result) => {
    slowMotion.hidden = false;
    const asked = request(video, result);
    say(slowDoubt, asked || (video.can_edit && doubt(video, result)));
    slowMotion.open ||= !slowDoubt.hidden;
    slowMotion.classList.toggle("asking", Boolean(asked));
    slowFactor.textContent = asked ? "capture rate needed" : speed(result.video);
    slowSource.textContent = `${source(video)} It plays at ${rate(result.video.frame_rate)}.`;
    slowForm.hidden = !video.can_edit;
    input.value = video.capture_fps ?? "";
  };
}
