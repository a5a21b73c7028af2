// The Grid step: a dragged box searches again, and a cell of a profile's cloud shows its line.

import { element } from "../dom.js";
import { show } from "../numbers.js";
import { gestures, holds, plots, shared } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit } from "../session.js";

const tip = element("div", { id: "tip", role: "tooltip" });
const columns = new WeakMap();

/** Each cell's height and its value on each axis, worked out once a reply. */
export function cellColumns(prepared) {
  if (!columns.has(prepared)) {
    const each = (at) => Float64Array.from({ length: prepared.cellCount }, (_, cell) => at(cell));
    const values = prepared.names.map((_, axis) => each((cell) => prepared.cellValue(cell, axis)));
    columns.set(prepared, { values, heights: each((cell) => prepared.cellHeight(cell)) });
  }
  return columns.get(prepared);
}

/** What to add to a height to place it in this profile. */
export const lift = (plot) => plot.figure.extras.base - shared.prepared.floor;

function nearestCell(plot, at) {
  const { values, heights } = cellColumns(shared.prepared);
  const [x, { px, py }, offset] = [values[plot.figure.extras.axis], plot.geometry, lift(plot)];
  let [found, least] = [-1, at.reach ** 2];
  for (let cell = 0; cell < x.length; cell++) {
    const distance = (px(x[cell]) - at.px) ** 2 + (py(heights[cell] + offset) - at.py) ** 2;
    if (distance < least) [found, least] = [cell, distance];
  }
  return found;
}

function decorate(scatter, surface) {
  for (const [id, extra] of Object.entries({ scatter, surface })) {
    const plot = plots.get(id);
    if (!plot) continue;
    plot.decorate = extra && ((traces) => [...traces, ...extra]);
    plot.draw(true);
  }
}

export function leaveCloud() {
  if (!tip.isConnected) return;
  tip.remove();
  holds.delete("hover");
  decorate(null, null);
}

function hover(plot, at) {
  const { prepared } = shared;
  const cell = prepared && at.isInside && !holds.has("player") ? nearestCell(plot, at) : -1;
  if (cell < 0) return leaveCloud();
  const point = prepared.cellPoint(cell);
  const lines = prepared.names.map((name, axis) => `${name} ${show(prepared.cellValue(cell, axis), 6)}`);
  tip.textContent = [...lines, `${prepared.height} ${show(prepared.cellHeight(cell), 7)}`].join("\n");
  const isOnLeft = at.px < plot.geometry.width / 2;
  tip.style.cssText = `top: 0; ${isOnLeft ? `left: ${at.px + 24}` : `right: ${plot.geometry.width - at.px + 24}`}px`;
  plot.stage.append(tip);
  holds.add("hover");
  decorate(prepared.curve(prepared.parametersAt(point), { role: "guess", width: 3 }), [spot(prepared.placeOf(point), "guess")]);
}

gestures.cloud = {
  hover,
  press: (plot, at) => void hover(plot, at), // a finger cannot hover
  leave: leaveCloud,
  box: (plot, { x }) => commit([["zoom_to", [plot.figure.extras.axis, ...x]]]),
};

gestures.search = {
  box: (plot, { x, y }) => commit([["zoom_to", [0, ...x, ...(plot.figure.colorbar ? y : [])]]]),
};
