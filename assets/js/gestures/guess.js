// The Guess step: the line, its point on the surface and its sliders move together.
// Nothing is asked of the server until release.

/** @import { Arrow, Decoration, Drag, DrawnPlot, Geometry, Gesture } from "../types.js" */
/** @import { Guess, Numbers, Point, Pointer, PointsTrace } from "../types.js" */

import { localSliders, mirror } from "../controls.js";
import { clamp, tidy } from "../numbers.js";
import { gestures } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit } from "../session.js";
import { dots, residualMarks, unveiled } from "./guess-marks.js";
import { showReading, showScore } from "./guess-readout.js";
import { nearest, PIXELS_PER_PRESS } from "./pointer.js";
import { chosenPoint, pointKey, pressOnData, pressOnPoint } from "./points.js";
import { shownPlot, shownPrepared } from "./shown.js";

const HANDLE_PLACES = [0.15, 0.85]; // shares of the x axis
const HANDLE_EXTRA_REACH = 3; // pixels, since a handle is larger than a data point
const LONGEST_TRAIL = 600;
const FINER_THAN_SLIDER = 5; // a hand places the point this much more finely than a slider's step
const PROBE_STEPS = 100; // of a slider: far enough for the line's change to keep its digits
const KEY_RUN_MS = 350;

/** @type {Guess | null} */
let guess = null;
/** @type {Point} */
let point = [];
let isHeld = false; // the hand is ahead of the server
/** @type {Point[]} */
let trail = [];
let trailWindow = "";
let keyTimer = 0;

/** @param {Numbers} x */
const lineAt = (x, at = point) => shownPrepared().predictedAt(at, x);

/** @type {(geometry: Geometry) => PointsTrace} */
function handles({ ranges }) {
  const [low, high] = ranges.x;
  const places = guess?.handles ? HANDLE_PLACES.slice(-point.length) : [];
  const x = places.map((share) => low + share * (high - low));
  return { kind: "markers", x, y: x.length ? lineAt(x) : [], role: "guess", size: 18, halo: true };
}

/** @type {(account: Guess) => Decoration} */
const overData = (account) => (traces, geometry) => {
  const prepared = shownPrepared();
  const predicted = prepared.predictedAt(point);
  const data = prepared.hasCurve ? prepared.data : { ...prepared.data, x: predicted };
  const look = { role: "guess", width: 3, name: "Your guess" };
  return [
    ...residualMarks(account.residuals, data, predicted, geometry),
    ...traces.map((trace) => (trace === prepared.data ? data : trace)),
    ...prepared.curve(prepared.parametersAt(point), look, geometry.ranges.x),
    handles(geometry),
    ...chosenPoint(),
  ];
};

/** @type {(account: Guess) => Decoration} */
const overSurface = (account) => (traces, geometry) => {
  const prepared = shownPrepared();
  const tried = account.tried.map((each) => prepared.placeOf(each));
  const here = prepared.placeOf(point);
  const lit = [...tried, ...trail.map((each) => prepared.placeOf(each)), here];
  return [
    ...traces.flatMap((trace) => (trace.veiled ? unveiled(trace, lit, geometry) : trace)),
    { ...dots(tried), role: "guess", halo: true },
    spot(here, "guess", { size: 18, name: "Your guess" }),
  ];
};

/** @param {Point} wanted */
function moveTo(wanted) {
  if (!guess || !wanted.every(Number.isFinite)) return;
  const prepared = shownPrepared();
  isHeld = true;
  point = prepared.snapped(guess.steps.map((step, k) => tidy(wanted[k], step / FINER_THAN_SLIDER)));
  trail = [...trail.slice(-LONGEST_TRAIL), point];
  const height = prepared.heightAt(point);
  shownPlot("scatter").draw(true);
  shownPlot("surface").draw(true);
  showScore(guess, height);
  showReading(guess, point, height);
  mirror("guess", point);
  document.dispatchEvent(new Event("lsq:painted"));
}

function release() {
  if (guess && isHeld) commit([["guess", point]]);
  isHeld = false;
}

/** A run of key presses counts as one guess. */
function releaseSoon() {
  clearTimeout(keyTimer);
  keyTimer = setTimeout(release, KEY_RUN_MS);
}

/**
 * Moves the line to pass through these heights at the handles. A line is linear in its point.
 * @param {Numbers} x
 * @param {number[]} heights
 */
function moveThrough(x, heights) {
  if (!guess) return;
  const now = lineAt(x);
  // How fast the handles rise with the point's first and second coordinates.
  const [a, b] = guess.steps.map((step, k) => {
    const probe = PROBE_STEPS * step;
    return lineAt(x, point.with(k, point[k] + probe)).map((height, i) => (height - now[i]) / probe);
  });
  const [u, v] = heights.map((height, i) => height - now[i]);
  if (b) {
    const determinant = a[0] * b[1] - a[1] * b[0];
    moveTo([point[0] + (u * b[1] - v * b[0]) / determinant, point[1] + (v * a[0] - u * a[1]) / determinant]);
  } else {
    moveTo([point[0] + u / a[0]]);
  }
}

