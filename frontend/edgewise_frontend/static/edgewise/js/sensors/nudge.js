// The handle that slides the IMU's curve along the video's, a frame at a time.

import { clamp } from "../lib/numbers.js";
import { repeatWhileHeld } from "../report/controls.js";

const REACH_S = 1;

export class Nudge {
  /** The offset in the middle of the slider. */
  #centre_s = 0;
  #held = false;

  constructor(player, agreement, parts) {
    Object.assign(this, { player, agreement, parts });
    const { shift, earlier, later, automatic, confirm } = parts;
    shift.addEventListener("input", () => this.set(this.#centre_s - shift.valueAsNumber * this.#frame_s));
    shift.addEventListener("pointerdown", () => (this.#held = true));
    for (const end of ["pointerup", "pointercancel"]) shift.addEventListener(end, () => this.#letGo());
    // On a slider the arrow keys are its own, not the player's.
    shift.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
    repeatWhileHeld(earlier, () => this.by(-1));
    repeatWhileHeld(later, () => this.by(1));
    automatic.addEventListener("click", () => agreement.setOffset(null));
    confirm.addEventListener("click", () => this.set(agreement.offset_s));
    for (const news of ["moved", "answer"]) agreement.addEventListener(news, () => this.#show());
    player.addEventListener("times", () => this.#show());
  }

  setLengths(video_s, imu_s) {
    Object.assign(this, { video_s, imu_s });
  }

  /** Moves the IMU's curve so many frames later in the video. */
  by(frames) {
    this.set(this.agreement.offset_s - frames * this.#frame_s);
  }

  set(offset_s) {
    if (this.parts.nudge.hidden || this.parts.nudge.disabled) return;
    const earliest_s = -this.video_s / this.agreement.answer.alignment.slow_factor;
    this.agreement.setOffset(clamp(offset_s, earliest_s, this.imu_s));
  }

  get #frame_s() {
    const { times_s } = this.player;
    return (this.agreement.pace * times_s.at(-1)) / (times_s.length - 1);
  }

  #letGo() {
    this.#held = false;
    // Only once the slider has made its last move.
    setTimeout(() => this.#show());
  }

  #show() {
    const { nudge, shift, offset, automatic } = this.parts;
    const { offset_s, answer } = this.agreement;
    nudge.hidden = !answer.alignment || this.player.times_s.length < 2;
    if (nudge.hidden) return;
    const reach = Math.ceil(REACH_S / this.#frame_s);
    const frames = () => Math.round((this.#centre_s - offset_s) / this.#frame_s);
    const isAutomatic = !answer.alignment.by_hand && answer.alignment.offset_s === offset_s;
    // At either end the slider starts again from its middle, so that it can go on.
    if (!this.#held && (isAutomatic || Math.abs(frames()) >= reach)) this.#centre_s = offset_s;
    Object.assign(shift, { min: -reach, max: reach, value: frames() });
    const when = `${Math.abs(offset_s).toFixed(3)} s ${offset_s < 0 ? "after" : "before"}`;
    const subject = answer.alignment.verdict === "matched" ? "The IMU" : "As drawn, the IMU";
    shift.ariaValueText = offset.textContent = `${subject} starts ${when} the video`;
    automatic.disabled = !answer.alignment.by_hand;
  }
}
