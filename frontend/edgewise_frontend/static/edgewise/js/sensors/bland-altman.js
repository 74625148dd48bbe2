// Each frame's difference between video and IMU against their mean, with the bias and the limits of agreement.

import { angleName } from "../lib/angles.js";
import { CONFIG, darkLayout, GRID } from "../lib/plot.js";
import { tenths } from "./findings.js";

const LEVELS = [
  { key: "upper_limit_deg", name: "Upper limit", dash: "dash" },
  { key: "bias_deg", name: "Bias", dash: "solid" },
  { key: "lower_limit_deg", name: "Lower limit", dash: "dash" },
];

function axis(text) {
  return { title: { text, standoff: 6 }, ticksuffix: "°", fixedrange: true, gridcolor: GRID, zeroline: false };
}

function figure({ means_deg, differences_deg }, figures) {
  const marker = { size: 5, color: "#7cc0ff", opacity: 0.5 };
  const level = ({ key, dash }) => {
    const [y0, y1] = [figures[key], figures[key]];
    return { type: "line", xref: "paper", x0: 0, x1: 1, y0, y1, line: { color: "#ffffff", width: 1.5, dash } };
  };
  const label = ({ key, name }) => {
    const text = `${name}<br>${tenths(figures[key], true)}`;
    return { text, xref: "paper", x: 1, y: figures[key], xanchor: "left", align: "left", showarrow: false };
  };
  return {
    data: [{ type: "scatter", mode: "markers", x: means_deg, y: differences_deg, marker, hoverinfo: "skip" }],
    layout: {
      ...darkLayout(),
      margin: { l: 52, r: 66, t: 10, b: 40 },
      xaxis: axis("Mean of video and IMU"),
      yaxis: axis("Video minus IMU"),
      shapes: LEVELS.map(level),
      annotations: LEVELS.map(label),
    },
    config: { ...CONFIG, responsive: true },
  };
}

function caption({ frames, lower_limit_deg, upper_limit_deg, offset_removed_deg }, shown) {
  const limits = `${tenths(lower_limit_deg, true)} to ${tenths(upper_limit_deg, true)}`;
  const sample = shown < frames ? `${shown.toLocaleString("en")} of ` : "";
  const removed = offset_removed_deg === null ? "" : ` An offset of ${tenths(offset_removed_deg, true)} is removed.`;
  return `Limits of agreement: ${limits}. The dots are ${sample}${frames.toLocaleString("en")} frames.${removed}`;
}

export function showBlandAltman(Plotly, { bland_altman: points, figures, angle }, parts) {
  parts.blandAltman.hidden = !points;
  if (!points) return;
  parts.plotTitle.textContent = `Bland-Altman plot: ${angleName(angle).toLowerCase()}`;
  parts.limits.textContent = caption(figures[angle], points.means_deg.length);
  Plotly.react(parts.scatter, figure(points, figures[angle]));
}
