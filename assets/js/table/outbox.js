// The table's edits on their way to the server, in order, and the steps that Undo can take back.
//
// Cells leave at once, and are shown from here until they are answered. Any other edit leaves alone, because
// what it means depends on the answers before it.

import { messageOf } from "../dom.js";
import { copyTable } from "../files.js";
import { inPieces } from "../keyring.js";
import { commit, whenSettled } from "../session.js";
import { clear, say, warn } from "../status.js";
import { table } from "./rows.js";

/**
 * @typedef {object} Entry
 * @property {string} name of the action, or "undo" or "redo"
 * @property {string[]} texts
 * @property {boolean} changesTable so it needs a table of the tab's own
 * @property {(problem: string) => void} [answered]
 */

const MOST_IN_A_BATCH = 200;

/** @type {Entry[]} */
let waiting = [];
/** @type {Record<"undo" | "redo", import("../reply.js").UndoStep[]>} */
const steps = { undo: [], redo: [] };
/** @type {Record<string, string> | null} those of the replies to the batch that is out; null if it was dropped */
let problems = {};
/** @type {Entry[] | null} the cells that are out, which the next may join */
let joinable = null;
/** @type {Promise<void> | null} */
let sending = null;

/** @type {{ changed(): void, returnedTo(id: string, row: number): void }} */
export const listener = { changed() {}, returnedTo() {} };
export const isEmpty = () => !waiting.length;
export const whenEmpty = () => sending;
/** @param {"undo" | "redo"} way */
export const canRetrace = (way) => steps[way].length > 0 || (way === "undo" && !isEmpty());

/**
 * @param {number} row
 * @param {string} id
 */
export const unsentText = (row, id) =>
  waiting.findLast(({ name, texts }) => name === "cell" && texts[0] === String(row) && texts[1] === id)
    ?.texts[2];

export const lastUnsentRow = () =>
  Math.max(-1, ...waiting.filter(({ name }) => name === "cell").map(({ texts }) => Number(texts[0])));

/**
 * @param {string} name
 * @param {(string | number)[]} texts
 * @param {Partial<Entry>} more
 */
export function send(name, texts = [], more = {}) {
  const entry = { name, texts: texts.map(String), changesTable: true, ...more };
  if (name === "cell" && joinable?.length === waiting.length && waiting.length < MOST_IN_A_BATCH) {
    joinable.push(entry);
    commit([[name, entry.texts]]);
  }
  waiting.push(entry);
  sending ??= sendAll();
  listener.changed();
}

/** Another table has come on screen. */
export function forget() {
  [waiting, steps.undo, steps.redo] = [[], [], []];
  giveUp?.();
}

/** @param {import("../reply.js").Reply | null} reply */
export function noteReply(reply) {
  problems = reply && problems && { ...problems, ...reply.problems };
  if (!reply?.steps?.length) return;
  steps.undo.push(...reply.steps);
  steps.redo = [];
}

async function sendAll() {
  await whenSettled();
  while (waiting.length) {
    const others = waiting.findIndex(({ name }) => name !== "cell");
    const batch = waiting.slice(0, Math.min(others < 0 ? waiting.length : others || 1, MOST_IN_A_BATCH));
    const problem = await sendBatch(batch).catch(messageOf);
    joinable = null;
    if (problem && batch[0].name === "cell" && (await isToBeRetried(problem))) continue;
    waiting = waiting.filter((entry) => !batch.includes(entry));
    if (batch[0].answered) batch[0].answered(problem);
    else if (problem && batch[0].name !== "cell") warn("edit", problem);
    listener.changed();
    await whenSettled();
  }
  sending = null;
}

/**
 * Returns why it was refused, if it was.
 * @param {Entry[]} batch
 */
async function sendBatch(batch) {
  const [{ name, changesTable }] = batch;
  if (name === "undo" || name === "redo") return retrace(name);
  if (changesTable && !table.isOwn) {
    const copied = table.title;
    const tag = await copyTable();
    await whenSettled();
    if (!waiting.includes(batch[0]) || table.title !== copied) return "";
    const problem = await ask([["use_copy", [tag]]]);
    if (problem) return problem;
  }
  joinable = name === "cell" ? batch : null;
  return ask(batch.map(({ texts }) => [name, texts]));
}

/** @param {[name: string, texts: string[]][]} edits all of one name */
async function ask(edits) {
  problems = {};
  commit(edits);
  await whenSettled();
  return problems ? (problems[edits[0][0]] ?? "") : "The server could not take that.";
}

/** @param {"undo" | "redo"} way */
async function retrace(way) {
  const step = steps[way].pop();
  if (!step) return "";
  if (step.cell.length && waiting.length === 1) listener.returnedTo(step.cell[1], Number(step.cell[0]));
  const links = way === "undo" ? [step.after, step.before] : [step.before, step.after];
  const problem = await ask([["retrace", inPieces(links.join(" "))]]);
  if (!problem) steps[way === "undo" ? "redo" : "undo"].push(step);
  return problem;
}

/** @type {(() => void) | null} */
let giveUp = null;

/**
 * Cells that the server would not take stay on screen until the user decides.
 * @param {string} problem
 * @returns {Promise<boolean>}
 */
function isToBeRetried(problem) {
  return new Promise((resolve) => {
    /** @param {boolean} again */
    const decide = (again) => {
      giveUp = null;
      clear("typing");
      resolve(again);
    };
    giveUp = () => decide(false);
    clear("edit");
    say("typing", `What you typed last is not stored yet. ${problem}`, {
      action: "Try again",
      onAction: () => decide(true),
      otherAction: "Discard it",
      onOtherAction: giveUp,
    });
  });
}
