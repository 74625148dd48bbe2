// The timeline as a Plotly figure.

import { capital, clock } from "../lib/format.js";
import { CONFIG, darkLayout, timeAxis } from "../lib/plot.js";
import { MARGIN_PX } from "../lib/time-view.js";
import { angleLane } from "./angle-lane.js";
import { CURVES, pointsInView } from "./curves.js";

const LETTER_PX = 8;
const AXIS_PX = 22;
// Of the bars' axis.
const UNIT_PX = 21;
const LANE_GAP_PX = 3;
const HATCHED = { shape: "/", size: 7, solidity: 0.35, fgcolor: "#66768e", bgcolor: "#1a2535" };
const ROWS = {
  entry: { name: "Entry", y: 1.4, width: 1.2, marker: { color: "#3569a8" }, ink: "#ffffff" },
  landing: { name: "Landing", y: 1.4, width: 1.2, marker: { color: "#1f7f70" }, ink: "#ffffff" },
  jump: { name: "Jump", y: 1.4, width: 1.5, marker: { color: "#ffb020" }, ink: "#1a1200" },
  spin: { name: "Spin", y: 1.4, width: 1.2, marker: { color: "#7d55c7" }, ink: "#ffffff" },
  lost: { name: "Lost", y: 0.3, width: 0.6, marker: { color: "#1a2535", pattern: HATCHED }, ink: "#ffffff" },
};

function bars({ name, y, width, marker, ink }, stretches, { start_s, end_s, px_per_s }) {
  const shown = stretches.filter((stretch) => stretch.end_s > start_s && stretch.start_s < end_s);
  const starts_s = shown.map((stretch) => Math.max(stretch.start_s, start_s));
  const names = shown.map((stretch) => (stretch.position ? capital(stretch.position) : name));
  const lengths_s = shown.map((stretch, i) => Math.min(stretch.end_s, end_s) - starts_s[i]);
  return {
    type: "bar",
    orientation: "h",
    name,
    base: starts_s,
    // Zoomed far out, a short stretch still gets a visible sliver.
    x: lengths_s.map((length_s) => Math.max(length_s, 2 / px_per_s)),
    y: shown.map(() => y),
    width,
    marker: { ...marker, line: { width: name === "Spin" ? 1 : 0, color: "#131d2b" } },
    text: names.map((text, i) => (lengths_s[i] * px_per_s > LETTER_PX * text.length + 4 ? text : "")),
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    constraintext: "none",
    textfont: { color: ink, size: 12, shadow: marker.pattern ? "0 0 3px #000, 0 0 3px #000, 0 0 3px #000" : "none" },
    hovertext: shown.map((stretch, i) => `${names[i]}: ${clock(stretch.start_s)} to ${clock(stretch.end_s)}`),
    hoverinfo: "text",
  };
}

function flags(elements, { start_s, end_s, px_per_s }) {
  const middle_s = ({ core_s }) => (core_s[0][0] + core_s.at(-1)[1]) / 2;
  const shown = elements.filter((element) => middle_s(element) >= start_s && middle_s(element) <= end_s);
  const x = shown.map(middle_s);
  const colour = ({ spin }) => ROWS[spin ? "spin" : "jump"].marker.color;
  const room_px = (i) => (LETTER_PX * (shown[i].name.length + shown[i - 1].name.length + 2)) / 2;
  return {
    type: "scatter",
    mode: "markers+text",
    x,
    y: shown.map(() => 2.42),
    text: shown.map(({ name }, i) => (i && (x[i] - x[i - 1]) * px_per_s < room_px(i) ? "" : name)),
    textposition: "top center",
    textfont: { color: "#ffffff", size: 13 },
    marker: { symbol: "triangle-down", size: 9, color: shown.map(colour) },
    cliponaxis: false,
    hovertext: shown.map(({ name }) => `Loop ${name}`),
    hoverinfo: "text",
  };
}

function barsLane(result, elements, view, height_px) {
  const special = { lost: result.lost, spin: elements.flatMap(({ spin }) => spin?.positions ?? []) };
  const stretches = (label) => special[label] ?? result.segments.filter((segment) => segment.label === label);
  return {
    traces: [...Object.entries(ROWS).map(([label, row]) => bars(row, stretches(label), view)), flags(elements, view)],
    axis: { visible: false, range: [0, height_px / UNIT_PX] },
  };
}

/** The scale is fixed, so that one jump can be compared with another by eye. */
function curveLane(curves, key, view) {
  const { top, colour } = CURVES.find((curve) => curve.key === key);
  const points = pointsInView(curves.times_s, curves[key], view);
  return {
    traces: [{ type: "scatter", mode: "lines", ...points, line: { color: colour, width: 2 }, hoverinfo: "skip" }],
    axis: { visible: false, range: [-0.04 * top, Math.max(top, ...points.y)] },
  };
}

/**
 * `lanes` are the boxes that the page has laid out, from the top: { name, top_px, height_px }.
 * Only what lies in `view` is drawn, so that the figure is as light for an hour as for a minute.
 */
export function figure({ result, elements, angles }, view, size, lanes) {
  const fill = ({ name, height_px }) => {
    if (name === "bars") return barsLane(result, elements, view, height_px);
    return name === "angles" ? angleLane(angles, height_px) : curveLane(result.curves, name, view);
  };
  const data = [];
  const layout = {
    ...size,
    ...darkLayout(),
    margin: { l: MARGIN_PX, r: MARGIN_PX, t: 0, b: AXIS_PX, autoexpand: false },
    barmode: "overlay",
    xaxis: { ...timeAxis(view), anchor: "free", position: 0 },
  };
  lanes.forEach((lane, i) => {
    const { traces, axis } = fill(lane);
    const number = i ? i + 1 : "";
    const edges_px = [lane.top_px + lane.height_px, lane.top_px + (i && LANE_GAP_PX)];
    const domain = edges_px.map((edge_px) => Math.max(0, 1 - edge_px / (size.height - AXIS_PX)));
    data.push(...traces.map((trace) => ({ ...trace, yaxis: `y${number}` })));
    layout[`yaxis${number}`] = { ...axis, domain, fixedrange: true };
  });
  return { data, layout, config: CONFIG };
}
