// What the Guess step draws besides the line: the residuals, and the lit spots on the dark surface.

import { weight } from "../plots/theme.js";

const MOST_SQUARES = 250;
const SPOT_PIXELS = 20;

/** Sticks, or squares that are square on the screen. */
export function residualMarks(style, data, predicted, geometry) {
  if (style === "no") return [];
  const every = Math.ceil(data.x.length / MOST_SQUARES);
  const [x, y] = [[], []];
  for (let i = 0; i < data.x.length; i += every) {
    const [at, from, to] = [data.x[i], data.y[i], predicted[i]];
    const across = at - ((from - to) / geometry.yPerPixel) * geometry.xPerPixel;
    x.push(...(style === "squares" ? [at, at, across, across, at] : [at, at]), NaN);
    y.push(...(style === "squares" ? [from, to, to, from, from] : [from, to]), NaN);
  }
  const name = every > 1 ? `1 residual in ${every}` : "";
  const isCrowded = data.x.length > 100;
  const outline = { kind: "line", x, y, role: "guess", width: style === "squares" ? 1 : 1.5, opacity: isCrowded ? 0.45 : 0.8, name };
  // Hundreds of overlapping fills would hide the data, and cost the frame rate.
  return style === "squares" && !isCrowded ? [{ kind: "area", x, y, role: "guess", opacity: 0.1 }, outline] : [outline];
}

/** The surface, dark except around these places. Over one parameter, just the places themselves. */
export function unveiled(trace, places, geometry) {
  if (trace.kind === "line") return [{ kind: "markers", x: places.map(([x]) => x), y: places.map(([, y]) => y), role: "cloud", size: 6 }];
  if (trace.kind !== "raster") return [];
  const { columns, rows, across, up } = trace;
  const [dx, dy] = [(across[1] - across[0]) / (columns - 1), (up[1] - up[0]) / (rows - 1)];
  const radius = SPOT_PIXELS * weight();
  const [rx, ry] = [Math.max((radius * geometry.xPerPixel) / dx, 0.8), Math.max((radius * geometry.yPerPixel) / dy, 0.8)];
  const shades = new Uint8Array(trace.shades.length);
  for (const [x, y] of places) {
    const [column, row] = [(x - across[0]) / dx, (y - up[0]) / dy];
    for (let j = Math.max(Math.ceil(row - ry), 0); j <= Math.min(row + ry, rows - 1); j++) {
      const half = rx * Math.sqrt(1 - ((j - row) / ry) ** 2);
      const [first, last] = [Math.max(Math.ceil(column - half), 0), Math.min(Math.floor(column + half), columns - 1)];
      for (let i = j * columns + first; i <= j * columns + last; i++) shades[i] = trace.shades[i];
    }
  }
  return [{ ...trace, role: "night", shades: new Uint8Array(4).fill(1), columns: 2, rows: 2 }, { ...trace, shades }];
}
