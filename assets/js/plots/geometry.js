// Where everything stands in a plot. The painter, Plotly and the gestures all take it from here.

import { fontFamily, fontSize } from "./theme.js";

export const TICK = 4;
export const BAR = { gap: 10, width: 12 };
const SUPERSCRIPTS = { "-": "⁻", ..."⁰¹²³⁴⁵⁶⁷⁸⁹" };
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

export const font = () => `${fontSize()}px ${fontFamily()}`;

export function textWidth(text) {
  const key = `${fontSize()} ${text}`;
  if (!widths.has(key)) {
    if (widths.size > 2000) widths.clear();
    ruler.font = font();
    widths.set(key, ruler.measureText(text).width);
  }
  return widths.get(key);
}

function label(value, step, largest, kind) {
  if (kind === "powers") {
    return value >= 0 && value < 4 ? String(10 ** value) : `10${[...String(value)].map((c) => SUPERSCRIPTS[c]).join("")}`;
  }
  const finest = Math.floor(Math.log10(step) + 1e-9);
  const isLong = (largest >= 1e6 && finest >= 4) || largest < 1e-4;
  if (value === 0) return "0";
  if (!isLong) return value.toFixed(Math.min(Math.max(-finest, 0), 30)).replace("-", "−");
  const digits = Math.max(Math.floor(Math.log10(Math.abs(value)) + 1e-9) - finest, 0);
  return value.toExponential(Math.min(digits, 15)).replace("e+", "e").replaceAll("-", "−");
}

/** Round values that are at least `room(labels)` pixels apart. */
function ticks([low, high], kind, pixels, room) {
  if (kind === "counts") {
    const spaced = [];
    for (const count of [0, 1, 3, 10, 30, 100, 1000, 10000].filter((each) => Math.log10(each + 1) <= high)) {
      const gap = (Math.log10((count + 1) / (spaced.at(-1) + 1)) / (high - low)) * pixels;
      if (!(gap < room([String(count)]))) spaced.push(count);
    }
    return { values: spaced.map((count) => Math.log10(count + 1)), labels: spaced.map(String) };
  }
  const least = Math.max((high - low) / 12, kind === "plain" ? 0 : 1);
  for (let power = Math.floor(Math.log10(least)); power < 309; power++) {
    for (const step of [1, 2, 5].map((lead) => lead * 10 ** power).filter((size) => size >= least)) {
      const first = Math.ceil(low / step);
      const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
      const labels = values.map((value) => label(value, step, Math.max(-low, high), kind));
      if ((step / (high - low)) * pixels >= room(labels)) return { values, labels };
      if (values.length <= 2) {
        const kept = (step / (high - low)) * pixels >= 0.8 * room(labels) ? 2 : 1;
        return { values: values.slice(0, kept), labels: labels.slice(0, kept) };
      }
    }
  }
  return { values: [], labels: [] };
}

function shortened(text, pixels) {
  if (textWidth(text) <= pixels) return text;
  // The end stays, since it may be a power or a unit.
  const kept = Math.max(Math.floor((text.length * pixels) / textWidth(text)) - 2, 6);
  return `${text.slice(0, Math.floor(kept / 2))}…${text.slice(-Math.ceil(kept / 2))}`;
}

const widest = (labels) => Math.max(0, ...labels.map(textWidth));

/** `steady` is an earlier geometry whose margins are kept, so that the plot does not twitch in a drag. */
export function measure(figure, ranges, width, height, steady) {
  const em = fontSize();
  const top = Math.ceil(0.6 * em);
  const tall = Math.max(height - top - Math.ceil(2.5 * em + TICK + 2), 20);
  const yTicks = ticks(ranges.y, figure.y.ticks, tall, () => Math.min(2.2 * em, Math.max(tall / 4, 1.1 * em)));
  const yLabelWidth = widest(yTicks.labels);
  let left = Math.ceil(Math.max(yLabelWidth, 1.7 * em) + TICK + 1.7 * em);
  const barLabels = figure.colorbar && Math.max(widest(figure.colorbar.ticks.map(([, text]) => text)), 3.4 * em);
  const right = Math.ceil(figure.colorbar ? BAR.gap + BAR.width + barLabels + 8 : em);
  let wide = Math.max(width - left - right, 20);
  if (figure.square && wide > tall) [left, wide] = [left + Math.round((wide - tall) / 2), tall];
  if (steady?.width === width && steady.height === height) ({ left, wide } = steady);

  const [[x0, x1], [y0, y1]] = [ranges.x, ranges.y];
  return {
    width, height, left, top, wide, tall, ranges, yTicks, yLabelWidth,
    xTicks: ticks(ranges.x, figure.x.ticks, wide, (labels) => widest(labels) + Math.min(wide / 12, 1.6 * em)),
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
