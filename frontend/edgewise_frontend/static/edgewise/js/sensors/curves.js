// The chart under the video: one angle from the video and from the IMU, on the video's clock. The IMU's curve is kept
// on its own clock and placed as it is drawn, so that a nudge moves it without waiting for the server.

import { COLOURS, degrees, sideOf } from "../lib/angles.js";
import { latestOnly } from "../lib/api.js";
import { nearestIndex } from "../lib/numbers.js";
import { Chart, NO_CURVE } from "./chart.js";

const FIRST_SPAN_S = 30;
// A thinned curve may have no point near the playhead, and then shows no value.
const NEAR_S = 0.03;

function valueAt({ times_s, values }, time_s) {
  const index = nearestIndex(times_s, time_s);
  return Math.abs(times_s[index] - time_s) <= NEAR_S ? values[index] : null;
}

export class Curves {
  #angle = null;
  #source = "";
  #curves = { imu: NO_CURVE, video: {} };

  constructor(Plotly, player, agreement, parts, url, onError) {
    Object.assign(this, { player, agreement, parts });
    const chart = (this.chart = new Chart(Plotly, player, parts.both));
    const askVideo = latestOnly(({ curves }) => this.#draw({ video: curves }), onError);
    const askImu = latestOnly((curve) => this.#draw({ imu: curve }), onError);
    this.followOffset = () => {
      if (parts.both.hidden) return;
      const ends_s = [chart.view.start_s, chart.view.end_s].map((time_s) => agreement.toImu_s(time_s));
      this.#draw();
      askImu(`${url}imu/curve/?${chart.query(this.#angle, ...ends_s)}`);
    };
    chart.addEventListener("view", () => {
      if (!parts.both.hidden) askVideo(`${url}angles/?${chart.query(this.#angle)}`);
      this.followOffset();
    });
    agreement.addEventListener("moved", this.followOffset);
    player.addEventListener("position", () => this.#showValues());
  }

  /** To be called with each answer of the agreement. */
  show({ duration_s, result_id, imu }) {
    const { alignment, angle, figures } = this.agreement.answer;
    const { both, lines, videoName, imuName } = this.parts;
    both.hidden = lines.hidden = !alignment;
    if (!alignment) return;
    this.removed_deg = figures[angle]?.offset_removed_deg ?? 0;
    videoName.textContent = this.removed_deg ? "Video, offset removed" : "Video";
    imuName.textContent = alignment.verdict === "matched" ? "IMU" : "IMU, not aligned";
    lines.style.setProperty("--side", COLOURS[sideOf(angle)]);
    const source = `${angle} ${result_id} ${imu.angles_id}`;
    if (source === this.#source) return this.followOffset();
    [this.#source, this.#angle, this.#curves] = [source, angle, { imu: NO_CURVE, video: {} }];
    this.chart.open(duration_s, FIRST_SPAN_S);
  }

  #draw(news) {
    const { imu, video } = Object.assign(this.#curves, news);
    const { agreement, removed_deg } = this;
    const lower = (value_deg) => (value_deg === null ? null : value_deg - removed_deg);
    const lowered = (curve) => ({ ...curve, values: curve.values.map(lower) });
    const { seen = NO_CURVE, inferred = NO_CURVE } = video[this.#angle] ?? {};
    this.shown = { seen: lowered(seen), inferred: lowered(inferred) };
    const placed = { ...imu, times_s: imu.times_s.map((time_s) => agreement.toPlayback_s(time_s)) };
    this.chart.draw({ imu: placed, video: { [this.#angle]: this.shown } });
    this.#showValues();
  }

  #showValues() {
    if (!this.shown) return;
    const { position_s } = this.player;
    const text = (value, inferred) => (value === null ? "" : degrees(value, "°", inferred));
    const { seen, inferred } = this.shown;
    this.parts.videoValue.textContent = text(valueAt(seen, position_s)) || text(valueAt(inferred, position_s), true);
    this.parts.imuValue.textContent = text(valueAt(this.#curves.imu, this.agreement.toImu_s(position_s)));
  }
}
