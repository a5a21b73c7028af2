// The Grid step: a dragged box searches again, and a cell of a profile's cloud shows its line.

/** @import { Prepared } from "../prepared.js" */
/** @import { DrawnPlot, Gesture, Pointer, Trace } from "../types.js" */

import { element } from "../dom.js";
import { show } from "../numbers.js";
import { gestures, holds, plots, shared } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit } from "../session.js";
import { nearest } from "./pointer.js";
import { shownPlot, shownPrepared } from "./shown.js";

const TIP_GAP = 24; // pixels from the pointer
const tip = element("div", { id: "tip", role: "tooltip" });

/**
 * Where the cells stand in a profile: each is `along` its x axis, and drawn at its height plus `lift`.
 * @param {DrawnPlot} plot
 * @param {Prepared} prepared
 */
export function cloudOf(plot, { cells, floor }) {
  const { axis = 0, base = floor } = plot.figure.extras;
  return { along: cells.values[axis], heights: cells.heights, lift: base - floor };
}

/** @type {(plot: DrawnPlot, at: Pointer) => number} */
function nearestCell(plot, at) {
  const { along, heights, lift } = cloudOf(plot, shownPrepared());
  const { px, py } = plot.geometry;
  return nearest({ x: along, y: heights }, at, { px, py: (height) => py(height + lift) });
}

/** @type {(id: string, extra: Trace[] | null) => void} */
function drawOver(id, extra) {
  if (!plots.has(id)) return;
  const plot = shownPlot(id);
  plot.decorate = extra && ((traces) => [...traces, ...extra]);
  plot.draw(true);
}

export function leaveCloud() {
  if (!tip.isConnected) return;
  tip.remove();
  holds.delete("hover");
  drawOver("scatter", null);
  drawOver("surface", null);
}

/** @type {(plot: DrawnPlot, at: Pointer, cell: number) => void} */
function showTip(plot, at, cell) {
  const { names, height, cells } = shownPrepared();
  const lines = names.map((name, axis) => `${name} ${show(cells.values[axis][cell], 6)}`);
  tip.textContent = [...lines, `${height} ${show(cells.heights[cell], 7)}`].join("\n");
  const { width } = plot.geometry;
  const side = at.px < width / 2 ? `left: ${at.px + TIP_GAP}px` : `right: ${width - at.px + TIP_GAP}px`;
  tip.style.cssText = `top: 0; ${side}`;
  plot.stage.append(tip);
}

/** @type {(plot: DrawnPlot, at: Pointer) => void} */
function hover(plot, at) {
  const cell = shared.prepared && at.isInside && !holds.has("player") ? nearestCell(plot, at) : -1;
  if (cell < 0) {
    leaveCloud();
    return;
  }
  const prepared = shownPrepared();
  const point = prepared.cellPoint(cell);
  showTip(plot, at, cell);
  holds.add("hover");
  drawOver("scatter", prepared.curve(prepared.parametersAt(point), { role: "guess", width: 3 }));
  drawOver("surface", [spot(prepared.placeOf(point), "guess")]);
}

/** @type {Gesture} */
const cloud = {
  hover,
  press(plot, at) {
    hover(plot, at); // a finger cannot hover
    return null;
  },
  leave: leaveCloud,
  box: (plot, { x }) => commit([["zoom_to", [plot.figure.extras.axis ?? 0, ...x]]]),
};

/** @type {Gesture} */
const search = {
  box(plot, { x, y }) {
    const spans = plot.figure.colorbar ? [...x, ...y] : x;
    commit([["zoom_to", [0, ...spans]]]);
  },
};

Object.assign(gestures, { cloud, search });
