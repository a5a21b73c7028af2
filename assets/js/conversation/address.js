// The scene's link, and its place in the address bar and the history.

import { keysFor, noteScene, readingOf, tagOf, takeReading } from "../keyring.js";

const RUN_OF_EDITS_MS = 700;
const LONGEST_KEY = 100;

let link = "";
let sharedKey = ""; // of someone else's file
let lastEdit = { subject: "", time: 0 };

export const currentLink = () => link;
export const credentials = () => ({ link, upload: keysFor(link), shared: sharedKey });

export function addressWith(shared = sharedKey) {
  const given = Object.entries({ shared, reading: readingOf(link) }).filter(([, text]) => text);
  const extras = new URLSearchParams(given).toString();
  const joint = link.includes("#") ? "&" : "#";
  return location.origin + location.pathname + link + (extras && joint + extras);
}

export function readAddress() {
  link = takeReading(location.search + location.hash);
  sharedKey = new URLSearchParams(location.hash.slice(1)).get("shared")?.slice(0, LONGEST_KEY) ?? "";
}

/**
 * dcc.Location can only add to the history, and a run of key presses on one control should be one entry.
 * @param {import("../reply.js").Reply} reply
 * @param {string[]} edited
 */
export function writeAddress(reply, edited) {
  if (!reply.file || edited.includes("data") || edited.includes("use_copy")) sharedKey = "";
  const [subject, time] = [edited.join(), performance.now()];
  const isRepeat = subject === lastEdit.subject && time - lastEdit.time < RUN_OF_EDITS_MS;
  const continues = isRepeat && subject !== "step" && reply.file === tagOf(link);
  const method = !edited.length || continues || reply.link === link ? "replaceState" : "pushState";
  lastEdit = { subject, time };
  link = reply.link;
  noteScene(link);
  try {
    history[method](null, "", addressWith());
  } catch {
    // Safari limits how often this may be called. The next reply catches up.
  }
}
