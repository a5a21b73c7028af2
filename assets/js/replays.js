// What the player shows at each moment of a grid search or a race. Both only replay the server's numbers.

/** @import { Prepared } from "./prepared.js" */
/** @import { DrawnPlot, Look, Numbers, PointsTrace, Replay, ReplayData, Run, Trace } from "./types.js" */

import { arrivalsReplay, walkReplay } from "./bayes/replays.js";
import { cloudOf } from "./gestures/search.js";
import { show } from "./numbers.js";
import { spot } from "./prepared.js";

const ANSWERS = ["cell", "fit", "underside", "contour"]; // roles that would give the search's result away
const GRID_PACE = { leastSeconds: 4, mostSeconds: 14, cellsPerSecond: 12 };
const CROWDED_CELLS = 2000;
const RACE_SECONDS_PER_E_FOLD = 2.2;

/** @param {number} number */
const count = (number) => number.toLocaleString("en");

/**
 * The part of a surface's trace that the search has reached.
 * @param {Trace} trace
 * @param {number} cell
 * @returns {Trace}
 */
function searched(trace, cell) {
  if (trace.kind === "raster") {
    const { columns, rows } = trace;
    /** @param {number} pixel */
    const cellAt = (pixel) => (pixel % columns) * rows + Math.floor(pixel / columns);
    return { ...trace, shades: trace.shades.map((shade, pixel) => (cellAt(pixel) <= cell ? shade : 0)) };
  }
  if (trace.role !== "cloud") return trace;
  return { ...trace, x: trace.x.slice(0, cell + 1), y: trace.y.slice(0, cell + 1) };
}

/**
 * @param {Prepared} prepared
 * @returns {Replay}
 */
export function gridReplay(prepared) {
  const last = prepared.cellCount - 1;

  /** @param {number} cell */
  function lowestUpTo(cell) {
    if (cell >= prepared.best) return prepared.best; // here, heights that differ only in late digits tie
    const { heights } = prepared.cells;
    let best = 0;
    for (let i = 1; i <= cell; i++) {
      if (heights[i] < heights[best] || Number.isNaN(heights[best])) best = i;
    }
    return best;
  }

  /** @type {(plot: DrawnPlot, cell: number) => Trace[]} */
  function overProfile(plot, cell) {
    const { along, heights, lift } = cloudOf(plot, prepared);
    const top = plot.ranges.y[1];
    const x = [];
    const y = [];
    for (let i = 0; i <= cell; i++) {
      if (heights[i] + lift <= top) {
        x.push(along[i]);
        y.push(heights[i] + lift);
      }
    }
    return [
      { kind: "markers", x, y, role: "cloud", size: last > CROWDED_CELLS ? 2.5 : 5 },
      spot([along[cell], heights[cell] + lift], "guess"),
    ];
  }

  /** @type {(traces: Trace[], cell: number) => Trace[]} */
  function overSurface(traces, cell) {
    /** @param {number} each */
    const place = (each) => prepared.placeOf(prepared.cellPoint(each));
    return [
      ...traces.map((trace) => searched(trace, cell)),
      spot(place(lowestUpTo(cell)), "cell", { symbol: "square", name: "Best so far" }),
      spot(place(cell), "guess", { name: "This cell" }),
    ];
  }

  /** @type {(traces: Trace[], cell: number) => Trace[]} */
  function overData(traces, cell) {
    /** @type {(each: number, look: Look & { role: string }) => Trace[]} */
    const curve = (each, look) => prepared.curve(prepared.parametersAt(prepared.cellPoint(each)), look);
    return [
      ...traces,
      ...curve(lowestUpTo(cell), { role: "cell", dash: "dot", name: "Best so far" }),
      ...curve(cell, { role: "guess", width: 3, name: "This cell" }),
    ];
  }

  /** @param {number} cell */
  const heightText = (cell) => `${prepared.height} ${show(prepared.cellHeight(cell), 5)}`;

  return {
    last,
    seconds: Math.min(GRID_PACE.leastSeconds + last / GRID_PACE.cellsPerSecond, GRID_PACE.mostSeconds),
    at: (share) => share * last,
    share: (moment) => moment / last,
    describe(moment) {
      const cell = Math.floor(moment);
      const best = lowestUpTo(cell);
      const progress = `Cell ${count(cell + 1)} of ${count(last + 1)}${prepared.isThinned ? " drawn" : ""}`;
      const place = prepared.cellPoint(best).map((value, k) => `${prepared.names[k]} ${show(value)}`);
      return `${progress}: ${heightText(cell)}. Best so far: ${heightText(best)}, at ${place.join(", ")}.`;
    },
    decorate(plot, traces, moment) {
      const cell = Math.floor(moment);
      const { id, gesture } = plot.figure;
      if (gesture === "cloud") return overProfile(plot, cell);
      if (id.startsWith("profile")) return traces;
      const kept = traces.filter((trace) => !ANSWERS.includes(trace.role));
      return id === "surface" ? overSurface(kept, cell) : overData(kept, cell);
    },
  };
}

