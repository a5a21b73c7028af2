// The Likelihood lens: the line's handles, its point on the hill and σ are dragged, and the bowl turns over.
// The server draws every state; this only says where the hand is.

/** @import { Drag, DrawnPlot, Edit, Figure, Gesture, Pointer } from "../types.js" */
/** @typedef {{ x: number[], y: number[] }} Grips */

import { clamp, tidy } from "../numbers.js";
import { gestures, plots } from "../plots/plot.js";
import { commit, followers, preview } from "../session.js";
import { nearest } from "./pointer.js";

const GRIP_EXTRA_REACH = 4; // pixels, since a grip is larger than a data point
const KEY_RUN_MS = 350;
const TURN_MS = 1200;
const LOWEST_SIGMA = 0.02; // of σ's axis

/** @type {{ plot: DrawnPlot, grips: Grips, timer: number } | null} where keys are ahead of the server */
let keyRun = null;

/** @param {Figure} figure */
const extrasOf = (figure) => /** @type {{ grips: Grips }} */ (figure.extras);

/** @type {(plot: DrawnPlot, at: Pointer) => number} */
const gripAt = ({ figure, geometry }, at) =>
  nearest(extrasOf(figure).grips, { ...at, reach: at.reach + GRIP_EXTRA_REACH }, geometry);

/** @type {(plot: DrawnPlot, at: Pointer) => boolean} */
const grabs = (plot, at) => gripAt(plot, at) >= 0;

/** @type {(plot: DrawnPlot, at: Pointer) => boolean} */
function isOnCurve({ figure, geometry: { px, py } }, at) {
  const curve = figure.traces.findLast((trace) => trace.kind === "line" && trace.role === "guess");
  if (curve?.kind !== "line") return false;
  const right = Array.from(curve.x).findIndex((x) => x >= at.x);
  if (right < 1) return false;
  const [x0, x1] = [px(curve.x[right - 1]), px(curve.x[right])];
  const [y0, y1] = [py(curve.y[right - 1]), py(curve.y[right])];
  const distance =
    Math.abs((x1 - x0) * (at.py - y0) - (y1 - y0) * (at.px - x0)) / Math.hypot(x1 - x0, y1 - y0);
  return distance < at.reach;
}

/** @type {(edits: (at: Pointer) => Edit[]) => Drag} */
function dragOf(edits) {
  /** @type {Pointer | null} */
  let latest = null;
  return {
    move(at) {
      latest = at;
      preview(edits(at));
    },
    release: (at) => commit(edits(at)),
    cancel: () => latest && commit(edits(latest)),
  };
}

/**
 * A run of key presses is one drag.
 * @param {(plot: DrawnPlot, grips: Grips) => Edit[]} edits
 * @param {(grips: Grips, across: number, up: number, plot: DrawnPlot) => Grips} moved By these pixels.
 * @returns {Gesture["key"]}
 */
const byKeys = (edits, moved) => (plot, _key, arrow) => {
  if (!arrow) return false;
  const isSameRun = keyRun?.plot === plot;
  if (isSameRun) clearTimeout(keyRun?.timer);
  const from = keyRun && isSameRun ? keyRun.grips : extrasOf(plot.figure).grips;
  const grips = moved(from, arrow[0], arrow[1], plot);
  const made = edits(plot, grips);
  const timer = setTimeout(() => {
    if (keyRun?.timer === timer) keyRun = null;
    commit(made);
  }, KEY_RUN_MS);
  keyRun = { plot, grips, timer };
  preview(made);
  return true;
};

/** @type {(plot: DrawnPlot, grips: Grips) => Edit[]} */
const through = ({ ranges }, { x, y }) => [
  ["trial_through", [...x, ...y.map((height) => clamp(height, ...ranges.y))]],
];

/** @type {Gesture} */
const onLine = {
  drags: true,
  hint: "Up and down arrows raise and lower it; left and right tilt it.",
  grabs,
  press(plot, from) {
    const { x, y } = extrasOf(plot.figure).grips;
    const held = gripAt(plot, from);
    if (held < 0 && !isOnCurve(plot, from)) return null;
    /** @param {Pointer} at */
    const heights = (at) => y.map((height, i) => (held < 0 || i === held ? height + at.y - from.y : height));
    return dragOf((at) => through(plot, { x, y: heights(at) }));
  },
  hover(plot, at) {
    const canGrab = grabs(plot, at) || isOnCurve(plot, at);
    plot.stage.style.setProperty("--cursor", canGrab ? "grab" : "default");
  },
  key: byKeys(through, ({ x, y }, across, up, { geometry }) => {
    const lifts = [up + across, up - across].slice(-y.length); // right tilts it clockwise
    return { x, y: y.map((height, i) => height + lifts[i] * geometry.yPerPixel) };
  }),
};

/**
 * A plot with one grip, which goes wherever the plot is pressed.
 * @type {(hint: string, edits: (plot: DrawnPlot, grips: Grips) => Edit[]) => Gesture}
 */
const withOneGrip = (hint, edits) => ({
  drags: true,
  hint,
  grabs,
  press: (plot) => dragOf((at) => edits(plot, { x: [at.x], y: [at.y] })),
  key: byKeys(edits, ({ x, y }, across, up, { geometry, ranges }) => ({
    x: [clamp(x[0] + across * geometry.xPerPixel, ...ranges.x)],
    y: [clamp(y[0] + up * geometry.yPerPixel, ...ranges.y)],
  })),
});

const onSurface = withOneGrip("Arrow keys move your point.", ({ figure, ranges }, { x, y }) => {
  const point = [clamp(x[0], ...ranges.x), clamp(y[0], ...ranges.y)];
  return [["trial_at", figure.colorbar ? point : point[0]]];
});

const onSigma = withOneGrip("Left and right arrows change σ.", ({ ranges, geometry }, { x }) => {
  const highest = ranges.x[1];
  return [["trial_sigma", tidy(clamp(x[0], LOWEST_SIGMA * highest, highest), geometry.xPerPixel)]];
});

Object.assign(gestures, { "trial-line": onLine, "trial-point": onSurface, "trial-sigma": onSigma });

/**
 * The hill starts as the bowl beside it, and turns over.
 * @type {(hill: DrawnPlot, bowl: Figure) => void}
 */
function turnOver(hill, bowl) {
  const { figure } = hill;
  const began = performance.now();
  const [low, high] = figure.y.range;
  const [bottom, top] = bowl.y.range;
  function frame() {
    if (hill.figure !== figure || !hill.stage.isConnected) return;
    const time = Math.min((performance.now() - began) / TURN_MS, 1);
    const left = (1 + Math.cos(Math.PI * time)) / 2;
    const turned = figure.traces.map((trace, place) => {
      const before = bowl.traces[place];
      if (trace.kind === "raster" || before.kind === "raster" || trace.dash) return trace;
      const starts = Array.from(before.y, (y) => low + ((y - bottom) / (top - bottom)) * (high - low));
      return { ...trace, y: starts.map((start, i) => left * start + (1 - left) * trace.y[i]) };
    });
    hill.decorate = time < 1 ? () => turned : null;
    hill.draw(true);
    if (time < 1) requestAnimationFrame(frame);
  }
  frame();
}

followers.add((reply, edited) => {
  const [hill, bowl] = [plots.get("hill"), plots.get("bowl")];
  const isAskedFor = !edited.length || edited.some((name) => ["tab", "lens", "relief"].includes(name));
  if (!reply || !hill || !bowl || !isAskedFor) return;
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) turnOver(hill, bowl.figure);
});
