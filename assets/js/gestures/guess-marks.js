// What the Guess step draws besides the line: the residuals, and the lit spots on the dark surface.

/** @import { Geometry, Guess, Numbers, PointsTrace, RasterTrace, Trace } from "../types.js" */

import { weight } from "../plots/theme.js";

const MOST_SQUARES = 250;
const MOST_FILLED = 100; // more overlapping fills would hide the data, and cost the frame rate
const SPOT_PIXELS = 20;
const SMALLEST_SPOT = 0.8; // cells in radius, which always lights one

/**
 * Sticks, or squares that are square on the screen.
 * @param {Guess["residuals"]} style
 * @param {PointsTrace} data
 * @param {Numbers} predicted
 * @param {Geometry} geometry
 * @returns {PointsTrace[]}
 */
export function residualMarks(style, data, predicted, geometry) {
  if (style === "no") return [];
  const areSquares = style === "squares";
  const every = Math.ceil(data.x.length / MOST_SQUARES);
  const x = [];
  const y = [];
  for (let i = 0; i < data.x.length; i += every) {
    const at = data.x[i];
    const from = data.y[i];
    const to = predicted[i];
    if (areSquares) {
      const across = at - ((from - to) / geometry.yPerPixel) * geometry.xPerPixel;
      x.push(at, at, across, across, at, NaN);
      y.push(from, to, to, from, from, NaN);
    } else {
      x.push(at, at, NaN);
      y.push(from, to, NaN);
    }
  }
  const isCrowded = data.x.length > MOST_FILLED;
  /** @type {PointsTrace} */
  const outline = {
    kind: "line",
    x,
    y,
    role: "guess",
    width: areSquares ? 1 : 1.5,
    opacity: isCrowded ? 0.45 : 0.8,
    name: every > 1 ? `1 residual in ${every}` : "",
  };
  return areSquares && !isCrowded
    ? [{ kind: "area", x, y, role: "guess", opacity: 0.1 }, outline]
    : [outline];
}

/** @type {(places: number[][]) => PointsTrace} */
export function dots(places) {
  return { kind: "markers", x: places.map(([x]) => x), y: places.map(([, y]) => y), role: "cloud", size: 6 };
}

/**
 * A raster's shades, blank except in a round spot at each place.
 * @type {(trace: RasterTrace, places: number[][], geometry: Geometry) => Uint8Array}
 */
function litShades({ shades, columns, rows, across, up }, places, geometry) {
  const cellWidth = (across[1] - across[0]) / (columns - 1);
  const cellHeight = (up[1] - up[0]) / (rows - 1);
  const radius = SPOT_PIXELS * weight();
  const columnReach = Math.max((radius * geometry.xPerPixel) / cellWidth, SMALLEST_SPOT);
  const rowReach = Math.max((radius * geometry.yPerPixel) / cellHeight, SMALLEST_SPOT);
  const lit = new Uint8Array(shades.length);
  for (const [x, y] of places) {
    const middleColumn = (x - across[0]) / cellWidth;
    const middleRow = (y - up[0]) / cellHeight;
    const lastRow = Math.min(middleRow + rowReach, rows - 1);
    for (let row = Math.max(Math.ceil(middleRow - rowReach), 0); row <= lastRow; row++) {
      const half = columnReach * Math.sqrt(1 - ((row - middleRow) / rowReach) ** 2);
      const first = Math.max(Math.ceil(middleColumn - half), 0);
      const last = Math.min(Math.floor(middleColumn + half), columns - 1);
      for (let i = row * columns + first; i <= row * columns + last; i++) lit[i] = shades[i];
    }
  }
  return lit;
}

/**
 * The surface, dark except around these places. Over one parameter, just the places themselves.
 * @type {(trace: Trace, places: number[][], geometry: Geometry) => Trace[]}
 */
export function unveiled(trace, places, geometry) {
  if (trace.kind === "line") return [dots(places)];
  if (trace.kind !== "raster") return [];
  return [
    { ...trace, role: "night", shades: new Uint8Array(4).fill(1), columns: 2, rows: 2 },
    { ...trace, shades: litShades(trace, places, geometry) },
  ];
}