/**
 * Where an iteration falls among those that were sent, which thin out in a long run.
 * @param {Run} run
 * @param {number} iteration
 */
function placeIn({ iterations }, iteration) {
  const before = iterations.findLastIndex((each) => each <= iteration);
  if (before === iterations.length - 1) return before;
  return before + (iteration - iterations[before]) / (iterations[before + 1] - iterations[before]);
}

/**
 * A run's value at a place between two iterations. `size` numbers are stored for each, and this is the k-th.
 * @param {Numbers} values
 * @param {number} place
 */
function between(values, place, size = 1, k = 0) {
  const from = values[Math.floor(place) * size + k];
  const to = values[Math.ceil(place) * size + k];
  return from + (to - from) * (place % 1);
}

/**
 * A run's path so far, with a marker at its head.
 * @param {Run} run
 * @param {Numbers} x
 * @param {Numbers} y
 * @param {number} place
 * @returns {PointsTrace[]}
 */
function travelled(run, x, y, place, name = "") {
  /** @param {Numbers} values */
  const soFar = (values) => [...values.slice(0, Math.floor(place) + 1), between(values, place)];
  const look = { ...run.look, role: run.method, halo: true };
  return [
    { kind: "line", x: soFar(x), y: soFar(y), ...look, name, keyed_symbol: true },
    spot([between(x, place), between(y, place)], run.method, { ...look, size: 11 }),
  ];
}

/** @typedef {(run: Run, place: number, plot: DrawnPlot) => PointsTrace[]} RunMarks */

/**
 * Nelder–Mead's simplex, or Brent's bracket as a band.
 * @type {RunMarks}
 */
function shape({ shapes, method }, place, plot) {
  if (!shapes) return [];
  const first = Math.floor(place) * shapes.corners;
  /** @param {Numbers} values */
  const closed = (values) => [...values.slice(first, first + shapes.corners), values[first]];
  const [left, right] = closed(shapes.x);
  const [bottom, top] = plot.ranges.y;
  const outline = plot.figure.colorbar
    ? { x: closed(shapes.x), y: closed(shapes.y) }
    : { x: [left, left, right, right, left], y: [bottom, top, top, bottom, bottom] };
  return [
    { kind: "area", ...outline, role: method, opacity: 0.25 },
    { kind: "line", ...outline, role: method, width: 1.5, halo: true },
  ];
}

/**
 * @param {Prepared} prepared
 * @param {Run[]} runs
 * @returns {Replay}
 */
export function raceReplay(prepared, runs) {
  const last = Math.max(...runs.map((run) => run.iterations.at(-1) ?? 0), 1);

  /** @type {Record<string, RunMarks>} */
  const marksByPlot = {
    surface: (run, place, plot) => [
      ...travelled(run, run.x, run.y, place, run.label),
      ...shape(run, place, plot),
    ],
    progress(run, place) {
      const x = run.iterations.map((iteration) => Math.log10(iteration + 1));
      return travelled(run, x, run.gaps, place);
    },
    scatter(run, place) {
      const size = run.working.length / run.x.length;
      const parameters = Array.from({ length: size }, (_, k) => between(run.working, place, size, k));
      return prepared.curve(parameters, { ...run.look, role: run.method, width: 2.5 });
    },
  };

  // Time runs logarithmically: the first steps are the ones to watch, and the last thousand look alike.
  return {
    last,
    seconds: RACE_SECONDS_PER_E_FOLD * Math.log(last + 1),
    at: (share) => (last + 1) ** share - 1,
    share: (moment) => Math.log(moment + 1) / Math.log(last + 1),
    describe: (moment) => `Iteration ${count(Math.floor(moment))} of ${count(last)}`,
    decorate: (plot, traces, moment) => [
      ...traces.filter((trace) => !runs.some((run) => run.method === trace.role)),
      ...runs.flatMap((run) => marksByPlot[plot.figure.id](run, placeIn(run, moment), plot)),
    ],
  };
}

/**
 * What the player is to play of a reply, if anything.
 * @type {(data: ReplayData | undefined, prepared: Prepared | null) => Replay | null}
 */
export function replayOf({ player, runs = [], arrivals, walk } = {}, prepared) {
  if (arrivals) return arrivalsReplay(arrivals);
  if (walk) return walkReplay(walk);
  if (!(prepared && player)) return null;
  return player === "grid" ? gridReplay(prepared) : raceReplay(prepared, runs);
}
