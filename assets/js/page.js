// Puts a reply on the page.

import { forgetProblems, noteProblems, showControls } from "./controls.js";
import { byId, setHtml } from "./dom.js";
import { showGuess } from "./gestures/guess.js";
import { leaveCloud } from "./gestures/search.js";
import { loadReplay, rewind } from "./player.js";
import { Plot, holds, plots, shared } from "./plots/plot.js";
import { Prepared } from "./prepared.js";
import { gridReplay, raceReplay } from "./replays.js";
import { isSettled } from "./session.js";
import { announce, clear, warn } from "./status.js";

export let current = null; // the last reply at rest
let frame = 0;

/** `lsq:drawn` tells the world, once a frame at most, that every plot shows a new state. */
function painted() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    document.dispatchEvent(new Event("lsq:drawn"));
  });
}

document.addEventListener("lsq:painted", painted);

function showArea(name, { plots: figures, html, tabs }, moving) {
  const [tabRow, row, panel] = byId(`${name}-area`).children;
  setHtml(tabRow, tabs);
  setHtml(panel, html);
  const elements = figures.map((figure) => {
    if (!plots.has(figure.id)) plots.set(figure.id, new Plot(figure.id));
    plots.get(figure.id).show(figure, moving);
    return plots.get(figure.id).element;
  });
  if (elements.some((each, i) => each !== row.children[i])) row.replaceChildren(...elements);
  if (html && panel.tabIndex) Object.assign(panel, { tabIndex: 0, role: "group", ariaLabel: "Details" }); // it may scroll
}

function showPlots(reply, moving) {
  const wanted = Object.values(reply.areas).flatMap((area) => area.plots.map(({ id }) => id));
  for (const [id, plot] of plots) {
    if (wanted.includes(id)) continue;
    plot.remove();
    plots.delete(id);
  }
  for (const [name, area] of Object.entries(reply.areas)) showArea(name, area, moving);

  const { prepared, guess, player, runs = [] } = reply.replay ?? {};
  const data = plots.get("scatter")?.figure.traces.find((trace) => trace.role === "data" && trace.kind === "markers");
  Object.assign(shared, { prepared: prepared ? new Prepared(prepared, data) : null, runs });
  showGuess(guess, isSettled());
  loadReplay(player && (player === "grid" ? gridReplay(shared.prepared) : raceReplay(shared.prepared, runs)), moving);
  for (const plot of plots.values()) plot.draw(moving);
}

function showFrame(reply) {
  Object.assign(byId("page").dataset, { step: reply.step, layout: reply.tall ? "tall" : "pair" });
  for (const button of document.querySelectorAll("nav [data-step]")) button.ariaCurrent = button.dataset.step === reply.step ? "step" : null;
  byId("step-title").textContent = reply.title;
  document.title = `${reply.title} · ${document.querySelector("h1").textContent}`;
  setHtml(byId("credit"), reply.credit);
}

/** Text that grows or shrinks in a drag must not resize the plots. */
function holdLayout(moving) {
  if (moving === holds.has("motion")) return;
  const grids = [document.querySelector("main"), byId("below-area")];
  const sizes = grids.map((grid) => (moving ? getComputedStyle(grid) : {})).map((now) => [now.gridTemplateRows, now.gridTemplateColumns]);
  grids.forEach(({ style }, i) => ([style.gridTemplateRows = "", style.gridTemplateColumns = ""] = sizes[i]));
  holds[moving ? "add" : "delete"]("motion");
}

export function showReply(reply, { edits, moving }) {
  leaveCloud();
  holdLayout(moving);
  if (!moving) showFrame((current = reply));
  setHtml(byId("result"), reply.result, reply.step === "guess"); // a drag writes in it too
  setHtml(byId("notice"), reply.notice);
  showPlots(reply, moving);
  // A tour asks before the race is run.
  if (!edits.length && reply.replay?.player === "runs" && document.querySelector(".tour")) rewind();
  painted();

  if (!edits.length && !moving) forgetProblems();
  const unplaced = noteProblems(edits, reply.problems);
  if (unplaced.length) warn("edit", unplaced.join(" "));
  else clear("edit");
  if (moving) return;
  announce(byId("result").textContent);
  // After the picture, since Dash takes longer to render than the plots do.
  requestAnimationFrame(() => setTimeout(() => current === reply && isSettled() && showControls(reply.controls)));
}

/** Puts the controls back to the scene on screen. */
export function restoreControls() {
  holdLayout(false);
  if (current) showControls(current.controls);
}
