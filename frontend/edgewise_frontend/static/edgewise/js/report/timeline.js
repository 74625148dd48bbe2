// The timeline under the video. Plotly draws only when the stretch in view changes; the playhead and the loop are
// plain elements laid over the plot, so a frame costs one style change. Emits "view" when that stretch changes.

import { emit } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { loadPlotly } from "../lib/plot.js";
import { showValues } from "./curves.js";
import { figure, MARGIN_PX } from "./figure.js";
import { middle_s } from "./names.js";

const FIRST_SPAN_S = 30;
const MIN_SPAN_S = 1;
// How many times its own length is in view around a looped element, and around a flight that is being corrected.
const LOOP_VIEW = 3;
const FLIGHT_VIEW = 5;
const DRAG_PX = 6;
// How far beside a jump a finger may land and still mean it.
const REACH_PX = 14;

export class Timeline extends EventTarget {
  #result = null;
  #elements = [];
  /** The span that the user chose, to which the view goes back after a loop or a correction. */
  #chosen_s = FIRST_SPAN_S;
  #closeUp = null;
  #view = null;
  #pressed_px = null;
  #dragging = false;

  constructor(player, parts) {
    super();
    Object.assign(this, { player, parts });
    player.addEventListener("position", () => this.#follow());
    player.addEventListener("loop", () => this.#showLoop());
    parts.zoomIn.addEventListener("click", () => this.#zoom(1 / 2));
    parts.zoomOut.addEventListener("click", () => this.#zoom(2));
    this.#connectPointer(parts.track);
    new ResizeObserver(() => this.#view && this.#look(this.#view.start_s, this.#span_s)).observe(parts.track);
  }

  async show(result, elements) {
    this.parts.timeline.hidden = false;
    this.parts.timeline.classList.toggle("with-curves", Boolean(result.curves));
    this.Plotly = await loadPlotly(this.parts.plot.dataset.plotly);
    this.#result = result;
    this.#elements = elements;
    if (this.#view) this.#look(this.#view.start_s, this.#span_s);
    else this.#centre(this.player.position_s, FIRST_SPAN_S);
  }

  /** Enlarges a jump so that its ends can be told apart, and then holds still under the finger. Null goes back. */
  closeIn(jump) {
    const before = this.#closeUp;
    this.#closeUp = jump;
    if (!this.#view) return;
    if (!jump) return this.#backOut();
    if (before && this.shows(jump.takeoff_s) && this.shows(jump.landing_s)) return;
    this.#centre(middle_s(jump), Math.max(FLIGHT_VIEW * (jump.landing_s - jump.takeoff_s), MIN_SPAN_S));
  }

  shows(time_s) {
    return this.#view !== null && time_s >= this.#view.start_s && time_s <= this.#view.end_s;
  }

  get #span_s() {
    return this.#view.end_s - this.#view.start_s;
  }

  #centre(time_s, span_s) {
    this.#look(time_s - span_s / 2, span_s);
  }

  #backOut() {
    if (Math.abs(this.#span_s - this.#chosen_s) > 0.001) this.#centre(this.player.position_s, this.#chosen_s);
    else this.#place();
  }

  #zoom(factor) {
    if (!this.#view) return;
    this.#centre(this.player.position_s, Math.max(this.#span_s * factor, MIN_SPAN_S));
    if (!this.#closeUp) this.#chosen_s = this.#span_s;
  }

  #look(from_s, wanted_s) {
    const { track, plot, zoomIn, zoomOut } = this.parts;
    const { duration_s } = this.#result.video;
    const size = { width: track.clientWidth, height: track.clientHeight };
    const span_s = Math.min(wanted_s, duration_s);
    const start_s = clamp(from_s, 0, duration_s - span_s);
    this.#view = { start_s, end_s: start_s + span_s, px_per_s: (size.width - 2 * MARGIN_PX) / span_s };
    zoomIn.disabled = span_s <= MIN_SPAN_S;
    zoomOut.disabled = span_s >= duration_s;
    this.Plotly.react(plot, figure(this.#result, this.#elements, this.#view, size));
    this.#place();
    emit(this, "view");
  }

  x(time_s) {
    const { start_s, end_s, px_per_s } = this.#view;
    return MARGIN_PX + (clamp(time_s, start_s, end_s) - start_s) * px_per_s;
  }

  #place() {
    const { playhead, loopBand } = this.parts;
    const { loop, position_s } = this.player;
    playhead.style.transform = `translateX(${this.x(position_s)}px)`;
    if (this.#result.curves) showValues(this.#result.curves, position_s, this.parts);
    loopBand.hidden = !loop;
    if (!loop) return;
    loopBand.style.left = `${this.x(loop.start_s)}px`;
    loopBand.style.width = `${this.x(loop.end_s) - this.x(loop.start_s)}px`;
  }

  /** Turns the page when the playhead leaves it. */
  #follow() {
    if (!this.#view) return;
    const { position_s } = this.player;
    if (this.shows(position_s) || this.#dragging) this.#place();
    else this.#look(position_s - this.#span_s / 10, this.#span_s);
  }

  #showLoop() {
    if (!this.#view) return;
    const { loop } = this.player;
    if (this.#closeUp || this.#dragging) return this.#place();
    if (!loop) return this.#backOut();
    const length_s = loop.end_s - loop.start_s;
    this.#centre(loop.start_s + length_s / 2, clamp(this.#chosen_s, 1.2 * length_s, LOOP_VIEW * length_s));
  }

  timeAt({ clientX }) {
    const { start_s, end_s, px_per_s } = this.#view;
    const x_px = clientX - this.parts.track.getBoundingClientRect().left;
    return clamp(start_s + (x_px - MARGIN_PX) / px_per_s, start_s, end_s);
  }

  #tap(time_s) {
    const beside_s = ([from_s, to_s]) => Math.max(from_s - time_s, time_s - to_s, 0);
    const distance_s = ({ core_s }) => Math.min(...core_s.map(beside_s));
    const near = this.#elements.filter((element) => distance_s(element) * this.#view.px_per_s <= REACH_PX);
    const [nearest] = near.sort((a, b) => distance_s(a) - distance_s(b));
    if (nearest && nearest !== this.player.loop && !this.#closeUp) this.player.setLoop(nearest);
    else this.player.seek(time_s);
  }

  /** A tap on a jump or a spin loops it, a tap elsewhere goes there, and a drag moves through the frames. */
  #connectPointer(track) {
    track.addEventListener("pointerdown", (event) => {
      if (!this.#view || event.button !== 0) return;
      this.#pressed_px = event.clientX;
      track.setPointerCapture(event.pointerId);
    });
    track.addEventListener("pointermove", (event) => {
      if (this.#pressed_px === null) return;
      this.#dragging ||= Math.abs(event.clientX - this.#pressed_px) > DRAG_PX;
      if (this.#dragging) this.player.pauseAt(this.timeAt(event));
    });
    track.addEventListener("pointerup", (event) => {
      if (this.#pressed_px !== null && !this.#dragging) this.#tap(this.timeAt(event));
    });
    track.addEventListener("lostpointercapture", (event) => {
      if (event.target !== track) return;
      this.#pressed_px = null;
      this.#dragging = false;
    });
  }
}
