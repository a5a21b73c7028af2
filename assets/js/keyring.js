// What this tab remembers of the files that it has opened, the latest first: each one's key, name and last
// scene. A file that another replaces stays here, so that Back finds it. lsq_ui/uploads/keys.py explains tags.

import { storage } from "./dom.js";

/** @typedef {{ key: string, tag: string, name?: string, shared?: string, saved?: string }} HeldFile */

const MOST_FILES = 50;
const LONGEST_TEXT = 5000; // of an edit
const saved = storage("sessionStorage");

/** @param {string} address */
const parameters = (address) => new URLSearchParams(address.replace("#", "&"));
/** @param {string} link */
export const tagOf = (link) => parameters(link).get("file") ?? "";
/** @param {string} tag */
export const recordOf = (tag) => tag.slice(0, 8);
/** @param {string} tag */
const contentOf = (tag) => tag.slice(8, 14);
/** @param {string} tag */
export const revisionOf = (tag) => tag.slice(20);
/** @param {string} tag */
const unrevised = (tag) => tag.slice(0, 20);
/**
 * @param {string} tag
 * @param {string} other
 */
export const haveSameContent = (tag, other) => Boolean(contentOf(tag)) && contentOf(tag) === contentOf(other);

/** @returns {HeldFile[]} */
function held() {
  if (saved.files) return JSON.parse(saved.files);
  return saved.upload ? [{ key: saved.upload, shared: saved.shared, tag: "" }] : []; // format 1 kept no tag
}

/**
 * @param {string} name
 * @param {string} text
 */
function save(name, text) {
  try {
    saved[name] = text;
  } catch {
    // The browser's quota is spent. Scenes are in its history as well.
  }
}

/**
 * The file that a scene uses, if it is this tab's.
 * @param {string} link
 */
export function fileOf(link) {
  const tag = tagOf(link);
  if (!tag) return undefined;
  return held().find((file) => (file.tag ? recordOf(file.tag) === recordOf(tag) : !contentOf(tag)));
}

/**
 * The scene's own key, that of the file that an edit could turn to, and that of its last copy, whose
 * corrections go over to it.
 * @param {string} link
 */
export function keysFor(link) {
  const [latest, ...earlier] = held();
  const copy = earlier.find((file) => haveSameContent(file.tag, latest.tag));
  const keys = [fileOf(link), latest, copy, ...earlier].flatMap((file) => file?.key ?? []);
  return [...new Set(keys)].slice(0, 3).join(" ");
}

/**
 * Adds a file, or adds to what is known of it, and makes it the latest.
 * @param {string} key
 * @param {Partial<HeldFile>} facts
 */
export function hold(key, facts = {}) {
  const files = held();
  const file = { ...files.find((each) => each.key === key), key, ...facts };
  save("files", JSON.stringify([file, ...files.filter((each) => each.key !== key)].slice(0, MOST_FILES)));
}

/** @param {string} key */
export const isHeld = (key) => held().some((file) => file.key === key);
/** @param {HeldFile} file */
export const copiesOf = (file) =>
  held().filter(({ key, tag }) => key === file.key || haveSameContent(tag, file.tag));

/** @param {HeldFile} file */
export function forget({ key, tag }) {
  save("files", JSON.stringify(held().filter((file) => file.key !== key)));
  for (const name of Object.keys(saved)) {
    if (name === `scene:${key}` || (tag && name.startsWith(`reading:${recordOf(tag)}`))) delete saved[name];
  }
}

/** @param {string} link */
export function noteScene(link) {
  const file = fileOf(link);
  if (!file) return;
  hold(file.key);
  save(`scene:${file.key}`, link);
}

/**
 * The last scene of the latest file, or of the latest with this tag's content.
 * @param {string} [tag]
 */
export function lastScene(tag) {
  const file = held().find((each) => !tag || haveSameContent(each.tag, tag));
  return saved[`scene:${file?.key}`] ?? "";
}

/** Whether any table holds changes that are neither in the file that it was opened from nor in a saved one. */
export function hasUnsavedTyping() {
  const files = held().map((file) => ({ ...file, tag: tagOf(saved[`scene:${file.key}`] ?? "") }));
  // A file that is opened again takes its corrections along.
  const isLatest = (/** @type {HeldFile} */ file) =>
    file === files.find((each) => haveSameContent(each.tag, file.tag));
  return files.some((file) => isLatest(file) && ![file.saved, ""].includes(revisionOf(file.tag)));
}

/**
 * The edit that shows a file, with the choices of an earlier scene. With no tag, it is that scene's file.
 * @param {string} tag
 * @param {string} scene
 * @returns {[name: string, texts: string[]]}
 */
export function fileEdit(tag, scene) {
  return ["data", ["upload", tag, ...inPieces(scene)]];
}

/**
 * A long text as the texts of an edit.
 * @param {string} text
 * @returns {string[]}
 */
export const inPieces = (text) => text.match(new RegExp(`.{1,${LONGEST_TEXT}}`, "gsu")) ?? [];

// How a file was read travels in the address, so that a report's link can read it in the same way again.

/** @param {string} link */
export const readingOf = (link) => saved[`reading:${unrevised(tagOf(link))}`] ?? "";
/**
 * @param {string} tag
 * @param {string | null} reading
 */
export const noteReading = (tag, reading) => reading && save(`reading:${unrevised(tag)}`, reading);

/**
 * Notes the reading in an address, and returns the rest.
 * @param {string} address
 */
export function takeReading(address) {
  noteReading(tagOf(address), parameters(address).get("reading"));
  return address.replace(/[#&]reading=[^&]*/, "");
}
