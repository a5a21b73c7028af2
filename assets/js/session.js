// The conversation with the server. The scene is a link; each question is that link plus edits.
//
// A settled change fires the Dash callback in lsq_ui/page/callbacks.py, and its answer comes to `receive`.
// A drag's frames go to /view, one at a time and only the latest. The link does not change until release.

import { credentials, readAddress, writeAddress } from "./conversation/address.js";
import {
  expectAnswer,
  failed,
  heardFromServer,
  isWorthRetrying,
  retryLater,
} from "./conversation/connection.js";
import { askPatiently } from "./conversation/patience.js";
import * as unanswered from "./conversation/unanswered.js";
import { post, setProps } from "./dom.js";
import { unpack } from "./numbers.js";
import { clear, clearWarnings, markStale, say, warn } from "./status.js";

export { currentLink } from "./conversation/address.js";

/** @typedef {import("./types").Edit} Edit */
/** @typedef {import("./reply.js").Reply} Reply */

const SHOW_PROGRESS_AFTER_MS = 500;
const MOST_IGNORED_SHOWN = 5;
const UNDONE = "The server could not show that, so the change was undone.";

/** @type {{ reply(reply: Reply, edited: string[]): void, frame(reply: Reply): void, dropped(): void }} */
export const listeners = { reply() {}, frame() {}, dropped() {} };

/**
 * Each is told of every reply at rest, or with null that the edits were dropped.
 * @type {Set<(reply: Reply | null, edited: string[]) => void>}
 */
export const followers = new Set();

/** The row at the top of the table, so that each answer brings those in sight. */
export const tableView = { topRow: 0 };

/** @type {Reply["frames"]} */
let frames = {};
let isOpening = true; // the address has had no answer yet
let isAsking = false; // the callback's request is out
let oldestWanted = 0; // an answer with a lower number is to a question that no longer stands

/** @type {{ edits: unanswered.TextEdit[], isSent: boolean } | null} */
let motion = null;
/** @type {AbortController | null} the request that is out on a route, for a frame or for long work */
let onRoute = null;
let isWorkingLong = false;

/** Whether the link holds every edit made so far. */
export const isSettled = () => !isOpening && !unanswered.edits().length;

/** @returns {Promise<void>} */
export function whenSettled() {
  return new Promise((resolve) => {
    const look = () => {
      if (!isSettled()) return;
      stopWatching();
      resolve();
    };
    const stopWatching = unanswered.watch(look);
    look();
  });
}

const question = () => ({
  ...credentials(),
  frames,
  top_row: tableView.topRow,
  edits: unanswered.edits(),
  number: unanswered.latestNumber(),
});

function leaveRoute() {
  onRoute?.abort();
  onRoute = null;
  isWorkingLong = false;
  clear("work");
}

/** Readies the callback's state for an input that is about to fire. */
function prepare() {
  leaveRoute();
  setProps("question", { data: isOpening ? { ...question(), link: "" } : question() });
  isAsking = true;
  expectAnswer(askAgain);
}

function askAgain() {
  prepare();
  setProps("again", { data: unanswered.latestNumber() });
}

/**
 * Records the edits of a control or a button, which then fires the callback itself.
 * @param {Edit[]} edits
 */
export function note(edits) {
  if (unanswered.isFull()) return warn("edit", "No more changes can be kept until the server answers.");
  clearWarnings();
  motion = null;
  unanswered.asTexts(edits).forEach(unanswered.add);
  prepare();
  unanswered.tellWatchers();
}

/**
 * Sends edits through one of the callback's stores. If a question is out they follow its answer, or a held
 * key would have Dash drop every reply.
 * @param {Edit[]} edits
 * @param {"gesture" | "uploaded"} store
 */
export function commit(edits, store = "gesture") {
  const mustWait = isAsking;
  note(edits);
  if (!mustWait) setProps(store, { data: unanswered.asTexts(edits) });
}

/** Goes to the scene in the address bar. */
export function openAddress() {
  clearWarnings();
  readAddress();
  [frames, motion, isOpening] = [{}, null, true];
  oldestWanted = unanswered.forget();
  prepare();
  setProps("address", { href: location.href }); // dcc.Location does not see pushState
  unanswered.tellWatchers();
}

/** @param {string} link */
export function goTo(link) {
  history.pushState(null, "", link);
  openAddress();
}

