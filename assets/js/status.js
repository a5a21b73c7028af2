// The strip that says what the page is waiting for, or what went wrong.

import { byId, element } from "./dom.js";

const messages = new Map();
const warnings = new Set();

export function showStatus() {
  byId("status")?.replaceChildren(...messages.values());
}

/** `topic` names the message, so that its owner can replace or clear it. `progress` null is "unknown". */
export function say(topic, text, { progress, action, onAction } = {}) {
  let message = messages.get(topic);
  if (message?.dataset.text !== text) {
    message = element("p", { className: progress === undefined ? "caution" : "" }, text);
    message.dataset.text = text;
    if (progress !== undefined) message.append(element("progress", { ariaLabel: "Progress" }));
    if (action) message.append(element("button", { onclick: onAction }, action));
    messages.set(topic, message);
    showStatus();
  }
  if (progress != null) message.querySelector("progress").value = progress;
}

export function clear(topic) {
  if (messages.delete(topic)) showStatus();
}

/** Says what came of the user's last action, until it is dismissed or they do something else. */
export function warn(topic, text, offer = null) {
  clear(topic);
  warnings.add(topic);
  say(topic, text, offer ?? {});
  messages.get(topic).append(element("button", { onclick: () => clear(topic) }, "Dismiss"));
}

export const clearWarnings = () => warnings.forEach(clear);

/** Dims the plots and results, which are not those of the current settings. */
export function markStale(isStale) {
  if (document.body.hasAttribute("data-stale") !== isStale) document.body.toggleAttribute("data-stale", isStale);
}

let speaking;

/** Tells a screen reader, once things have been still for a moment. */
export function announce(text) {
  clearTimeout(speaking);
  speaking = setTimeout(() => (byId("spoken").textContent = text), 600);
}
