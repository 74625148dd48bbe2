// The joint angles of a report: which joint is chosen, and all that shows it. Curves and figures are fetched for the
// stretch in view and single frames around the playhead, so that an hour costs no more than a minute.

import { angleName, anglesOf, sideOf } from "../lib/angles.js";
import { latestOnly } from "../lib/api.js";
import { connectToggle, isPressed, say } from "../lib/dom.js";
import { capital, clock } from "../lib/format.js";
import { AngleTable } from "./angle-table.js";
import { drawArcs } from "./arcs.js";
import { valueText } from "./body-frame.js";
import { Model } from "./model.js";
import { Windows } from "./windows.js";

export class Angles {
  /** Null unless it has angles. */
  #result = null;
  #frames = null;
  #inView = null;
  #asked = "";

  constructor(player, timeline, parts, url, onError) {
    Object.assign(this, { player, timeline, parts, url });
    this.choice = parts.joints.elements;
    this.joints = [...this.choice.joint].map((input) => input.value);
    this.model = new Model(parts);
    this.table = new AngleTable(parts.angleTable, this.joints, { onChoose: this.#choose, onPin: this.#drawArcs });
    this.request = latestOnly(this.#showInView, onError);
    player.addEventListener("frame", this.#drawArcs);
    player.addEventListener("position", this.#showPlayhead);
    timeline.addEventListener("view", this.#ask);
    new ResizeObserver(this.#drawArcs).observe(parts.arcs);
    parts.joints.addEventListener("change", this.#refresh);
    parts.stretch.addEventListener("change", this.#showSummary);
    connectToggle(parts.showArcs, this.#drawArcs);
    connectToggle(parts.showModel, this.#refresh);
  }

  show(result) {
    const { angleLane, joints, angleCard } = this.parts;
    this.#result = result.athlete_found && result.angle_summary ? result : null;
    this.#frames = this.#result && new Windows(`${this.url}body/`, result.video.duration_s, this.#showFrame);
    [this.#inView, this.#asked] = [null, ""];
    for (const part of [angleLane, joints, angleCard]) part.hidden = !this.#result;
    this.#showSummary();
    this.#refresh();
  }

  stepJoint(by) {
    this.#choose(this.joints.at((this.joints.indexOf(this.choice.joint.value) + by) % this.joints.length));
  }

  get #chosen() {
    return { joint: this.choice.joint.value, speed: this.choice.speed.value === "true" };
  }

  #choose = (joint) => {
    this.choice.joint.value = joint;
    this.#refresh();
  };

  #refresh = () => {
    const { model, showModel, laneName } = this.parts;
    const { joint, speed } = this.#chosen;
    model.hidden = !this.#result || !isPressed(showModel);
    laneName.textContent = `${angleName(joint)}${speed ? " speed" : ""}`;
    this.table.showChosen(joint);
    this.#ask();
    this.#showFrame();
  };

  #ask = () => {
    if (!this.#result || !this.timeline.view) return;
    const { start_s, end_s } = this.timeline.view;
    const { joint, speed } = this.#chosen;
    const query = new URLSearchParams({ start_s, end_s, speed });
    for (const angle of anglesOf(joint)) query.append("angle", angle);
    const url = `${this.url}angles/?${query}`;
    if (url !== this.#asked) this.request((this.#asked = url));
    say(this.parts.inView, `${clock(start_s, 1)} to ${clock(end_s, 1)}`);
  };

  #showInView = (angles) => {
    this.#inView = angles;
    this.timeline.showAngles(angles);
    this.#showSummary();
  };

  #showSummary = () => {
    const summary = (this.parts.stretch.elements.stretch.value === "view" && this.#inView) || this.#result;
    if (summary) this.table.showSummary(summary);
  };

  #showFrame = () => {
    this.#showPlayhead();
    this.#drawArcs();
  };

  #showPlayhead = () => {
    if (!this.#frames) return;
    const frame = this.#frames.at(this.player.position_s);
    const { joint, speed } = this.#chosen;
    for (const side of ["left", "right", "centre"]) {
      const angle = frame && anglesOf(joint).find((each) => sideOf(each) === side);
      say(this.parts[side], angle && `${side === "centre" ? "" : capital(side)} ${valueText(frame, angle, speed)}`);
    }
    this.table.showFrame(frame);
    this.model.show(frame);
  };

  #drawArcs = () => {
    const frame = isPressed(this.parts.showArcs) && this.#frames?.at(this.player.shown_s);
    const joints = new Set([this.#chosen.joint, ...this.table.pinned]);
    drawArcs(this.parts.arcs, frame, [...joints].flatMap(anglesOf));
  };
}