/**
 * The drag that a press on a handle begins.
 * @type {(plot: DrawnPlot, from: Pointer) => Drag | null}
 */
function pressOnHandle({ geometry }, from) {
  const grips = handles(geometry);
  const held = nearest(grips, { ...from, reach: from.reach + HANDLE_EXTRA_REACH }, geometry);
  return held < 0 ? null : dragHandles(grips, from, (index) => index === held);
}

/**
 * The drag that a press on the line begins, which moves both handles.
 * @type {(plot: DrawnPlot, from: Pointer) => Drag | null}
 */
function pressOnLine({ geometry }, from) {
  const isOnLine = guess?.handles && Math.abs(geometry.py(lineAt([from.x])[0]) - from.py) < from.reach;
  return isOnLine ? dragHandles(handles(geometry), from, () => true) : null;
}

/** @type {(grips: PointsTrace, from: Pointer, moves: (index: number) => boolean) => Drag} */
function dragHandles(grips, from, moves) {
  return {
    move(at) {
      const heights = Array.from(grips.y, (y, i) => (moves(i) ? y + at.y - from.y : y));
      moveThrough(grips.x, heights);
    },
    release,
  };
}

/** @type {(plot: DrawnPlot, arrow: Arrow) => void} */
function nudgeLine({ geometry }, [across, up]) {
  const grips = handles(geometry);
  const lifts = [up + across, up - across]; // right tilts the line clockwise
  const heights = Array.from(grips.y, (y, i) => y + lifts[i] * geometry.yPerPixel);
  moveThrough(grips.x, heights);
}

/** @param {Arrow} arrow */
function nudgePoint(arrow) {
  const { xPerPixel, yPerPixel } = shownPlot("surface").geometry;
  const pixel = [xPerPixel, yPerPixel];
  // A press moves at least one cell, or a point that snaps to cells would stay where it is.
  const sizes = shownPrepared().axes.map((axis, k) =>
    Math.max(pixel[k], (axis[1] - axis[0]) / PIXELS_PER_PRESS),
  );
  moveTo(point.map((value, k) => value + arrow[k] * sizes[k]));
}

/** @type {Gesture} */
const onLine = {
  drags: true,
  hint:
    "Up and down arrows raise and lower your line; left and right tilt it. " +
    "Comma and full stop choose a data point.",
  grabs: (plot, at) => Boolean(pressOnHandle(plot, at)),
  press(plot, at) {
    if (!guess) return null;
    return (
      pressOnHandle(plot, at) ??
      pressOnPoint(plot, at, guess.tool) ??
      pressOnData(plot, at, guess.tool) ??
      pressOnLine(plot, at)
    );
  },
  hover(plot, at) {
    const isOnPoint = guess?.tool && nearest(shownPrepared().data, at, plot.geometry) >= 0;
    const canGrab = isOnPoint || pressOnHandle(plot, at) || pressOnLine(plot, at);
    plot.stage.style.setProperty("--cursor", canGrab ? "grab" : "");
  },
  key(plot, key, arrow) {
    if (!guess) return false;
    if (guess.tool && pointKey(plot, key, arrow)) return true;
    if (!arrow) return false;
    if (guess.handles) nudgeLine(plot, arrow);
    else nudgePoint(arrow);
    releaseSoon();
    return true;
  },
};

/** @type {Gesture} */
const onSurface = {
  drags: true,
  hint: "Arrow keys move your guess.",
  grabs({ geometry }, at) {
    const [x, y] = shownPrepared().placeOf(point);
    return nearest({ x: [x], y: [y] }, at, geometry) >= 0;
  },
  press(plot, first) {
    const { x, y } = plot.ranges;
    /** @param {Pointer} at */
    const move = (at) => moveTo([clamp(at.x, ...x), clamp(at.y, ...y)]);
    move(first);
    return { move, release };
  },
  key(_plot, _key, arrow) {
    if (!arrow) return false;
    nudgePoint(arrow);
    releaseSoon();
    return true;
  },
};

Object.assign(gestures, { "guess-line": onLine, "guess-point": onSurface });

Object.assign(localSliders, {
  /** @param {Point} values */
  guess(values) {
    moveTo(values);
    isHeld = false; // the slider sends its own release
  },
});

/**
 * Called with each reply, before the plots are drawn.
 * @param {Guess | null | undefined} account
 * @param {boolean} isLatest False if later edits are on their way.
 */
export function showGuess(account, isLatest) {
  const wasShown = guess?.steps.length === account?.steps.length;
  guess = account ?? null;
  if (!guess) return;
  const surface = shownPlot("surface");
  const frame = JSON.stringify([surface.figure.x, surface.figure.y.title]);
  if (frame !== trailWindow || guess.tried.length === 1) trail = [];
  trailWindow = frame;
  const latest = guess.tried[guess.tried.length - 1];
  if (!wasShown || (isLatest && !isHeld)) point = latest;
  shownPlot("scatter").decorate = overData(guess);
  surface.decorate = overSurface(guess);
  showScore(guess, point === latest ? (guess.ssq ?? NaN) : shownPrepared().heightAt(point));
}
