// The edits that no reply has answered yet, in order. Every question carries them all, because Dash drops
// a reply once a later question is out, and because a question may be lost.

import { site } from "../dom.js";

/** @typedef {[name: string, texts: string[]]} TextEdit */

/** @type {{ number: number, edit: TextEdit }[]} */
let entries = [];
let count = 0;

/** @type {Set<() => void>} */
const watchers = new Set();

/** @param {() => void} watcher */
export function watch(watcher) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export function tellWatchers() {
  for (const watcher of watchers) watcher();
}

/**
 * @param {import("../types").Edit[]} edits
 * @returns {TextEdit[]}
 */
export const asTexts = (edits) => edits.map(([name, value]) => [name, [value].flat().map(String)]);

export const edits = () => entries.map(({ edit }) => edit);
export const isFull = () => entries.length >= Number(site.mostEdits);

/** Numbers a question that carries all edits so far. */
export const latestNumber = () => count;

/** @param {string} name */
export const textsOf = (name) => entries.findLast(({ edit }) => edit[0] === name)?.edit[1];

/**
 * A setting's new value replaces its earlier one, unless an action between them may have used that.
 * @param {TextEdit} edit
 */
export function add(edit) {
  const settings = site.plainSettings.split(" ");
  const lastAction = entries.findLastIndex((entry) => !settings.includes(entry.edit[0]));
  entries = entries.filter((entry, place) => place <= lastAction || entry.edit[0] !== edit[0]);
  entries.push({ number: ++count, edit });
}

/** @param {number} number of the question that was answered */
export function acknowledge(number) {
  entries = entries.filter((entry) => entry.number > number);
}

/** Returns the number of the next question. */
export function forget() {
  entries = [];
  return ++count;
}
