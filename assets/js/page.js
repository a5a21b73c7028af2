// Paints a reply's plots. At rest Dash has already shown the rest of it; in a drag that is done here too.

import * as unanswered from "./conversation/unanswered.js";
import { byId, commands, find, setHtml } from "./dom.js";
import { showGuess } from "./gestures/guess.js";
import { leaveCloud } from "./gestures/search.js";
import { loadReplay, rewind } from "./player.js";
import { holds, Plot, plots, shared } from "./plots/plot.js";
import { Prepared } from "./prepared.js";
import { replayOf } from "./replays.js";
import { commit, isSettled } from "./session.js";
import { announce, clear, warn } from "./status.js";

/** @typedef {import("./reply.js").Reply} Reply */

/** @type {Reply | null} the last reply at rest */
export let current = null;
let isEventDue = false;
const WORKSPACE = "fit";
let learnStep = "grid"; // where the switch goes back to

/** `lsq:drawn` tells the world, once a frame at most, that every plot shows a new state. */
function painted() {
  if (isEventDue) return;
  isEventDue = true;
  requestAnimationFrame(() => {
    isEventDue = false;
    document.dispatchEvent(new Event("lsq:drawn"));
  });
}

document.addEventListener("lsq:painted", painted);

/** @param {Reply} reply */
export const figuresOf = (reply) => Object.values(reply.areas).flatMap((area) => area.plots);

/**
 * @param {Reply} reply
 * @param {boolean} moving
 */
function arrangePlots(reply, moving) {
  const wanted = figuresOf(reply).map(({ id }) => id);
  for (const [id, plot] of plots) if (!wanted.includes(id)) plot.remove();
  for (const [name, area] of Object.entries(reply.areas)) {
    const panel = byId(`${name}-panel`);
    const row = /** @type {HTMLElement} */ (panel.previousElementSibling);
    const elements = area.plots.map((figure) => {
      const plot = plots.get(figure.id) ?? Plot.onPage(figure);
      plot.show(figure, moving);
      return plot.element;
    });
    if (elements.some((each, place) => each !== row.children[place])) row.replaceChildren(...elements);
    // A panel may scroll.
    if (area.html && panel.tabIndex)
      Object.assign(panel, { tabIndex: 0, role: "group", ariaLabel: "Details" });
  }
}

/**
 * @param {Reply} reply
 * @param {boolean} moving
 */
function showPlots(reply, moving) {
  arrangePlots(reply, moving);
  const { prepared, guess, runs = [] } = reply.replay ?? {};
  const traces = plots.get("scatter")?.figure.traces ?? [];
  const data = traces.find((trace) => trace.role === "data" && trace.kind === "markers");
  const evaluator = prepared
    ? new Prepared(prepared, /** @type {import("./types").PointsTrace} */ (data))
    : null;
  Object.assign(shared, { prepared: evaluator, runs });
  showGuess(guess, isSettled());
  loadReplay(replayOf(reply.replay, evaluator), moving);
  for (const plot of plots.values()) plot.draw(moving);
  painted();
}

/** The step that the page is on, or on its way to. */
export const headedStep = () => unanswered.textsOf("step")?.[0] ?? current?.step;

export const stepButtons = () =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll("nav [data-step]")]);

unanswered.watch(() => {
  // Plotly's thousands of elements would slow each frame between a click and its picture.
  if (!isSettled()) for (const plot of plots.values()) if (!plot.figure.extras.solid) plot.cover();
  for (const button of stepButtons())
    button.ariaCurrent = button.dataset.step === headedStep() ? "step" : null;
  const [learn, fit] = byId("modes").children;
  const isFitting = headedStep() === WORKSPACE;
  [learn.ariaPressed, fit.ariaPressed] = [String(!isFitting), String(isFitting)];
});

commands.learn = () => headedStep() === WORKSPACE && commit([["step", learnStep]]);

/**
 * Text that grows or shrinks in a drag must not resize the plots.
 * @param {boolean} moving
 */
function holdLayout(moving) {
  if (moving === holds.has("motion")) return;
  const grids = /** @type {HTMLElement[]} */ ([find("main"), byId("below-area")]);
  const sizes = grids.map((grid) => {
    const { gridTemplateRows = "", gridTemplateColumns = "" } = moving ? getComputedStyle(grid) : {};
    return { gridTemplateRows, gridTemplateColumns };
  });
  for (const [place, grid] of grids.entries()) Object.assign(grid.style, sizes[place]);
  holds[moving ? "add" : "delete"]("motion");
}

/** @param {Reply} reply */
function showMarkup(reply) {
  setHtml(byId("result"), reply.result, reply.step === "guess"); // its gesture writes there too
  setHtml(byId("notice"), reply.notice);
  for (const [name, { tabs, html }] of Object.entries(reply.areas)) {
    setHtml(byId(`${name}-tabs`), tabs);
    setHtml(byId(`${name}-panel`), html);
  }
}

/** @param {string[]} problems that no control shows */
function showProblems(problems) {
  if (problems.length) warn("edit", problems.join(" "));
  else clear("edit");
}

/** @param {Reply} reply */
export function showFrame(reply) {
  leaveCloud();
  holdLayout(true);
  showMarkup(reply);
  showPlots(reply, true);
  const isInReadout = Boolean(find("#result .refused"));
  showProblems(isInReadout ? [] : Object.values(reply.problems));
}

/**
 * @param {Reply} reply
 * @param {string[]} edited
 */
export function showReply(reply, edited) {
  current = reply;
  if (reply.step !== WORKSPACE) learnStep = reply.step;
  leaveCloud();
  // Dash sends only what differs from its last reply, and does not know what a drag has written since.
  if (holds.has("motion") || reply.step === "guess") showMarkup(reply);
  holdLayout(false);
  Object.assign(byId("page").dataset, { step: reply.step, layout: reply.tall ? "tall" : "pair" });
  byId("step-title").textContent = reply.title;
  document.title = `${reply.title} · ${find("h1")?.textContent}`;
  showPlots(reply, false);
  // A tour asks before the race is run.
  const { player, walk, arrivals } = reply.replay ?? {};
  if (!edited.length && (player === "runs" || walk || arrivals) && find(".tour")) rewind();
  const unplaced = Object.keys(reply.problems).filter(
    (name) => !find(`[data-control="${CSS.escape(name)}"]`),
  );
  showProblems(unplaced.map((name) => reply.problems[name]));
  announce(byId("result").textContent ?? "");
}

/** Goes back to the last reply, from wherever an undone drag has left the plots. */
export function showAgain() {
  if (current) showReply(current, []);
}
