// Draws a figure on a canvas, fast enough for every frame. It knows nothing of models or steps.

/** @import { Colorbar, Figure, Geometry, MarkerSymbol, PointsTrace, RasterTrace, Trace } from "../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(pen: Pen, trace: PointsTrace, geometry: Geometry) => void} DrawPoints */

import { BAR, barTicks, LINE_SPACING, MINOR_TICK, TICK } from "./geometry.js";
import { font } from "./labels/text.js";
import {
  colour,
  dashes,
  fontSize,
  HALO,
  lineWidth,
  markerSize,
  OUTLINES,
  opacity,
  palette,
  ramp,
} from "./theme.js";

const FAR = 5000; // pixels; the canvas is slow and inexact for lines that run much further
const MOST_SHAPED_MARKERS = 500; // more are so small that a square looks the same, and draws far faster
const NUMBERS_A_RECTANGLE = 5; // its corners in turn, and a gap
export const TEXT_MIDDLE = 0.35; // ems above the baseline
const TURNED = { across: 0.325, down: 0.4 }; // ems from its tick to the end of a turned label, as in Plotly
const layer = /** @type {Pen} */ (document.createElement("canvas").getContext("2d"));
const scratch = /** @type {Pen} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);

/** @type {(canvas: HTMLCanvasElement, width: number, height: number) => void} */
function makeRoom(canvas, width, height) {
  if (canvas.width < width) canvas.width = width;
  if (canvas.height < height) canvas.height = height;
}

/** @type {(x: number, y: number) => boolean} */
const isNear = (x, y) => Math.abs(x) + Math.abs(y) < FAR;

/**
 * The ends of the part of a segment that is within FAR of the canvas, if any is.
 * @type {(x0: number, y0: number, x1: number, y1: number) => { x: number, y: number }[]}
 */
function clipped(x0, y0, x1, y1) {
  /** @type {(from: number, to: number) => number[]} */
  const crossings = (from, to) => [-FAR, FAR].map((edge) => (edge - from) / (to - from));
  const across = crossings(x0, x1);
  const down = crossings(y0, y1);
  const enter = Math.max(0, Math.min(...across), Math.min(...down));
  const leave = Math.min(1, Math.max(...across), Math.max(...down));
  if (!(enter < leave)) return [];
  return [enter, leave].map((share) => ({ x: x0 + share * (x1 - x0), y: y0 + share * (y1 - y0) }));
}

/**
 * Traces each unbroken run of the line, and calls `finish` on it.
 * @type {(pen: Pen, trace: PointsTrace, geometry: Geometry, finish: () => void) => void}
 */
function eachRun(pen, trace, geometry, finish) {
  let x0 = NaN;
  let y0 = NaN;
  pen.beginPath();
  for (let i = 0; i < trace.x.length; i++) {
    const x = geometry.px(trace.x[i]);
    const y = geometry.py(trace.y[i]);
    if (!Number.isFinite(x + y)) {
      finish();
    } else if (!Number.isFinite(x0 + y0)) {
      if (isNear(x, y)) pen.moveTo(x, y);
    } else if (isNear(x0, y0) && isNear(x, y)) {
      pen.lineTo(x, y);
    } else {
      const [start, end] = clipped(x0, y0, x, y);
      if (start) {
        if (trace.kind === "area") pen.lineTo(start.x, start.y);
        else pen.moveTo(start.x, start.y);
        pen.lineTo(end.x, end.y);
      }
    }
    x0 = x;
    y0 = y;
  }
  finish();
}

