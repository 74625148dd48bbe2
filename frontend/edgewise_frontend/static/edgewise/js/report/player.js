// The video element, addressed by frame. Emits "frame" when a new picture is on screen, "position" when the
// playhead moves, "times" when the frames become known and "loop" when a loop starts or ends.

import { emit } from "../lib/dom.js";
import { clamp, indexAt, nearestIndex } from "../lib/numbers.js";

export class Player extends EventTarget {
  /** The timestamp of every frame. Empty until there is a result. */
  times_s = [];
  /** The timestamp of the picture on screen. */
  shown_s = 0;
  /** The playhead. During a seek it is ahead of the picture, so that quick steps add up. */
  position_s = 0;
  /** The element being repeated, or null. */
  loop = null;

  constructor(video) {
    super();
    this.video = video;
    video.requestVideoFrameCallback(this.#onFrame);
    video.addEventListener("ended", () => this.loop && this.#restartLoop());
  }

  get frame() {
    return indexAt(this.times_s, this.position_s);
  }

  get duration_s() {
    return this.video.duration || (this.times_s.at(-1) ?? 0);
  }

  /** Does nothing for the address that it already has. */
  load(url) {
    // Without a start time, Safari on an iPad shows no picture until it is played.
    const src = `${url}#t=0.001`;
    if (this.video.getAttribute("src") !== src) this.video.src = src;
  }

  setTimes(times_s) {
    this.times_s = times_s;
    emit(this, "times");
  }

  play() {
    // Refused when a pause comes first or there is no picture yet; the controls follow the element either way.
    this.video.play().catch(() => {});
  }

  toggle() {
    if (this.video.paused) this.play();
    else this.video.pause();
  }

  /** Going outside the loop ends it. */
  seek(time_s) {
    if (this.loop && (time_s < this.loop.start_s || time_s > this.loop.end_s)) this.setLoop(null);
    this.#go(clamp(time_s, 0, this.duration_s));
  }

  /** The timestamp of the frame nearest to `time_s`, or of the one so many `frames` on. */
  frameNear(time_s, frames = 0) {
    return this.times_s[clamp(nearestIndex(this.times_s, time_s) + frames, 0, this.times_s.length - 1)];
  }

  /** Where to seek for the frame that starts at `start_s`: on its very edge, rounding shows the one before. */
  inside(start_s) {
    return start_s + Math.min(0.004, (this.times_s[indexAt(this.times_s, start_s) + 1] - start_s) / 2 || 0.004);
  }

  /** Stops on the nearest frame: a take-off or a landing falls between two. */
  pauseAt(time_s) {
    this.video.pause();
    this.seek(this.frameNear(time_s));
  }

  step(frames) {
    if (this.times_s.length) this.pauseAt(this.times_s[clamp(this.frame + frames, 0, this.times_s.length - 1)]);
  }

  setLoop(element, { restart = true } = {}) {
    if (!element && !this.loop) return;
    this.loop = element;
    if (element && restart) this.#restartLoop();
    emit(this, "loop");
  }

  #restartLoop() {
    this.#go(this.loop.start_s);
    this.play();
  }

  #go(time_s) {
    const start_s = this.times_s[indexAt(this.times_s, time_s)] ?? time_s;
    this.video.currentTime = this.inside(start_s);
    this.#move(start_s);
  }

  #move(time_s) {
    this.position_s = time_s;
    emit(this, "position");
  }

  #onFrame = (_, { mediaTime }) => {
    this.video.requestVideoFrameCallback(this.#onFrame);
    this.shown_s = mediaTime;
    emit(this, "frame");
    if (this.video.seeking) return;
    this.#move(mediaTime);
    if (this.loop && !this.video.paused && mediaTime >= this.loop.end_s) this.#restartLoop();
  };
}
