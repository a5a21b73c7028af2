// Draws a figure on a canvas, fast enough for every frame. It knows nothing of models or steps.

import { BAR, TICK, font } from "./geometry.js";
import { HALO, OUTLINES, colour, dashes, fontSize, lineWidth, markerSize, opacity, palette, ramp } from "./theme.js";

const FAR = 5000; // pixels; the canvas is slow and inexact for lines that run much further
const scratch = document.createElement("canvas");

/** The part of a segment within FAR of the canvas, or null. */
function clipped(x0, y0, x1, y1) {
  let [enter, leave] = [0, 1];
  for (const [from, change] of [[x0, x1 - x0], [y0, y1 - y0]]) {
    const [a, b] = [(-FAR - from) / change, (FAR - from) / change];
    [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
  }
  const at = (share) => [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
  return enter < leave ? [at(enter), at(leave)] : null;
}

/** Traces each unbroken run of the line, and calls `finish` on it. */
function eachRun(pen, trace, geometry, finish) {
  let [x0, y0] = [NaN, NaN];
  pen.beginPath();
  for (let i = 0; i <= trace.x.length; i++) {
    const x = geometry.px(trace.x[i]);
    const y = geometry.py(trace.y[i]);
    if (!Number.isFinite(x + y)) {
      finish();
    } else if (!Number.isFinite(x0 + y0) && Math.abs(x) + Math.abs(y) < FAR) {
      pen.moveTo(x, y);
    } else if (Math.abs(x) + Math.abs(y) < FAR && !(Math.abs(x0) + Math.abs(y0) >= FAR)) {
      pen.lineTo(x, y);
    } else if (Number.isFinite(x0 + y0)) {
      const ends = clipped(x0, y0, x, y);
      if (ends) pen[trace.kind === "area" ? "lineTo" : "moveTo"](...ends[0]);
      if (ends) pen.lineTo(...ends[1]);
    }
    x0 = x;
    y0 = y;
  }
}

export function addMarker(pen, symbol, x, y, radius) {
  if (OUTLINES[symbol]) {
    OUTLINES[symbol].forEach(([dx, dy], corner) => pen[corner ? "lineTo" : "moveTo"](x + dx * radius, y + dy * radius));
    pen.closePath();
  } else {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

const DRAW = {
  line(pen, trace, geometry) {
    const stroke = (style, width, pattern) => {
      Object.assign(pen, { strokeStyle: style, lineWidth: width });
      pen.setLineDash(pattern);
      // Short paths draw faster than one long one.
      eachRun(pen, trace, geometry, () => (pen.stroke(), pen.beginPath()));
    };
    if (trace.halo) stroke(colour("halo"), lineWidth(trace) + 2 * HALO, []);
    stroke(colour(trace.role), lineWidth(trace), dashes(trace));
    pen.setLineDash([]);
  },

  area(pen, trace, geometry) {
    eachRun(pen, trace, geometry, () => pen.closePath());
    pen.fill();
  },

  markers(pen, trace, geometry) {
    const radius = markerSize(trace) / 2;
    const isSpeck = trace.x.length > 500; // at this size a square looks the same, and draws far faster
    const side = 1.77 * radius;
    Object.assign(pen, { strokeStyle: colour("halo"), lineWidth: HALO });
    for (let i = 0; i < trace.x.length; i++) {
      const x = geometry.px(trace.x[i]);
      const y = geometry.py(trace.y[i]);
      if (!(Math.abs(x) + Math.abs(y) < FAR)) continue;
      if (isSpeck) {
        pen.fillRect(x - side / 2, y - side / 2, side, side);
        continue;
      }
      pen.beginPath();
      addMarker(pen, trace.symbol, x, y, radius);
      pen.fill();
      if (trace.halo) pen.stroke();
    }
  },

  raster(pen, { shades, columns, rows, across, up, role }, geometry) {
    const image = new ImageData(columns, rows);
    const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(role)];
    for (let row = 0; row < rows; row++) {
      const [from, to] = [row * columns, (rows - 1 - row) * columns];
      for (let column = 0; column < columns; column++) pixels[to + column] = colours[shades[from + column]];
    }
    if (scratch.width < columns || scratch.height < rows) Object.assign(scratch, { width: 256, height: 256 });
    scratch.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
    const [dx, dy] = [(across[1] - across[0]) / (columns - 1) / 2, (up[1] - up[0]) / (rows - 1) / 2];
    const [left, top] = [geometry.px(across[0] - dx), geometry.py(up[1] + dy)];
    pen.imageSmoothingEnabled = false;
    pen.drawImage(scratch, 0, 0, columns, rows, left, top, geometry.px(across[1] + dx) - left, geometry.py(up[0] - dy) - top);
  },
};

/** A short line at each tick: `x` and `y` give its start and length across each axis. */
function drawTicks(pen, geometry, role, x, y) {
  pen.fillStyle = colour(role);
  for (const value of geometry.xTicks.values) pen.fillRect(Math.round(geometry.px(value) - 0.5), x[0], 1, x[1]);
  for (const value of geometry.yTicks.values) pen.fillRect(y[0], Math.round(geometry.py(value) - 0.5), y[1], 1);
}

function drawAxes(pen, geometry) {
  const { left, top, wide, tall, xTicks, yTicks } = geometry;
  const [em, bottom] = [fontSize(), top + tall];
  drawTicks(pen, geometry, "axis", [bottom, TICK + 1], [left - TICK - 1, TICK + 1]);
  pen.fillRect(left - 1, top, 1, tall + 1);
  pen.fillRect(left, bottom, wide, 1);
  Object.assign(pen, { fillStyle: colour("ink"), textAlign: "right" });
  yTicks.values.forEach((value, i) => pen.fillText(yTicks.labels[i], left - TICK - 1 - 0.2 * em, geometry.py(value) + 0.35 * em));
  pen.textAlign = "center";
  xTicks.values.forEach((value, i) => pen.fillText(xTicks.labels[i], geometry.px(value), bottom + TICK + 1 + em));
  pen.fillText(geometry.xTitle, left + wide / 2, bottom + TICK + 1 + 2.25 * em);
  pen.save();
  pen.translate(left - TICK - geometry.yLabelWidth - 0.8 * em, top + tall / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText(geometry.yTitle, 0, 0);
  pen.restore();
}

function drawColorbar(pen, { title, ticks }, { left, top, wide, tall }) {
  const [x, em] = [left + wide + BAR.gap, fontSize()];
  const gradient = pen.createLinearGradient(0, top + tall, 0, top);
  ramp("surface").forEach((stop, i, stops) => gradient.addColorStop(i / (stops.length - 1), stop));
  pen.fillStyle = gradient;
  pen.fillRect(x, top, BAR.width, tall);
  Object.assign(pen, { fillStyle: colour("ink"), textAlign: "left" });
  for (const [place, text] of ticks) pen.fillText(text, x + BAR.width + 3, top + tall * (1 - place) + 0.35 * em);
  pen.fillText(title, x, top + tall + TICK + 1 + 2.25 * em);
}

/** What was last drawn around each canvas's plot area. Text is the slow part, and in a drag it seldom changes. */
const surrounds = new WeakMap();

export function paint(canvas, figure, traces, geometry) {
  const density = window.devicePixelRatio;
  const [width, height] = [geometry.width, geometry.height].map((size) => Math.round(size * density));
  const isResized = canvas.width !== width || canvas.height !== height;
  if (isResized) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d", { alpha: false });
  const { left, top, wide, tall } = geometry;
  const surround = JSON.stringify([geometry, figure.colorbar, colour("panel"), density]);
  if (surround !== surrounds.get(canvas)?.surround) {
    if (isResized || surrounds.get(canvas)?.font !== font()) pen.font = font(); // this forces a style pass
    surrounds.set(canvas, { surround, font: font() });
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.fillStyle = colour("panel");
    pen.fillRect(0, 0, geometry.width + 1, geometry.height + 1);
    drawAxes(pen, geometry);
    if (figure.colorbar) drawColorbar(pen, figure.colorbar, geometry);
  }
  pen.save();
  pen.beginPath();
  pen.rect(left, top, wide, tall);
  pen.clip();
  pen.fillStyle = colour("panel");
  pen.fillRect(left, top, wide, tall);
  drawTicks(pen, geometry, "gridline", [top, tall], [left, wide]);
  pen.lineJoin = "bevel";
  for (const trace of traces) {
    if (trace.kind !== "raster") pen.fillStyle = colour(trace.role);
    pen.globalAlpha = opacity(trace);
    DRAW[trace.kind](pen, trace, geometry);
  }
  pen.restore();
}
