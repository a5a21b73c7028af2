// Starts the page. docs/architecture.md says how the parts fit.

import "./bayes/prior.js";
import "./buttons.js";
import { showLetters, showPresenting } from "./classroom.js";
import { Boxes, Menu } from "./components/controls.js";
import { Canvases, GraphSlot, Markup } from "./components/display.js";
import { byId, commands, on } from "./dom.js";
import "./exports.js";
import { claimFile, startFiles, takeSecret } from "./files.js";
import "./folding.js";
import "./gestures/likelihood.js";
import "./gestures/picking.js";
import { startGuidance } from "./guidance/index.js";
import { showAgain, showFrame, showReply } from "./page.js";
import { figureOf } from "./plots/plot.js";
import { goTo, listeners, openAddress, requestEnded } from "./session.js";
import { codeRequestEnded } from "./sharing.js";
import "./table.js";
import "./workspace.js";

const firstSecret = takeSecret(); // before dcc.Location reads the address

/** @param {string | undefined} secret */
function arrive(secret) {
  if (secret) claimFile(secret);
  openAddress();
}

function start() {
  showPresenting();
  showLetters();
  startFiles();
  startGuidance();
  arrive(firstSecret);
  window.addEventListener("popstate", () => arrive(takeSecret()));
}

on("click", "[data-command]", (button) => commands[button.dataset.command ?? ""]());
on("click", "[data-link]", (button) => {
  button.closest("dialog")?.close();
  if (!button.dataset.tour) commands.skip(); // or Space would press Tours again
  goTo(button.dataset.link ?? "");
});

Object.assign(listeners, { reply: showReply, frame: showFrame, dropped: showAgain });
Object.assign(window, { lsq_ui: { Boxes, Menu, Markup, Canvases, GraphSlot } });
Object.assign(window.dash_clientside, { lsq: { figureOf } });

const layoutWatcher = new MutationObserver(() => {
  if (!byId("page")) return;
  layoutWatcher.disconnect();
  start();
});
layoutWatcher.observe(document.body, { childList: true, subtree: true });

new window.DashRenderer({
  callback_resolved({ output }, { error }) {
    if (output.includes("canvases.answer")) requestEnded(error);
    if (output === "share-panel.children") codeRequestEnded(error);
  },
});
