// Moving, adding and removing data points. The server refits as they move.

/** @import { Arrow, Drag, DrawnPlot, Edit, Geometry, Guess, Pointer, Range } from "../types.js" */

import * as unanswered from "../conversation/unanswered.js";
import { clamp, show, tidy } from "../numbers.js";
import { spot } from "../prepared.js";
import { commit, followers, isSettled, preview } from "../session.js";
import { announce } from "../status.js";
import { isSamePlace, nearest, neighbour } from "./pointer.js";
import { shownPrepared } from "./shown.js";

const DOUBLE_CLICK_MS = 500;
const KEYED_EDITS = ["add_point", "nudge_point", "nudge_further"];

/**
 * The row that keys act on, and whether a run of nudges is under way.
 * @type {{ row: number, isNudged: boolean } | null}
 */
let chosen = null;
/** @type {{ at: Pointer, time: number } | null} */
let lastClick = null;

/** @type {(place: { x: number, y: number }, geometry: Geometry) => number[]} */
const placed = ({ x, y }, { xPerPixel, yPerPixel }) => [tidy(x, xPerPixel), tidy(y, yPerPixel)];

/** @param {Range} range */
const middle = ([low, high]) => (low + high) / 2;

/**
 * A point may go a little past the axes, which refit on release; the next drag can take it further.
 * @type {(value: number, range: Range) => number}
 */
const keptNear = (value, [low, high]) => clamp(value, low - (high - low), high + (high - low));

/** @param {number} row */
function choose(row) {
  chosen = { row, isNudged: false };
}

/** Where the server last showed the chosen row, if it does. */
function chosenPlace() {
  const { data } = shownPrepared();
  const index = (chosen && data.table_rows?.indexOf(chosen.row)) ?? -1;
  return index < 0 ? null : [data.x[index], data.y[index]];
}

export function chosenPoint() {
  const place = chosenPlace();
  return place ? [spot(place, "other")] : [];
}

/**
 * The new point is chosen, so that keys act on it next.
 * @type {(place: { x: number, y: number }, geometry: Geometry, nextRow: number) => void}
 */
function addPoint(place, geometry, nextRow) {
  choose(nextRow + unanswered.edits().filter(([name]) => name === "add_point").length);
  commit([["add_point", placed(place, geometry)]]);
}

/**
 * A click that does this, unless it is the second of a double click.
 * @type {(at: Pointer, act: () => void) => Drag}
 */
const onceAt = (at, act) => ({
  release() {
    const time = performance.now();
    const isRepeat = lastClick && time - lastClick.time < DOUBLE_CLICK_MS && isSamePlace(lastClick.at, at);
    lastClick = { at, time };
    if (!isRepeat) act();
  },
  cancel() {},
});

/** @type {(plot: DrawnPlot, from: Pointer, tool: Guess["tool"]) => Drag | null} */
export function pressOnPoint(plot, from, tool) {
  const { data } = shownPrepared();
  if (!tool || !data.table_rows) return null;
  const index = nearest(data, from, plot.geometry);
  if (index < 0) return null;
  const row = data.table_rows[index];
  if (tool === "remove") return onceAt(from, () => commit([["move_point", row]]));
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
      // The second click of a double click lands on the point that the first one added.
      if (chosen?.row !== row) chosen = null;
      if (edits.length) commit(edits);
    },
  };
}

/** @type {(plot: DrawnPlot, at: Pointer, tool: Guess["tool"], nextRow: () => number) => Drag | null} */
export function pressOnData(plot, at, tool, nextRow) {
  return tool === "add" ? onceAt(at, () => addPoint(at, plot.geometry, nextRow())) : null;
}

/**
 * Returns whether the key was used.
 * @type {(plot: DrawnPlot, key: string, arrow: Arrow | undefined, nextRow: number) => boolean}
 */
export function pointKey(plot, key, arrow, nextRow) {
  const { data } = shownPrepared();
  const { geometry } = plot;
  if (!data.table_rows) return false;
  if (key === "," || key === ".") {
    choose(neighbour(data, chosen?.row, key === "." ? 1 : -1));
    const place = chosenPlace();
    if (place) announce(`Point at ${show(place[0])}, ${show(place[1])}`);
  } else if (key === "+") {
    const centre = { x: middle(geometry.ranges.x), y: middle(geometry.ranges.y) };
    addPoint(centre, geometry, nextRow);
  } else if (!chosen) {
    return false;
  } else if (arrow) {
    const by = placed({ x: arrow[0] * geometry.xPerPixel, y: arrow[1] * geometry.yPerPixel }, geometry);
    commit([[chosen.isNudged ? "nudge_further" : "nudge_point", [chosen.row, ...by]]]);
    chosen.isNudged = true;
  } else if (key === "Delete" || key === "Backspace") {
    commit([["move_point", chosen.row]]);
    chosen = null;
  } else if (key === "Escape") {
    chosen = null;
  } else {
    return false;
  }
  plot.draw();
  return true;
}

followers.add((reply, edited) => {
  if (!chosen || !isSettled()) return;
  if (reply?.step !== "guess" || !reply.replay?.guess || !chosenPlace()) chosen = null;
  else if (edited.some((name) => !KEYED_EDITS.includes(name))) chosen.isNudged = false;
});
