// What helps a newcomer: the opening line, the glossary, and folds that never hide a choice in force.

import { followers } from "../session.js";
import { leaveWelcome, showWelcome } from "./header.js";
import { keepTabStop, loadTerms, markTerms, termOfControl } from "./terms.js";
import { dropStaleTip } from "./tip.js";

/** @type {string[]} the folded controls that were in force at the last reply */
let inForce = [];
/** @type {Set<HTMLDetailsElement>} */
const selfOpened = new Set();

/** A fold opens when a choice in it comes into force, and is then the user's to close. */
function openFolds() {
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("details .in-force")]);
  for (const control of controls) {
    const fold = control.closest("details");
    if (!fold || fold.open || inForce.includes(control.dataset.control ?? "")) continue;
    fold.open = true;
    selfOpened.add(fold);
  }
  inForce = controls.map((control) => control.dataset.control ?? "");
}

/** One that opened by itself does not outlast the scene that it opened for, as a tour moves on. */
function closeSpentFolds() {
  for (const fold of selfOpened) {
    if (fold.querySelector(".in-force")) continue;
    fold.open = false;
    selfOpened.delete(fold);
  }
}

function markLabels() {
  for (const label of document.querySelectorAll(".control :is(.label, legend)"))
    label.toggleAttribute("data-explained", Boolean(termOfControl(/** @type {HTMLElement} */ (label))));
}

export function startGuidance() {
  loadTerms();
  showWelcome();
  document.addEventListener("lsq:drawn", () => {
    markTerms();
    dropStaleTip();
  });
  // Not at each frame, since it needs the layout.
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Tab" && !document.activeElement?.matches(".term")) keepTabStop();
  });
  followers.add((reply, edited) => {
    if (!reply) return;
    leaveWelcome(reply);
    if (!edited.length) closeSpentFolds();
    openFolds();
    markLabels();
  });
}
