// The header's menus, and the opening line under it.

import * as unanswered from "../conversation/unanswered.js";
import { byId, commands, find, on, site } from "../dom.js";
import { headedStep } from "../page.js";
import { commit } from "../session.js";

const OPENING_STEP = "grid";
const isMenuOpen = () => byId("menu-button").ariaExpanded === "true";

/** @param {boolean} isOpen */
function showMenu(isOpen) {
  // Focus must not be left on a hidden button, and a dialog gives it back to where it was.
  if (!isOpen && document.activeElement?.closest(".tools")) byId("menu-button").focus();
  byId("menu-button").ariaExpanded = String(isOpen);
}

commands.menu = () => showMenu(!isMenuOpen());
commands.manual = () => window.open(`${site.root}manual/`, "_blank", "noopener");

document.addEventListener(
  "click",
  ({ target }) => target !== byId("menu-button") && byId("page") && isMenuOpen() && showMenu(false),
  { capture: true },
);
on("keydown", "*", (_, { key }) => key === "Escape" && isMenuOpen() && showMenu(false));
on("focusin", "aside, main, #welcome", () => showMenu(false));

const stepMenu = () => /** @type {HTMLSelectElement} */ (byId("step-menu"));
on("change", "#step-menu", () => commit([["step", stepMenu().value]]));

/** It greets a bare address. It stays while the opening scene is played with, so that nothing moves. */
export function showWelcome() {
  byId("welcome").hidden = !["", `?step=${OPENING_STEP}`].includes(location.search);
}

/** @param {import("../reply.js").Reply} reply */
export function leaveWelcome({ step }) {
  if (step !== OPENING_STEP || find(".tour")) byId("welcome").hidden = true;
}

unanswered.watch(() => {
  stepMenu().value = headedStep() ?? OPENING_STEP;
});
