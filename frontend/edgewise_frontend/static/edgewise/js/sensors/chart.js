// A chart of angles over time. The video's curve looks as it does in the report, and the IMU's is a broad grey line.

import { partsOf } from "../lib/dom.js";
import { CONFIG, darkLayout, timeAxis } from "../lib/plot.js";
import { MARGIN_PX, TimeView } from "../lib/time-view.js";
import { angleLane } from "../report/angle-lane.js";

const AXIS_PX = 22;
const IMU_LINE = { color: "#8391a5", width: 7 };

export const NO_CURVE = { times_s: [], values: [] };

export class Chart extends TimeView {
  constructor(Plotly, player, root) {
    super(player, partsOf(root));
    this.Plotly = Plotly;
  }

  /** The query for an angle's curve over that stretch, with a low and a high point to each pixel. */
  query(angle, from_s = this.view.start_s, to_s = this.view.end_s) {
    const points = Math.max(3 * this.parts.track.clientWidth, 3);
    return new URLSearchParams({ angle, start_s: Math.max(from_s, 0), end_s: Math.max(to_s, 0), points });
  }

  /** `video` is the `curves` of the angles route. */
  draw({ imu, video = {}, shapes = [] }) {
    const { clientWidth: width, clientHeight: height } = this.parts.track;
    if (!this.view || !width) return;
    const { traces, axis } = angleLane({ unit: "deg", curves: { imu: { seen: imu }, ...video } }, height - AXIS_PX);
    // On its own it needs no room for a line on top of it.
    traces[0].line = traces.length > 1 ? IMU_LINE : { color: "#c5d0de", width: 1.5 };
    const margin = { l: MARGIN_PX, r: MARGIN_PX, t: 0, b: AXIS_PX, autoexpand: false };
    const axes = { xaxis: timeAxis(this.view), yaxis: { ...axis, fixedrange: true } };
    this.Plotly.react(this.parts.plot, traces, { ...darkLayout(), width, height, margin, shapes, ...axes }, CONFIG);
  }
}
