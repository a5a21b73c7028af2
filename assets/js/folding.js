// A table that is too wide for its panel folds: each row's name takes a line, and its numbers wrap below.

import { holds } from "./plots/plot.js";

const TABLES = "table:not(.cells):has(tr > :nth-child(3))";
const NUMBER_CELLS = "tr > :not(:first-child, .words, [colspan])";

/** @param {HTMLElement} table */
const isTooWide = (table) => table.offsetWidth > (table.parentElement?.clientWidth ?? 0);

/** @type {(within: Element | Document, selector: string) => HTMLElement[]} */
const all = (within, selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector)),
];

/** The panel keeps the state, since each frame of a drag replaces its tables. */
export function foldTables() {
  if (holds.has("motion")) return;
  for (const panel of all(document, ".panel")) {
    panel.classList.toggle("folded", false);
    const tables = all(panel, TABLES);
    const overflows = tables.length && panel.scrollWidth > panel.clientWidth;
    if (!overflows && !tables.some(isTooWide)) continue;
    const widths = tables.flatMap((table) => all(table, NUMBER_CELLS).map((cell) => cell.offsetWidth));
    panel.style.setProperty("--cell", `${Math.max(0, ...widths)}px`);
    panel.classList.add("folded");
  }
}

document.addEventListener("lsq:drawn", foldTables);
window.addEventListener("resize", foldTables);
new MutationObserver(foldTables).observe(document.documentElement, { attributeFilter: ["class"] });
