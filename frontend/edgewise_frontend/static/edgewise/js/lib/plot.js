// What the Plotly charts over time share. They hold no text of a user's, since Plotly reads some HTML in its labels.

import { clock } from "./format.js";

export const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, scrollZoom: false };
export const GRID = "#2a384c";

const INK = "#c5d0de";
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const TICK_GAP_PX = 70;

let plotly;

/** Plotly is several megabytes, so it is asked for only once there is something to plot. */
export function loadPlotly(src) {
  return (plotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    const onerror = () => reject(new Error("The chart could not be loaded. Reload the page to try again."));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

/** The look of a chart inside the dark player. */
export function darkLayout() {
  return {
    paper_bgcolor: "transparent",
    plot_bgcolor: "#131d2b",
    font: { family: getComputedStyle(document.body).fontFamily, color: INK, size: 11 },
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: "#0c141f", bordercolor: INK, font: { color: "#ffffff" } },
  };
}

/** An axis over the stretch in view, labelled as the player's clock is. */
export function timeAxis({ start_s, end_s, px_per_s }) {
  const step_s = TICK_STEPS_S.find((step) => step * px_per_s >= TICK_GAP_PX) ?? TICK_STEPS_S.at(-1);
  const tickvals = [];
  for (let i = Math.ceil(start_s / step_s); i * step_s <= end_s; i++) tickvals.push(i * step_s);
  const ticktext = tickvals.map((time_s) => clock(time_s, step_s < 1 ? 1 : 0));
  const range = [start_s, end_s];
  return { fixedrange: true, gridcolor: GRID, showgrid: true, zeroline: false, tickvals, ticktext, range };
}
