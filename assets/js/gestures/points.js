// Moving, adding and removing data points. The server refits as they move.

/** @import { Arrow, Drag, DrawnPlot, Edit, Geometry, Guess, Pointer, Range } from "../types.js" */
/** @typedef {(plot: DrawnPlot, from: Pointer, tool: Guess["tool"]) => Drag | null} PressWithTool */

import { clamp, show, tidy } from "../numbers.js";
import { spot } from "../prepared.js";
import { commit, preview } from "../session.js";
import { announce } from "../status.js";
import { nearest, neighbour } from "./pointer.js";
import { shownPrepared } from "./shown.js";

/**
 * The row that keys act on, and where they have put it.
 * @type {{ row: number, x: number, y: number } | null}
 */
let chosen = null;

/** @type {(place: { x: number, y: number }, geometry: Geometry) => number[]} */
const placed = ({ x, y }, { xPerPixel, yPerPixel }) => [tidy(x, xPerPixel), tidy(y, yPerPixel)];

/** @param {Range} range */
const middle = ([low, high]) => (low + high) / 2;

/**
 * A point may go a little past the axes, which refit on release; the next drag can take it further.
 * @type {(value: number, range: Range) => number}
 */
const keptNear = (value, [low, high]) => clamp(value, low - (high - low), high + (high - low));

/**
 * Where the server last showed a row, if it still does.
 * @param {number} row
 */
function shownRow(row) {
  const { data } = shownPrepared();
  const index = data.table_rows?.indexOf(row) ?? -1;
  return index < 0 ? null : { row, x: data.x[index], y: data.y[index] };
}

export function chosenPoint() {
  const shown = chosen && shownRow(chosen.row);
  return shown ? [spot([shown.x, shown.y], "other")] : [];
}

/** @type {PressWithTool} */
export function pressOnPoint(plot, from, tool) {
  const { data } = shownPrepared();
  if (!tool || !data.table_rows) return null;
  const index = nearest(data, from, plot.geometry);
  if (index < 0) return null;
  const row = data.table_rows[index];
  chosen = null;
  if (tool === "remove") return { release: () => commit([["move_point", row]]) };
  /** @type {Edit[]} */
  let edits = [];
  return {
    move(at) {
      const x = keptNear(data.x[index] + at.x - from.x, plot.ranges.x);
      const y = keptNear(data.y[index] + at.y - from.y, plot.ranges.y);
      edits = [["move_point", [row, ...placed({ x, y }, plot.geometry)]]];
      preview(edits);
    },
    release() {
      if (edits.length) commit(edits);
    },
  };
}

/** @type {PressWithTool} */
export function pressOnData(plot, at, tool) {
  return tool === "add" ? { release: () => commit([["add_point", placed(at, plot.geometry)]]) } : null;
}

/**
 * Returns whether the key was used.
 * @type {(plot: DrawnPlot, key: string, arrow: Arrow | undefined) => boolean}
 */
export function pointKey(plot, key, arrow) {
  const { data } = shownPrepared();
  const { geometry } = plot;
  if (!data.table_rows) return false;
  if (key === "," || key === ".") {
    chosen = shownRow(neighbour(data, chosen?.row, key === "." ? 1 : -1));
    if (chosen) announce(`Point at ${show(chosen.x)}, ${show(chosen.y)}`);
  } else if (key === "+") {
    const centre = { x: middle(geometry.ranges.x), y: middle(geometry.ranges.y) };
    commit([["add_point", placed(centre, geometry)]]);
  } else if (!chosen || !shownRow(chosen.row)) {
    return false;
  } else if (arrow) {
    chosen.x += arrow[0] * geometry.xPerPixel;
    chosen.y += arrow[1] * geometry.yPerPixel;
    commit([["move_point", [chosen.row, ...placed(chosen, geometry)]]]);
  } else if (key === "Delete" || key === "Backspace") {
    commit([["move_point", chosen.row]]);
  } else if (key === "Escape") {
    chosen = null;
  } else {
    return false;
  }
  plot.draw();
  return true;
}
