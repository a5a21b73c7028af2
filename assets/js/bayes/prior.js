// The prior on the posterior's plot: its outline at one sd, and handles for its centre and its widths.

/** @import { DrawnPlot, Figure, Geometry, Gesture, NormalPrior, Pointer, PointsTrace } from "../types.js" */
/** @typedef {(NormalPrior | null)[]} Priors By axis. Null is flat. */
/** @typedef {{ px: number, py: number, axis: number | null }} Handle The centre has no axis. */

import { mirror } from "../controls.js";
import { nearest } from "../gestures/pointer.js";
import { clamp } from "../numbers.js";
import { gestures, plots } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit, followers, isSettled, preview } from "../session.js";

const LEAST_HANDLE_GAP = 26; // pixels from the centre, so that a tight prior's handles stay apart
const EDGE = 6; // pixels inside the plot, where a handle stays if its place is beyond
const LEAST_PULL = 1; // pixel
const OUTLINE_POINTS = 80;
const BELL_REACH = 4; // sds
const WIDEN_BY_KEY = 1.25;
const AT_ONE_SD = Math.exp(-0.5);
const CURSORS = ["ew-resize", "ns-resize"];
/** @type {Record<string, number | undefined>} */
const WIDENING = { "+": WIDEN_BY_KEY, "=": WIDEN_BY_KEY, "-": 1 / WIDEN_BY_KEY };

/** @type {Priors | null} where the hand has put the prior, until the server has caught up */
let ahead = null;
let isHeld = false;

followers.add(() => {
  if (!isHeld && isSettled()) forget();
});

function forget() {
  const wasAhead = ahead;
  ahead = null;
  if (wasAhead) plots.get("surface")?.draw();
}

/** @type {(figure: Figure) => Priors} */
const priorsOf = (figure) => ahead ?? figure.extras.prior?.axes ?? [];

/** @param {Figure} figure */
const isFlat = (figure) => !ahead && Boolean(figure.extras.prior?.is_flat);

/**
 * Along a flat axis it is mid-plot, and over one parameter it is the top of the bell.
 * @type {(priors: Priors, geometry: Geometry) => number[]}
 */
function centreOf(priors, { ranges }) {
  const middles = [ranges.x, ranges.y].map(([low, high]) => (low + high) / 2);
  const centre = priors.map((prior, axis) => prior?.[0] ?? middles[axis]);
  return priors.length === 1 ? [centre[0], 1] : centre;
}

/** @type {(figure: Figure, geometry: Geometry) => Handle[]} */
function handlesOf(figure, geometry) {
  const priors = priorsOf(figure);
  const [x, y] = centreOf(priors, geometry);
  const { left, top, wide, tall } = geometry;
  /** @type {(px: number, py: number, axis: number | null) => Handle} */
  const inReach = (px, py, axis) => ({
    px: clamp(px, left + EDGE, left + wide - EDGE),
    py: clamp(py, top + EDGE, top + tall - EDGE),
    axis,
  });
  const centre = inReach(geometry.px(x), geometry.py(y), null);
  if (isFlat(figure)) return [centre];
  const widths = priors.flatMap((prior, axis) => {
    if (!prior) return [];
    const perPixel = Math.abs(axis ? geometry.yPerPixel : geometry.xPerPixel);
    const gap = Math.max(prior[1] / perPixel, LEAST_HANDLE_GAP);
    const py = priors.length === 1 ? geometry.py(AT_ONE_SD) : centre.py;
    return [-gap, gap].map((by) =>
      axis ? inReach(centre.px, py + by, axis) : inReach(centre.px + by, py, axis),
    );
  });
  return [...widths, centre]; // the last wins where they meet
}

/**
 * A bell over one parameter, an ellipse over two, or a band where one of them is flat.
 * @type {(priors: Priors, geometry: Geometry) => { x: number[], y: number[] }}
 */
function outline(priors, { ranges }) {
  const [across, up] = priors;
  const shares = Array.from({ length: OUTLINE_POINTS + 1 }, (_, i) => i / OUTLINE_POINTS);
  /** @type {(prior: NormalPrior, sds: number[]) => number[]} */
  const at = ([mean, sd], sds) => sds.map((each) => mean + sd * each);
  if (across && priors.length === 1) {
    const sds = shares.map((share) => BELL_REACH * (2 * share - 1));
    return { x: at(across, sds), y: sds.map((each) => Math.exp(-(each ** 2) / 2)) };
  }
  const angles = shares.map((share) => 2 * Math.PI * share);
  if (across && up) return { x: at(across, angles.map(Math.cos)), y: at(up, angles.map(Math.sin)) };
  const edges = [-1, -1, NaN, 1, 1];
  /** @type {(prior: NormalPrior | null, range: number[]) => number[]} */
  const band = (prior, range) => (prior ? at(prior, edges) : [...range, NaN, ...range]);
  return { x: band(across, ranges.x), y: band(up, ranges.y) };
}

