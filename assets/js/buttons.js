// What a press of a button sends, and where the focus is afterwards.

import * as unanswered from "./conversation/unanswered.js";
import { find, on } from "./dom.js";
import { commit, followers, note } from "./session.js";

/** @type {(button: HTMLElement) => import("./types").Edit[]} */
const editsOf = (button) => JSON.parse(button.dataset.edits ?? "[]");

/**
 * For a checkbox of a yes-or-no setting: its state, counting clicks that have had no answer yet.
 * @param {HTMLElement} button
 */
function flagOf(button) {
  const [[name, next] = ["", ""]] = editsOf(button);
  if (button.role !== "checkbox" || (next !== "yes" && next !== "no")) return null;
  const ahead = unanswered.textsOf(name)?.[0];
  return { name, isOn: ahead ? ahead === "yes" : next === "no" };
}

unanswered.watch(() => {
  for (const button of document.querySelectorAll("[role=checkbox]")) {
    const flag = flagOf(/** @type {HTMLElement} */ (button));
    if (flag) button.ariaChecked = String(flag.isOn);
  }
});

// Unlike a `disabled` one, such a button keeps the focus when its own press has left it nothing to do.
document.addEventListener(
  "click",
  (event) =>
    /** @type {Element} */ (event.target).closest("button[aria-disabled=true]") && event.stopPropagation(),
  { capture: true },
);

/** @type {{ button: HTMLElement, part: Element | null } | null} the last one pressed, and its part of the page */
let pressed = null;

on("click", "[data-edits]", (button) => {
  const flag = flagOf(button);
  /** @type {import("./types").Edit[]} */
  const edits = flag ? [[flag.name, flag.isOn ? "no" : "yes"]] : editsOf(button);
  pressed = document.activeElement === button ? { button, part: button.closest("section, .area") } : null;
  // A button outside the main part is a Dash input, and fires the callback itself.
  if (button.closest("main")) commit(edits);
  else note(edits);
});

/** @param {ParentNode | null} part */
const firstButtonOf = (part) =>
  [...(part?.querySelectorAll("button") ?? [])].find((button) => button.getClientRects().length);

/** A button may leave with its own effect, as Polish does with its step. The focus then goes to one nearby. */
function keepFocus() {
  if (!pressed || unanswered.edits().length) return;
  const { button, part } = pressed;
  pressed = null;
  const isGone = !button.getClientRects().length;
  if (!isGone || (document.activeElement !== document.body && document.activeElement !== button)) return;
  const heir = firstButtonOf(part) ?? firstButtonOf(find("#step-section")) ?? firstButtonOf(find("aside"));
  heir?.focus({ preventScroll: true });
}

followers.add(() => requestAnimationFrame(keepFocus));
