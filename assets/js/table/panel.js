// The table of Fit my data. `grid` draws it, `cursor` takes typing, `columns` has the column tools, and
// `outbox` sends the edits. The server reads every number.

import { byId, commands, find, on, setHtml } from "../dom.js";
import { recordOf } from "../keyring.js";
import * as columns from "./columns.js";
import { finish, isTyping, moveTo, moveToColumn, placeBox, resetCursor, showCursor } from "./cursor.js";
import { draw, forgetWidths, startGrid } from "./grid.js";
import * as outbox from "./outbox.js";
import { setTable, table } from "./rows.js";

const WAYS = /** @type {const} */ (["undo", "redo"]);
let shownTable = "";

export const hasUnsentTyping = () => isTyping() || columns.hasEntries() || !outbox.isEmpty();

export function whenSent() {
  finish();
  return outbox.whenEmpty();
}

function showState() {
  draw();
  showCursor();
  for (const way of WAYS)
    find(`[data-command=table-${way}]`)?.toggleAttribute("disabled", !outbox.canRetrace(way));
}

function showNotes() {
  byId("table-title").textContent = table.title;
  setHtml(byId("table-notes"), table.notes);
  const details = () => /** @type {HTMLDetailsElement | null} */ (find("#how-read"));
  const wasOpen = details()?.open;
  setHtml(byId("table-reading"), table.reading);
  if (wasOpen) details()?.setAttribute("open", "");
}

/**
 * @param {import("../reply.js").Reply | null} reply
 * @param {string[]} edited
 */
export function show(reply, edited) {
  outbox.noteReply(reply);
  if (!reply || (!reply.table && reply.retry)) return; // what was typed waits for the store
  const name = recordOf(reply.file) || new URLSearchParams(reply.link.split("#")[0]).get("data") || "lesson";
  const isAnother = name !== shownTable && !edited.includes("use_copy");
  shownTable = name;
  if (edited.includes("use_copy")) table.isOwn = true;
  if (reply.table || isAnother || reply.step === "fit") setTable(reply.table);
  byId("table-panel").classList.toggle("absent", !table.columns.length);
  if (isAnother) {
    outbox.forget();
    columns.closeTools();
    forgetWidths();
    resetCursor();
  }
  showNotes();
  showState();
  if (isAnother && reply.table && !table.rowCount) {
    byId("table-panel").scrollIntoView({ block: "nearest" });
    moveTo(0, 0);
  }
}

/** @param {"undo" | "redo"} way */
function retrace(way) {
  finish();
  outbox.send(way);
}

on("keydown", "*", (target, event) => {
  const isElsewhere =
    target.closest("dialog") || (target.matches("input, select") && target.id !== "table-cell");
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey && !event.defaultPrevented;
  if (!isCommand || !byId("table-panel").offsetParent) return;
  const key = event.key.toLowerCase();
  if (key === "s") commands.save();
  else if (isElsewhere) return;
  else if (key === "y" || key === "z") retrace(key === "y" || event.shiftKey ? "redo" : "undo");
  else return;
  event.preventDefault();
});
on("click", "#table-notes [data-decimal]", ({ dataset }) => outbox.send("decimal", [dataset.decimal ?? ""]));

for (const way of WAYS) commands[`table-${way}`] = () => retrace(way);
outbox.listener.changed = showState;
outbox.listener.returnedTo = (id, row) => isTyping() || moveToColumn(id, row);
columns.listener.closed = (id) => moveToColumn(id);

startGrid(placeBox).then(showState, () => {
  byId("table-grid").textContent = "The table could not be loaded. Reload the page to try again.";
});
