// What the Guess step draws besides the line: the residuals, and the earlier guesses.

/** @import { Geometry, Guess, Numbers, PointsTrace } from "../types.js" */

const MOST_SQUARES = 250;
const MOST_FILLED = 100; // more overlapping fills would hide the data, and cost the frame rate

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
    name: every > 1 ? `Residuals (1/${every} shown)` : "",
  };
  return areSquares && !isCrowded
    ? [{ kind: "area", x, y, role: "guess", opacity: 0.1 }, outline]
    : [outline];
}

/** @type {(places: number[][]) => PointsTrace} */
export function dots(places) {
  return { kind: "markers", x: places.map(([x]) => x), y: places.map(([, y]) => y), role: "cloud", size: 6 };
}
