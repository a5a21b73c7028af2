// The tools of one column: its name and unit, its kind and baseline, or its formula.

import { byId, commands, element, on } from "../dom.js";
import { clear } from "../status.js";
import { send } from "./outbox.js";
import { table } from "./rows.js";

const form = /** @type {HTMLFormElement} */ (byId("column-tools"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const problemLine = /** @type {HTMLElement} */ (form.querySelector(".problem"));
const FIELDS = ["symbol", "unit", "formula", "kind", "baseline"];

/** @typedef {{ id: string, first: string[] }} Opened the column's id, blank for a new one, and its entries */
/** @type {Opened | null} */
let opened = null;

/** `closed` is given the id of the column to go on in. */
export const listener = { closed(/** @type {string} */ _id) {} };

const entries = () => FIELDS.map((name) => field(name).value);

/**
 * @param {string} id
 * @param {string[]} [refused] entries to correct
 */
export function openTools(id, refused, problem = "") {
  if (problem) clear("edit"); // it is said here instead
  apply();
  const column = table.columns.find((each) => each.id === id);
  const { name = "", unit = "", formula = "", kind = "number", levels = [] } = column ?? {};
  const shown = {
    formula: !column || formula,
    kind: column && !formula && ["number", "category"].includes(kind),
    baseline: levels.length > 1,
  };
  for (const [each, isShown] of Object.entries(shown))
    field(each).closest("label")?.toggleAttribute("hidden", !isShown);
  field("discard").hidden = !column;
  field("baseline").replaceChildren(...levels.map((level) => element("option", { value: level }, level)));
  const first = [name, unit, formula, kind, levels[0] ?? ""];
  for (const [place, each] of FIELDS.entries()) field(each).value = (refused ?? first)[place];
  byId("column-title").textContent = column ? "Column" : "New column";
  problemLine.textContent = problem || (column?.problem ?? "");
  opened = { id, first: entries().map((text, place) => (refused ? first[place] : text)) };
  form.hidden = false;
  const start = field(column?.problem ? "formula" : "symbol");
  start.focus();
  start.select();
}

export function closeTools() {
  opened = null;
  form.hidden = true;
}

/** Sends what has changed. A refusal opens the tools again, with the entries as they were. */
function apply(isDone = false) {
  if (!opened) return;
  const [{ id, first }, typed] = [opened, entries()];
  closeTools();
  if (typed.every((text, place) => text === first[place]) && (id || !isDone)) return;
  const [name, unit, formula] = typed;
  const [kind, baseline] = typed.slice(3).map((text, place) => (text === first[3 + place] ? "" : text));
  const known = table.columns.map((each) => each.id);
  /** @param {string} problem */
  const answered = (problem) => {
    const added = table.columns.find((each) => !known.includes(each.id));
    if (problem) openTools(id, typed, problem);
    else if (added && !id && isDone) listener.closed(added.id);
  };
  const isComputed = id ? id.startsWith("=") : Boolean(formula.trim());
  send("column", [id, name, unit, formula, kind, baseline], { changesTable: !isComputed, answered });
}

/** @param {(id: string) => void} act */
function leave(act) {
  const id = opened?.id ?? "";
  act(id);
  closeTools();
  listener.closed(id);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // Until a new column is there, typing would go over a cell of another.
  if (opened?.id) leave(() => apply(true));
  else apply(true);
});
form.addEventListener("keydown", ({ key }) => key === "Escape" && leave(() => {}));
field("cancel").addEventListener("click", () => leave(() => {}));
field("discard").addEventListener("click", () =>
  leave((id) => {
    /** @param {string} problem */
    const answered = (problem) => problem && openTools(id, undefined, problem);
    send("remove_column", [id], { changesTable: !id.startsWith("="), answered });
  }),
);
// As in a cell, going elsewhere enters what was typed.
on("pointerdown", "*", (target) => form.contains(target) || apply());
on("click", "#table-panel [data-column]", ({ dataset }) => openTools(dataset.column ?? ""));
commands["add-column"] = () => openTools("");

export const hasEntries = () => Boolean(opened && entries().join() !== opened.first.join());
