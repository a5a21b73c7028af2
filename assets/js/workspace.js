// The boxes, menus and Copy buttons of the result column, which the server writes as HTML.

import { on } from "./dom.js";
import { commit } from "./session.js";
import { announce, warn } from "./status.js";

const COPIED_SHOWN_MS = 1500;

/**
 * `data-edit` holds the edit's name, and any texts that go before the value.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
function send(field) {
  const [name, ...first] = JSON.parse(field.dataset.edit ?? "");
  commit([[name, [...first, field.value]]]);
}

/** @param {HTMLElement} target */
function enter(target) {
  const box = /** @type {HTMLInputElement} */ (target);
  if (box.value === box.defaultValue) return;
  box.defaultValue = box.value; // no longer a draft
  send(box);
}

on("keydown", "input[data-edit]", (box, { key }) => key === "Enter" && enter(box));
on("focusout", "input[data-edit]", enter);
on("change", "select[data-edit]", (menu) => send(/** @type {HTMLSelectElement} */ (menu)));

on("click", "[data-copy]", (button) => {
  if (!copyText(button.dataset.copy ?? "")) return warn("copy", "The browser would not copy.");
  announce("Copied.");
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), COPIED_SHOWN_MS);
});

/**
 * A page that is served without HTTPS has no `navigator.clipboard`.
 * @param {string} text
 */
function copyText(text) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}
