// Colours and sizes, read from the stylesheet so that both renderers and the page agree.

let cached = new Map();

function property(name) {
  if (!cached.has(name)) cached.set(name, getComputedStyle(document.documentElement).getPropertyValue(name).trim());
  return cached.get(name);
}

export const forgetTheme = () => (cached = new Map());
export const colour = (role) => property(`--${role}`);
export const fontSize = () => parseFloat(property("--plot-type"));
export const fontFamily = () => property("--font");
export const weight = () => Number(property("--plot-weight")); // lines and markers grow in presenter mode
export const SHADES = 64;

/** Colour stops from the basin up, for the surface; one flat colour for any other raster. */
export const ramp = (role) => (role === "surface" ? property("--surface").split(/\s+/) : [colour(role), colour(role)]);

/** The pixel for each shade. Shade 0 is transparent. */
export function palette(role) {
  const key = `palette ${role}`;
  if (!cached.has(key)) {
    const stops = ramp(role).map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
    const pixels = new Uint8ClampedArray(4 * (SHADES + 1));
    for (let shade = 1; shade <= SHADES; shade++) {
      const place = ((shade - 1) / (SHADES - 1)) * (stops.length - 1);
      const below = Math.min(Math.floor(place), stops.length - 2);
      const mixed = stops[below].map((low, channel) => low + (stops[below + 1][channel] - low) * (place - below));
      pixels.set([...mixed, 255], 4 * shade);
    }
    cached.set(key, new Uint32Array(pixels.buffer));
  }
  return cached.get(key);
}

export const lineWidth = (trace) => (trace.width ?? 2) * weight();
export const markerSize = (trace) => (trace.size ?? 8) * Math.sqrt(weight());
export const opacity = (trace) => trace.opacity ?? (trace.role === "data" && trace.x.length > 100 ? 0.6 : 1);
export const HALO = 1.5;

const DASHES = { dot: [1, 1], dash: [3, 3], longdash: [5, 5], dashdot: [3, 1, 1, 1] };

/** Plotly's patterns. */
export const dashes = (trace) => (DASHES[trace.dash] ?? []).map((length) => length * Math.max(lineWidth(trace), 3));

const CROSS = [[1, 3], [1, 1], [3, 1], [3, -1], [1, -1], [1, -3], [-1, -3], [-1, -1], [-3, -1], [-3, 1], [-1, 1], [-1, 3]];

/** Plotly's marker outlines at radius 1. A circle has none. */
export const OUTLINES = {
  square: [[1, 1], [1, -1], [-1, -1], [-1, 1]],
  diamond: [[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]],
  "triangle-up": [[-1.15, 0.5], [1.15, 0.5], [0, -1]],
  "triangle-down": [[-1.15, -0.5], [1.15, -0.5], [0, 1]],
  "triangle-right": [[-0.5, -1.15], [-0.5, 1.15], [1, 0]],
  cross: CROSS.map(([x, y]) => [0.4 * x, 0.4 * y]),
  x: CROSS.map(([x, y]) => [0.283 * (x - y), 0.283 * (x + y)]),
};
