// The timeline under the video. Plotly draws only when the stretch in view changes; the playhead and the loop are
// plain elements laid over the plot, so a frame costs one style change.

import { clamp } from "../lib/numbers.js";
import { figure, MARGIN_PX } from "./figure.js";

const FIRST_SPAN_S = 30;
const MIN_SPAN_S = 1;
const DRAG_PX = 6;
// How far beside a jump a finger may land and still mean it.
const REACH_PX = 14;

let plotly;

/** Plotly is several megabytes, so it is asked for only once there is something to plot. */
function loadPlotly(src) {
  return (plotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    const onerror = () => reject(new Error("The timeline could not be loaded. Reload the page to try again."));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

export class Timeline {
  #result = null;
  #view = null;
  #pressed_px = null;
  #dragging = false;

  constructor(player, parts) {
    Object.assign(this, { player, parts });
    player.addEventListener("position", () => this.#follow());
    player.addEventListener("loop", () => this.#showLoop());
    parts.zoomIn.addEventListener("click", () => this.#zoom(1 / 2));
    parts.zoomOut.addEventListener("click", () => this.#zoom(2));
    this.#connectPointer(parts.track);
    new ResizeObserver(() => this.#view && this.#look(this.#view.start_s, this.#span_s)).observe(parts.track);
  }

  async show(result) {
    this.parts.timeline.hidden = false;
    this.Plotly = await loadPlotly(this.parts.plot.dataset.plotly);
    this.#result = result;
    this.#centre(this.player.position_s, this.#view ? this.#span_s : FIRST_SPAN_S);
  }

  get #span_s() {
    return this.#view.end_s - this.#view.start_s;
  }

  #centre(time_s, span_s) {
    this.#look(time_s - span_s / 2, span_s);
  }

  #zoom(factor) {
    if (this.#view) this.#centre(this.player.position_s, Math.max(this.#span_s * factor, MIN_SPAN_S));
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
    this.Plotly.react(plot, figure(this.#result, this.#view, size));
    this.#place();
  }

  #x(time_s) {
    const { start_s, end_s, px_per_s } = this.#view;
    return MARGIN_PX + (clamp(time_s, start_s, end_s) - start_s) * px_per_s;
  }

  #place() {
    const { playhead, loopBand } = this.parts;
    const { loop, position_s } = this.player;
    playhead.style.transform = `translateX(${this.#x(position_s)}px)`;
    loopBand.hidden = !loop;
    if (!loop) return;
    loopBand.style.left = `${this.#x(loop.entry_s)}px`;
    loopBand.style.width = `${this.#x(loop.exit_s) - this.#x(loop.entry_s)}px`;
  }

  /** Turns the page when the playhead leaves it. */
  #follow() {
    if (!this.#view) return;
    const { position_s } = this.player;
    const inView = position_s >= this.#view.start_s && position_s <= this.#view.end_s;
    if (inView || this.#dragging) this.#place();
    else this.#look(position_s - this.#span_s / 10, this.#span_s);
  }

  #showLoop() {
    if (!this.#view) return;
    const { loop } = this.player;
    const cut = loop && (loop.entry_s < this.#view.start_s || loop.exit_s > this.#view.end_s);
    if (!cut) return this.#place();
    this.#centre((loop.entry_s + loop.exit_s) / 2, Math.max(this.#span_s, 1.2 * (loop.exit_s - loop.entry_s)));
  }

  #timeAt({ clientX }) {
    const { start_s, end_s, px_per_s } = this.#view;
    const x_px = clientX - this.parts.track.getBoundingClientRect().left;
    return clamp(start_s + (x_px - MARGIN_PX) / px_per_s, start_s, end_s);
  }

  #tap(time_s) {
    const distance_s = (jump) => Math.max(jump.takeoff_s - time_s, time_s - jump.landing_s, 0);
    const near = this.#result.jumps.filter((jump) => distance_s(jump) * this.#view.px_per_s <= REACH_PX);
    if (near.length) this.player.setLoop(near.sort((a, b) => distance_s(a) - distance_s(b))[0]);
    else this.player.seek(time_s);
  }

  /** A tap on a jump loops it, a tap elsewhere goes there, and a drag moves through the frames. */
  #connectPointer(track) {
    track.addEventListener("pointerdown", (event) => {
      if (!this.#view || event.button !== 0) return;
      this.#pressed_px = event.clientX;
      track.setPointerCapture(event.pointerId);
    });
    track.addEventListener("pointermove", (event) => {
      if (this.#pressed_px === null) return;
      this.#dragging ||= Math.abs(event.clientX - this.#pressed_px) > DRAG_PX;
      if (this.#dragging) this.player.pauseAt(this.#timeAt(event));
    });
    track.addEventListener("pointerup", (event) => {
      if (this.#pressed_px !== null && !this.#dragging) this.#tap(this.#timeAt(event));
    });
    track.addEventListener("lostpointercapture", (event) => {
      if (event.target !== track) return;
      this.#pressed_px = null;
      this.#dragging = false;
    });
  }
}
