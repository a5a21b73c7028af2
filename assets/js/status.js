// The strip that says what the page is waiting for, or what went wrong.

import { byId, element } from "./dom.js";

/**
 * @typedef {object} Offer
 * @property {number | null} [progress]
 * @property {string} [action]
 * @property {() => void} [onAction]
 * @property {string} [otherAction]
 * @property {() => void} [onOtherAction]
 */

const ANNOUNCE_AFTER_MS = 600;

/** @type {Map<string, HTMLElement>} */
const messages = new Map();
/** @type {Set<string>} */
const warnings = new Set();

const showStatus = () => byId("status").replaceChildren(...messages.values());

/**
 * @param {string} topic names the message, so that its owner can replace or clear it
 * @param {string} text
 * @param {Offer} offer where a `progress` of null is "unknown"
 */
export function say(topic, text, { progress, action, onAction, otherAction, onOtherAction } = {}) {
  let message = messages.get(topic);
  if (message?.dataset.text !== text) {
    message = element("p", { className: progress === undefined ? "caution" : "" }, text);
    message.dataset.text = text;
    if (progress !== undefined) message.append(element("progress", { ariaLabel: "Progress" }));
    if (action) message.append(element("button", { onclick: onAction }, action));
    if (otherAction) message.append(element("button", { onclick: onOtherAction }, otherAction));
    messages.set(topic, message);
    showStatus();
  }
  if (typeof progress === "number")
    message.querySelector("progress")?.setAttribute("value", String(progress));
}

/** @param {string} topic */
export function clear(topic) {
  if (messages.delete(topic)) showStatus();
}

/**
 * Says what came of the user's last action, until it is dismissed or they do something else.
 * @param {string} topic
 * @param {string} text
 * @param {Offer} [offer]
 */
export function warn(topic, text, offer) {
  clear(topic);
  warnings.add(topic);
  say(topic, text, offer);
  messages.get(topic)?.append(element("button", { onclick: () => clear(topic) }, "Dismiss"));
}

export const clearWarnings = () => warnings.forEach(clear);

/**
 * Dims the plots and results, which are not those of the current settings.
 * @param {boolean} isStale
 */
export function markStale(isStale) {
  if (document.body.hasAttribute("data-stale") !== isStale)
    document.body.toggleAttribute("data-stale", isStale);
}

let speaking = 0;

/**
 * Tells a screen reader, once things have been still for a moment.
 * @param {string} text
 */
export function announce(text) {
  clearTimeout(speaking);
  speaking = setTimeout(() => byId("spoken").replaceChildren(text), ANNOUNCE_AFTER_MS);
}
