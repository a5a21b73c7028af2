// Finds the glossary's terms in the page's text and controls. lsq_ui/text/glossary.toml has them.

import { byId, element, find, on } from "../dom.js";

/** @typedef {Record<"name" | "title" | "means", string> & Record<"words" | "headings" | "controls", string[]>} Term */

const PASSAGES = "#welcome, #result, #notice, .panel, figcaption";
const NEVER_MARKED = `.term, .verbatim, .cells, .problem, .refused, .refusal, .unseen, [aria-hidden],
  a, button, summary, label, select, textarea, math, pre, code`;
const WORD_PART = "[\\p{L}\\p{N}_-]";

/** @type {Map<string, Term>} */
export const terms = new Map();
/** @type {Record<"words" | "headings" | "controls", Map<string, Term>>} */
const termBy = { words: new Map(), headings: new Map(), controls: new Map() };
let anyWord = /$^/g;

export function loadTerms() {
  for (const term of /** @type {Term[]} */ (JSON.parse(byId("meaning").dataset.terms ?? ""))) {
    terms.set(term.name, term);
    for (const heading of term.headings) termBy.headings.set(heading, term);
    for (const control of term.controls) termBy.controls.set(control, term);
    for (const word of term.words) {
      const capitalized = word.replace(/^[a-z](?=[a-z]{2})/, (letter) => letter.toUpperCase());
      termBy.words.set(word, term).set(capitalized, term);
    }
  }
  const longestFirst = [...termBy.words.keys()].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  anyWord = new RegExp(`(?<!${WORD_PART})(${choices})(?!${WORD_PART})`, "gu");
}

/**
 * The term of a button, of a menu's choice, or else of the whole control.
 * @param {HTMLElement} part
 */
export function termOfControl(part) {
  const name = part.closest("[data-control]")?.getAttribute("data-control") ?? "";
  const [edit = []] = JSON.parse(part.dataset.edits ?? "[]");
  const choice = part instanceof HTMLSelectElement ? [name, part.value] : edit;
  return termBy.controls.get(choice.join("=")) ?? termBy.controls.get(name);
}

/** @param {Text} node */
function canMark({ parentElement: parent }) {
  if (!parent || parent.closest(NEVER_MARKED)) return false;
  // morph.js would take a mark for a change, and replace the fields after it.
  return !(parent.closest("[data-morphs]") && parent.querySelector("input, select, button, details"));
}

/**
 * @param {Text} node
 * @param {Set<string>} passed the terms not to mark, which it adds to
 */
function markText(node, passed) {
  const heading = node.parentElement?.matches("th[scope=col], dt") && termBy.headings.get(node.data);
  const pieces = heading ? ["", node.data] : node.data.split(anyWord); // every second one is a term
  if (pieces.length === 1 || !canMark(node)) return;
  const parts = pieces.map((piece, place) => {
    const term = place % 2 ? heading || termBy.words.get(piece) : undefined;
    if (!term || passed.has(term.name)) return piece;
    passed.add(term.name);
    const mark = element("dfn", { className: "term", tabIndex: -1 }, piece);
    mark.dataset.term = term.name;
    return mark;
  });
  // As one element, or a flex or grid parent would lay the pieces out apart.
  if (parts.some((part) => typeof part !== "string")) node.replaceWith(element("bdi", {}, ...parts));
}

/** @param {Element} scope */
const marksIn = (scope) => /** @type {HTMLElement[]} */ ([...scope.querySelectorAll(".term")]);
const marksInSight = () => marksIn(byId("page")).filter((mark) => mark.getClientRects().length);

/** Marks each term once in a passage, unless the user's own names or text have the same word. */
export function markTerms() {
  const withheld = JSON.parse(find("[data-users-terms]")?.dataset.usersTerms ?? "[]");
  for (const passage of document.querySelectorAll(PASSAGES)) {
    const passed = new Set([...withheld, ...marksIn(passage).map((mark) => mark.dataset.term)]);
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
    for (const node of nodes) markText(node, passed);
  }
}

/** All the terms share one tab stop, and the arrow keys go from one to the next. */
export function keepTabStop(wanted = marksInSight()[0]) {
  for (const mark of marksIn(byId("page"))) mark.tabIndex = mark === wanted ? 0 : -1;
}

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

on("keydown", ".term", (mark, event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  const marks = marksInSight();
  marks.at((marks.indexOf(mark) + ARROWS[event.key]) % marks.length)?.focus();
});
on("focusin", ".term", (mark) => keepTabStop(mark));
