// Choosing things on a plot: the optimizers' start, a row to look at, and a row to leave out.

/** @import { Drag, DrawnPlot, Edit, Gesture, Pointer, PointsTrace } from "../types.js" */

import { clamp, tidy } from "../numbers.js";
import { playWhenDrawn } from "../player.js";
import { gestures } from "../plots/plot.js";
import { commit, currentLink, preview } from "../session.js";
import { isSamePlace, nearest, neighbour } from "./pointer.js";

const START_STRIDE = 3; // times an arrow key's usual step
/** @type {Record<string, 1 | -1 | undefined>} */
const ROW_KEYS = { ArrowLeft: -1, ArrowRight: 1, ",": -1, ".": 1 };

/** @type {(plot: DrawnPlot) => PointsTrace[]} */
const pointsTraces = (plot) => plot.figure.traces.filter((trace) => trace.kind !== "raster");

/** @type {(plot: DrawnPlot, place: { x: number, y: number }) => Edit[]} */
function startAt(plot, { x, y }) {
  const { ranges, xPerPixel, yPerPixel } = plot.geometry;
  const point = [tidy(clamp(x, ...ranges.x), xPerPixel), tidy(clamp(y, ...ranges.y), yPerPixel)];
  return [["start_at", plot.figure.colorbar ? point : point[0]]];
}

/** @param {DrawnPlot} plot */
const startMarker = (plot) => pointsTraces(plot).find((trace) => trace.role === "guess");

/** @type {Gesture} */
const start = {
  drags: true,
  hint: "Arrow keys move the start.",
  grabs(plot, at) {
    const marker = startMarker(plot);
    return Boolean(marker && nearest(marker, at, plot.geometry) >= 0);
  },
  press: (plot) => ({
    move: (at) => preview(startAt(plot, at)),
    release(at) {
      commit(startAt(plot, at));
      playWhenDrawn();
    },
  }),
  key(plot, _key, arrow) {
    const marker = startMarker(plot);
    if (!arrow || !marker) return false;
    const x = marker.x[0] + START_STRIDE * arrow[0] * plot.geometry.xPerPixel;
    const y = marker.y[0] + START_STRIDE * arrow[1] * plot.geometry.yPerPixel;
    commit(startAt(plot, { x, y }));
    return true;
  },
};

/**
 * The table's row for the marker nearest the pointer. Of two in one place, it is the one on top.
 * @type {(plot: DrawnPlot, at: Pointer) => number | undefined}
 */
function rowAt(plot, at) {
  const traces = pointsTraces(plot).filter((trace) => trace.table_rows);
  /** @param {"x" | "y" | "table_rows"} part */
  const joined = (part) => traces.flatMap((trace) => Array.from(trace[part] ?? []));
  return joined("table_rows")[nearest({ x: joined("x"), y: joined("y") }, at, plot.geometry)];
}

/** @type {(from: Pointer, act: () => void) => Drag} */
const onClick = (from, act) => ({
  release(at) {
    if (isSamePlace(from, at)) act(); // a longer drag is Plotly's box zoom
  },
  cancel() {},
});

/** @type {Gesture} */
const leaveOut = {
  press(plot, from) {
    const row = rowAt(plot, from);
    return row === undefined ? null : onClick(from, () => commit([["toggle_row", row]]));
  },
  hover: (plot, at) => plot.stage.classList.toggle("on-point", rowAt(plot, at) !== undefined),
};

/** @type {Gesture} */
const select = {
  hint: "Left and right arrows select the previous and next point.",
  press(plot, from) {
    const row = rowAt(plot, from) ?? "auto";
    return onClick(from, () => commit([["row", row]]));
  },
  key(plot, key) {
    const by = ROW_KEYS[key];
    const markers = pointsTraces(plot).find((trace) => trace.table_rows?.length);
    if (!by || !markers) return false;
    const row = parseInt(new URLSearchParams(currentLink()).get("row") ?? "", 10);
    commit([["row", neighbour(markers, row, by)]]);
    return true;
  },
};

Object.assign(gestures, { start, select, "leave-out": leaveOut });
