// The list of jumps beside the video, and their marks on its slider.

import { fromTemplate, say } from "../lib/dom.js";
import { clock, count } from "../lib/format.js";
import { clamp } from "../lib/numbers.js";
import { airTime, height, whyUnknown } from "./measures.js";

function summary({ athlete_found, jumps }) {
  if (!athlete_found) return "Nobody was found in this video, so there is nothing to measure.";
  return jumps.length ? "" : "No jumps were found in this video.";
}

function lostNote({ athlete_found, lost }) {
  if (!athlete_found || !lost.length) return "";
  const lost_s = lost.reduce((sum, stretch) => sum + stretch.end_s - stretch.start_s, 0);
  return `The athlete was lost for ${lost_s.toFixed(lost_s < 10 ? 2 : 0)} s in all. A jump made then may be missing.`;
}

export class JumpList {
  #jumps = [];
  #cards = [];

  constructor(player, parts) {
    Object.assign(this, { player, parts });
    player.addEventListener("loop", () => this.#showLoop());
  }

  show(result) {
    const { parts } = this;
    this.#jumps = result.jumps;
    this.#cards = result.jumps.map((jump) => this.#card(jump));
    parts.jumps.replaceChildren(...this.#cards.map((card) => card.root));
    parts.marks.replaceChildren(...result.jumps.map((jump) => this.#mark(jump.takeoff_s / result.video.duration_s)));
    parts.jumpCount.textContent = result.jumps.length ? count(result.jumps.length, "jump") : "Jumps";
    say(parts.noJumps, summary(result));
    say(parts.lostNote, lostNote(result));
  }

  /** Loops the jump after (1) or before (-1) the playhead. */
  loopNeighbour(direction) {
    const now_s = this.player.loop?.takeoff_s ?? this.player.position_s;
    const jump =
      direction > 0
        ? this.#jumps.find(({ takeoff_s }) => takeoff_s > now_s)
        : this.#jumps.findLast(({ takeoff_s }) => takeoff_s < now_s);
    if (jump) this.player.setLoop(jump);
  }

  #showLoop() {
    const looped = this.#cards[this.#jumps.indexOf(this.player.loop)];
    for (const card of this.#cards) card.loop.ariaPressed = String(card === looped);
    if (!looped) return;
    // Only the list scrolls. scrollIntoView would also move the page, and the video out of sight.
    const list = this.parts.jumps;
    const { offsetTop, offsetHeight } = looped.root;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
  }

  #card(jump) {
    const { player } = this;
    const card = fromTemplate("jump-card");
    card.name.textContent = jump.name;
    card.at.textContent = `at ${clock(jump.takeoff_s)}`;
    ({ value: card.airTime.textContent, error: card.airTimeError.textContent } = airTime(jump));
    ({ value: card.height.textContent, error: card.heightError.textContent } = height(jump));
    say(card.why, whyUnknown(jump));
    card.loop.onclick = () => player.setLoop(player.loop === jump ? null : jump);
    card.takeoff.onclick = () => player.pauseAt(jump.takeoff_s);
    card.landing.onclick = () => player.pauseAt(jump.landing_s);
    // On a phone the list lies below the video, which must be in sight when it moves.
    card.root.onclick = () => this.parts.stage.scrollIntoView({ block: "nearest" });
    return card;
  }

  #mark(fraction) {
    const mark = document.createElement("i");
    mark.style.left = `${fraction * 100}%`;
    return mark;
  }
}
