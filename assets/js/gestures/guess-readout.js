// The Guess step's numbers during a drag. They read as the server's do on release.

/** @import { Guess, Point } from "../types.js" */

import { show } from "../numbers.js";
import { shownElement, shownPrepared } from "./shown.js";

const HEIGHT_DIGITS = 6;

/** @type {(guess: Guess, height: number) => void} */
export function showScore(guess, height) {
  if (height < (guess.lowest ?? Infinity)) guess.lowest = height;
  const best = Number(document.getElementById("best-ssq")?.dataset.ssq);
  const scores = { guess: height, record: guess.lowest ?? NaN, best };
  for (const [name, score] of Object.entries(scores)) {
    const bar = document.getElementById(`${name}-bar`);
    if (!bar) continue;
    bar.style.transform = `scaleX(${Math.min(score / guess.full_bar, 1) || 0})`;
    const label = shownElement(`#${name}-ssq`);
    label.textContent = show(score, HEIGHT_DIGITS);
    label.dataset.ssq = String(score);
  }
}

/** @type {(guess: Guess, point: Point, height: number) => void} */
export function showReading({ wording, digits }, point, height) {
  const text = wording.map((words, k) => words + (k < point.length ? show(point[k], digits) : "")).join("");
  shownElement("#result [data-role=guess] b").textContent = text.replace("+ −", "− ");
  shownElement("#result [data-role=guess] .detail").textContent =
    `${shownPrepared().height} ${show(height, HEIGHT_DIGITS)}`;
}
