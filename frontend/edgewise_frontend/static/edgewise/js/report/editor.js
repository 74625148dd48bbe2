// Correcting jumps. Each change is saved at once, in the order it was made. Emits "saved" with the server's answer,
// "jump" when the jump in hand changes and "close" with its time.

import { api } from "../lib/api.js";
import { emit, say } from "../lib/dom.js";
import { clock, facts } from "../lib/format.js";
import { jumpFigures, whyUnknown } from "./measures.js";
import { credit, jumpName, middle_s } from "./names.js";

const NEW_FLIGHT_S = 0.5;

export class Editor extends EventTarget {
  /** One for each opening of the editor: a change that still waits when it closes goes to the jump it was made for. */
  #held = null;
  #result = null;
  #queue = Promise.resolve();
  #waiting = 0;

  constructor(player, parts, url) {
    super();
    Object.assign(this, { player, parts, url });
    parts.addJump.addEventListener("click", () => this.#add());
    parts.done.addEventListener("click", () => this.close());
    parts.deleteJump.addEventListener("click", () => this.#changeOpen(() => ({ deleted: true })));
    parts.undoJump.addEventListener("click", () => this.#undo());
    this.choices = [...parts.editor.querySelectorAll("button[name]")];
    for (const choice of this.choices) {
      choice.addEventListener("click", () => this.#changeOpen(() => ({ [choice.name]: JSON.parse(choice.value) })));
    }
    for (const row of parts.editor.querySelectorAll("[data-end]")) {
      const { end } = row.dataset;
      row.querySelector(".go").addEventListener("click", () => player.pauseAt(this.jump[end]));
      row.querySelector(".set").addEventListener("click", () => this.setEndHere(end));
      for (const step of row.querySelectorAll("[data-frames]")) {
        step.addEventListener("click", () => this.nudge(end, Number(step.dataset.frames)));
      }
    }
  }

  /** The jump in hand, or null. */
  get jump() {
    return this.#held?.jump ?? null;
  }

  /** Keeps hold of the open jump through any change to the result, by its correction or else by time. */
  show(result, canEdit) {
    this.#result = canEdit ? result : null;
    this.parts.addJump.hidden = !canEdit;
    if (!this.jump) return;
    const { correction, takeoff_s, landing_s } = this.jump;
    const same =
      result.jumps.find((jump) => correction && jump.correction?.id === correction.id) ??
      this.#jumpWithin(takeoff_s, landing_s);
    if (same) this.#hold(same);
    else this.close();
  }

  open(jump) {
    this.player.setLoop(null);
    this.player.pauseAt(jump.takeoff_s);
    say(this.parts.editProblem, "");
    this.#held = {};
    this.#hold(jump);
    this.parts.editor.focus({ preventScroll: true });
    this.parts.stage.scrollIntoView({ block: "nearest" });
  }

  openNearest() {
    const distance_s = (jump) => Math.abs(middle_s(jump) - this.player.position_s);
    const [nearest] = this.#result?.jumps.toSorted((a, b) => distance_s(a) - distance_s(b)) ?? [];
    if (nearest) this.open(nearest);
  }

  close() {
    if (!this.jump) return;
    const time_s = middle_s(this.jump);
    this.#hold(null);
    emit(this, "close", time_s);
  }

  /** Resolves once the changes so far have their answers. */
  idle() {
    return this.#queue;
  }

  change(jump, fields) {
    this.#save(() => this.#patch(jump, fields));
  }

  restore({ correction }) {
    this.#save(() => api("POST", `/api/corrections/${correction.id}/restore/`));
  }

  setEndHere(end) {
    if (!this.jump) return;
    this.player.video.pause();
    this.setEnd(end, this.player.frameNear(this.player.position_s));
  }

  setEnd(end, time_s) {
    return this.#changeOpen(() => ({ [end]: time_s }));
  }

  nudge(end, frames) {
    this.#changeOpen((jump) => {
      const time_s = this.player.frameNear(jump[end], frames);
      this.player.pauseAt(time_s);
      return { [end]: time_s };
    });
  }

  /** `fields(jump)` is asked when the change's turn comes, so that quick taps build on each other. */
  #changeOpen(fields) {
    const held = this.#held;
    return held ? this.#save(() => this.#patch(held.jump, fields(held.jump))) : Promise.resolve(false);
  }

  #patch(jump, fields) {
    return api("PATCH", `${this.url}jumps/`, { at_s: middle_s(jump), ...fields });
  }

  #undo() {
    const { correction } = this.jump;
    this.#save(() => api("DELETE", `/api/corrections/${correction.id}/`));
  }

  async #add() {
    if (!this.#result) return;
    const { video, jumps } = this.#result;
    const takeoff_s = this.player.frameNear(this.player.position_s);
    const next_s = jumps.find((jump) => jump.takeoff_s > takeoff_s)?.takeoff_s ?? video.duration_s;
    const landing_s = Math.min(this.player.frameNear(takeoff_s + NEW_FLIGHT_S * video.slow_factor), next_s);
    const saved = await this.#save(() => api("POST", `${this.url}jumps/`, { takeoff_s, landing_s }));
    const jump = saved && this.#jumpWithin(takeoff_s, landing_s);
    if (jump) this.open(jump);
  }

  #jumpWithin(start_s, end_s) {
    return this.#result?.jumps.find((jump) => jump.takeoff_s < end_s && jump.landing_s > start_s);
  }

  /** Resolves to whether it was saved. */
  #save(request) {
    const { editor, editProblem, problem } = this.parts;
    editor.ariaBusy = String(++this.#waiting > 0);
    return (this.#queue = this.#queue.then(async () => {
      for (const notice of [editProblem, problem]) say(notice, "");
      try {
        emit(this, "saved", await request());
        return true;
      } catch (error) {
        const notice = this.jump ? editProblem : problem;
        say(notice, error.message);
        notice.scrollIntoView({ block: "nearest" });
        return false;
      } finally {
        editor.ariaBusy = String(--this.#waiting > 0);
      }
    }));
  }

  #hold(jump) {
    const { parts } = this;
    this.#held = jump && Object.assign(this.#held, { jump });
    parts.editor.hidden = !jump;
    parts.layout.classList.toggle("editing", Boolean(jump));
    if (jump) this.#describe(jump);
    emit(this, "jump");
  }

  #describe(jump) {
    const { parts } = this;
    const flight = jumpFigures(jump).slice(0, 2);
    parts.editName.textContent = facts(jump.code, jumpName(jump), jump.unsure && "unsure");
    parts.editFigures.textContent = whyUnknown(jump) ?? facts(...flight.map((each) => Object.values(each).join(" ")));
    say(parts.editCredit, credit(jump));
    parts.undoJump.hidden = !jump.correction?.model;
    for (const row of parts.editor.querySelectorAll("[data-end]")) {
      row.querySelector("time").textContent = clock(jump[row.dataset.end]);
    }
    for (const choice of this.choices) {
      choice.ariaPressed = String(jump[choice.name] === JSON.parse(choice.value));
      choice.disabled = choice.name === "rotations" && !jump.type;
    }
  }
}
