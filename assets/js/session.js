// The conversation with the server. The scene is a link; each question is that link plus edits.
//
// One question is in flight at a time, so answers cannot arrive out of order and no backlog builds up.
// During a drag only the latest position is kept, and the link does not change until release.

import { post } from "./dom.js";
import { keysFor, noteScene, readingOf, tagOf, takeReading } from "./keyring.js";
import { unpack } from "./numbers.js";
import { clear, clearWarnings, markStale, say, warn } from "./status.js";

const GIVE_UP_MS = 20_000;
const STALE_AFTER_MS = 400;
const SHOW_PROGRESS_AFTER_MS = 500;
const RETRIED = [502, 503, 504];

export const listeners = { reply: () => {}, dropped: () => {} };

let link = "";
let sharedKey = ""; // of someone else's file
let frames = {};
let queued = null; // edits to commit; an empty list asks for the scene as it is
let motion = null; // edits to preview
let flight = null;
let failures = 0;
let retryTimer;
let lastCommit = { subject: "", time: 0 };

export const currentLink = () => link;
const hasNothingToAsk = () => !queued && !motion;
/** Whether the last reply shows every edit made so far. */
export const isSettled = () => hasNothingToAsk() && !flight?.hasEdits;
export const credentials = () => ({ link, upload: keysFor(link), shared: sharedKey });

export function addressWith(shared = sharedKey) {
  const extras = new URLSearchParams(Object.entries({ shared, reading: readingOf(link) }).filter(([, text]) => text)).toString();
  return location.origin + location.pathname + link + (extras && (link.includes("#") ? "&" : "#") + extras);
}

const asTexts = (edits) => edits.map(([name, value]) => [name, [value].flat().map(String)]);

export function commit(edits = []) {
  if (edits.length) clearWarnings();
  queued = [...(queued ?? []), ...asTexts(edits)].slice(-50);
  motion = null;
  wake();
}

export function preview(edits) {
  motion = asTexts(edits);
  wake();
}

/** Goes to another scene. `isNew` adds it to the browser's history. */
export function open(address, isNew = false) {
  if (isNew) history.pushState(null, "", address);
  clearWarnings();
  link = takeReading(address);
  sharedKey = new URLSearchParams(address.split("#")[1]).get("shared")?.slice(0, 100) ?? "";
  [frames, queued, motion] = [{}, [], null];
  flight?.stop.abort("superseded");
  wake();
}

function wake() {
  if (flight?.isLong) flight.stop.abort("interrupted");
  if (!flight) ask();
}

async function ask(patiently = false) {
  clearTimeout(retryTimer);
  if (hasNothingToAsk()) return;
  const moving = !queued;
  const question = { ...credentials(), edits: queued ?? motion, moving, frames };
  if (moving) motion = null;
  queued = null;
  const stop = new AbortController();
  flight = { stop, isLong: false, hasEdits: question.edits.length > 0 };
  const staleTimer = setTimeout(() => markStale(true), patiently ? 2 ** 30 : STALE_AFTER_MS);
  let reply;
  try {
    reply = patiently ? { slow: true } : await askQuickly(question, stop);
    if (reply.slow && !moving) {
      flight.isLong = true;
      if (!hasNothingToAsk()) stop.abort("interrupted");
      reply = await askPatiently(question, stop, progressReporter(stop));
    }
    stop.signal.throwIfAborted();
  } catch {
    reply = null;
  }
  clearTimeout(staleTimer);
  clear("work");
  flight = null;
  if (reply) receive(reply, question);
  else recover(question, stop.signal.reason);
}

async function askQuickly(question, stop) {
  const timer = setTimeout(() => stop.abort("timeout"), GIVE_UP_MS);
  try {
    const response = await post("view", question, stop.signal);
    if (RETRIED.includes(response.status)) throw new Error("unavailable");
    if (response.ok) return await response.json();
    return { refused: "The server could not show that, so the change was undone." };
  } finally {
    clearTimeout(timer);
  }
}

function progressReporter(stop) {
  const began = performance.now();
  return (text, progress = null) => {
    if (performance.now() - began < SHOW_PROGRESS_AFTER_MS) return;
    say("work", text, { progress, action: "Cancel", onAction: () => stop.abort("cancelled") });
  };
}

async function askPatiently(question, stop, report) {
  for (;;) {
    for await (const message of lines(await post("view/patiently", question, stop.signal))) {
      if (message.link || message.refused) return message;
      const isQueued = message.busy || message.waiting;
      report(isQueued ? "Waiting for other long jobs on the server…" : "Working…", message.progress);
      if (message.busy) await new Promise((resume) => setTimeout(resume, 700));
    }
  }
}

/** The finished view of a variant of this scene, without going to it. */
export async function peek(edits) {
  const question = { ...credentials(), edits: asTexts(edits) };
  const reply = await askPatiently(question, new AbortController(), () => {});
  if (reply.refused) throw new Error(reply.refused);
  return unpack(reply);
}

async function* lines(response) {
  if (!response.ok) throw new Error("The server is not answering.");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (unfinished + part.value).split("\n");
    unfinished = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function receive(reply, question) {
  failures = 0;
  clear("connection");
  if (reply.refused) return drop(reply.refused);
  if (reply.slow) {
    markStale(true); // too slow to follow the hand; release will compute it
    return ask();
  }
  if (!question.moving) remember(reply, question.edits);
  const wantsDetail = reply.coarse && !question.moving && hasNothingToAsk();
  if (wantsDetail) queued = [];
  ask(wantsDetail); // the server works on the next while this one is drawn
  if (reply.retry) retryTimer = setTimeout(commit, 3000);
  markStale(false);
  listeners.reply(unpack(reply), question);
}

function remember(reply, edits) {
  clear("dropped");
  if (reply.ignored.length) warn("link", `Part of the link was ignored. ${reply.ignored.slice(0, 5).join(" ")}`);
  if (!reply.file || edits.some(([name]) => name === "data")) sharedKey = "";
  // A run of key presses on one control is one entry in the history.
  const subject = edits.map(([name]) => name).join();
  const continues = subject === lastCommit.subject && performance.now() - lastCommit.time < 700 && subject !== "step" && reply.file === tagOf(link);
  const method = !edits.length || continues || reply.link === link ? "replaceState" : "pushState";
  lastCommit = { subject, time: performance.now() };
  [link, frames] = [reply.link, reply.frames];
  noteScene(link);
  try {
    history[method](null, "", addressWith());
  } catch {
    // Safari limits how often this may be called. The next commit catches up.
  }
}

function drop(reason) {
  warn("dropped", reason);
  markStale(false);
  listeners.dropped();
  ask();
}

function recover(question, reason) {
  if (reason === "cancelled") return drop(question.edits.length ? "Cancelled, so that change was undone." : "Cancelled.");
  if (reason !== "superseded") {
    if (!question.moving) queued = [...question.edits, ...(queued ?? [])];
    else if (hasNothingToAsk()) motion = question.edits;
  }
  if (reason === "superseded" || reason === "interrupted") return ask();
  markStale(true);
  say("connection", "The server is not answering. Your settings are kept, and the page will keep trying.");
  retryTimer = setTimeout(ask, Math.min(250 * 2 ** failures++, 3000));
}
