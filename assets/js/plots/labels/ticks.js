// Where an axis has its ticks, and what they say.

/** @import { Axis, Range, Ticks } from "../../types.js" */
/** @typedef {(labels: string[]) => number} Room The pixels that these labels need from one tick to the next. */

import { clamp } from "../../numbers.js";
import { fontSize } from "../theme.js";
import { shortened, widest } from "./text.js";

export const MOST_TICKS = 12;
const LARGEST_POWER = 308; // of ten, in double precision
const TIGHT_FIT = 0.8; // of the room wanted, which is accepted to keep a second tick
const ROUND_COUNTS = [0, 1, 3, 10, 30, 100, 1000, 10000];
const ROUNDING = 1e-9; // or the logarithm of a power of ten may fall just short
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const DECADES_APART = [1, 2, 3, 5, 10, 20, 50, 100];
const PLAIN_POWERS = [-4, 5]; // a log axis that stays within these is labelled 0.001, 0.01, …
const LOG_LEADS = [
  [1, 2, 5],
  [1, 1.5, 2, 3, 5, 7],
];
const FEWEST_LOG_TICKS = 3; // with those leads; a shorter axis takes even steps
const LEAST_DECADE = 36; // pixels that a decade needs to show its minor ticks
const LONGEST_NAME = 8; // ems, of a category that is written upwards

/** @param {number} value */
const leadingPower = (value) => Math.floor(Math.log10(Math.abs(value)) + ROUNDING);

/** @param {number} power */
function raisedTen(power) {
  const raised = String(power).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  return `10${raised.replace("-", "⁻")}`;
}

/** @param {number} power */
const powerLabel = (power) => (power >= 0 && power < 4 ? String(10 ** power) : raisedTen(power));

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
function evenTicks([low, high], kind, pixels, room) {
  const least = Math.max((high - low) / MOST_TICKS, kind === "plain" ? 0 : 1);
  const largest = Math.max(-low, high);
  /** @type {Ticks | null} the outer two of a finer step, since one tick gives no scale */
  let ends = null;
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
      if (values.length < 2 && ends) return ends;
      if (gap >= room(labels)) return { values, labels };
      const last = values.length - 1;
      if (last > 1 && last * gap >= room(labels))
        ends = { values: [values[0], values[last]], labels: [labels[0], labels[last]] };
      if (values.length <= 2) {
        const kept = gap >= TIGHT_FIT * room(labels) ? 2 : 1;
        if (kept < 2 && ends) return ends;
        return { values: values.slice(0, kept), labels: labels.slice(0, kept) };
      }
    }
  }
  return { values: [], labels: [] };
}

/**
 * The places of these multiples of every so many powers of ten.
 * @type {(range: Range, leads: number[], apart?: number) => number[]}
 */
function multiples([low, high], leads, apart = 1) {
  const places = [];
  for (let power = Math.floor(low / apart) * apart; power <= high; power += apart)
    places.push(...leads.map((lead) => power + Math.log10(lead)));
  return places.filter((place) => low <= place && place <= high);
}

/** @param {number[]} places */
function logLabels(places) {
  const isPlain = places.every((place) => PLAIN_POWERS[0] <= place && place <= PLAIN_POWERS[1]);
  return places.map((place) => {
    const power = Math.floor(place + ROUNDING);
    const lead = Number((10 ** (place - power)).toFixed(1));
    if (isPlain) return String(Number(`${lead}e${power}`));
    return lead === 1 ? raisedTen(power) : `${lead}×${raisedTen(power)}`;
  });
}

/** @type {(range: Range, pixels: number, room: Room) => Ticks} */
function logTicks(range, pixels, room) {
  const [low, high] = range;
  if (!(-LARGEST_POWER < low && low < high && high < LARGEST_POWER)) return { values: [], labels: [] };
  const decade = pixels / (high - low);
  const rounded = LOG_LEADS.map((leads) => multiples(range, leads)).find(
    ({ length }) => length >= FEWEST_LOG_TICKS,
  );
  if (!rounded) {
    // Even steps are closest at the high end, so they are spaced as if the whole axis were like it.
    const cramped = (decade * (1 - 10 ** (low - high))) / Math.LN10;
    const { values, labels } = evenTicks([10 ** low, 10 ** high], "plain", cramped, room);
    return { values: values.map(Math.log10), labels };
  }
  const choices = [rounded, ...DECADES_APART.map((apart) => multiples(range, [1], apart))];
  /** @param {number[]} places */
  function fits(places) {
    const closest = Math.min(...places.slice(1).map((place, i) => place - places[i]));
    return places.length <= MOST_TICKS && closest * decade >= room(logLabels(places));
  }
  let values = choices.find(fits) ?? [];
  if (values.length < 2) values = [rounded[0], rounded[rounded.length - 1]]; // one tick gives no scale
  const minor = multiples(range, decade >= LEAST_DECADE ? DIGITS : [1]);
  return { values, labels: logLabels(values), minor: minor.filter((place) => !values.includes(place)) };
}

/**
 * Names that have no room side by side are written upwards, and then only every so many.
 * @type {(range: Range, names: string[], pixels: number) => Ticks}
 */
function nameTicks([low, high], names, pixels) {
  const em = fontSize();
  const slot = pixels / (high - low);
  const isTurned = widest(names) + em / 2 > slot;
  const every = isTurned ? Math.ceil(em / slot) : 1;
  const values = [...names.keys()].filter((place) => low <= place && place <= high && place % every === 0);
  const labels = values.map((place) => shortened(names[place], isTurned ? LONGEST_NAME * em : slot));
  return { values, labels, isTurned };
}

/** @type {(axis: Axis, range: Range, pixels: number, room: Room) => Ticks} */
export function ticks({ ticks: kind, names = [], shelf }, range, pixels, room) {
  if (kind === "counts") return countTicks(range, pixels, room);
  if (kind === "names") return nameTicks(range, names, pixels);
  if (kind !== "log") return evenTicks(range, kind, pixels, room);
  const [low, high] = range;
  if (!shelf || shelf.edge <= low) return logTicks(range, pixels, room);
  const above = logTicks([shelf.edge, high], (pixels * (high - shelf.edge)) / (high - low), room);
  if (shelf.place < low) return above;
  return { ...above, values: [shelf.place, ...above.values], labels: [shelf.label, ...above.labels] };
}
