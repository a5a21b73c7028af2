// Small helpers for the document and the server.

import { morph } from "./morph.js";

/** @param {string} id of an element that the layout holds */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** What the server says of itself, in `_head` of lsq_ui/server/application.py. */
export const site =
  /** @type {Record<"root" | "plotly" | "grid" | "plainSettings" | "mostEdits", string>} */ (
    find("meta[name=lsq]")?.dataset
  );

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Listens on the document, so that it keeps working when the page's parts are replaced.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type
 * @param {string} selector
 * @param {(target: HTMLElement, event: DocumentEventMap[Type]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target) handle(/** @type {HTMLElement} */ (target), event);
  });
}

/**
 * What buttons with a `data-command`, and keys, can do. Each module adds its own.
 * @type {Record<string, () => unknown>}
 */
export const commands = {};

/** @param {string} name */
export const dialog = (name) => /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));

/** @type {Window["dash_clientside"]["set_props"]} */
export const setProps = (id, props) => window.dash_clientside.set_props(id, props);

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : "Something went wrong.");

/** @type {WeakMap<HTMLElement, string>} */
const shownHtml = new WeakMap();

/**
 * Shows HTML that the server's templates have escaped. Focus stays in the same place.
 * @param {HTMLElement} container
 * @param {string} html
 */
export function setHtml(container, html, again = false) {
  if (shownHtml.get(container) === html && !again) return;
  shownHtml.set(container, html);
  if (container.querySelector(":scope > [data-morphs]"))
    return morph(container, element("template", { innerHTML: html }).content);
  const focusable = () =>
    /** @type {HTMLElement[]} */ ([...container.querySelectorAll("button, select, input, summary")]);
  const place = focusable().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  container.innerHTML = html;
  if (place >= 0) focusable()[place]?.focus();
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return fetch(site.root + path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * The response, or an error whose message is fit to show.
 * @param {string} path
 * @param {object} body
 */
export async function postOrExplain(path, body) {
  const response = await post(path, body).catch(() => {
    throw new Error("The server cannot be reached. Try again in a moment.");
  });
  if (response.ok) return response;
  const { refused } = await response.json().catch(() => ({}));
  throw new Error(refused ?? "The server could not do that.");
}

const DOWNLOAD_KEPT_MS = 60_000;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/**
 * Browser storage. Where that is turned off, using it throws or it is null, and memory stands in.
 * @param {"localStorage" | "sessionStorage"} kind
 * @returns {Record<string, string | undefined>}
 */
export function storage(kind) {
  try {
    return window[kind] ?? {};
  } catch {
    return {};
  }
}
