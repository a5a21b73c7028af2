// A plot's title and key. They are HTML, so that they wrap, and read aloud.

/** @import { Figure, Trace } from "../types.js" */

import { element } from "../dom.js";
import { addMarker } from "./painter.js";
import { colour, dashes, HALO, opacity } from "./theme.js";

export const SAMPLE = { width: 24, height: 14 };
const SHARPNESS = 3; // of a sample's canvas

/** @type {(pen: CanvasRenderingContext2D, role: string, radius: number, globalAlpha: number) => void} */
function drawDisc(pen, role, radius, globalAlpha) {
  Object.assign(pen, { fillStyle: colour(role), globalAlpha });
  pen.beginPath();
  addMarker(pen, "circle", SAMPLE.width / 2, SAMPLE.height / 2, radius);
  pen.fill();
}

/**
 * What stands before a trace's name in a key.
 * @type {(pen: CanvasRenderingContext2D, trace: Trace) => void}
 */
export function drawSample(pen, trace) {
  const [x, y] = [SAMPLE.width / 2, SAMPLE.height / 2];
  pen.save();
  pen.fillStyle = pen.strokeStyle = colour(trace.role);
  if (trace.kind === "line") {
    pen.lineWidth = trace.keyed_symbol ? 2 : 2.5;
    pen.setLineDash(dashes(trace).map((length) => length * 0.7));
    pen.beginPath();
    pen.moveTo(0, y);
    pen.lineTo(SAMPLE.width, y);
    pen.stroke();
    pen.setLineDash([]);
  }
  if (trace.role === "edited") {
    // As in the plot, it rings a point.
    drawDisc(pen, "edited", y, opacity(trace));
    drawDisc(pen, "data", y / 2, 1);
  } else if (trace.kind === "markers" || trace.keyed_symbol) {
    pen.beginPath();
    addMarker(pen, trace.symbol, x, y, 4.5);
    pen.lineWidth = trace.hollow ? HALO : 1;
    if (trace.hollow) pen.stroke();
    else pen.fill();
    if (trace.role === "dot") Object.assign(pen, { strokeStyle: colour("axis") }).stroke(); // dark on a dark page
  } else if (trace.kind !== "line") {
    pen.globalAlpha = Math.max(opacity(trace), 0.1);
    pen.fillRect(2, 1, SAMPLE.width - 4, SAMPLE.height - 2);
  }
  pen.restore();
}

/** @param {Trace} trace */
function sample(trace) {
  const size = { width: SHARPNESS * SAMPLE.width, height: SHARPNESS * SAMPLE.height };
  const canvas = element("canvas", { ...size, ariaHidden: "true" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(SHARPNESS, SHARPNESS);
  drawSample(pen, trace);
  return canvas;
}

/** @type {WeakMap<HTMLElement, string>} */
const signatures = new WeakMap();

/**
 * Returns whether it changed.
 * @type {(caption: HTMLElement, figure: Figure, traces: Trace[]) => boolean}
 */
export function showCaption(caption, { title, extras: { notes = [] } }, traces) {
  const named = traces.filter((trace) => trace.name);
  const looks = named.map(({ name, role, kind, symbol }) => [name, colour(role), kind, symbol]);
  const signature = JSON.stringify([title, notes, looks]);
  if (signatures.get(caption) === signature) return false;
  signatures.set(caption, signature);
  caption.replaceChildren(
    element("b", {}, title),
    ...(notes.length ? [element("p", {}, ...notes.map((note) => element("span", {}, note)))] : []),
    ...named.map((trace) => element("span", {}, sample(trace), trace.name ?? "")),
  );
  return true;
}
