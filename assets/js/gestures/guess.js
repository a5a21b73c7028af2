// The Guess step: the line, its point on the surface and its sliders move together, with no request until release.

import { localSliders, mirror } from "../controls.js";
import { byId } from "../dom.js";
import { clamp, show, tidy } from "../numbers.js";
import { gestures, plots, shared } from "../plots/plot.js";
import { spot } from "../prepared.js";
import { commit } from "../session.js";
import { chosenPoint, pointKey, pressOnData, pressOnPoint } from "./points.js";
import { nearest } from "./pointer.js";
import { residualMarks, unveiled } from "./guess-marks.js";

const HANDLE_PLACES = [0.15, 0.85];

let guess = null; // the server's account of this step
let point = null;
let isHeld = false; // the hand is ahead of the server
let trail = [];
let trailWindow = "";

const scatter = () => plots.get("scatter");
const surface = () => plots.get("surface");
const lineAt = (xs, at = point) => shared.prepared.evaluate(shared.prepared.parametersAt(at), [xs]);

function handles({ ranges: { x: [low, high] } }) {
  const x = guess.handles ? HANDLE_PLACES.slice(-point.length).map((share) => low + share * (high - low)) : [];
  return { kind: "markers", x, y: lineAt(x), role: "guess", size: 18, halo: true };
}

function overData(traces, geometry) {
  const { prepared } = shared;
  const predicted = prepared.predictedAt(point);
  const data = prepared.along ? prepared.data : { ...prepared.data, x: predicted };
  return [
    ...residualMarks(guess.residuals, data, predicted, geometry),
    ...traces.map((trace) => (trace === prepared.data ? data : trace)),
    ...prepared.curve(prepared.parametersAt(point), { role: "guess", width: 3, name: "Your guess" }, geometry.ranges.x),
    handles(geometry),
    ...chosenPoint(),
  ];
}

function overSurface(traces, geometry) {
  const places = (points) => points.map((each) => shared.prepared.placeOf(each));
  const [tried, lit] = [places(guess.tried), places([...guess.tried, ...trail, point])];
  return [
    ...traces.flatMap((trace) => (trace.veiled ? unveiled(trace, lit, geometry) : trace)),
    { kind: "markers", x: tried.map(([x]) => x), y: tried.map(([, y]) => y), role: "guess", size: 6, halo: true },
    spot(lit.at(-1), "guess", { size: 18, name: "Your guess" }),
  ];
}

function showScore(ssq) {
  guess.lowest = Math.min(guess.lowest ?? Infinity, ssq || (ssq === 0 ? 0 : Infinity));
  const scores = { guess: ssq, record: guess.lowest, best: Number(byId("best-ssq")?.dataset.ssq) };
  for (const [name, score] of Object.entries(scores).filter(([name]) => byId(`${name}-bar`))) {
    byId(`${name}-bar`).style.transform = `scaleX(${Math.min(score / guess.full_bar, 1) || 0})`;
    Object.assign(byId(`${name}-ssq`), { textContent: show(score, 6) }).dataset.ssq = score;
  }
}

function showReading(ssq) {
  const reading = document.querySelector("#result [data-role=guess]");
  const text = guess.wording.map((words, k) => words + (k < point.length ? show(point[k]) : "")).join("");
  reading.querySelector("b").textContent = text.replace("+ −", "− ");
  reading.querySelector(".detail").textContent = `${shared.prepared.height} ${show(ssq, 6)}`;
}

function moveTo(wanted) {
  if (!guess || !wanted.every(Number.isFinite)) return;
  isHeld = true;
  point = shared.prepared.snapped(wanted.map((value, k) => tidy(value, guess.steps[k] / 5)));
  trail = [...trail.slice(-600), point];
  const ssq = shared.prepared.heightAt(point);
  scatter().draw(true);
  surface().draw(true);
  showScore(ssq);
  showReading(ssq);
  mirror("guess", point);
  document.dispatchEvent(new Event("lsq:painted"));
}

function release() {
  if (guess && isHeld) commit([["guess", point]]);
  isHeld = false;
}

