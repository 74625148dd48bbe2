// The IMU's own recording, shown whether or not it matches the video, and where each of its angles comes from.

import { angleName } from "../lib/angles.js";
import { latestOnly } from "../lib/api.js";
import { emit, fromTemplate } from "../lib/dom.js";
import { Chart, NO_CURVE } from "./chart.js";

const FRAME = { type: "rect", yref: "paper", y0: 0, y1: 1, fillcolor: "#ffb02022", line: { color: "#ffb020" } };

/** A moment of the recording, which stands in for the chart's player. */
class Cursor extends EventTarget {
  position_s = 0;

  seek(time_s) {
    this.position_s = time_s;
    emit(this, "position");
  }

  pauseAt = this.seek;
}

function noteRow(name, note) {
  const row = fromTemplate("note-row");
  row.name.textContent = name;
  row.note.textContent = note;
  return row.root;
}

export class Recording {
  #curve = NO_CURVE;
  #source = "";

  constructor(Plotly, agreement, parts, url, onError) {
    Object.assign(this, { agreement, parts, cursor: new Cursor() });
    this.chart = new Chart(Plotly, this.cursor, parts.own);
    const ask = latestOnly((curve) => this.#draw(curve), onError);
    this.chart.addEventListener("view", () => {
      this.#draw();
      if (this.angle) ask(`${url}imu/curve/?${this.chart.query(this.angle)}`);
    });
  }

  /** To be called with each answer of the agreement. */
  show({ imu, duration_s }) {
    const { alignment, angle } = this.agreement.answer;
    const { placing, ownTitle, notes } = this.parts;
    Object.assign(this, { angle, video_s: duration_s });
    placing.hidden = !alignment;
    const source = `${angle} ${imu.angles_id}`;
    if (source === this.#source || !angle || !imu.angles_id) return this.#draw();
    [this.#source, this.#curve] = [source, NO_CURVE];
    ownTitle.textContent = `${angleName(angle)} in the IMU's whole recording`;
    notes.replaceChildren(
      ...Object.entries(imu.notes).map(([name, note]) => noteRow(angleName(name), note)),
      ...Object.entries(imu.left_out).map(([name, why]) => noteRow(`${angleName(name)}: left out`, why)),
    );
    this.chart.open(imu.duration_s, imu.duration_s);
  }

  #draw(curve = this.#curve) {
    this.#curve = curve;
    const { agreement, video_s } = this;
    const frame = { ...FRAME, x0: agreement.offset_s, x1: agreement.toImu_s(video_s) };
    this.chart.draw({ imu: this.#curve, shapes: agreement.answer.alignment ? [frame] : [] });
  }
}
