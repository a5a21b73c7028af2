// Tells the user when the server is slow or away, and tries again.

import { clear, markStale, say } from "../status.js";

const DIM_AFTER_MS = 400;
const TELL_AFTER_MS = 2000;
const ASK_AGAIN_AFTER_MS = 20_000; // sooner, and a slow network's reply would never be waited for
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;
const GATEWAY_STATUSES = [502, 503, 504];

/** @type {number[]} */
let timers = [];
let retryTimer = 0;
let failures = 0;

/** @param {number | undefined} status of a failed request, if it had a response */
export const isWorthRetrying = (status) => status === undefined || GATEWAY_STATUSES.includes(status);

function tell() {
  markStale(true);
  say("connection", "The server is not answering. Your settings are kept, and the page will keep trying.");
}

function stopTimers() {
  for (const timer of [...timers, retryTimer]) clearTimeout(timer);
  timers = [];
}

/**
 * A request is out. The wait counts from the first that has had no answer.
 * @param {() => void} retry
 */
export function expectAnswer(retry, dims = true) {
  clearTimeout(retryTimer);
  if (timers.length) return;
  timers = [setTimeout(tell, TELL_AFTER_MS), setTimeout(failed, ASK_AGAIN_AFTER_MS, retry)];
  if (dims) timers.push(setTimeout(markStale, DIM_AFTER_MS, true));
}

export function heardFromServer() {
  stopTimers();
  failures = 0;
  clear("connection");
}

/** @param {() => void} retry */
export function failed(retry) {
  stopTimers();
  tell();
  retryTimer = setTimeout(retry, Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS));
}

/** @param {() => void} retry */
export function retryLater(retry) {
  retryTimer = setTimeout(retry, LONGEST_PAUSE_MS);
}
