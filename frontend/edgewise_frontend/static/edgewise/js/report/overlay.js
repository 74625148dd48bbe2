// What lies over the picture: the skeleton, and the label that says when the athlete is lost.

import { say } from "../lib/dom.js";
import { indexAt } from "../lib/numbers.js";
import { coverPicture } from "./picture.js";
import { Poses } from "./poses.js";
import { drawSkeleton } from "./skeleton.js";

export class Overlay {
  #poses = null;
  #lost = [];
  #lostStarts_s = [];
  #label = "";

  constructor(player, parts) {
    Object.assign(this, { player, parts });
    player.addEventListener("frame", this.#draw);
    coverPicture(player.video, parts.picture, this.#draw);
    parts.skeleton.addEventListener("click", () => {
      parts.skeleton.ariaPressed = String(parts.skeleton.ariaPressed !== "true");
      this.#draw();
    });
  }

  show(videoId, result) {
    this.#poses = result.athlete_found ? new Poses(videoId, result.video.duration_s, this.#draw) : null;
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
    const wanted = this.parts.skeleton.ariaPressed === "true";
    drawSkeleton(this.parts.canvas, wanted ? this.#poses?.at(time_s) : null);
    say(this.parts.lost, this.#isLost(time_s) && this.#label);
  };
}
