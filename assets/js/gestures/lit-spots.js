// The Guess step's dark surface, lit in a round spot wherever a guess has been.

/** @import { Geometry, PointsTrace, RasterTrace, Trace } from "../types.js" */

import { weight } from "../plots/theme.js";
import { dots } from "./guess-marks.js";

const SPOT_PIXELS = 20; // in radius
const SAME_SPOT = 3; // pixels
const RIM_CORNERS = 48;

/** @param {RasterTrace} trace */
const cellSize = ({ columns, rows, across, up }) => [
  (across[1] - across[0]) / (columns - 1),
  (up[1] - up[0]) / (rows - 1),
];

/**
 * The places in pixels, without those that all but cover another.
 * @type {(places: number[][], geometry: Geometry) => number[][]}
 */
function centresOf(places, { px, py }) {
  const pixels = places.map(([x, y]) => [px(x), py(y)]);
  return [...new Map(pixels.map((at) => [String(at.map((k) => Math.round(k / SAME_SPOT))), at])).values()];
}

/**
 * A raster's shades, blank except within `radius` pixels of a centre.
 * @type {(trace: RasterTrace, centres: number[][], radius: number, geometry: Geometry) => Uint8Array}
 */
function litShades(trace, centres, radius, geometry) {
  const { shades, columns, rows, across, up } = trace;
  const [cellWidth, cellHeight] = cellSize(trace);
  const columnReach = (radius * geometry.xPerPixel) / cellWidth;
  const rowReach = (radius * geometry.yPerPixel) / cellHeight;
  const lit = new Uint8Array(shades.length);
  for (const [px, py] of centres) {
    const middleColumn = (geometry.xAt(px) - across[0]) / cellWidth;
    const middleRow = (geometry.yAt(py) - up[0]) / cellHeight;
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
 * The outline of all the spots together: each one's circle, where no other covers it.
 * @type {(centres: number[][], radius: number, geometry: Geometry) => Pick<PointsTrace, "x" | "y">}
 */
function outline(centres, radius, { xAt, yAt }) {
  /** @type {(a: number[], b: number[], distance: number) => boolean} */
  const isWithin = (a, b, distance) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 < distance ** 2;
  const angles = Array.from({ length: RIM_CORNERS + 1 }, (_, i) => (2 * Math.PI * i) / RIM_CORNERS);
  const offsets = angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]);
  const gap = [NaN, NaN];
  const path = [gap];
  for (const centre of centres) {
    const others = centres.filter((other) => other !== centre && isWithin(other, centre, 2 * radius));
    const corners = offsets.map(([across, down]) => [centre[0] + across, centre[1] + down]);
    const isOutside = corners.map((corner) => !others.some((other) => isWithin(other, corner, radius)));
    for (const [i, corner] of corners.entries()) {
      // An arc runs one corner too far, so that it meets the next.
      if (isOutside[i - 1] || isOutside[i] || isOutside[i + 1]) path.push(corner);
      else if (path.at(-1) !== gap) path.push(gap);
    }
    if (path.at(-1) !== gap) path.push(gap);
  }
  return { x: path.map(([px]) => xAt(px)), y: path.map(([, py]) => yAt(py)) };
}

/**
 * The surface, dark except around these places. Over one parameter, just the places themselves.
 * @type {(trace: Trace, places: number[][], geometry: Geometry) => Trace[]}
 */
export function unveiled(trace, places, geometry) {
  if (trace.kind === "line") return [dots(places)];
  if (trace.kind !== "raster") return [];
  // Cells are lit whole, so a dark rim as wide as one covers their steps.
  const [cellWidth, cellHeight] = cellSize(trace);
  const rim = Math.hypot(cellWidth / geometry.xPerPixel, cellHeight / geometry.yPerPixel) + 1;
  const radius = SPOT_PIXELS * weight() + rim / 2;
  const centres = centresOf(places, geometry);
  return [
    { ...trace, role: "night", shades: new Uint8Array(4).fill(1), columns: 2, rows: 2 },
    { ...trace, shades: litShades(trace, centres, radius, geometry) },
    { kind: "line", role: "night", width: rim / weight(), ...outline(centres, radius, geometry) },
  ];
}
