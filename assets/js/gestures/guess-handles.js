// Where the handles of the guessed line stand. Wherever the line goes, they stay in reach.

/** @import { Geometry, Numbers, PointsTrace } from "../types.js" */

import { clamp } from "../numbers.js";

const PLACES = [0.15, 0.85]; // shares of the x axis
const INSET = 12; // pixels from the top and the bottom
const CLOSEST = 60; // pixels across, between the two

/**
 * On the part of the line that is in sight. With too little of that they wait, hollow, at the plot's edge,
 * and a drag brings the line to them.
 * @param {(x: Numbers) => Numbers} lineAt
 * @param {number} count
 * @param {Geometry} geometry
 * @param {Numbers | null} heldPlaces
 * @returns {PointsTrace}
 */
export function handlesOn(lineAt, count, geometry, heldPlaces) {
  const { ranges, xPerPixel, yPerPixel } = geometry;
  /** @type {PointsTrace} */
  const none = { kind: "markers", x: [], y: [], role: "guess", size: 18, halo: true };
  if (!count) return none;
  const [bottom, top] = [ranges.y[0] + INSET * yPerPixel, ranges.y[1] - INSET * yPerPixel];
  const [left, right] = PLACES.map((share) => ranges.x[0] + share * (ranges.x[1] - ranges.x[0]));
  const [leftHeight, rightHeight] = lineAt([left, right]);
  const slope = (rightHeight - leftHeight) / (right - left);
  const inSight = [bottom, top].map((edge) => clamp(left + (edge - leftHeight) / slope, left, right));
  const [from, to] = [Math.min(...inSight), Math.max(...inSight)];
  const x = heldPlaces ?? (to - from > CLOSEST * xPerPixel ? [from, to] : [left, right]).slice(-count);
  const heights = Array.from(lineAt(x));
  const y = heights.map((height) => clamp(height, bottom, top));
  const isOffLine = heights.some((height, i) => Math.abs(height - y[i]) > INSET * yPerPixel);
  return { ...none, x, y, hollow: isOffLine, halo: !isOffLine };
}

/**
 * Halfway between two handles. It lifts the whole line, which a finger cannot take just anywhere.
 * @param {PointsTrace} grips
 * @returns {PointsTrace}
 */
export function middleHandle(grips) {
  /** @param {Numbers} values */
  const halfway = (values) => (values.length === 2 ? [(values[0] + values[1]) / 2] : []);
  return { ...grips, x: halfway(grips.x), y: halfway(grips.y), size: 13, symbol: "square" };
}
