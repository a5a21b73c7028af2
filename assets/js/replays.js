// What the player shows at each moment of a grid search or a race. Both only replay the server's numbers.
//
// A replay has `last` (its final moment), `seconds`, `at` and `share` (between a moment and the scrubber),
// `describe`, and `decorate(plot, traces, moment)`.

import { cellColumns, lift } from "./gestures/search.js";
import { show } from "./numbers.js";
import { spot } from "./prepared.js";

const ANSWERS = ["cell", "fit", "underside", "contour"];
const count = (number) => number.toLocaleString("en");

export function gridReplay(prepared) {
  const last = prepared.cellCount - 1;

  function lowestUpTo(cell) {
    if (cell >= prepared.best) return prepared.best; // here, heights that differ only in late digits tie
    const { heights } = cellColumns(prepared);
    let best = 0;
    for (let i = 1; i <= cell; i++) if (heights[i] < heights[best] || Number.isNaN(heights[best])) best = i;
    return best;
  }

  function filled(trace, cell) {
    if (trace.role === "cloud") return { ...trace, x: trace.x.slice(0, cell + 1), y: trace.y.slice(0, cell + 1) };
    if (trace.kind !== "raster") return trace;
    const { columns, rows } = trace;
    return { ...trace, shades: trace.shades.map((shade, i) => ((i % columns) * rows + Math.floor(i / columns) <= cell ? shade : 0)) };
  }

  function cloud(plot, cell) {
    const { values, heights } = cellColumns(prepared);
    const [along, offset, top] = [values[plot.figure.extras.axis], lift(plot), plot.ranges.y[1]];
    const [x, y] = [[], []];
    for (let i = 0; i <= cell; i++) {
      if (heights[i] + offset <= top) [x[x.length], y[y.length]] = [along[i], heights[i] + offset];
    }
    return [{ kind: "markers", x, y, role: "cloud", size: last > 2000 ? 2.5 : 5 }, spot([along[cell], heights[cell] + offset], "guess")];
  }

  return {
    last,
    seconds: Math.min(4 + last / 12, 14),
    at: (share) => share * last,
    share: (moment) => moment / last,
    describe(moment) {
      const cell = Math.floor(moment);
      const [now, best] = [cell, lowestUpTo(cell)].map((each) => `${prepared.height} ${show(prepared.cellHeight(each), 5)}`);
      const place = prepared.cellPoint(lowestUpTo(cell)).map((value, k) => `${prepared.names[k]} ${show(value)}`);
      return `Cell ${count(cell + 1)} of ${count(last + 1)}${prepared.is_thinned ? " drawn" : ""}: ${now}. Best so far: ${best}, at ${place.join(", ")}.`;
    },
    decorate(plot, traces, moment) {
      const cell = Math.floor(moment);
      if (plot.figure.gesture === "cloud") return cloud(plot, cell);
      if (plot.figure.id.startsWith("profile")) return traces;
      const kept = traces.filter((trace) => !ANSWERS.includes(trace.role));
      const [now, best] = [cell, lowestUpTo(cell)].map((each) => prepared.cellPoint(each));
      if (plot.figure.id === "surface") {
        const marks = [spot(prepared.placeOf(best), "cell", { symbol: "square", name: "Best so far" }), spot(prepared.placeOf(now), "guess", { name: "This cell" })];
        return [...kept.map((trace) => filled(trace, cell)), ...marks];
      }
      const curve = (point, look) => prepared.curve(prepared.parametersAt(point), look);
      return [...kept, ...curve(best, { role: "cell", dash: "dot", name: "Best so far" }), ...curve(now, { role: "guess", width: 3, name: "This cell" })];
    },
  };
}

export function raceReplay(prepared, runs) {
  const last = Math.max(...runs.map((run) => run.iterations.at(-1)), 1);

  /** Where an iteration falls among those that were sent, which thin out in a long run. */
  function placeIn({ iterations }, iteration) {
    const i = iterations.findLastIndex((each) => each <= iteration);
    return i + ((iteration - iterations[i]) / (iterations[i + 1] - iterations[i]) || 0);
  }

  /** A run's value between two iterations. `size` numbers are stored for each, and this is the k-th. */
  function between(values, moment, size = 1, k = 0) {
    const end = values.length / size - 1;
    const [from, to] = [Math.floor(moment), Math.ceil(moment)].map((i) => values[Math.min(i, end) * size + k]);
    return from + (to - from) * (moment % 1);
  }

  function travelled(run, x, y, moment, name = "") {
    const upTo = (values) => [...values.slice(0, Math.floor(moment) + 1), between(values, moment)];
    const look = { ...run.look, role: run.method, halo: true };
    return [{ kind: "line", x: upTo(x), y: upTo(y), ...look, name, keyed_symbol: true }, spot([between(x, moment), between(y, moment)], run.method, { ...look, size: 11 })];
  }

  /** Nelder–Mead's simplex, or Brent's bracket as a band. */
  function shape(run, moment, plot) {
    if (!run.shapes) return [];
    const { corners } = run.shapes;
    const first = Math.min(Math.floor(moment), run.x.length - 1) * corners;
    let [x, y] = [run.shapes.x, run.shapes.y].map((values) => [...values.slice(first, first + corners), values[first]]);
    if (!plot.figure.colorbar) [x, y] = [[0, 0, 1, 1, 0].map((i) => x[i]), [0, 1, 1, 0, 0].map((i) => plot.ranges.y[i])];
    return [{ kind: "area", x, y, role: run.method, opacity: 0.25 }, { kind: "line", x, y, role: run.method, width: 1.5, halo: true }];
  }

  const MARKS = {
    surface: (run, moment, plot) => [...travelled(run, run.x, run.y, moment, run.label), ...shape(run, moment, plot)],
    progress: (run, moment) => travelled(run, run.iterations.map((i) => Math.log10(i + 1)), run.gaps, moment),
    scatter(run, moment) {
      const size = run.working.length / run.x.length;
      const parameters = Array.from({ length: size }, (_, k) => between(run.working, moment, size, k));
      return prepared.curve(parameters, { ...run.look, role: run.method, width: 2.5 });
    },
  };

  // Time runs logarithmically: the first steps are the ones to watch, and the last thousand look alike.
  return {
    last,
    seconds: 2.2 * Math.log(last + 1),
    at: (share) => (last + 1) ** share - 1,
    share: (moment) => Math.log(moment + 1) / Math.log(last + 1),
    describe: (moment) => `Iteration ${count(Math.floor(moment))} of ${count(last)}`,
    decorate: (plot, traces, moment) => [
      ...traces.filter((trace) => !runs.some((run) => run.method === trace.role)),
      ...runs.flatMap((run) => MARKS[plot.figure.id](run, placeIn(run, moment), plot)),
    ],
  };
}
