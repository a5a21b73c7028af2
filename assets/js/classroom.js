// Presenter mode, the theme, and the keys that work anywhere.

import { finishTyping } from "./controls.js";
import { byId, commands, dialog, find, on, storage } from "./dom.js";
import { current, headedStep, stepButtons } from "./page.js";
import { plots, redrawAll } from "./plots/plot.js";
import { whenSettled } from "./session.js";
import "./undoing.js";

const REVEAL = "[data-control=reveal] button";
const root = document.documentElement;
const [thisTab, thisBrowser] = [storage("sessionStorage"), storage("localStorage")];
/** @param {string} selector */
const press = (selector) => find(selector)?.click();

function applyLook() {
  root.dataset.theme = thisBrowser.lsqTheme ?? "light";
  root.classList.toggle("presenting", thisTab.presenting === "yes");
  redrawAll();
}

export function showPresenting() {
  byId("present").textContent = thisTab.presenting === "yes" ? "Exit" : "Present";
}

/** @type {Promise<unknown>} */
let turns = Promise.resolve();

/**
 * @param {number} by
 * @returns {void}
 */
function turnPage(by) {
  finishTyping();
  if (current && !find(".tour")) {
    const steps = stepButtons();
    const place = steps.findIndex((button) => button.dataset.step === headedStep());
    if (place >= 0) steps[place + by]?.click();
    return;
  }
  // What a press does in a tour depends on the stop that the last one led to, and a clicker can outrun the server.
  turns = turns.then(whenSettled).then(() => (find(".tour") ? turnTour(by) : current && turnPage(by)));
}

/** @param {number} by */
function turnTour(by) {
  if (by < 0) press("[data-tour=previous]");
  else if (find(".tour details:not([open])")) return reveal();
  else press("[data-tour=next], .tour [data-edits]");
}

/** Shows or hides the answer: the best fit in Guess, and in a tour the stop's own as well. */
async function reveal() {
  const answer = () => /** @type {HTMLDetailsElement | null} */ (find(".tour details"));
  const opens = !answer()?.open;
  press(answer() ? `${REVEAL}[data-edits*=${opens ? "yes" : "no"}]` : REVEAL);
  await whenSettled(); // the reply writes the tour's text anew
  answer()?.toggleAttribute("open", opens);
}

function fillScreen() {
  const inUse = find(".plot.filling") ?? document.activeElement?.closest(".plot") ?? find(".plot:hover");
  (plots.get(inUse?.id ?? "") ?? plots.get("surface") ?? plots.get("scatter"))?.toggleFill();
}

Object.assign(commands, {
  present() {
    thisTab.presenting = thisTab.presenting === "yes" ? "no" : "yes";
    showPresenting();
    applyLook();
  },
  theme() {
    thisBrowser.lsqTheme = root.dataset.theme === "dark" ? "light" : "dark";
    applyLook();
  },
  skip: () => find(".stage, .panel[tabindex]")?.focus(),
  close: () => /** @type {HTMLDialogElement} */ (find("dialog[open]")).close(),
  keys: () => dialog("keys").showModal(),
  tours: () => dialog("tours").showModal(),
});

/** @type {typeof commands} */
const CLICKER = { PageDown: () => turnPage(1), PageUp: () => turnPage(-1) };
/** @type {typeof commands} */
const LETTERS = {
  p: commands.present,
  t: commands.theme,
  f: fillScreen,
  r: reveal,
  "?": () => commands.manual(),
  " ": () => commands.play(),
  escape: () => find(".plot.filling") && fillScreen(),
};

let usedPointer = false;
document.addEventListener("pointerdown", () => {
  usedPointer = true;
});

/**
 * @param {string} key
 * @param {HTMLElement} target
 */
function actionFor(key, target) {
  if (target.closest("#table-slot")) return null;
  if (CLICKER[key]) return CLICKER[key];
  if (target.matches("input[type=text], input:not([type]), select")) return null;
  if (key === " ") {
    // Space works the control that the keyboard has reached; after a click it plays.
    const worksControl = !usedPointer && target.matches("button, summary, input:not([type=range])");
    if (worksControl || !byId("player").matches(".loaded")) return null;
  } else if (key !== "Escape" && thisBrowser.lsqLetters === "off") {
    return null;
  }
  return LETTERS[key.toLowerCase()];
}

on("keydown", "*", (target, event) => {
  if (event.key === "Tab") usedPointer = false;
  if (find("dialog[open]")) return; // wherever the focus is, nothing acts behind it
  const isCommand = event.ctrlKey || event.metaKey;
  const isUndo = isCommand && event.key === "z" && !target.matches("input[type=text]");
  if (isUndo && !byId("table-panel").offsetParent) commands.undo(); // the table has its own
  if (isCommand || event.altKey || event.defaultPrevented || !event.key) return;
  const action = actionFor(event.key, target);
  if (!action) return;
  event.preventDefault();
  if (event.key === " " && usedPointer) target.blur();
  action();
});

commands.letters = () => {
  thisBrowser.lsqLetters = thisBrowser.lsqLetters === "off" ? "on" : "off";
  showLetters();
};

export function showLetters() {
  byId("letters").textContent = `Turn the letter keys ${thisBrowser.lsqLetters === "off" ? "on" : "off"}`;
}

applyLook();
