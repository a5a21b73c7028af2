// A plot's title and key. They are HTML, so that they wrap, and read aloud.

import { element } from "../dom.js";
import { addMarker } from "./painter.js";
import { colour, dashes, opacity } from "./theme.js";

/** @param {import("../types").Trace} trace */
function sample(trace) {
  const canvas = element("canvas", { width: 72, height: 40, ariaHidden: "true" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(3, 3);
  pen.fillStyle = pen.strokeStyle = colour(trace.role);
  if (trace.kind === "line") {
    pen.lineWidth = 2.5;
    pen.setLineDash(dashes(trace).map((length) => length * 0.7));
    pen.stroke(new Path2D("M0 7H24"));
  }
  if (trace.kind === "markers" || trace.keyed_symbol) {
    addMarker(pen, trace.symbol, trace.keyed_symbol ? 12 : 17, 7, 4.5);
    pen.fill();
    if (trace.role === "dot") Object.assign(pen, { strokeStyle: colour("axis") }).stroke(); // dark on a dark page
  } else if (trace.kind !== "line") {
    pen.globalAlpha = Math.max(opacity(trace), 0.2);
    pen.fillRect(8, 1, 15, 12);
  }
  return canvas;
}

/** @type {WeakMap<HTMLElement, string>} */
const signatures = new WeakMap();

/**
 * Returns whether it changed.
 * @param {HTMLElement} caption
 * @param {string} title
 * @param {import("../types").Trace[]} traces
 */
export function showCaption(caption, title, traces) {
  const named = traces.filter((trace) => trace.name);
  const signature = JSON.stringify([title, named.map(({ name, role, kind }) => [name, colour(role), kind])]);
  if (signatures.get(caption) === signature) return false;
  signatures.set(caption, signature);
  caption.replaceChildren(
    element("b", {}, title),
    ...named.map((trace) => element("span", {}, sample(trace), trace.name ?? "")),
  );
  return true;
}