/** @param {import("./reply.js").Answer} answer */
export function receive({ number, edited, reply }) {
  if (number < oldestWanted) {
    if (!isAsking) askAgain(); // Dash has shown its readout and controls
    return;
  }
  heardFromServer();
  isAsking = false;
  if (reply) accept(reply, number, edited);
  if (number < unanswered.latestNumber()) askAgain();
  else if (motion && reply) preview(motion.edits);
  else if (!reply || reply.coarse) workPatiently();
  else if (reply.retry) retryLater(askAgain);
}

/**
 * @param {Reply} reply
 * @param {number} number
 * @param {string[]} edited
 */
function accept(reply, number, edited) {
  clear("dropped");
  const ignored = reply.ignored.slice(0, MOST_IGNORED_SHOWN).join(" ");
  if (ignored) warn("link", `Part of the link was ignored. ${ignored}`);
  writeAddress(reply, edited);
  unanswered.acknowledge(number);
  [frames, isOpening, oldestWanted] = [reply.frames, false, number];
  markStale(false);
  listeners.reply(unpack(reply), edited);
  for (const follower of followers) follower(reply, edited);
  unanswered.tellWatchers();
}

/**
 * Dash reports the end of every request of the callback, even one whose reply it drops.
 * @param {{ status?: number } | undefined} error
 */
export function requestEnded(error) {
  if (!isAsking) return;
  if (!error) {
    heardFromServer();
    expectAnswer(askAgain); // until `receive`
  } else if (isWorthRetrying(error.status)) {
    isAsking = false;
    failed(askAgain);
  } else {
    drop(UNDONE);
  }
}

/** @param {string} reason */
function drop(reason) {
  leaveRoute();
  heardFromServer();
  [motion, isOpening, isAsking] = [null, false, false];
  oldestWanted = unanswered.forget();
  warn("dropped", reason);
  markStale(false);
  listeners.dropped();
  for (const follower of followers) follower(null, []);
  unanswered.tellWatchers();
}

async function workPatiently() {
  leaveRoute();
  onRoute = new AbortController();
  isWorkingLong = true;
  const [{ signal }, asked, began] = [onRoute, question(), performance.now()];
  const onAction = () => drop(asked.edits.length ? "Cancelled, so that change was undone." : "Cancelled.");

  /** @param {import("./conversation/patience.js").Progress} report */
  function show({ progress = null, waiting, busy }) {
    heardFromServer();
    expectAnswer(askAgain, false);
    if (performance.now() - began < SHOW_PROGRESS_AFTER_MS) return;
    const text = waiting || busy ? "Waiting for other long jobs on the server…" : "Working…";
    say("work", text, { progress, action: "Cancel", onAction });
  }

  markStale(!isSettled());
  show({});
  const outcome = await askPatiently("view/patiently?props", asked, signal, show).catch(() => null);
  if (signal.aborted) return;
  leaveRoute();
  if (!outcome) failed(askAgain);
  else if (outcome.refused) drop(outcome.refused);
  else for (const [id, props] of outcome.props) setProps(id, props);
}

/**
 * Shows a state that a drag passes through.
 * @param {Edit[]} edits
 */
export function preview(edits) {
  motion = { edits: unanswered.asTexts(edits), isSent: false };
  sendFrame();
}

async function sendFrame() {
  if (!motion || motion.isSent || !isSettled()) return;
  if (isWorkingLong) leaveRoute(); // it was only for a finer picture
  if (onRoute) return;
  motion.isSent = true;
  onRoute = new AbortController();
  const { signal } = onRoute;
  expectAnswer(askAgain);
  const response = await post("view", { ...question(), edits: motion.edits, moving: true }, signal).catch(
    () => null,
  );
  const reply = response?.ok && (await response.json().catch(() => null));
  if (signal.aborted) return;
  onRoute = null;
  if (!reply) return response?.ok || isWorthRetrying(response?.status) ? failed(askAgain) : drop(UNDONE);
  heardFromServer();
  sendFrame(); // the server works on the next while this one is drawn
  markStale(Boolean(reply.slow)); // too slow to follow the hand; release will compute it
  if (!reply.slow) listeners.frame(unpack(reply));
}

/**
 * The finished view of a variant of this scene, without going to it.
 * @param {Edit[]} edits
 * @returns {Promise<Reply>}
 */
export async function peek(edits) {
  const reply = await askPatiently("view/patiently", { ...credentials(), edits: unanswered.asTexts(edits) });
  if (reply.refused) throw new Error(reply.refused);
  return unpack(reply);
}
