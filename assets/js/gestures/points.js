// Moving, adding and removing data points. The server refits as they move.

import { clamp, show, tidy } from "../numbers.js";
import { shared } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit, preview } from "../session.js";
import { announce } from "../status.js";
import { nearest, neighbour } from "./pointer.js";

let chosen = null; // the row that keys act on, and where they have put it

const placed = ({ x, y }, { xPerPixel, yPerPixel }) => [tidy(x, xPerPixel), tidy(y, yPerPixel)];
const chosenIndex = () => shared.prepared.data.table_rows?.indexOf(chosen?.row) ?? -1;

export function chosenPoint() {
  const [{ x, y }, index] = [shared.prepared.data, chosenIndex()];
  return index < 0 ? [] : [spot([x[index], y[index]], "other")];
}

export function pressOnPoint(plot, from, tool) {
  const { data } = shared.prepared;
  const index = tool && data.table_rows ? nearest(data, from, plot.geometry) : -1;
  if (index < 0) return null;
  const row = data.table_rows[index];
  chosen = null;
  if (tool === "remove") return { release: () => commit([["move_point", row]]) };
  let edits = null;
  return {
    move(at) {
      // A point may go a little past the axes, which refit on release; the next drag can take it further.
      const within = (value, [low, high]) => clamp(value, low - (high - low), high + (high - low));
      const to = { x: within(data.x[index] + at.x - from.x, plot.ranges.x), y: within(data.y[index] + at.y - from.y, plot.ranges.y) };
      edits = [["move_point", [row, ...placed(to, plot.geometry)]]];
      preview(edits);
    },
    release: () => edits && commit(edits),
  };
}

export function pressOnData(plot, at, tool) {
  return tool === "add" ? { release: () => commit([["add_point", placed(at, plot.geometry)]]) } : null;
}

export function pointKey(plot, key, arrow) {
  const { data } = shared.prepared;
  const { xPerPixel, yPerPixel, ranges } = plot.geometry;
  if (!data.table_rows) return false;
  if (key === "," || key === ".") {
    chosen = { row: neighbour(data, chosen?.row, key) };
    Object.assign(chosen, { x: data.x[chosenIndex()], y: data.y[chosenIndex()] });
    announce(`Point at ${show(chosen.x)}, ${show(chosen.y)}`);
  } else if (key === "+") {
    const [x, y] = [ranges.x, ranges.y].map(([low, high]) => (low + high) / 2);
    commit([["add_point", placed({ x, y }, plot.geometry)]]);
  } else if (chosenIndex() < 0) {
    return false;
  } else if (arrow) {
    Object.assign(chosen, { x: chosen.x + arrow[0] * xPerPixel, y: chosen.y + arrow[1] * yPerPixel });
    commit([["move_point", [chosen.row, ...placed(chosen, plot.geometry)]]]);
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
