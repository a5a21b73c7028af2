// What the player shows as rows arrive, and as the Metropolis walker walks. Both replay the server's numbers.

/** @import { Arrival, DrawnPlot, Look, PointsTrace, Replay, Trace, Walk } from "../types.js" */

import { evaluate, spot } from "../prepared.js";

const SECONDS_A_STAGE = 0.4;
const LEAST_SECONDS = 6;
const WALK_SECONDS = 24;
const SLOW_STEPS = 12; // about so many are played one by one, before time speeds up
const LEAST_PERCENT = 1;
const OF_THE_POSTERIOR = ["surface", "contour", "sample", "dot", "bright-dot", "fit"]; // roles that all the rows went into

/** @param {number} number */
const count = (number) => number.toLocaleString("en");

/**
 * Hides what lies to the right of `x`.
 * @type {(plot: DrawnPlot, x: number) => PointsTrace[]}
 */
function curtain({ ranges }, x) {
  const [right, [bottom, top]] = [ranges.x[1], ranges.y];
  return [
    { kind: "area", x: [x, right, right, x], y: [bottom, bottom, top, top], role: "panel", opacity: 0.9 },
    { kind: "line", x: [x, x], y: [bottom, top], role: "region", width: 1.5 },
  ];
}

/** @type {(stages: Arrival[]) => Replay} */
export function arrivalsReplay(stages) {
  const last = stages.length - 1;

  /** @type {(trace: Trace, stage: number) => Trace[]} */
  function arrived(trace, stage) {
    if (trace.role !== "data" || trace.kind !== "markers") return [trace];
    const [before, now] = [stages[stage - 1]?.points ?? 0, stages[stage].points];
    /** @type {(from: number, to: number) => PointsTrace} */
    const part = (from, to) => ({ ...trace, x: trace.x.slice(from, to), y: trace.y.slice(from, to) });
    return [
      { ...part(now, trace.x.length), opacity: 0.15, name: "" },
      { ...part(before, now), role: "edited", size: (trace.size ?? 0) * 2, name: "" },
      part(0, now),
    ];
  }

  return {
    last,
    seconds: Math.max(SECONDS_A_STAGE * last, LEAST_SECONDS),
    at: (share) => share * last,
    share: (moment) => moment / last,
    describe: (moment) => stages[Math.floor(moment)].text,
    decorate(plot, traces, moment) {
      const stage = Math.floor(moment);
      const { rows, fan, surface } = stages[stage];
      const kept = traces.filter((trace) => !OF_THE_POSTERIOR.includes(trace.role));
      if (plot.figure.id === "surface") return [...surface, ...kept];
      if (plot.figure.id === "scatter") return [...fan, ...kept.flatMap((trace) => arrived(trace, stage))];
      return [...traces, ...curtain(plot, rows)];
    },
  };
}

/** @type {(walk: Walk) => Replay} */
export function walkReplay({ x, y, accepted, chances, curves }) {
  const last = x.length - 1;
  const speeding = Math.log1p(last / SLOW_STEPS);
  /** The proposal at which the walker stands, after each step. */
  const stands = [0];
  for (let step = 1; step <= last; step++) stands.push(accepted[step] ? step : stands[step - 1]);

  /** @type {(step: number) => Look & { role: string }} */
  const proposalLook = (step) => ({ role: accepted[step] ? "truth" : "problem", dash: "dot", halo: true });

  /** @type {(plot: DrawnPlot, step: number) => PointsTrace[]} */
  function overSurface(plot, step) {
    // Over one parameter, height is time, which passes while the walker stands still.
    /** @param {number} each */
    const heightOf = (each) => y[plot.figure.colorbar ? stands[each] : each];
    const before = Math.max(step - 1, 0);
    const steps = Array.from({ length: before + 1 }, (_, each) => each);
    const path = { x: steps.map((each) => x[stands[each]]), y: steps.map(heightOf) };
    const here = [x[stands[before]], heightOf(before)];
    const look = proposalLook(step);
    return [
      { kind: "line", ...path, role: "walker", name: "Walker", width: 1.2, opacity: 0.8 },
      { kind: "line", x: [here[0], x[step]], y: [here[1], y[step]], ...look },
      spot([x[step], y[step]], look.role, { symbol: accepted[step] ? "circle" : "x", size: 11 }),
      spot(here, "walker"),
    ];
  }

  /** @type {(proposal: number, look: Look & { role: string }) => PointsTrace[]} */
  function curve(proposal, look) {
    if (!curves) return [];
    const size = curves.working.length / x.length;
    const parameters = curves.working.slice(proposal * size, (proposal + 1) * size);
    return [
      { kind: "line", x: curves.along, y: evaluate(curves.program, parameters, [curves.along]), ...look },
    ];
  }

  /** @param {number} step */
  function outcome(step) {
    if (chances[step] >= 1) return "uphill, so accepted";
    const percent = 100 * chances[step];
    const chance = percent < LEAST_PERCENT ? `under ${LEAST_PERCENT}%` : `${Math.floor(percent)}%`;
    return `downhill, with a chance of ${chance}: ${accepted[step] ? "accepted" : "refused"}`;
  }

  return {
    last,
    seconds: WALK_SECONDS,
    at: (share) => SLOW_STEPS * Math.expm1(share * speeding),
    share: (moment) => Math.log1p(moment / SLOW_STEPS) / speeding,
    describe(moment) {
      const step = Math.floor(moment);
      return step ? `Step ${count(step)} of ${count(last)} is ${outcome(step)}.` : "The walker starts here.";
    },
    decorate(plot, traces, moment) {
      const step = Math.floor(moment);
      if (plot.figure.id === "surface")
        return [...traces.filter((trace) => trace.role !== "walker"), ...overSurface(plot, step)];
      if (plot.figure.id !== "scatter") return [...traces, ...curtain(plot, step)];
      return [
        ...traces.filter((trace) => !(curves && trace.role === "sample")),
        ...curve(step, { ...proposalLook(step), name: "" }),
        ...curve(stands[Math.max(step - 1, 0)], { role: "walker-trace", width: 3, name: "Walker" }),
      ];
    },
  };
}
