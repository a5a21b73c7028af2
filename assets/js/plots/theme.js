// Colours and sizes, read from the stylesheet so that both renderers and the page agree.

/** @import { Look, MarkerSymbol, Trace } from "../types.js" */

export const SHADES = 64;
export const HALO = 1.5; // pixels
const CROWDED_MARKERS = 100;
const PAPER_FONT = "Arial, Helvetica, sans-serif";

/** @type {Map<string, string>} */
const properties = new Map();
/** @type {Map<string, Uint32Array>} */
const palettes = new Map();

/** @param {string} name */
function property(name) {
  const value =
    properties.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  properties.set(name, value);
  return value;
}

export function forgetTheme() {
  properties.clear();
  palettes.clear();
}

/**
 * Draws as for print: on white and at the usual size, in a type that other programs have too.
 * The page is put back before the browser can paint it.
 * @template Made
 * @param {() => Made} draw
 */
export function onPaper(draw) {
  const root = document.documentElement;
  const { className } = root;
  const { theme = "light" } = root.dataset;
  root.classList.remove("presenting");
  root.dataset.theme = "light";
  forgetTheme();
  properties.set("--font", PAPER_FONT);
  try {
    return draw();
  } finally {
    root.className = className;
    root.dataset.theme = theme;
    forgetTheme();
  }
}

/** @param {string} role */
export const colour = (role) => property(`--${role}`);
export const fontSize = () => parseFloat(property("--plot-type"));
export const fontFamily = () => property("--font");
export const weight = () => Number(property("--plot-weight")); // lines and markers grow in presenter mode

/**
 * Colour stops from the basin up, for the surface; one flat colour for any other raster.
 * @param {string} role
 */
export function ramp(role) {
  return role === "surface" ? property("--surface").split(/\s+/) : [colour(role), colour(role)];
}

/** @param {string} hex As "#rrggbb". */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {string} role */
function mixPalette(role) {
  const stops = ramp(role).map(channels);
  const pixels = new Uint8ClampedArray(4 * (SHADES + 1));
  for (let shade = 1; shade <= SHADES; shade++) {
    const place = ((shade - 1) / (SHADES - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    const mixed = stops[below].map(
      (low, channel) => low + (stops[below + 1][channel] - low) * (place - below),
    );
    pixels.set([...mixed, 255], 4 * shade);
  }
  return new Uint32Array(pixels.buffer);
}

/**
 * The pixel for each shade. Shade 0 is transparent.
 * @param {string} role
 */
export function palette(role) {
  const pixels = palettes.get(role) ?? mixPalette(role);
  palettes.set(role, pixels);
  return pixels;
}

/** @param {Look} look */
export const lineWidth = ({ width = 2 }) => width * weight();

/** @param {Look} look */
export const markerSize = ({ size = 8 }) => size * Math.sqrt(weight());

/** @param {Trace} trace */
export function opacity(trace) {
  const isCrowd = trace.role === "data" && trace.kind !== "raster" && trace.x.length > CROWDED_MARKERS;
  return trace.opacity ?? (isCrowd ? 0.6 : 1);
}

const DASHES = { dot: [1, 1], dash: [3, 3], longdash: [5, 5], dashdot: [3, 1, 1, 1] };

/**
 * Plotly's patterns.
 * @param {Look} look
 */
export function dashes(look) {
  const unit = Math.max(lineWidth(look), 3);
  return look.dash ? DASHES[look.dash].map((length) => length * unit) : [];
}

// biome-ignore format: one arm a line
const CROSS = [
  [-1, 1], [-1, 3], [1, 3],
  [1, 1], [3, 1], [3, -1],
  [1, -1], [1, -3], [-1, -3],
  [-1, -1], [-3, -1], [-3, 1],
];

/**
 * Plotly's marker outlines at radius 1. A circle has none.
 * @type {Partial<Record<MarkerSymbol, number[][]>>}
 */
// biome-ignore format: one shape a line
export const OUTLINES = {
  square: [[1, 1], [1, -1], [-1, -1], [-1, 1]],
  diamond: [[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]],
  "triangle-up": [[-1.15, 0.5], [1.15, 0.5], [0, -1]],
  "triangle-down": [[-1.15, -0.5], [1.15, -0.5], [0, 1]],
  "triangle-left": [[0.5, -1.15], [0.5, 1.15], [-1, 0]],
  "triangle-right": [[-0.5, -1.15], [-0.5, 1.15], [1, 0]],
  cross: CROSS.map(([x, y]) => [0.4 * x, 0.4 * y]),
  x: CROSS.map(([x, y]) => [0.283 * (x - y), 0.283 * (x + y)]),
};
