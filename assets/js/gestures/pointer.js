// Sends mouse, touch and keys on a plot to its gesture, in the plot's own coordinates.

/** @import { Drag, DrawnPlot, Geometry, Pointer, PointsTrace } from "../types.js" */

import { holds, plots, settleSoon } from "../plots/plot.js";
import { shownPlot } from "./shown.js";

export const PIXELS_PER_PRESS = 3;
const PIXELS_WITH_SHIFT = 20;
const REACH = { finger: 24, mouse: 13 }; // pixels
const LONGEST_CLICK = { finger: 12, mouse: 6 }; // pixels
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
let isDragging = false;

/** @type {(plot: DrawnPlot, event: PointerEvent) => Pointer} */
function locate(plot, event) {
  const box = plot.stage.getBoundingClientRect();
  const px = event.clientX - box.left;
  const py = event.clientY - box.top;
  const { left, top, wide, tall, xAt, yAt } = plot.geometry;
  const isInside = px >= left && px <= left + wide && py >= top && py <= top + tall;
  const isTouch = event.pointerType !== "mouse"; // a pen scrolls as a finger does
  return { px, py, x: xAt(px), y: yAt(py), isInside, isTouch, reach: isTouch ? REACH.finger : REACH.mouse };
}

/** @type {(from: Pointer, to: Pointer) => boolean} */
export const isSamePlace = (from, to) =>
  Math.hypot(to.px - from.px, to.py - from.py) < LONGEST_CLICK[to.isTouch ? "finger" : "mouse"];

/**
 * The index of the marker within reach that is nearest to `at`, or -1.
 * @type {(markers: Pick<PointsTrace, "x" | "y">, at: Pointer, geometry: Pick<Geometry, "px" | "py">) => number}
 */
export function nearest({ x, y }, at, { px, py }) {
  let found = -1;
  let least = at.reach ** 2;
  for (let i = 0; i < x.length; i++) {
    const squaredDistance = (px(x[i]) - at.px) ** 2 + (py(y[i]) - at.py) ** 2;
    if (squaredDistance <= least) {
      found = i;
      least = squaredDistance;
    }
  }
  return found;
}

/**
 * The table's row for the next or the previous marker along x. It goes round at the ends.
 * @type {(trace: PointsTrace, row: number | undefined, by: 1 | -1) => number}
 */
export function neighbour({ x, table_rows: rows }, row, by) {
  const markers = Array.from(rows ?? [], (each, i) => ({ row: each, x: x[i] }));
  markers.sort((a, b) => a.x - b.x);
  const place = markers.findIndex((marker) => marker.row === row);
  const from = place < 0 && by < 0 ? 0 : place;
  return markers[(from + by + markers.length) % markers.length].row;
}

/**
 * Listens on the document, since plots come and go.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type
 * @param {(plot: DrawnPlot, event: DocumentEventMap[Type]) => void} handle
 */
function onPlot(type, handle) {
  document.addEventListener(type, (event) => {
    const id = event.target instanceof Element && event.target.closest(".stage")?.closest(".plot")?.id;
    if (id && plots.get(id)?.geometry) handle(shownPlot(id), event);
  });
}

/**
 * Follows one pointer, wherever it goes, until it is let go.
 * @type {(plot: DrawnPlot, drag: Drag, pointerId: number) => void}
 */
function follow(plot, drag, pointerId) {
  const listening = new AbortController();
  /** @param {PointerEvent} event */
  function move(event) {
    if (event.pointerId === pointerId) drag.move?.(locate(plot, event));
  }
  /** @param {PointerEvent} event */
  function end(event) {
    if (event.pointerId !== pointerId) return;
    listening.abort();
    isDragging = false;
    holds.delete("drag");
    if (event.type === "pointercancel" && drag.cancel) drag.cancel();
    else drag.release(locate(plot, event));
    settleSoon();
  }
  isDragging = true;
  holds.add("drag");
  const { signal } = listening;
  window.addEventListener("pointermove", move, { signal });
  window.addEventListener("pointerup", end, { signal });
  window.addEventListener("pointercancel", end, { signal });
}

/**
 * Presses and releases once a finger has lifted where it landed. If it scrolls, the browser cancels it.
 * @type {(plot: DrawnPlot, from: Pointer) => void}
 */
function awaitTap(plot, from) {
  const listening = new AbortController();
  /** @param {PointerEvent} event */
  function end(event) {
    listening.abort();
    if (event.type === "pointerup" && isSamePlace(from, locate(plot, event)))
      plot.gesture.press?.(plot, from)?.release(from);
  }
  // A second finger makes it a pinch.
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerdown"]))
    window.addEventListener(type, end, { signal: listening.signal, capture: true });
}

onPlot("pointerdown", (plot, event) => {
  const at = locate(plot, event);
  if (event.button !== 0 || !event.isPrimary || isDragging) return;
  // A handle at the edge may be taken from just outside the axes.
  const isOnHandle = plot.gesture.grabs?.(plot, at);
  if (!at.isInside && !isOnHandle) return;
  if (at.isTouch && !isOnHandle && !plot.isFilling) return awaitTap(plot, at);
  const drag = plot.gesture.press?.(plot, at);
  if (drag) follow(plot, drag, event.pointerId);
});

onPlot("pointermove", (plot, event) => {
  if (!isDragging && !event.buttons) plot.gesture.hover?.(plot, locate(plot, event));
});

onPlot("pointerout", (plot, { relatedTarget }) => {
  const staysInside = relatedTarget instanceof Node && plot.stage.contains(relatedTarget);
  if (!staysInside) plot.gesture.leave?.();
});

onPlot("keydown", (plot, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const pixels = event.shiftKey ? PIXELS_WITH_SHIFT : PIXELS_PER_PRESS;
  const arrow = ARROWS[event.key]?.map((side) => side * pixels);
  if (plot.gesture.key?.(plot, event.key, arrow)) event.preventDefault();
});
