// The cell that takes what is typed, and a spreadsheet's keys.
//
// One box lies over the current cell and keeps the focus as it moves. The grid's own editors are made anew
// for each cell, which would close a phone's keyboard between cells and could miss a fast typist's keys.

import { byId, find, on } from "../dom.js";
import { send as openAsFile } from "../files.js";
import { inPieces } from "../keyring.js";
import { warn } from "../status.js";
import { openTools } from "./columns.js";
import { bringIntoSight, cellElement, NUMBERS, numberOf, remarkAt, rowsInAPage, textAt } from "./grid.js";
import { isEmpty, send } from "./outbox.js";
import { rowAt, table } from "./rows.js";

const LARGEST_PASTE_BYTES = 150_000; // a question carries it twice, and may take 1 MB
/** @type {Record<string, [down: number, across: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const box = /** @type {HTMLInputElement} */ (byId("table-cell"));
const at = { row: 0, place: 0 };
/** @type {number | null} the place where a run of Tabs began, to which Enter returns */
let runStart = null;
/** @type {"resting" | "typing" | "editing"} resting, the cell's text is selected; editing, arrows move in it */
let mode = "resting";

const column = () => table.columns[at.place];
export const isTyping = () => mode !== "resting";

/** @param {typeof mode} next */
function setMode(next) {
  mode = next;
  box.dataset.mode = next;
}

/** Lays the box over its cell. Out of sight it keeps the focus. */
export function placeBox() {
  const cell = column() && cellElement(at.row, column().id);
  const window = cell?.closest(".ag-body-viewport")?.getBoundingClientRect();
  const [frame, rectangle] = [byId("table-sheet").getBoundingClientRect(), cell?.getBoundingClientRect()];
  const middle = rectangle ? rectangle.top + rectangle.height / 2 : 0;
  const isInSight = rectangle && window && middle > window.top && middle < window.bottom;
  box.classList.toggle("away", !isInSight);
  if (!isInSight) return;
  const [left, top] = [rectangle.left - frame.left, rectangle.top - frame.top];
  box.style.cssText = `left:${left}px;top:${top}px;width:${rectangle.width}px;height:${rectangle.height}px`;
}

export function showCursor() {
  at.place = Math.max(Math.min(at.place, table.columns.length - 1), 0);
  box.hidden = !column();
  if (!column()) return;
  const { id, name, formula } = column();
  const hasFocus = document.activeElement === box;
  box.ariaLabel = `${name}, ${table.numbering.toLowerCase()} ${numberOf(at.row) || "to add"}`;
  box.readOnly = Boolean(formula);
  if (mode === "resting" && box.value !== textAt(at.row, id)) box.value = textAt(at.row, id);
  if (mode === "resting" && hasFocus) box.setSelectionRange(0, box.value.length);
  const hint = hasFocus ? remarkAt(at.row, id) || (formula && `Computed as ${formula}.`) : "";
  if (byId("table-hint").textContent !== hint) byId("table-hint").textContent = hint;
  placeBox();
}

/** @param {string} text */
function enter(text) {
  setMode("resting");
  const isKnown = rowAt(at.row) || at.row >= table.rowCount;
  if (!isKnown || text !== textAt(at.row, column().id)) send("cell", [at.row, column().id, text]);
}

export const finish = () => isTyping() && column() && enter(box.value.trim());

/**
 * @param {number} row
 * @param {number} place
 */
export function moveTo(row, place) {
  finish();
  at.row = Math.max(row, 0);
  at.place = Math.max(Math.min(place, table.columns.length - 1), 0);
  box.focus({ preventScroll: true });
  if (column()) bringIntoSight(at.row, column().id);
  showCursor();
}

/**
 * In a column that is still empty, typing starts at the top.
 * @param {string} id
 */
export function moveToColumn(id, row = textAt(0, id) ? at.row : 0) {
  const place = table.columns.findIndex((each) => each.id === id);
  runStart = null;
  if (place < 0) moveTo(at.row, at.place);
  else moveTo(row, place);
}

/** Another table has come on screen. */
export function resetCursor() {
  setMode("resting");
  [at.row, at.place, runStart] = [0, 0, null];
  if (column()) bringIntoSight(0, column().id);
}

/**
 * Goes on to the next cell that can be typed in. Returns false at either end of the table.
 * @param {number} by
 */
