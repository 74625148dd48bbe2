// The buttons and the slider under the video.

import { say } from "../lib/dom.js";
import { clock } from "../lib/format.js";

const HOLD_MS = 400;
const REPEAT_MS = 90;

/** A tap acts once, and holding the button down repeats. */
export function repeatWhileHeld(button, act) {
  let timer;
  let repeated = false;
  const repeat = () => {
    repeated = true;
    act();
    timer = setTimeout(repeat, REPEAT_MS);
  };
  button.addEventListener("pointerdown", (event) => {
    repeated = false;
    if (event.button === 0) timer = setTimeout(repeat, HOLD_MS);
  });
  for (const end of ["pointerup", "pointerleave", "pointercancel"]) {
    button.addEventListener(end, () => clearTimeout(timer));
  }
  // A click made with the keyboard has no pointer press before it, and a detail of 0.
  button.addEventListener("click", (event) => (!repeated || event.detail === 0) && act());
}

function connectPosition(player, { scrubber, time, frame }) {
  const show = () => {
    scrubber.max = player.duration_s;
    scrubber.value = player.position_s;
    scrubber.ariaValueText = clock(player.position_s, 0);
    time.textContent = `${clock(player.position_s)} / ${clock(player.duration_s)}`;
    say(frame, player.times_s.length && `Frame ${player.frame + 1}`);
  };
  player.addEventListener("position", show);
  player.addEventListener("times", show);
  player.video.addEventListener("durationchange", show);
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));
}

function connectPlayback(player, { play, back, forward, speeds }) {
  const { video } = player;
  play.addEventListener("click", () => player.toggle());
  video.addEventListener("click", () => player.toggle());
  for (const change of ["play", "pause", "emptied"]) {
    video.addEventListener(change, () => (play.ariaLabel = video.paused ? "Play" : "Pause"));
  }
  repeatWhileHeld(back, () => player.step(-1));
  repeatWhileHeld(forward, () => player.step(1));
  player.addEventListener("times", () => (back.disabled = forward.disabled = false));
  speeds.addEventListener("change", ({ target }) => {
    video.defaultPlaybackRate = video.playbackRate = Number(target.value);
  });
}

/** The parts of transport.html. */
export function connectTransport(player, parts) {
  connectPosition(player, parts);
  connectPlayback(player, parts);
}

export function connectControls(player, parts) {
  const { mute, fullscreen, theatre, looping, loopName } = parts;
  connectTransport(player, parts);
  mute.addEventListener("click", () => {
    player.video.muted = !player.video.muted;
    mute.ariaPressed = String(player.video.muted);
  });
  // The whole player goes full screen, not the video alone, which would leave the skeleton behind.
  fullscreen.hidden = !document.fullscreenEnabled;
  fullscreen.addEventListener("click", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else theatre.requestFullscreen();
  });
  looping.addEventListener("click", () => player.setLoop(null));
  player.addEventListener("loop", () => {
    looping.hidden = !player.loop;
    loopName.textContent = player.loop ? `Looping ${player.loop.name}` : "";
  });
}