/** @type {(pen: Pen, symbol: MarkerSymbol | undefined, x: number, y: number, radius: number) => void} */
export function addMarker(pen, symbol, x, y, radius) {
  const corners = symbol && OUTLINES[symbol];
  if (!corners) {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  for (const [corner, [dx, dy]] of corners.entries()) {
    if (corner === 0) pen.moveTo(x + dx * radius, y + dy * radius);
    else pen.lineTo(x + dx * radius, y + dy * radius);
  }
  pen.closePath();
}

/** @type {DrawPoints} */
function drawLine(pen, trace, geometry) {
  /** @type {(role: string, width: number, pattern: number[]) => void} */
  function stroke(role, width, pattern) {
    pen.strokeStyle = colour(role);
    pen.lineWidth = width;
    pen.setLineDash(pattern);
    // Short paths draw faster than one long one.
    eachRun(pen, trace, geometry, () => {
      pen.stroke();
      pen.beginPath();
    });
  }
  if (trace.halo) stroke("halo", lineWidth(trace) + 2 * HALO, []);
  stroke(trace.role, lineWidth(trace), dashes(trace));
  pen.setLineDash([]);
}

/** @type {DrawPoints} */
function drawArea(pen, trace, geometry) {
  pen.fillStyle = colour(trace.role);
  eachRun(pen, trace, geometry, () => pen.closePath());
  pen.fill();
}

/**
 * An area that is a crowd of error bars. As one path it would take ten times as long.
 * @type {DrawPoints}
 */
function drawRectangles(pen, { x, y, role }, { px, py }) {
  pen.fillStyle = colour(role);
  for (let first = 0; first < x.length; first += NUMBERS_A_RECTANGLE) {
    const [left, top] = [px(x[first]), py(y[first])];
    pen.fillRect(left, top, px(x[first + 2]) - left, py(y[first + 2]) - top);
  }
}

/** @type {DrawPoints} */
function drawMarkers(pen, trace, geometry) {
  const radius = markerSize(trace) / 2;
  const isSpeck = trace.x.length > MOST_SHAPED_MARKERS && !trace.hollow && !geometry.isForPaper;
  const side = Math.sqrt(Math.PI) * radius; // of a square with the circle's area
  pen.fillStyle = colour(trace.role);
  pen.strokeStyle = colour(trace.hollow ? trace.role : "halo");
  pen.lineWidth = HALO;
  for (let i = 0; i < trace.x.length; i++) {
    const x = geometry.px(trace.x[i]);
    const y = geometry.py(trace.y[i]);
    if (!isNear(x, y)) continue;
    if (isSpeck) {
      pen.fillRect(x - side / 2, y - side / 2, side, side);
      continue;
    }
    pen.beginPath();
    addMarker(pen, trace.symbol, x, y, radius);
    if (!trace.hollow) pen.fill();
    if (trace.halo || trace.hollow) pen.stroke();
  }
}

/** @type {(pen: Pen, trace: RasterTrace, geometry: Geometry) => void} */
function drawRaster(pen, { shades, columns, rows, across, up, role }, { px, py }) {
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const colours = palette(role);
  for (let row = 0; row < rows; row++) {
    const from = row * columns;
    const to = (rows - 1 - row) * columns; // an image's rows go down
    for (let column = 0; column < columns; column++) pixels[to + column] = colours[shades[from + column]];
  }
  makeRoom(scratch.canvas, columns, rows);
  scratch.putImageData(image, 0, 0);

  const halfColumn = (across[1] - across[0]) / (columns - 1) / 2;
  const halfRow = (up[1] - up[0]) / (rows - 1) / 2;
  const left = px(across[0] - halfColumn);
  const right = px(across[1] + halfColumn);
  const top = py(up[1] + halfRow);
  const bottom = py(up[0] - halfRow);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(scratch.canvas, 0, 0, columns, rows, left, top, right - left, bottom - top);
}

/**
 * A translucent line, or a crowd of bars, is drawn solid and then laid over the picture, since Plotly's does not darken
 * where it crosses itself.
 * @type {DrawPoints}
 */
function drawTranslucent(pen, trace, geometry) {
  const { width, height } = pen.canvas;
  makeRoom(layer.canvas, width, height);
  layer.setTransform(pen.getTransform());
  layer.clearRect(0, 0, geometry.width, geometry.height);
  layer.lineJoin = pen.lineJoin;
  (trace.kind === "line" ? drawLine : drawRectangles)(layer, trace, geometry);
  pen.save();
  pen.resetTransform();
  pen.drawImage(layer.canvas, 0, 0, width, height, 0, 0, width, height);
  pen.restore();
}

const DRAW_POINTS = { line: drawLine, area: drawArea, markers: drawMarkers };

/**
 * A line one pixel wide at each tick.
 * @param {Pen} pen
 * @param {Geometry} geometry
 * @param {{ top: number, tall: number, left: number, wide: number }} extent Of the lines for x, then for y.
 * @param {"values" | "minor"} which
 */
function drawTicks(pen, { xTicks, yTicks, px, py, isForPaper }, { top, tall, left, wide }, which = "values") {
  /** @param {number} middle */
  const edge = (middle) => (isForPaper ? middle - 0.5 : Math.round(middle - 0.5));
  for (const value of xTicks[which] ?? []) pen.fillRect(edge(px(value)), top, 1, tall);
  for (const value of yTicks[which] ?? []) pen.fillRect(left, edge(py(value)), wide, 1);
}

/** @param {Geometry} geometry */
const titleBaseline = ({ top, tall, xLabelHeight }) =>
  top + tall + TICK + 1 + xLabelHeight + 1.25 * fontSize();

/** @type {(pen: Pen, text: string, x: number, y: number) => void} */
function writeUpwards(pen, text, x, y) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(-Math.PI / 2);
  pen.fillText(text, 0, 0);
  pen.restore();
}

