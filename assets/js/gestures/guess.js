// The Guess step: the line, its point on the surface and its sliders move together.
// Nothing is asked of the server until release.

/** @import { Arrow, Decoration, Drag, DrawnPlot, Geometry, Gesture } from "../types.js" */
/** @import { Edit, Guess, Numbers, Point, Pointer, PointsTrace } from "../types.js" */

import { localSliders, mirror } from "../controls.js";
import * as unanswered from "../conversation/unanswered.js";
import { clamp, tidy } from "../numbers.js";
import { gestures } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit } from "../session.js";
import { handlesOn, middleHandle } from "./guess-handles.js";
import { dots, residualMarks } from "./guess-marks.js";
import { showReading, showScore } from "./guess-readout.js";
import { unveiled } from "./lit-spots.js";
import { nearest, PIXELS_PER_PRESS } from "./pointer.js";
import { chosenPoint, pointKey, pressOnData, pressOnPoint } from "./points.js";
import { shownPlot, shownPrepared } from "./shown.js";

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
/** @type {Numbers | null} where along x the handles stay during their drag */
let heldPlaces = null;
/** @type {Point | null} a best so far that the hand has passed through */
let record = null;

/** @param {Numbers} x */
const lineAt = (x, at = point) => shownPrepared().predictedAt(at, x);

/** @type {(geometry: Geometry) => PointsTrace} */
const handles = (geometry) => handlesOn(lineAt, guess?.handles ? point.length : 0, geometry, heldPlaces);

