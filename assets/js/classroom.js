// Presenter mode, the theme, and the keys that work anywhere.

import { byId, commands, storage } from "./dom.js";
import { plots, redrawAll } from "./plots/plot.js";

const root = document.documentElement;
const [thisTab, thisBrowser] = [storage("sessionStorage"), storage("localStorage")];
const press = (selector) => document.querySelector(selector)?.click();

function applyLook() {
  root.dataset.theme = thisBrowser.lsqTheme ?? "light";
  root.classList.toggle("presenting", thisTab.presenting === "yes");
  redrawAll();
}

export function showPresenting() {
  byId("present").textContent = thisTab.presenting === "yes" ? "Exit" : "Present";
}

function turnPage(by) {
  if (by > 0 && document.querySelector(".tour details:not([open])")) return press(".tour summary");
  if (document.querySelector(".tour")) return press(by > 0 ? "[data-tour=next], .tour [data-edits]" : "[data-tour=previous]");
  const steps = [...document.querySelectorAll("nav [data-step]")];
  const next = steps[steps.findIndex((button) => button.ariaCurrent) + by];
  if (!next) return;
  next.click();
  for (const button of steps) button.ariaCurrent = button === next ? "step" : null; // a clicker can outrun the server
}

function fillScreen() {
  const inUse = document.querySelector(".plot.filling") ?? document.activeElement.closest(".plot") ?? document.querySelector(".plot:hover");
  (plots.get(inUse?.id) ?? plots.get("surface") ?? plots.get("scatter"))?.toggleFill();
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
  skip: () => document.querySelector(".stage, .panel[tabindex]")?.focus(),
  close: () => document.querySelector("dialog[open]").close(),
  ...Object.fromEntries(["keys", "tours"].map((name) => [name, () => byId(`${name}-dialog`).showModal()])),
});

const CLICKER = { PageDown: () => turnPage(1), PageUp: () => turnPage(-1) };
const LETTERS = {
  p: commands.present,
  t: commands.theme,
  f: fillScreen,
  r: () => press(document.querySelector(".tour") ? ".tour summary" : "#reveal-button-0"),
  "?": commands.keys,
  " ": () => commands.play(),
  escape: () => document.querySelector(".plot.filling") && fillScreen(),
};

let usedPointer = false;
document.addEventListener("pointerdown", () => (usedPointer = true));

function actionFor({ key, target }) {
  if (target.closest("dialog")) return null;
  if (CLICKER[key]) return CLICKER[key];
  if (target.matches("input[type=text], input:not([type]), select")) return null;
  // Space works the control that the keyboard has reached; after a click it plays.
  if (key === " " && ((!usedPointer && target.matches("button, summary, input:not([type=range])")) || !byId("player").matches(".loaded"))) return null;
  if (key !== " " && key !== "Escape" && thisBrowser.lsqLetters === "off") return null;
  return LETTERS[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") usedPointer = false;
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input[type=text]")) press("[data-edits*=undo]");
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) && event.key && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (event.key === " " && usedPointer) event.target.blur();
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