/** @type {(figure: Figure, geometry: Geometry) => PointsTrace[]} */
function priorTraces(figure, geometry) {
  const places = handlesOf(figure, geometry).map(({ px, py }) => [geometry.xAt(px), geometry.yAt(py)]);
  const [centre, ...widths] = places.reverse();
  if (isFlat(figure)) return [spot(centre, "prior", { name: "Drag for a prior", size: 20 })];
  return [
    {
      kind: "line",
      ...outline(priorsOf(figure), geometry),
      role: "prior",
      name: "Prior",
      width: 2.5,
      halo: true,
    },
    ...widths.map((place) => spot(place, "prior", { symbol: "square", size: 13 })),
    spot(centre, "prior", { size: 20 }),
  ];
}

/** @type {(plot: DrawnPlot, at: Pointer) => Handle | undefined} */
function handleAt({ figure, geometry }, at) {
  const handles = handlesOf(figure, geometry);
  const places = { x: handles.map(({ px }) => px), y: handles.map(({ py }) => py) };
  return handles[nearest(places, at, { px: (px) => px, py: (py) => py })];
}

/**
 * Shows these priors, and returns the edit that sets them.
 * @type {(plot: DrawnPlot, priors: Priors) => import("../types.js").Edit[]}
 */
function put(plot, priors) {
  ahead = priors;
  plot.draw(true);
  const texts = priors.flatMap((prior) => prior ?? [0, "flat"]);
  mirror("prior", texts);
  return [["prior", texts]];
}

/** @type {(plot: DrawnPlot, priors: Priors, by: number[]) => Priors} */
function moved({ geometry }, priors, by) {
  return priors.map((prior, axis) => {
    if (!(prior && by[axis])) return prior;
    const pixel = Math.abs(axis ? geometry.yPerPixel : geometry.xPerPixel);
    const unit = 10 ** Math.floor(Math.log10(pixel)); // so that the link has no more digits than a hand can set
    const mean = clamp(prior[0] + by[axis] * pixel, ...(axis ? geometry.ranges.y : geometry.ranges.x));
    return [Number((Math.round(mean / unit) * unit).toPrecision(15)), prior[1]];
  });
}

/** @type {(priors: Priors, factor: number, only?: number) => Priors} */
const widened = (priors, factor, only) =>
  priors.map((prior, axis) =>
    prior && (only ?? axis) === axis ? [prior[0], Number((prior[1] * factor).toPrecision(3))] : prior,
  );

/** @type {Gesture} */
const prior = {
  drags: true,
  hint: "Arrow keys move the prior. Plus widens it, and minus tightens it.",
  traces: (figure, geometry) => [...figure.traces, ...priorTraces(figure, geometry)],
  grabs: (plot, at) => Boolean(handleAt(plot, at)),
  hover(plot, at) {
    const handle = handleAt(plot, at);
    plot.stage.style.setProperty("--cursor", handle ? (CURSORS[handle.axis ?? -1] ?? "grab") : "");
  },
  leave: () => plots.get("surface")?.stage.style.removeProperty("--cursor"),
  press(plot, first) {
    const grabbed = handleAt(plot, first);
    const priors = priorsOf(plot.figure);
    const [centre] = handlesOf(plot.figure, plot.geometry).slice(-1);
    const from = grabbed ? first : centre; // a press elsewhere brings the centre there
    const axis = grabbed?.axis ?? null;
    /** @param {Pointer} at */
    const pull = (at) => Math.max(Math.abs(axis ? at.py - centre.py : at.px - centre.px), LEAST_PULL);
    /** @param {Pointer} at */
    const dragged = (at) =>
      axis === null
        ? moved(plot, priors, [at.px - from.px, from.py - at.py])
        : widened(priors, pull(at) / pull(first), axis);
    /** @param {Pointer} at */
    const move = (at) => preview(put(plot, dragged(at)));
    isHeld = true;
    move(first);
    return {
      move,
      release(at) {
        isHeld = false;
        commit(put(plot, dragged(at)));
      },
    };
  },
  key(plot, key, arrow) {
    const [priors, factor] = [priorsOf(plot.figure), WIDENING[key]];
    const wanted = arrow ? moved(plot, priors, arrow) : factor && widened(priors, factor);
    if (wanted) commit(put(plot, wanted));
    return Boolean(wanted);
  },
};

Object.assign(gestures, { prior });
