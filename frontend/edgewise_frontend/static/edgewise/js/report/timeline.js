// The timeline under the video: its figure, the loop on it, and the close view of a jump that is being corrected.

import { clamp } from "../lib/numbers.js";
import { loadPlotly } from "../lib/plot.js";
import { MIN_SPAN_S, TimeView } from "../lib/time-view.js";
import { showValues } from "./curves.js";
import { figure } from "./figure.js";
import { middle_s } from "./names.js";

const FIRST_SPAN_S = 30;
// How many times its own length is in view around a looped element, and around a flight that is being corrected.
const LOOP_VIEW = 3;
const FLIGHT_VIEW = 5;
// How far beside a jump a finger may land and still mean it.
const REACH_PX = 14;

export class Timeline extends TimeView {
  #result = null;
  #elements = [];
  #angles = null;
  /** The span that the user chose, to which the view goes back after a loop or a correction. */
  #chosen_s = FIRST_SPAN_S;
  #closeUp = null;

  constructor(player, parts) {
    super(player, parts);
    this.addEventListener("view", () => this.#draw());
    player.addEventListener("loop", () => this.#showLoop());
  }

  async show(result, elements) {
    this.parts.timeline.hidden = false;
    this.Plotly = await loadPlotly(this.parts.plot.dataset.plotly);
    this.parts.timeline.classList.toggle("with-curves", Boolean(result.curves));
    this.#result = result;
    this.#elements = elements;
    this.open(result.video.duration_s, this.#chosen_s);
  }

  /** Takes an answer of the angles route. */
  showAngles(angles) {
    this.#angles = angles;
    this.#draw();
  }

  /** Enlarges a jump so that its ends can be told apart, and then holds still under the finger. Null goes back. */
  closeIn(jump) {
    const before = this.#closeUp;
    this.#closeUp = jump;
    if (!this.view) return;
    if (!jump) return this.#backOut();
    if (before && this.shows(jump.takeoff_s) && this.shows(jump.landing_s)) return;
    this.centre(middle_s(jump), Math.max(FLIGHT_VIEW * (jump.landing_s - jump.takeoff_s), MIN_SPAN_S));
  }

  zoom(factor) {
    super.zoom(factor);
    if (!this.#closeUp) this.#chosen_s = this.span_s;
  }

  place() {
    const { loopBand } = this.parts;
    const { loop, position_s } = this.player;
    super.place();
    if (this.#result.curves) showValues(this.#result.curves, position_s, this.parts);
    loopBand.hidden = !loop;
    if (!loop) return;
    loopBand.style.left = `${this.x(loop.start_s)}px`;
    loopBand.style.width = `${this.x(loop.end_s) - this.x(loop.start_s)}px`;
  }

  /** A tap on a jump or a spin loops it, but one on the angles always goes to that frame. */
  tap(time_s, { clientY }) {
    const { angleLane } = this.parts;
    if (angleLane.offsetHeight && clientY >= angleLane.getBoundingClientRect().top) return super.tap(time_s);
    const beside_s = ([from_s, to_s]) => Math.max(from_s - time_s, time_s - to_s, 0);
    const distance_s = ({ core_s }) => Math.min(...core_s.map(beside_s));
    const near = this.#elements.filter((element) => distance_s(element) * this.view.px_per_s <= REACH_PX);
    const [nearest] = near.sort((a, b) => distance_s(a) - distance_s(b));
    if (nearest && nearest !== this.player.loop && !this.#closeUp) this.player.setLoop(nearest);
    else super.tap(time_s);
  }

  #draw() {
    const { track, plot } = this.parts;
    const lanes = [...track.querySelectorAll("[data-lane]")]
      .map((lane) => ({ name: lane.dataset.lane, top_px: lane.offsetTop, height_px: lane.offsetHeight }))
      .filter((lane) => lane.height_px);
    const content = { result: this.#result, elements: this.#elements, angles: this.#angles };
    const size = { width: track.clientWidth, height: track.clientHeight };
    if (lanes.length) this.Plotly.react(plot, figure(content, this.view, size, lanes));
  }

  #backOut() {
    if (Math.abs(this.span_s - this.#chosen_s) > 0.001) this.centre(this.player.position_s, this.#chosen_s);
    else this.place();
  }

  #showLoop() {
    if (!this.view) return;
    const { loop } = this.player;
    if (this.#closeUp || this.dragging) return this.place();
    if (!loop) return this.#backOut();
    const length_s = loop.end_s - loop.start_s;
    this.centre(loop.start_s + length_s / 2, clamp(this.#chosen_s, 1.2 * length_s, LOOP_VIEW * length_s));
  }
}
