// The stretch of a video that a chart shows: zooming, following the playhead, and seeking by tap or drag. The playhead
// is a plain element over the chart, so a frame costs one style change. Emits "view" when the chart must be drawn anew.

import { emit } from "./dom.js";
import { clamp } from "./numbers.js";

export const MARGIN_PX = 14;
export const MIN_SPAN_S = 1;
const DRAG_PX = 6;

export class TimeView extends EventTarget {
  /** { start_s, end_s, px_per_s }, or null until it is opened. */
  view = null;
  dragging = false;
  #duration_s = null;
  #pressed_px = null;

  /** `parts` has the track, the playhead, zoomIn and zoomOut. */
  constructor(player, parts) {
    super();
    Object.assign(this, { player, parts });
    player.addEventListener("position", () => this.#follow());
    parts.zoomIn.addEventListener("click", () => this.view && this.zoom(1 / 2));
    parts.zoomOut.addEventListener("click", () => this.view && this.zoom(2));
    this.#connectPointer(parts.track);
    new ResizeObserver(() => this.view && this.look(this.view.start_s, this.span_s)).observe(parts.track);
  }

  /** Shows `span_s` around the playhead, or keeps the view if it is open on this duration already. */
  open(duration_s, span_s) {
    const same = duration_s === this.#duration_s;
    this.#duration_s = duration_s;
    if (same) this.look(this.view.start_s, this.span_s);
    else this.centre(this.player.position_s, span_s);
  }

  shows(time_s) {
    return this.view !== null && time_s >= this.view.start_s && time_s <= this.view.end_s;
  }

  get span_s() {
    return this.view.end_s - this.view.start_s;
  }

  centre(time_s, span_s) {
    this.look(time_s - span_s / 2, span_s);
  }

  zoom(factor) {
    this.centre(this.player.position_s, Math.max(this.span_s * factor, MIN_SPAN_S));
  }

  look(from_s, wanted_s) {
    const { track, zoomIn, zoomOut } = this.parts;
    const span_s = Math.min(wanted_s, this.#duration_s);
    const start_s = clamp(from_s, 0, this.#duration_s - span_s);
    this.view = { start_s, end_s: start_s + span_s, px_per_s: (track.clientWidth - 2 * MARGIN_PX) / span_s };
    zoomIn.disabled = span_s <= MIN_SPAN_S;
    zoomOut.disabled = span_s >= this.#duration_s;
    this.place();
    emit(this, "view");
  }

  x(time_s) {
    const { start_s, end_s, px_per_s } = this.view;
    return MARGIN_PX + (clamp(time_s, start_s, end_s) - start_s) * px_per_s;
  }

  timeAt({ clientX }) {
    const { start_s, end_s, px_per_s } = this.view;
    const x_px = clientX - this.parts.track.getBoundingClientRect().left;
    return clamp(start_s + (x_px - MARGIN_PX) / px_per_s, start_s, end_s);
  }

  place() {
    this.parts.playhead.style.transform = `translateX(${this.x(this.player.position_s)}px)`;
  }

  tap(time_s) {
    this.player.seek(time_s);
  }

  /** Turns the page when the playhead leaves it. */
  #follow() {
    if (!this.view) return;
    const { position_s } = this.player;
    if (this.shows(position_s) || this.dragging) this.place();
    else this.look(position_s - this.span_s / 10, this.span_s);
  }

  /** A tap goes there, and a drag moves through the frames. */
  #connectPointer(track) {
    track.addEventListener("pointerdown", (event) => {
      if (!this.view || event.button !== 0) return;
      this.#pressed_px = event.clientX;
      track.setPointerCapture(event.pointerId);
    });
    track.addEventListener("pointermove", (event) => {
      if (this.#pressed_px === null) return;
      this.dragging ||= Math.abs(event.clientX - this.#pressed_px) > DRAG_PX;
      if (this.dragging) this.player.pauseAt(this.timeAt(event));
    });
    track.addEventListener("pointerup", (event) => {
      if (this.#pressed_px !== null && !this.dragging) this.tap(this.timeAt(event), event);
    });
    track.addEventListener("lostpointercapture", (event) => {
      if (event.target !== track) return;
      this.#pressed_px = null;
      this.dragging = false;
    });
  }
}