/** @type {(account: Guess) => Decoration} */
const overData = (account) => (traces, geometry) => {
  const prepared = shownPrepared();
  const predicted = prepared.predictedAt(point);
  const data = prepared.hasCurve ? prepared.data : { ...prepared.data, x: predicted };
  const look = { role: "guess", width: 3, name: "Your guess" };
  const grips = handles(geometry);
  return [
    ...residualMarks(account.residuals, data, predicted, geometry),
    ...traces.map((trace) => (trace === prepared.data ? data : trace)),
    ...prepared.curve(prepared.parametersAt(point), look, geometry.ranges.x),
    grips,
    middleHandle(grips),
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

/**
 * @param {Point} wanted
 * @param {number[]} finest The change in each coordinate that would show, if less than the sliders suggest.
 */
function moveTo(wanted, finest = []) {
  if (!guess || !wanted.every(Number.isFinite)) return;
  const prepared = shownPrepared();
  isHeld = true;
  const resolutions = guess.steps.map((step, k) => Math.min(step / FINER_THAN_SLIDER, finest[k] ?? step));
  point = prepared.snapped(resolutions.map((resolution, k) => tidy(wanted[k], resolution)));
  trail = [...trail.slice(-LONGEST_TRAIL), point];
  const height = prepared.heightAt(point);
  if (height < (guess.lowest ?? Infinity)) record = point;
  shownPlot("scatter").draw(true);
  shownPlot("surface").draw(true);
  showScore(guess, height);
  showReading(guess, point, height);
  mirror("guess", point);
  document.dispatchEvent(new Event("lsq:painted"));
}

/**
 * A record that the hand has gone past is a guess too, or "Best so far" would get worse on release.
 * @returns {Edit[]}
 */
const passedRecord = () => (record && String(record) !== String(point) ? [["guess", record]] : []);

function release() {
  if (guess && isHeld) commit([...passedRecord(), ["guess", point]]);
  [isHeld, record] = [false, null];
}

/** Comes just before a slider sends its own release. */
function releaseSlider() {
  if (isHeld || !record) return;
  if (passedRecord().length) commit([...passedRecord(), ["guess", point]]);
  record = null;
}

for (const type of ["pointerup", "pointercancel", "keyup"])
  window.addEventListener(type, releaseSlider, { capture: true });

/** A run of key presses counts as one guess. */
function releaseSoon() {
  clearTimeout(keyTimer);
  keyTimer = setTimeout(release, KEY_RUN_MS);
}

/**
 * Moves the line to pass through these heights at the handles. A line is linear in its point.
 * @param {Numbers} x
 * @param {number[]} heights
 * @param {Geometry} geometry
 */
function moveThrough(x, heights, { yPerPixel }) {
  if (!guess) return;
  const now = lineAt(x);
  // How fast the handles rise with the point's first and second coordinates.
  const [a, b] = guess.steps.map((step, k) => {
    const probe = PROBE_STEPS * step;
    return lineAt(x, point.with(k, point[k] + probe)).map((height, i) => (height - now[i]) / probe);
  });
  const [u, v] = heights.map((height, i) => height - now[i]);
  // Far from x = 0, as with years, the least rounding of the slope would move the line.
  const finest = (b ? [a, b] : [a]).map((rates) => yPerPixel / Math.max(...rates.map(Math.abs)));
  if (b) {
    const determinant = a[0] * b[1] - a[1] * b[0];
    const shifts = [(u * b[1] - v * b[0]) / determinant, (v * a[0] - u * a[1]) / determinant];
    moveTo([point[0] + shifts[0], point[1] + shifts[1]], finest);
  } else {
    moveTo([point[0] + u / a[0]], finest);
  }
}

/**
 * The drag that a press on a handle begins. The one in the middle moves both of the others.
 * @type {(plot: DrawnPlot, from: Pointer) => Drag | null}
 */
function pressOnHandle(plot, from) {
  const grips = handles(plot.geometry);
  const at = { ...from, reach: from.reach + HANDLE_EXTRA_REACH };
  const held = nearest(grips, at, plot.geometry);
  if (held >= 0) return dragHandles(plot, from, (index) => index === held);
  return nearest(middleHandle(grips), at, plot.geometry) < 0 ? null : dragHandles(plot, from, () => true);
}

/**
 * The drag that a press on the line begins, which moves both handles.
 * @type {(plot: DrawnPlot, from: Pointer) => Drag | null}
 */
function pressOnLine(plot, from) {
  if (!guess?.handles) return null;
  const { py, xAt } = plot.geometry;
  const [here, beside] = lineAt([from.x, xAt(from.px + 1)]).map(py);
  const distance = Math.abs(here - from.py) / Math.hypot(1, beside - here);
  return distance < from.reach ? dragHandles(plot, from, () => true) : null;
}

/** @type {(plot: DrawnPlot, from: Pointer, moves: (index: number) => boolean) => Drag} */
function dragHandles(plot, from, moves) {
  const grips = handles(plot.geometry);
  return {
    move(at) {
      heldPlaces = grips.x;
      const heights = Array.from(grips.y, (y, i) => (moves(i) ? y + at.y - from.y : y));
      moveThrough(grips.x, heights, plot.geometry);
    },
    release() {
      heldPlaces = null;
      release();
    },
  };
}

/** @type {(plot: DrawnPlot, arrow: Arrow) => void} */
function nudgeLine({ geometry }, [across, up]) {
  const grips = handles(geometry);
  const lifts = [up + across, up - across]; // right tilts the line clockwise
  const heights = Array.from(grips.y, (y, i) => y + lifts[i] * geometry.yPerPixel);
  moveThrough(grips.x, heights, geometry);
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
  grabs: (plot, at) => Boolean(pressOnHandle(plot, at) ?? pressOnPoint(plot, at, guess?.tool ?? null)?.move),
  press(plot, at) {
    if (!guess) return null;
    return (
      pressOnPoint(plot, at, guess.tool) ??
      pressOnHandle(plot, at) ??
      pressOnData(plot, at, guess.tool, () => guess?.next_row ?? NaN) ??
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
    if (guess.next_row !== null && pointKey(plot, key, arrow, guess.next_row)) return true;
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
  // Guesses that the server has yet to see may be better than those that it knows.
  const isAhead = record || unanswered.textsOf("guess");
  const lowest = isAhead ? guess?.lowest : null;
  guess = account ?? null;
  if (!guess) return;
  if (typeof lowest === "number") guess.lowest = Math.min(guess.lowest ?? lowest, lowest);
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
