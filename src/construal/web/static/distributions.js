// The chart and table that answer a question such as "How tall is Al?".

import { html, svg, table } from "./dom.js";

const [LEFT, RIGHT, BASELINE, HEIGHT] = [30, 470, 150, 140];
const MAX_MARKER_COUNT = 30;

function computeTicks(min, max, integersOnly) {
  const labelLength = Math.max(...[min, max].map((bound) => Math.round(bound).toString().length));
  const maxTickCount = labelLength > 5 ? 4 : 7;
  const power = 10 ** Math.floor(Math.log10((max - min) / maxTickCount));
  const factor = [1, 2, 5, 10].find((candidate) => (max - min) / (candidate * power) <= maxTickCount) ?? 10;
  const step = Math.max(factor * power, integersOnly ? 1 : 0);
  const firstIndex = Math.ceil(min / step);
  return Array.from({ length: Math.floor(max / step) - firstIndex + 1 }, (_, index) => (firstIndex + index) * step);
}

// The axis covers every number in the table, and every point above 1% of its curve's maximum.
function computeAxisBounds(curves) {
  const values = curves.flatMap(({ points, heights, mean, interval }) => {
    const minHeight = Math.max(...heights) / 100;
    return [mean, ...interval, ...points.filter((_, index) => heights[index] > minHeight)];
  });
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const margin = curves.every((curve) => curve.discrete) ? Math.min(1, Math.abs(min) || 1) : 0;
  const startsNearZero = min > 0 && min < max / 10;
  return [startsNearZero ? 0 : min - margin, max + margin];
}

export function renderDistributions({ curves, unit }) {
  const maxHeight = Math.max(...curves.flatMap((curve) => curve.heights));
  const [min, max] = computeAxisBounds(curves);
  const toX = (value) => LEFT + ((RIGHT - LEFT) * (value - min)) / (max - min);
  const shapes = curves.map(({ name, points, heights, mean }) => {
    const vertices = points
      .map((point, index) => [toX(point), BASELINE - (HEIGHT * heights[index]) / maxHeight])
      .filter((_, index) => points[index] >= min && points[index] <= max);
    const markers = vertices.length <= MAX_MARKER_COUNT && vertices.map(([cx, cy]) => svg("circle", { cx, cy, r: 4 }));
    const meanMarker = svg("polygon", { points: "0,0 5,9 -5,9", transform: `translate(${toX(mean)} ${BASELINE})` });
    return svg("g", { class: name }, svg("polyline", { points: vertices.join(" ") }), markers, meanMarker);
  });
  const ticks = computeTicks(min, max, !unit && curves.every((curve) => curve.discrete));
  return [
    svg(
      "svg", { viewBox: "0 0 500 198", role: "img", "aria-label": "The distributions that the table summarises" },
      svg("line", { x1: LEFT, x2: RIGHT, y1: BASELINE, y2: BASELINE }),
      ticks.map((tick) => svg("text", { class: "tick", x: toX(tick), y: 174 }, String(Number(tick.toPrecision(14))))),
      svg("text", { x: 250, y: 193 }, unit),
      shapes,
    ),
    table(["", "▲ mean", "95% between"], curves.map(({ name, mean_text, interval_text }) => [
      [html("span", { class: `key ${name}` }), name],
      html("td", { class: name === "threshold" ? false : "result-value" }, mean_text),
      html("td", {}, interval_text.join(" and ")),
    ])),
  ];
}
