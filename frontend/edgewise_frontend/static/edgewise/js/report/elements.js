// The list of elements beside the video, and their marks on its slider.

import { fromTemplate, say } from "../lib/dom.js";
import { clock, count, facts } from "../lib/format.js";
import { clamp } from "../lib/numbers.js";
import { elementCard } from "./cards.js";

function summary({ athlete_found, sport }, elements) {
  if (elements.length) return "";
  if (!athlete_found) return "Nobody was found in this video, so there is nothing to measure.";
  return sport === "skating" && "No jumps or spins were found in this video.";
}

function heading({ jumps, spins = [] }) {
  const counted = { jump: jumps, fall: jumps.filter((jump) => jump.landed === false), spin: spins };
  return facts(...Object.entries(counted).map(([noun, { length }]) => length && count(length, noun))) || "Elements";
}

function lostNote({ athlete_found, lost, sport }) {
  if (!athlete_found || !lost.length) return "";
  const lost_s = lost.reduce((sum, stretch) => sum + stretch.end_s - stretch.start_s, 0);
  const missed = sport === "skating" ? " A jump made then may be missing." : "";
  return `The athlete was lost for ${lost_s.toFixed(lost_s < 10 ? 2 : 0)} s in all.${missed}`;
}

export class ElementList {
  #elements = [];
  #cards = [];

  constructor(player, keyFrames, editor, parts) {
    Object.assign(this, { player, keyFrames, editor, parts });
    player.addEventListener("loop", () => this.#showLoop());
    editor.addEventListener("close", ({ detail }) => this.#returnTo(detail));
    // On a phone the list lies below the video, which must be in sight when it moves.
    parts.elements.addEventListener("click", ({ target }) => {
      if (target.closest(".loop, .key-frame")) parts.stage.scrollIntoView({ block: "nearest" });
    });
  }

  show(result, elements, canEdit) {
    const { player, keyFrames, editor, parts } = this;
    const context = { player, keyFrames, editor, canEdit, slowFactor: result.video.slow_factor };
    this.#elements = elements;
    this.#cards = elements.map((element, i) => elementCard(element, i + 1, context));
    parts.elements.replaceChildren(...this.#cards.map((card) => card.root));
    parts.marks.replaceChildren(...elements.map((element) => this.#mark(element, result.video.duration_s)));
    parts.jumpCount.textContent = heading(result);
    say(parts.noJumps, summary(result, elements));
    say(parts.lostNote, lostNote(result));
    this.#showDeleted(canEdit ? (result.deleted_jumps ?? []) : []);
    if (!player.loop) return;
    const [[from_s, to_s]] = player.loop.core_s;
    const looped = elements.find(({ core_s }) => core_s[0][0] < to_s && core_s.at(-1)[1] > from_s);
    player.setLoop(looped ?? null, { restart: false });
  }

  /** Loops the element after (1) or before (-1) the playhead. */
  loopNeighbour(direction) {
    const now_s = this.player.loop?.core_s[0][0] ?? this.player.position_s;
    const element =
      direction > 0
        ? this.#elements.find(({ core_s }) => core_s[0][0] > now_s || (!this.player.loop && core_s[0][0] === now_s))
        : this.#elements.findLast(({ core_s }) => core_s[0][0] < now_s);
    if (element) this.player.setLoop(element);
  }

  /** The editor stood in the list's place. */
  #returnTo(time_s) {
    const card = this.#cards[this.#elements.findLastIndex(({ start_s }) => start_s <= time_s)];
    const list = this.parts.elements;
    if (list.scrollHeight > list.clientHeight) this.#reveal(card);
    else card?.root.scrollIntoView({ block: "nearest" });
  }

  #showLoop() {
    const looped = this.#cards[this.#elements.indexOf(this.player.loop)];
    for (const card of this.#cards) card.loop.ariaPressed = String(card === looped);
    this.#reveal(looped);
  }

  /** Only the list scrolls. scrollIntoView would also move the page, and the video out of sight. */
  #reveal(card) {
    if (!card) return;
    const list = this.parts.elements;
    const { offsetTop, offsetHeight } = card.root;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
  }

  #showDeleted(jumps) {
    const rows = jumps.map((jump) => {
      const row = fromTemplate("deleted-jump");
      row.what.textContent = `${jump.code ?? "Jump"} at ${clock(jump.takeoff_s)}`;
      row.restore.onclick = () => this.editor.restore(jump);
      return row.root;
    });
    this.parts.deleted.replaceChildren(...rows);
    this.parts.deletedCount.textContent = count(rows.length, "deleted jump");
    this.parts.bin.hidden = !rows.length;
  }

  #mark({ core_s, spin }, duration_s) {
    const mark = document.createElement("i");
    mark.style.left = `${(core_s[0][0] / duration_s) * 100}%`;
    mark.classList.toggle("spin", Boolean(spin));
    return mark;
  }
}
