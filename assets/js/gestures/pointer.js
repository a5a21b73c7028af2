// Sends mouse, touch and keys on a plot to its gesture, in the plot's own coordinates.

import { on } from "../dom.js";
import { holds, plots, settleSoon } from "../plots/plot.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const plotOf = (stage) => plots.get(stage.parentElement.id);
let isDragging = false;

function locate(plot, event) {
  const box = plot.stage.getBoundingClientRect();
  const [px, py] = [event.clientX - box.left, event.clientY - box.top];
  const { left, top, wide, tall, xAt, yAt } = plot.geometry;
  const isInside = px >= left && px <= left + wide && py >= top && py <= top + tall;
  return { px, py, x: xAt(px), y: yAt(py), isInside, reach: event.pointerType === "touch" ? 24 : 13 };
}

/** The index of the marker within reach that is nearest to `at`, or -1. */
export function nearest(trace, at, geometry) {
  let [found, least] = [-1, at.reach];
  trace.x.forEach((x, i) => {
    const distance = Math.hypot(geometry.px(x) - at.px, geometry.py(trace.y[i]) - at.py);
    if (distance <= least) [found, least] = [i, distance];
  });
  return found;
}

/** The row that `,` or `.` leads to from this one, going along x. */
export function neighbour(trace, row, key) {
  const order = Array.from(trace.x, (_, i) => i).sort((a, b) => trace.x[a] - trace.x[b]);
  const place = order.findIndex((i) => trace.table_rows[i] === row);
  return trace.table_rows[order.at(key === "." ? (place + 1) % order.length : Math.max(place, 0) - 1)];
}

// `press` may return { move, release }, which then follow the pointer.
on("pointerdown", ".stage", (stage, event) => {
  const plot = plotOf(stage);
  const at = locate(plot, event);
  const drag = event.button === 0 && at.isInside && !isDragging && plot.gesture.press?.(plot, at);
  if (!drag) return;
  isDragging = true;
  holds.add("drag");
  const listening = new AbortController();
  const follow = (type, handle) =>
    window.addEventListener(type, (next) => next.pointerId === event.pointerId && handle(locate(plot, next)), { signal: listening.signal });
  follow("pointermove", (now) => drag.move?.(now));
  for (const type of ["pointerup", "pointercancel"]) {
    follow(type, (now) => {
      listening.abort();
      isDragging = false;
      holds.delete("drag");
      drag.release(now);
      settleSoon();
    });
  }
});

on("pointermove", ".stage", (stage, event) => {
  const plot = plotOf(stage);
  if (!isDragging && !event.buttons && plot.geometry) plot.gesture.hover?.(plot, locate(plot, event));
});

on("pointerout", ".stage", (stage, event) => {
  if (!stage.contains(event.relatedTarget)) plotOf(stage)?.gesture.leave?.();
});

on("keydown", ".stage", (stage, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const plot = plotOf(stage);
  const arrow = ARROWS[event.key]?.map((side) => side * (event.shiftKey ? 20 : 3)); // pixels
  if (plot.gesture.key?.(plot, event.key, arrow)) event.preventDefault();
});
