// Shows what a term or a control means, on hover, focus or a tap.

import { byId, element, on } from "../dom.js";
import { termOfControl, terms } from "./terms.js";

const CONTROL_PARTS = ".control :is(.label, legend, button, input, select)";
const EXPLAINED = `.term, ${CONTROL_PARTS}`;
const HOVER_MS = { term: 150, control: 600, leaving: 200 };
const GAP = 8; // pixels, to the term and to the window's edge

/** @type {HTMLElement | null} */
let explained = null;
let timer = 0;

export function hideTip() {
  clearTimeout(timer);
  if (!explained) return;
  explained.removeAttribute("aria-describedby");
  explained = null;
  byId("meaning").hidden = true;
}

/**
 * Beside the sidebar if there is room, so that it covers no control; else under its subject, or over it.
 * @param {HTMLElement} tip
 * @param {HTMLElement} subject
 */
function place(tip, subject) {
  const { clientWidth, clientHeight } = document.documentElement;
  const [box, { width, height }] = [subject.getBoundingClientRect(), tip.getBoundingClientRect()];
  const edge = subject.closest("aside")?.getBoundingClientRect().right || clientWidth;
  const isBeside = edge + width + 2 * GAP < clientWidth;
  const left = isBeside ? edge + GAP : Math.min(box.left, clientWidth - width - GAP);
  const top = isBeside ? box.top : box.bottom + GAP;
  tip.style.left = `${Math.max(left, GAP)}px`;
  tip.style.top = `${top + height + GAP > clientHeight ? box.top - height - GAP : top}px`;
}

/** @param {HTMLElement} subject */
function showTip(subject) {
  hideTip();
  const term = subject.matches(".term") ? terms.get(subject.dataset.term ?? "") : termOfControl(subject);
  if (!term || !subject.isConnected) return;
  const tip = byId("meaning");
  tip.replaceChildren(element("b", {}, term.title), " ", term.means);
  if (subject.matches(".term:focus-visible")) tip.append(element("small", {}, "← → for the other terms"));
  tip.className = subject.matches(".term") ? "" : "of-control";
  tip.hidden = false;
  place(tip, subject);
  subject.setAttribute("aria-describedby", "meaning");
  explained = subject;
}

/** A reply may have replaced what the tip is about. */
export function dropStaleTip() {
  if (explained && !explained.isConnected) hideTip();
}

on("pointerover", "*", (target, { pointerType, buttons }) => {
  if (pointerType === "touch" || buttons) return;
  clearTimeout(timer);
  const subject = /** @type {HTMLElement | null} */ (target.closest(EXPLAINED));
  if (target.closest("#meaning") || subject === explained) return;
  if (!subject) timer = setTimeout(hideTip, HOVER_MS.leaving);
  else timer = setTimeout(showTip, subject.matches(".term") ? HOVER_MS.term : HOVER_MS.control, subject);
});

let device = "mouse"; // or "touch", "pen" or "keys"
on("pointerdown", "*", (target, { pointerType }) => {
  device = pointerType;
  if (!target.closest("#meaning")) hideTip();
});
on("click", ".term, .control :is(.label, legend)", showTip);
// A finger cannot hover, so a choice explains itself as it is made.
on("click", ".control:is(.checks, .segments) button", (choice) => device === "touch" && showTip(choice));
on("focusin", EXPLAINED, (subject) => (device === "keys" || subject.matches(".term")) && showTip(subject));
on("focusout", EXPLAINED, (subject) => subject === explained && hideTip());
on("input", "*", hideTip);
document.addEventListener("scroll", () => explained && place(byId("meaning"), explained), { capture: true });
document.addEventListener(
  "keydown",
  (event) => {
    device = "keys";
    if (event.key === "Escape" && explained) event.preventDefault(); // so that it closes nothing else
    if (["Escape", "Enter", " "].includes(event.key)) hideTip();
  },
  { capture: true },
);
