// What lies over the picture: the skeleton, and the label that says when the athlete is lost.

import { connectToggle, isPressed, say } from "../lib/dom.js";
import { indexAt } from "../lib/numbers.js";
import { coverPicture } from "./picture.js";
import { drawSkeleton } from "./skeleton.js";
import { Windows } from "./windows.js";

export class Overlay {
  #poses = null;
  #lost = [];
  #lostStarts_s = [];
  #label = "";

  constructor(player, parts) {
    Object.assign(this, { player, parts });
    player.addEventListener("frame", this.#draw);
    coverPicture(player.video, parts.picture, this.#draw);
    connectToggle(parts.skeleton, this.#draw);
  }

  show(url, result) {
    this.#poses = result.athlete_found ? new Windows(`${url}pose/`, result.video.duration_s, this.#draw) : null;
    this.#lost = result.lost;
    this.#lostStarts_s = result.lost.map((stretch) => stretch.start_s);
    this.#label = result.athlete_found ? "Athlete lost" : "Nobody found";
    this.parts.skeleton.disabled = !result.athlete_found;
    this.#draw();
  }

  #isLost(time_s) {
    const stretch = this.#lost[indexAt(this.#lostStarts_s, time_s)];
    return stretch !== undefined && indexAt([-Infinity, stretch.start_s, stretch.end_s], time_s) === 1;
  }

  #draw = () => {
    const time_s = this.player.shown_s;
    const { frames, row } = (isPressed(this.parts.skeleton) && this.#poses?.at(time_s)) || {};
    drawSkeleton(this.parts.canvas, frames?.points[row], frames?.bones);
    say(this.parts.lost, this.#isLost(time_s) && this.#label);
  };
}