function tab(by) {
  const places = [...table.columns.keys()].filter((place) => !table.columns[place].formula);
  const next = (by > 0 ? places : places.reverse()).find((place) => (place - at.place) * by > 0);
  const isPastEnd = at.row >= table.rowCount && !isTyping() && isEmpty();
  if (next === undefined && (by > 0 ? isPastEnd : at.row === 0)) return false;
  runStart = next === undefined || by < 0 ? null : (runStart ?? at.place);
  moveTo(next === undefined ? at.row + by : at.row, next ?? places[0]);
  return true;
}

/**
 * Returns whether the key was the table's.
 * @param {KeyboardEvent} event
 */
function press({ key, shiftKey, altKey, ctrlKey, metaKey }) {
  const [isCommand, isResting] = [(ctrlKey || metaKey) && !altKey, mode === "resting"];
  const [lastRow, lastPlace] = [table.rowCount - 1, table.columns.length - 1];
  /** @type {(row: number, place: number) => true} */
  const go = (row, place) => {
    runStart = null;
    moveTo(row, place);
    return true;
  };
  if (key === "Tab") return tab(shiftKey ? -1 : 1);
  if (key === "Enter" && altKey) openTools(column().id);
  else if (key === "Enter") go(at.row + (shiftKey ? -1 : 1), runStart ?? at.place);
  else if (key === "PageDown") go(at.row + rowsInAPage(), at.place);
  else if (key === "PageUp") go(at.row - rowsInAPage(), at.place);
  else if (key in ARROWS && (mode !== "editing" || ARROWS[key][0])) {
    const [down, across] = ARROWS[key];
    const row = isCommand && down ? Math.max(down * lastRow, 0) : at.row + down;
    go(row, at.place + across * (isCommand ? lastPlace : 1));
  } else if (key === "F2") edit();
  else if (!isResting && (key === "Escape" || (isCommand && key === "z"))) {
    setMode("resting");
    showCursor();
  } else if (!isResting) return false;
  else if (key === "Escape") find("[data-command=add-column]")?.focus();
  else if (key === "Home") go(isCommand ? 0 : at.row, 0);
  else if (key === "End") go(isCommand ? lastRow : at.row, lastPlace);
  else if (key === " " && shiftKey) toggleRow(at.row);
  else if ((key === "Delete" || key === "Backspace") && !column().formula) enter("");
  else return false;
  return true;
}

function edit() {
  if (column().formula) return openTools(column().id);
  setMode("editing");
  box.setSelectionRange(box.value.length, box.value.length);
}

/** @param {number} row */
function toggleRow(row) {
  if (row < table.rowCount) send("table_row", [row], { changesTable: false });
}

/** @param {string} text */
function pasteBlock(text) {
  setMode("resting");
  const content = new Blob([text]);
  const onAction = () => openAsFile(content, "Pasted cells");
  if (content.size > LARGEST_PASTE_BYTES && !table.rowCount) onAction();
  else if (content.size > LARGEST_PASTE_BYTES)
    warn("file", "That is too much to paste into a table.", { action: "Open it as a new one", onAction });
  else if (column().formula) warn("file", "This column is computed. Paste into another.");
  else send("paste", [at.row, column().id, ...inPieces(text)]);
  showCursor();
}

box.addEventListener("keydown", (event) => {
  if (event.isComposing || !column()) return;
  if (press(event)) event.preventDefault();
});
box.addEventListener("input", () => mode === "resting" && setMode("typing"));
box.addEventListener("focus", showCursor);
box.addEventListener("blur", () => {
  // Going to another window, to look up the next digit, does not end the entry.
  if (document.activeElement !== box) finish();
  showCursor();
});
box.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  if (!text || (mode !== "resting" && !/[\t\r\n]/.test(text.trim()))) return;
  event.preventDefault();
  pasteBlock(text);
});
box.addEventListener("cut", () => mode === "resting" && setTimeout(finish));
// The box lies over its cell, so a second press on a cell comes here.
box.addEventListener("click", () => mode === "resting" && showCursor());
box.addEventListener("dblclick", () => mode === "resting" && edit());

// The box keeps the focus, and a phone its keyboard.
on("mousedown", "#table-grid .ag-cell", (_, event) => event.preventDefault());
on("click", "#table-grid .ag-cell", (cell) => {
  const [row, id] = [Number(cell.parentElement?.getAttribute("row-index")), cell.getAttribute("col-id")];
  if (id !== NUMBERS) return moveToColumn(id ?? "", row);
  finish();
  toggleRow(row);
});
on("dblclick", "#table-grid .ag-cell", (cell) => cell.getAttribute("col-id") !== NUMBERS && edit());
on("click", "#table-notes [data-cell]", ({ dataset }) =>
  moveToColumn(dataset.cell ?? "", Number(dataset.row)),
);