/** The point whose line passes through these heights at the handles. A line is linear in its point. */
function throughHandles(xs, heights) {
  const now = lineAt(xs);
  const [a, b] = guess.steps.map((step, k) =>
    lineAt(xs, point.with(k, point[k] + 100 * step)).map((height, i) => (height - now[i]) / (100 * step)),
  );
  const [u, v] = heights.map((height, i) => height - now[i]);
  if (!b) return [point[0] + u / a[0]];
  const determinant = a[0] * b[1] - a[1] * b[0];
  return [point[0] + (u * b[1] - v * b[0]) / determinant, point[1] + (v * a[0] - u * a[1]) / determinant];
}

/** Which handles a press would move: one, both if it is on the line between them, or none. */
function grabbed(plot, at, orLine) {
  const grips = handles(plot.geometry);
  const index = nearest(grips, { ...at, reach: at.reach + 3 }, plot.geometry);
  const isOnLine = orLine && Math.abs(plot.geometry.py(lineAt([at.x])[0]) - at.py) < at.reach;
  const moves = grips.x.map((_, i) => (index < 0 ? isOnLine : i === index));
  return moves.some(Boolean) && { grips, moves };
}

function dragLine(held, from) {
  if (!held) return null;
  const heights = (at) => Array.from(held.grips.y, (y, i) => y + held.moves[i] * (at.y - from.y));
  return { move: (at) => moveTo(throughHandles(held.grips.x, heights(at))), release };
}

function nudgePoint(arrow) {
  const { xPerPixel, yPerPixel } = surface().geometry;
  const sizes = shared.prepared.axes.map((axis, k) => Math.max([xPerPixel, yPerPixel][k], (axis[1] - axis[0]) / 3));
  moveTo(point.map((value, k) => value + arrow[k] * sizes[k]));
}

let keyTimer;

/** A run of key presses counts as one guess. */
function releaseSoon() {
  clearTimeout(keyTimer);
  keyTimer = setTimeout(release, 350);
  return true;
}

gestures["guess-line"] = {
  drags: true,
  hint: "Up and down arrows raise and lower your line; left and right tilt it. Comma and full stop choose a data point.",
  press: (plot, at) =>
    guess &&
    (dragLine(grabbed(plot, at, false), at) ?? pressOnPoint(plot, at, guess.tool) ?? pressOnData(plot, at, guess.tool) ?? dragLine(grabbed(plot, at, true), at)),
  hover(plot, at) {
    const isOnPoint = guess?.tool && nearest(shared.prepared.data, at, plot.geometry) >= 0;
    plot.stage.style.setProperty("--cursor", guess && (isOnPoint || grabbed(plot, at, true)) ? "grab" : "");
  },
  key(plot, key, arrow) {
    if (!guess) return false;
    if (guess.tool && pointKey(plot, key, arrow)) return true;
    if (!arrow) return false;
    const grips = handles(plot.geometry);
    const lift = (i) => (arrow[1] + arrow[0] * (i ? -1 : 1)) * plot.geometry.yPerPixel;
    if (guess.handles) moveTo(throughHandles(grips.x, Array.from(grips.y, (y, i) => y + lift(i))));
    else nudgePoint(arrow);
    return releaseSoon();
  },
};

gestures["guess-point"] = {
  drags: true,
  hint: "Arrow keys move your guess.",
  press(plot, first) {
    const { x, y } = plot.ranges;
    const move = (at) => moveTo([clamp(at.x, ...x), clamp(at.y, ...y)].slice(0, point.length));
    move(first);
    return { move, release };
  },
  key(plot, key, arrow) {
    if (arrow) nudgePoint(arrow);
    return arrow && releaseSoon();
  },
};

localSliders.guess = (values) => {
  moveTo(values);
  isHeld = false; // the slider sends its own release
};

/** Called with each reply, before the plots are drawn. `isLatest` is false if later edits are on their way. */
export function showGuess(account, isLatest) {
  const wasShown = guess?.steps.length === account?.steps.length;
  guess = account;
  if (!guess) return;
  const { x, y } = surface().figure;
  const frame = JSON.stringify([x, y.title]);
  if (frame !== trailWindow || guess.tried.length === 1) [trail, trailWindow] = [[], frame];
  if (!wasShown || (isLatest && !isHeld)) point = guess.tried.at(-1);
  scatter().decorate = overData;
  surface().decorate = overSurface;
  showScore(point === guess.tried.at(-1) ? (guess.ssq ?? NaN) : shared.prepared.heightAt(point));
}
