// What the report assumes about slow motion or a pose file's rate, and the form that corrects it.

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
  return `${looks} ${ask} to get air time, height, turning speed and the joints' speeds.`;
}

function speed({ slow_factor, capture_fps }) {
  if (slow_factor !== 1) return `slowed ${Number(slow_factor.toFixed(2))}×`;
  return capture_fps ? "none" : "not set";
}

/** Why a rate that was set by hand looks mistyped, if it does. */
function doubt({ capture_fps }, { athlete_found, jumps, sport, video }) {
  if (!capture_fps) return "";
  if (video.slow_factor === 1) return "This rate is not above the one the video plays at, so it is taken as real time.";
  if (sport !== "skating") return "";
  if (jumps.some((jump) => jump.unknown_because === "hurried")) return "This rate looks too high: check it.";
  const found = jumps.some(({ correction }) => !correction || correction.model);
  return athlete_found && !found ? "No jump was found at this rate. A wrong rate hides jumps: check it." : "";
}

function ofVideo(video, result) {
  const asked = request(video, result);
  return {
    asked,
    state: asked ? "capture rate needed" : speed(result.video),
    warning: asked || (video.can_edit && doubt(video, result)),
    origin: `${source(video)} It plays at ${rate(result.video.frame_rate)}.`,
  };
}

function ofPoseFile({ capture_fps, needs_capture_fps }, result) {
  if (needs_capture_fps) return { asked: true, state: "needed" };
  if (!result) return capture_fps && { state: rate(capture_fps) };
  return { state: rate(capture_fps ?? result.video.frame_rate), origin: "Every time and speed here follows from it." };
}

/** Returns the function that shows a video and its result, if any. `onSet` gets the rate, or null to go by the file. */
export function connectSlowMotion({ slowMotion, slowFactor, slowSource, slowDoubt, slowForm }, onSet) {
  const input = slowForm.elements.capture_fps;
  let shownRate;
  slowForm.addEventListener("submit", (event) => {
    event.preventDefault();
    onSet(input.valueAsNumber || null);
  });
  return (video, result) => {
    const text = video.is_pose_file ? !video.has_own_times && ofPoseFile(video, result) : ofVideo(video, result);
    slowMotion.hidden = !text;
    if (!text) return;
    slowMotion.open ||= Boolean(text.asked || text.warning);
    slowMotion.classList.toggle("asking", Boolean(text.asked));
    slowFactor.textContent = text.state;
    say(slowDoubt, text.warning);
    say(slowSource, text.origin);
    slowForm.hidden = !video.can_edit;
    if (video.capture_fps !== shownRate) input.value = (shownRate = video.capture_fps) ?? "";
  };
}
