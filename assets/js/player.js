// One player for every replay: play, pause, step, scrub and speed.

/** @import { Replay } from "./types.js" */

import { commands, on } from "./dom.js";
import { shownElement, shownPlot } from "./gestures/shown.js";
import { clamp } from "./numbers.js";
import { holds, plots } from "./plots/plot.js";

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const SCRUBBER_END = 1000;
const LONGEST_FRAME_MS = 100; // after a stall the replay carries on, and does not jump
const ROUNDING = 1e-9; // a moment this close past the last is still the last
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Replay | null} */
let replay = null;
/** @type {number | null} */
let moment = null; // null shows the finished picture
let frame = 0;
let speed = 1;
let playsNext = false;

const scrubber = () => /** @type {HTMLInputElement} */ (shownElement("#scrub"));

/** @param {number} wanted Past the last moment, the replay ends. */
function goTo(wanted) {
  if (!replay) return;
  const { decorate, last } = replay;
  const wasReplaying = moment !== null;
  const isOver = wanted >= last + ROUNDING;
  const reached = Math.max(wanted, 0);
  moment = isOver ? null : reached;
  if (isOver) {
    pause();
    holds.delete("player");
  } else {
    holds.add("player");
  }
  const shown = lessMotion.matches ? Math.floor(reached) : reached;
  for (const plot of [...plots.keys()].map(shownPlot)) {
    plot.decorate = isOver ? null : (traces) => decorate(plot, traces, shown);
    plot.draw(wasReplaying && !isOver);
  }
  showPosition();
  document.dispatchEvent(new Event("lsq:painted"));
}

function showPosition() {
  const { text, share } =
    replay && moment !== null
      ? { text: replay.describe(moment), share: replay.share(moment) }
      : { text: "", share: 1 };
  shownElement("#position").textContent = text;
  scrubber().valueAsNumber = SCRUBBER_END * share;
  scrubber().ariaValueText = text || "Finished";
  shownElement("#page").classList.toggle("replaying", moment !== null);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  shownElement("#play").textContent = "Play";
}

function play() {
  let before = performance.now();
  /** @param {number} now */
  function advance(now) {
    if (!replay) return;
    frame = requestAnimationFrame(advance);
    const seconds = clamp(now - before, 0, LONGEST_FRAME_MS) / 1000;
    before = now;
    goTo(replay.at(replay.share(moment ?? 0) + (seconds * speed) / replay.seconds));
  }
  shownElement("#play").textContent = "Pause";
  frame = requestAnimationFrame(advance);
}

/** @param {1 | -1} by */
function step(by) {
  if (!replay) return;
  pause();
  if (moment !== null) goTo(Math.floor(moment) + by);
  else goTo(by > 0 ? 0 : replay.last);
}

/**
 * Called with each reply. A new state ends the replay of the old one.
 * @param {Replay | null | undefined} next
 * @param {boolean} moving
 */
export function loadReplay(next, moving) {
  const wasReplaying = moment !== null || frame;
  replay = next ?? null;
  moment = null;
  holds.delete("player");
  if (wasReplaying) {
    pause();
    showPosition();
  }
  if (moving) return;
  shownElement("#player").classList.toggle("loaded", Boolean(replay));
  if (playsNext && replay) play();
  playsNext = false;
}

export const rewind = () => goTo(0);

export function playWhenDrawn() {
  playsNext = !lessMotion.matches;
}

Object.assign(commands, {
  play() {
    if (frame) pause();
    else if (replay) play();
  },
  "step-back": () => step(-1),
  "step-forward": () => step(1),
  speed() {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    shownElement("#speed").textContent = `${speed}×`;
  },
});

on("input", "#scrub", () => {
  if (!replay) return;
  pause();
  const share = scrubber().valueAsNumber / SCRUBBER_END;
  goTo(share < 1 ? replay.at(share) : Infinity);
});