/** @type {(pen: Pen, geometry: Geometry) => void} */
export function drawAxes(pen, geometry) {
  const { left, top, wide, tall, xTicks, yTicks, px, py } = geometry;
  const em = fontSize();
  const bottom = top + tall;
  const reach = TICK + 1; // with the axis's own line
  pen.fillStyle = colour("axis");
  drawTicks(pen, geometry, { top: bottom, tall: reach, left: left - reach, wide: reach });
  const short = MINOR_TICK + 1;
  drawTicks(pen, geometry, { top: bottom, tall: short, left: left - short, wide: short }, "minor");
  pen.fillRect(left - 1, top, 1, tall + 1);
  pen.fillRect(left, bottom, wide, 1);

  pen.fillStyle = colour("ink");
  pen.textAlign = "right";
  for (const [i, label] of yTicks.labels.entries()) {
    pen.fillText(label, left - reach - 0.2 * em, py(yTicks.values[i]) + TEXT_MIDDLE * em);
  }
  pen.textAlign = xTicks.isTurned ? "right" : "center";
  for (const [i, label] of xTicks.labels.entries()) {
    const x = px(xTicks.values[i]);
    if (xTicks.isTurned) writeUpwards(pen, label, x + TURNED.across * em, bottom + reach + TURNED.down * em);
    else pen.fillText(label, x, bottom + reach + 1.2 * em);
  }
  pen.textAlign = "center";
  for (const [i, line] of geometry.xTitle.split("\n").entries())
    pen.fillText(line, left + wide / 2, titleBaseline(geometry) + i * LINE_SPACING * em);
  const besideLabels = left - reach - geometry.yLabelWidth - geometry.yTitleShift - 0.8 * em;
  const lines = geometry.yTitle;
  const insideEdge = pen.measureText(lines[0]).fontBoundingBoxAscent;
  const first = Math.max(besideLabels - (lines.length - 1) * LINE_SPACING * em, insideEdge);
  for (const [i, line] of lines.entries())
    writeUpwards(pen, line, first + i * LINE_SPACING * em, top + tall / 2);
}

/** @type {(pen: Pen, colorbar: Colorbar, geometry: Geometry) => void} */
function drawColorbar(pen, colorbar, geometry) {
  const { top, tall } = geometry;
  const left = geometry.left + geometry.wide + BAR.gap;
  const stops = ramp("surface");
  const gradient = pen.createLinearGradient(0, top + tall, 0, top);
  for (const [i, stop] of stops.entries()) gradient.addColorStop(i / (stops.length - 1), stop);
  pen.fillStyle = gradient;
  pen.fillRect(left, top, BAR.width, tall);

  pen.fillStyle = colour("ink");
  pen.textAlign = "left";
  for (const [place, text] of barTicks(colorbar, geometry)) {
    pen.fillText(text, left + BAR.width + 3, top + tall * (1 - place) + TEXT_MIDDLE * fontSize());
  }
  pen.fillText(colorbar.title, left, titleBaseline(geometry));
}

/**
 * What was last drawn around each canvas's plot area.
 * @type {WeakMap<HTMLCanvasElement, { signature: string, font: string }>}
 */
const surrounds = new WeakMap();

/**
 * Sizes the canvas and draws the axes, unless they are there: text is slow, and in a drag it seldom changes.
 * @type {(pen: Pen, figure: Figure, geometry: Geometry) => void}
 */
function drawSurround(pen, { colorbar }, geometry) {
  const { canvas } = pen;
  const density = window.devicePixelRatio;
  const signature = JSON.stringify([geometry, colorbar, colour("panel"), density]);
  const before = surrounds.get(canvas);
  if (signature === before?.signature) return;
  surrounds.set(canvas, { signature, font: font() });

  const width = Math.round(geometry.width * density);
  const height = Math.round(geometry.height * density);
  const isResized = canvas.width !== width || canvas.height !== height;
  if (isResized) Object.assign(canvas, { width, height });
  if (isResized || before?.font !== font()) pen.font = font(); // this forces a style pass
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.fillStyle = colour("panel");
  pen.fillRect(0, 0, geometry.width + 1, geometry.height + 1);
  drawAxes(pen, geometry);
  if (colorbar) drawColorbar(pen, colorbar, geometry);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Figure} figure
 * @param {Trace[]} traces The figure's own, or what a gesture has made of them.
 * @param {Geometry} geometry
 */
export function paint(canvas, figure, traces, geometry) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { alpha: false }));
  drawSurround(pen, figure, geometry);
  drawInside(pen, traces, geometry);
}

/** @type {(pen: Pen, traces: Trace[], geometry: Geometry) => void} */
export function drawInside(pen, traces, geometry) {
  const { left, top, wide, tall } = geometry;
  pen.save();
  pen.beginPath();
  pen.rect(left, top, wide, tall);
  pen.clip();
  pen.fillStyle = colour("panel");
  pen.fillRect(left, top, wide, tall);
  pen.fillStyle = colour("gridline");
  drawTicks(pen, geometry, geometry);
  pen.lineJoin = "bevel";
  for (const trace of traces) {
    pen.globalAlpha = opacity(trace);
    const needsLayer = (trace.kind === "line" || trace.bars) && pen.globalAlpha < 1 && !geometry.isForPaper;
    if (trace.kind === "raster") drawRaster(pen, trace, geometry);
    else if (needsLayer) drawTranslucent(pen, trace, geometry);
    else DRAW_POINTS[trace.kind](pen, trace, geometry);
  }
  pen.restore();
}
