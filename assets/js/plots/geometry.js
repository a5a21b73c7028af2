// Where everything stands in a plot. The painter, Plotly and the gestures all take it from here.

/** @import { Axis, Figure, Geometry, Range, Ranges, Ticks } from "../types.js" */
/** @typedef {(labels: string[]) => number} Room The pixels that these labels need from one tick to the next. */

import { clamp } from "../numbers.js";
import { fontFamily, fontSize } from "./theme.js";

export const TICK = 4;
export const BAR = { gap: 10, width: 12 };
const SMALLEST_SIDE = 20; // pixels
const MOST_TICKS = 12;
const MOST_WIDTHS_KEPT = 2000;
const LARGEST_POWER = 308; // of ten, in double precision
const TIGHT_FIT = 0.8; // of the room wanted, which is accepted to keep a second tick
const ROUND_COUNTS = [0, 1, 3, 10, 30, 100, 1000, 10000];
const ROUNDING = 1e-9; // or the logarithm of a power of ten may fall just short

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();

export const font = () => `${fontSize()}px ${fontFamily()}`;

/** @param {string} text */
function textWidth(text) {
  const key = `${fontSize()} ${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    if (widths.size > MOST_WIDTHS_KEPT) widths.clear();
    ruler.font = font();
    width = ruler.measureText(text).width;
    widths.set(key, width);
  }
  return width;
}

/** @param {string[]} labels */
const widest = (labels) => Math.max(0, ...labels.map(textWidth));

/** @param {number} value */
const leadingPower = (value) => Math.floor(Math.log10(Math.abs(value)) + ROUNDING);

/** @param {number} power */
function powerLabel(power) {
  if (power >= 0 && power < 4) return String(10 ** power);
  const raised = String(power).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  return `10${raised.replace("-", "⁻")}`;
}

/**
 * @param {number} value
 * @param {number} step Between ticks.
 * @param {number} largest Size on the axis.
 */
function numberLabel(value, step, largest) {
  if (value === 0) return "0";
  const finest = leadingPower(step);
  const isLong = (largest >= 1e6 && finest >= 4) || largest < 1e-4;
  const text = isLong
    ? value.toExponential(clamp(leadingPower(value) - finest, 0, 15))
    : value.toFixed(clamp(-finest, 0, 30));
  return text.replace("e+", "e").replaceAll("-", "−");
}

/** @type {(range: Range, pixels: number, room: Room) => Ticks} */
function countTicks([low, high], pixels, room) {
  /** @type {Ticks} */
  const kept = { values: [], labels: [] };
  for (const count of ROUND_COUNTS) {
    const value = Math.log10(count + 1);
    const gap = ((value - (kept.values.at(-1) ?? -Infinity)) / (high - low)) * pixels;
    if (value <= high && gap >= room([String(count)])) {
      kept.values.push(value);
      kept.labels.push(String(count));
    }
  }
  return kept;
}

/**
 * Round values that leave their labels room.
 * @type {(range: Range, kind: Axis["ticks"], pixels: number, room: Room) => Ticks}
 */
function ticks([low, high], kind, pixels, room) {
  if (kind === "counts") return countTicks([low, high], pixels, room);
  const least = Math.max((high - low) / MOST_TICKS, kind === "plain" ? 0 : 1);
  const largest = Math.max(-low, high);
  for (let power = Math.floor(Math.log10(least)); power <= LARGEST_POWER; power++) {
    const steps = [1, 2, 5].map((lead) => lead * 10 ** power);
    for (const step of steps.filter((size) => size >= least)) {
      const first = Math.ceil(low / step);
      const values = Array.from(
        { length: Math.floor(high / step) - first + 1 },
        (_, i) => (first + i) * step,
      );
      const labels = values.map((value) =>
        kind === "powers" ? powerLabel(value) : numberLabel(value, step, largest),
      );
      const gap = (step / (high - low)) * pixels;
      if (gap >= room(labels)) return { values, labels };
      if (values.length <= 2) {
        const kept = gap >= TIGHT_FIT * room(labels) ? 2 : 1;
        return { values: values.slice(0, kept), labels: labels.slice(0, kept) };
      }
    }
  }
  return { values: [], labels: [] };
}

/** @type {(text: string, pixels: number) => string} */
function shortened(text, pixels) {
  if (textWidth(text) <= pixels) return text;
  // The end stays, since it may be a power or a unit.
  const kept = Math.max(Math.floor((text.length * pixels) / textWidth(text)) - 2, 6);
  return `${text.slice(0, Math.floor(kept / 2))}…${text.slice(-Math.ceil(kept / 2))}`;
}

/** @param {Figure} figure */
function rightMargin({ colorbar }) {
  const em = fontSize();
  if (!colorbar) return Math.ceil(em);
  const labelWidth = Math.max(widest(colorbar.ticks.map(([, text]) => text)), 3.4 * em);
  return Math.ceil(BAR.gap + BAR.width + labelWidth + 8);
}

/**
 * @param {Figure} figure
 * @param {Ranges} ranges
 * @param {number} width
 * @param {number} height
 * @param {Geometry | null} [steady] An earlier one whose margins are kept, so that a drag does not twitch.
 * @returns {Geometry}
 */
export function measure(figure, ranges, width, height, steady) {
  const em = fontSize();
  const top = Math.ceil(0.6 * em);
  const bottomMargin = Math.ceil(2.5 * em + TICK + 2);
  const tall = Math.max(height - top - bottomMargin, SMALLEST_SIDE);
  const yTicks = ticks(ranges.y, figure.y.ticks, tall, () => clamp(tall / 4, 1.1 * em, 2.2 * em));
  const yLabelWidth = widest(yTicks.labels);

  let left = Math.ceil(Math.max(yLabelWidth, 1.7 * em) + TICK + 1.7 * em);
  let wide = Math.max(width - left - rightMargin(figure), SMALLEST_SIDE);
  if (steady?.width === width && steady.height === height) {
    left = steady.left;
    wide = steady.wide;
  } else if (figure.square && wide > tall) {
    left += Math.round((wide - tall) / 2);
    wide = tall;
  }
  const xLabelGap = Math.min(wide / MOST_TICKS, 1.6 * em);
  const xTicks = ticks(ranges.x, figure.x.ticks, wide, (labels) => widest(labels) + xLabelGap);

  const [x0, x1] = ranges.x;
  const [y0, y1] = ranges.y;
  return {
    width,
    height,
    left,
    top,
    wide,
    tall,
    ranges,
    xTicks,
    yTicks,
    yLabelWidth,
    xTitle: shortened(figure.x.title, wide),
    yTitle: shortened(figure.y.title, tall + 2 * em),
    px: (x) => left + ((x - x0) / (x1 - x0)) * wide,
    py: (y) => top + ((y1 - y) / (y1 - y0)) * tall,
    xAt: (px) => x0 + ((px - left) / wide) * (x1 - x0),
    yAt: (py) => y1 - ((py - top) / tall) * (y1 - y0),
    xPerPixel: (x1 - x0) / wide,
    yPerPixel: (y1 - y0) / tall,
  };
}
