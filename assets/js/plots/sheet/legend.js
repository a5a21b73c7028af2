// A saved figure's key: in an empty corner of the plot if there is one, and else in rows above it.

/** @import { Figure, Geometry, Trace } from "../../types.js" */
/** @typedef {{ trace?: Trace, lines: string[], width: number, height: number, x: number, y: number }} Entry */
/** @typedef {{ entries: Entry[], width: number, height: number, scale: number }} Legend */
/** @typedef {{ legend: Legend, x: number, y: number }} Corner */

import { drawSample, SAMPLE } from "../caption.js";
import { widest, wrapped } from "../labels/text.js";
import { TEXT_MIDDLE } from "../painter.js";
import { colour, fontSize } from "../theme.js";

const LINE = 1.35; // ems
const INDENT = SAMPLE.width + 6;
const BETWEEN_ENTRIES = 14; // pixels, along a row
const INSET = 9; // pixels from the axes
const CLEARANCES = [24, 8]; // pixels from any mark: at ease, or else just enough
const WIDEST_INSIDE = 0.8; // of the plot
const SCALES = [0.92, 0.8, 0.68]; // of the type, tried in turn; the last is only for a very long key

/** @type {(text: string, room: number, trace?: Trace) => Entry} */
function entryOf(text, room, trace) {
  const indent = trace ? INDENT : 0;
  const lines = wrapped(text, room - indent);
  return {
    trace,
    lines,
    width: indent + widest(lines),
    height: lines.length * LINE * fontSize(),
    x: 0,
    y: 0,
  };
}

/** @type {(figure: Figure, room: number) => Entry[]} */
function entriesOf({ traces, extras: { notes = [] } }, room) {
  const named = traces.flatMap((trace) => (trace.name ? [entryOf(trace.name, room, trace)] : []));
  return [...notes.map((note) => entryOf(note, room)), ...named];
}

/**
 * Left to right, and down when the room runs out.
 * @type {(entries: Entry[], room: number, scale?: number) => Legend}
 */
function flowed(entries, room, scale = 1) {
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const [i, entry] of entries.entries()) {
    const followsNotes = entry.trace && i > 0 && !entries[i - 1].trace;
    if (followsNotes || x + entry.width > room) [x, y] = [0, height];
    Object.assign(entry, { x, y });
    width = Math.max(width, x + entry.width);
    height = Math.max(height, y + entry.height);
    x += entry.width + BETWEEN_ENTRIES;
  }
  return { entries, width: width * scale, height: height * scale, scale };
}

/**
 * Whether any point, or any stretch of a line or of an area's edge, comes near the key.
 * @type {(trace: Trace, geometry: Geometry, corner: Corner, clearance: number) => boolean}
 */
function touches(trace, { px, py }, { x, y, legend: { width, height } }, clearance) {
  if (trace.kind === "raster") return true;
  /** @type {(from: number, to: number, low: number, size: number) => boolean} */
  const overlaps = (from, to, low, size) =>
    Math.max(from, to) > low - clearance && Math.min(from, to) < low + size + clearance;
  return Array.from(trace.x).some((_, i) => {
    const next = trace.kind === "markers" ? i : i + 1;
    return (
      overlaps(px(trace.x[i]), px(trace.x[next]), x, width) &&
      overlaps(py(trace.y[i]), py(trace.y[next]), y, height)
    );
  });
}

/**
 * The key as one column, and its place, if a corner is free for it.
 * @type {(figure: Figure, geometry: Geometry) => Corner | undefined}
 */
export function legendInside(figure, geometry) {
  const { left, top, wide, tall } = geometry;
  const columns = SCALES.slice(0, -1).map((scale) =>
    flowed(entriesOf(figure, (WIDEST_INSIDE * wide) / scale), 0, scale),
  );
  const corners = columns
    .filter(({ height }) => height <= tall - 2 * INSET)
    .flatMap((legend) => {
      const across = [left + INSET, left + wide - INSET - legend.width];
      const down = [top + INSET / 2, top + tall - INSET - legend.height];
      return down.flatMap((y) => across.map((x) => ({ legend, x, y })));
    });
  /** @param {number} clearance */
  const free = (clearance) =>
    corners.find((corner) => !figure.traces.some((trace) => touches(trace, geometry, corner, clearance)));
  return CLEARANCES.map(free).find(Boolean);
}

/**
 * The key in rows. One that is too long for the room is set smaller, and in the end says what it leaves out.
 * @type {(figure: Figure, width: number, mostHeight: number) => Legend}
 */
export function legendInRows(figure, width, mostHeight) {
  const tried = SCALES.map((scale) => flowed(entriesOf(figure, width / scale), width / scale, scale));
  let legend = tried.find(({ height }) => height <= mostHeight) ?? tried[tried.length - 1];
  const { entries, scale } = legend;
  for (let kept = entries.length - 1; legend.height > mostHeight && kept > 0; kept--) {
    const rest = entryOf(`and ${entries.length - kept} more, with no room at this size`, width / scale);
    legend = flowed([...entries.slice(0, kept), rest], width / scale, scale);
  }
  return legend;
}

/** @type {(pen: CanvasRenderingContext2D, legend: Legend, left: number, top: number) => void} */
export function drawLegend(pen, { entries, width, height, scale }, left, top) {
  const line = LINE * fontSize();
  pen.save();
  pen.translate(left, top);
  pen.fillStyle = colour("panel");
  if (entries.length) pen.fillRect(0, 0, width, height); // over the grid
  pen.scale(scale, scale);
  pen.fillStyle = colour("ink");
  pen.textAlign = "left";
  for (const { trace, lines, x, y } of entries) {
    for (const [i, text] of lines.entries())
      pen.fillText(text, x + (trace ? INDENT : 0), y + (i + 0.5) * line + TEXT_MIDDLE * fontSize());
    if (!trace) continue;
    pen.save();
    pen.translate(x, y + (line - SAMPLE.height) / 2);
    drawSample(pen, trace);
    pen.restore();
  }
  pen.restore();
}
