// The alignment and its figures, kept in step with the server. One request is under way at a time, so that a dragged
// handle is never put back by an older answer. Emits "moved" at once when the offset changes, and then "answer".

import { api, persistently } from "../lib/api.js";
import { emit } from "../lib/dom.js";

export class Agreement extends EventTarget {
  /** As the server last gave it, with the `angle` that was asked for. */
  answer = { alignment: null, figures: {}, bland_altman: null };
  /** IMU seconds at the video's start. It runs ahead of the answer during a nudge. */
  offset_s = 0;
  #choice = {};
  #sources = "";
  #saved_s = null;
  #unsaved = null;
  #stale = false;
  #busy = false;

  constructor(url, onError) {
    super();
    Object.assign(this, { url, onError });
  }

  /** IMU seconds to each playback second. */
  get pace() {
    const { drift = 0, slow_factor = 1 } = this.answer.alignment ?? {};
    return (1 + drift) / slow_factor;
  }

  toImu_s(playback_s) {
    return this.offset_s + this.pace * playback_s;
  }

  toPlayback_s(imu_s) {
    return (imu_s - this.offset_s) / this.pace;
  }

  /** Asks again if something that the answer stands on has changed. */
  follow({ imu, result_id }, choice) {
    const sources = JSON.stringify([imu.angles_id, imu.result_id, result_id, choice]);
    if (sources === this.#sources && imu.hand_offset_s === this.#saved_s) return;
    [this.#sources, this.#saved_s, this.#choice] = [sources, imu.hand_offset_s, choice];
    this.#refresh();
  }

  /** Null goes back to the automatic alignment. */
  setOffset(offset_s) {
    this.#unsaved = { hand_offset_s: offset_s };
    this.offset_s = offset_s ?? this.offset_s;
    emit(this, "moved");
    this.#refresh();
  }

  async #refresh() {
    this.#stale = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#stale) {
      this.#stale = false;
      await this.#save().catch(this.onError);
      await this.#fetch().catch(this.onError);
    }
    this.#busy = false;
  }

  async #save() {
    const change = this.#unsaved;
    if (!change) return;
    [this.#unsaved, this.#saved_s] = [null, change.hand_offset_s];
    await persistently(() => api("PATCH", this.url, change));
  }

  async #fetch() {
    const choice = this.#choice;
    const answer = await persistently(() => api("GET", `${this.url}agreement/?${new URLSearchParams(choice)}`));
    this.answer = { ...answer, angle: choice.angle };
    if (!this.#unsaved) this.offset_s = answer.alignment?.offset_s ?? 0;
    emit(this, "answer");
  }
}
