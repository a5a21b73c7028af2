// One player for every replay: play, pause, step, scrub and speed.

import { byId, commands, on } from "./dom.js";
import { clamp } from "./numbers.js";
import { holds, plots } from "./plots/plot.js";

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

let replay = null;
let moment = null; // null shows the finished picture
let frame = 0;
let speed = 1;
let playsNext = false;

function goTo(wanted) {
  const wasReplaying = moment !== null;
  moment = wanted === null || wanted >= replay.last + 1e-9 ? null : Math.max(wanted, 0);
  if (moment === null) pause();
  holds[moment === null ? "delete" : "add"]("player");
  const shown = lessMotion.matches ? Math.floor(moment) : moment;
  for (const plot of plots.values()) {
    plot.decorate = moment === null ? null : (traces) => replay.decorate(plot, traces, shown);
    plot.draw(wasReplaying && moment !== null);
  }
  showPosition();
  document.dispatchEvent(new Event("lsq:painted"));
}

function showPosition() {
  const text = moment === null ? "" : replay.describe(moment);
  byId("position").textContent = text;
  Object.assign(byId("scrub"), { value: moment === null ? 1000 : 1000 * replay.share(moment), ariaValueText: text || "Finished" });
  byId("page").classList.toggle("replaying", moment !== null);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  byId("play").textContent = "Play";
}

function play() {
  let before = performance.now();
  const advance = (now) => {
    frame = requestAnimationFrame(advance);
    const elapsed = clamp(now - before, 0, 100) / 1000;
    before = now;
    goTo(replay.at(replay.share(moment ?? 0) + (elapsed * speed) / replay.seconds));
  };
  byId("play").textContent = "Pause";
  frame = requestAnimationFrame(advance);
}

function step(by) {
  if (!replay) return;
  pause();
  goTo(moment === null ? (by > 0 ? 0 : replay.last) : Math.floor(moment) + by);
}

/** Called with each reply. A new state ends the replay of the old one. */
export function loadReplay(next, moving) {
  const wasReplaying = moment !== null || frame;
  [replay, moment] = [next, null];
  holds.delete("player");
  if (wasReplaying) {
    pause();
    showPosition();
  }
  if (moving) return;
  byId("player").classList.toggle("loaded", Boolean(replay));
  if (playsNext && replay) play();
  playsNext = false;
}

export const rewind = () => goTo(0);

export function playWhenDrawn() {
  playsNext = !lessMotion.matches;
}

Object.assign(commands, {
  play: () => replay && (frame ? pause() : play()),
  "step-back": () => step(-1),
  "step-forward": () => step(1),
  speed() {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    byId("speed").textContent = `${speed}×`;
  },
});

on("input", "#scrub", ({ value }) => {
  if (!replay) return;
  pause();
  goTo(value === "1000" ? null : replay.at(value / 1000));
});
