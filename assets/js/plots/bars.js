// Error bars have sizes in pixels, so they become plain lines or areas here, for both renderers.

/** @import { Geometry, PointsTrace, Trace } from "../types.js" */

import { lineWidth, markerSize } from "./theme.js";

const NUMBERS_A_BAR = 3; // its two ends, and a gap

/** @type {(trace: PointsTrace, dx: number, dy: number) => PointsTrace} */
function capped(trace, dx, dy) {
  const [x, y] = [Array.from(trace.x), Array.from(trace.y)];
  for (let end = 0; end < trace.x.length; end++) {
    if (Number.isNaN(x[end] + y[end])) continue;
    x.push(x[end] - dx, x[end] + dx, NaN);
    y.push(y[end] - dy, y[end] + dy, NaN);
  }
  return { ...trace, x, y };
}

/**
 * Thin rectangles, which are drawn at one go. Plotly would make an element of each line.
 * @type {(trace: PointsTrace, dx: number, dy: number) => PointsTrace}
 */
function asArea(trace, dx, dy) {
  const [x, y] = [trace.x, trace.y].map((ends, axis) => {
    const half = axis ? dy : dx;
    const corners = [];
    for (let i = 0; i < ends.length; i += NUMBERS_A_BAR)
      corners.push(ends[i] - half, ends[i] + half, ends[i + 1] + half, ends[i + 1] - half, NaN);
    return corners;
  });
  return { ...trace, kind: "area", x, y };
}

/** @type {(trace: Trace, geometry: Geometry) => Trace} */
export function withBarsShaped(trace, { xPerPixel, yPerPixel }) {
  if (trace.kind !== "line" || !trace.bars) return trace;
  const half = (trace.cap ? markerSize({ size: trace.cap }) : lineWidth(trace)) / 2;
  const [dx, dy] = trace.bars === "y" ? [half * xPerPixel, 0] : [0, half * yPerPixel];
  return (trace.cap ? capped : asArea)(trace, dx, dy);
}
