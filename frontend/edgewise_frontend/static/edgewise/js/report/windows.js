// A route's frames, fetched in short windows around the playhead, so that a video's length costs nothing.

import { api, persistently } from "../lib/api.js";
import { nearestIndex } from "../lib/numbers.js";

const WINDOW_S = 10;
// Windows overlap, so that rounding cannot leave a frame on a border in neither.
const OVERLAP_S = 0.1;
const WINDOWS_KEPT = 8;

export class Windows {
  /** By window number, oldest first; null where the server had none to give. */
  #windows = new Map();
  #fetching = false;

  constructor(url, duration_s, onArrival) {
    Object.assign(this, { url, duration_s, onArrival });
  }

  /** The route's answer as `frames`, with the `row` in it for `time_s`; null while that is on its way. */
  at(time_s) {
    const number = Math.floor(time_s / WINDOW_S);
    const missing = [number, number + 1].find((n) => !this.#windows.has(n) && n * WINDOW_S <= this.duration_s);
    // One request at a time: dragging through an hour must not queue hundreds of them.
    if (missing !== undefined && !this.#fetching) this.#fetch(missing);
    const frames = this.#windows.get(number);
    return frames?.times_s.length ? { frames, row: nearestIndex(frames.times_s, time_s) } : null;
  }

  async #fetch(number) {
    this.#fetching = true;
    const range = { start_s: Math.max(0, number * WINDOW_S - OVERLAP_S), end_s: (number + 1) * WINDOW_S + OVERLAP_S };
    const url = `${this.url}?${new URLSearchParams(range)}`;
    this.#windows.set(number, await persistently(() => api("GET", url)).catch(() => null));
    if (this.#windows.size > WINDOWS_KEPT) this.#windows.delete(this.#windows.keys().next().value);
    this.#fetching = false;
    this.onArrival();
  }
}
