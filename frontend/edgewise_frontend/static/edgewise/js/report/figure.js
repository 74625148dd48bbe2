// The timeline as a Plotly figure. It holds no text of a user's, since Plotly reads some HTML in its labels.

import { clock } from "../lib/format.js";

export const MARGIN_PX = 14;
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, scrollZoom: false };

const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const TICK_GAP_PX = 70;
const LABEL_GAP_PX = 60;
const INK = "#c5d0de";
const TIME_AXIS = { fixedrange: true, gridcolor: "#2a384c", showgrid: true, zeroline: false };
const HATCHED = { shape: "/", size: 7, solidity: 0.35, fgcolor: "#66768e", bgcolor: "#1a2535" };
const ROWS = {
  entry: { name: "Entry", y: 1.4, width: 1.2, marker: { color: "#3569a8" }, ink: "#ffffff" },
  landing: { name: "Landing", y: 1.4, width: 1.2, marker: { color: "#1f7f70" }, ink: "#ffffff" },
  jump: { name: "Jump", y: 1.4, width: 1.5, marker: { color: "#ffb020" }, ink: "#1a1200" },
  lost: { name: "Lost", y: 0.3, width: 0.6, marker: { color: "#1a2535", pattern: HATCHED }, ink: "#ffffff" },
};

function bars({ name, y, width, marker, ink }, stretches, { start_s, end_s, px_per_s }) {
  const shown = stretches.filter((stretch) => stretch.end_s > start_s && stretch.start_s < end_s);
  const starts_s = shown.map((stretch) => Math.max(stretch.start_s, start_s));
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
    marker: { ...marker, line: { width: 0 } },
    text: lengths_s.map((length_s) => (length_s * px_per_s > 8 * name.length + 4 ? name : "")),
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    constraintext: "none",
    textfont: { color: ink, size: 12, shadow: marker.pattern ? "0 0 3px #000, 0 0 3px #000, 0 0 3px #000" : "none" },
    hovertext: shown.map((stretch) => `${name}: ${clock(stretch.start_s)} to ${clock(stretch.end_s)}`),
    hoverinfo: "text",
  };
}

function flags(jumps, { start_s, end_s, px_per_s }) {
  const middle_s = (jump) => (jump.takeoff_s + jump.landing_s) / 2;
  const shown = jumps.filter((jump) => middle_s(jump) >= start_s && middle_s(jump) <= end_s);
  const x = shown.map(middle_s);
  return {
    type: "scatter",
    mode: "markers+text",
    x,
    y: shown.map(() => 2.42),
    text: shown.map((jump, i) => (i && (x[i] - x[i - 1]) * px_per_s < LABEL_GAP_PX ? "" : jump.name)),
    textposition: "top center",
    textfont: { color: "#ffffff", size: 13 },
    marker: { symbol: "triangle-down", size: 9, color: ROWS.jump.marker.color },
    cliponaxis: false,
    hovertext: shown.map((jump) => `Loop ${jump.name}`),
    hoverinfo: "text",
  };
}

function ticks({ start_s, end_s, px_per_s }) {
  const step_s = TICK_STEPS_S.find((step) => step * px_per_s >= TICK_GAP_PX) ?? TICK_STEPS_S.at(-1);
  const tickvals = [];
  for (let i = Math.ceil(start_s / step_s); i * step_s <= end_s; i++) tickvals.push(i * step_s);
  return { tickvals, ticktext: tickvals.map((time_s) => clock(time_s, step_s < 1 ? 1 : 0)) };
}

/** Only what lies in `view` is drawn, so that the figure is as light for an hour as for a minute. */
export function figure(result, view, size) {
  const stretches = (label) => (label === "lost" ? result.lost : result.segments.filter((s) => s.label === label));
  return {
    data: [...Object.entries(ROWS).map(([label, row]) => bars(row, stretches(label), view)), flags(result.jumps, view)],
    layout: {
      ...size,
      margin: { l: MARGIN_PX, r: MARGIN_PX, t: 0, b: 22, autoexpand: false },
      paper_bgcolor: "transparent",
      plot_bgcolor: "#131d2b",
      font: { family: getComputedStyle(document.body).fontFamily, color: INK, size: 11 },
      barmode: "overlay",
      showlegend: false,
      dragmode: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: "#0c141f", bordercolor: INK, font: { color: "#ffffff" } },
      xaxis: { ...TIME_AXIS, ...ticks(view), range: [view.start_s, view.end_s] },
      yaxis: { range: [0, 3.4], fixedrange: true, visible: false },
    },
    config: CONFIG,
  };
}
