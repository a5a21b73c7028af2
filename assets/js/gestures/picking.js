// Choosing things on a plot: the optimizers' start, and a row to look at.

import { clamp, tidy } from "../numbers.js";
import { playWhenDrawn } from "../player.js";
import { gestures } from "../plots/plot.js";
import { commit, currentLink, preview } from "../session.js";
import { nearest, neighbour } from "./pointer.js";

function startAt(plot, { x, y }) {
  const { ranges, xPerPixel, yPerPixel } = plot.geometry;
  const point = [tidy(clamp(x, ...ranges.x), xPerPixel), tidy(clamp(y, ...ranges.y), yPerPixel)];
  return [["start_at", plot.figure.colorbar ? point : point[0]]];
}

gestures.start = {
  drags: true,
  hint: "Arrow keys move the start.",
  press: (plot) => ({
    move: (at) => preview(startAt(plot, at)),
    release(at) {
      commit(startAt(plot, at));
      playWhenDrawn();
    },
  }),
  key(plot, key, arrow) {
    const start = plot.figure.traces.find((trace) => trace.role === "guess");
    if (!arrow || !start) return false;
    const { xPerPixel, yPerPixel } = plot.geometry;
    commit(startAt(plot, { x: start.x[0] + 3 * arrow[0] * xPerPixel, y: start.y[0] + 3 * arrow[1] * yPerPixel }));
    return true;
  },
};

const rowTraces = (plot) => plot.figure.traces.filter((trace) => trace.table_rows);

gestures.select = {
  hint: "Left and right arrows select the previous and next point.",
  press(plot, from) {
    const found = rowTraces(plot).map((trace) => trace.table_rows[nearest(trace, from, plot.geometry)]);
    const row = found.findLast((each) => each !== undefined) ?? "auto";
    // A longer drag is Plotly's box zoom.
    return { release: (at) => Math.hypot(at.px - from.px, at.py - from.py) < 6 && commit([["row", row]]) };
  },
  key(plot, key) {
    const step = { ArrowLeft: ",", ArrowRight: ".", ",": ",", ".": "." }[key];
    const row = parseInt(new URLSearchParams(currentLink()).get("row"));
    if (step && rowTraces(plot).length) commit([["row", neighbour(rowTraces(plot)[0], row, step)]]);
    return step;
  },
};
