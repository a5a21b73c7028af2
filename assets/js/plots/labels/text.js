// Measures text in the plots' type, and makes it fit.

import { fontFamily, fontSize } from "../theme.js";

const MOST_WIDTHS_KEPT = 2000;
const FEWEST_LETTERS_KEPT = 6;
const BREAKS = /(?<=[\s_])|(?=\[)/; // as in "body_mass" and "Km[treated]"

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();

export const font = () => `${fontSize()}px ${fontFamily()}`;

/** @param {string} text */
export function textWidth(text) {
  const key = `${font()} ${text}`;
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
export const widest = (labels) => Math.max(0, ...labels.map(textWidth));

/** @type {(text: string, pixels: number) => string} */
export function shortened(text, pixels) {
  if (textWidth(text) <= pixels) return text;
  // The end stays, since it may be a power or a unit.
  const kept = Math.max(Math.floor((text.length * pixels) / textWidth(text)) - 2, FEWEST_LETTERS_KEPT);
  return `${text.slice(0, Math.floor(kept / 2))}…${text.slice(-Math.ceil(kept / 2))}`;
}

/**
 * Lines that break between words, or within a word that is longer than a line.
 * @type {(text: string, pixels: number) => string[]}
 */
export function wrapped(text, pixels) {
  const lines = [""];
  const words = text.split(BREAKS);
  const parts = words.flatMap((word) => (textWidth(word) > pixels ? [...word] : [word]));
  for (const part of parts) {
    const longer = lines.at(-1) + part;
    if (textWidth(longer.trimEnd()) > pixels) lines.push(part);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
