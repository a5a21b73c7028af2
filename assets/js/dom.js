// Small helpers for the document and the server.

export const byId = (id) => document.getElementById(id);
export const site = document.querySelector("meta[name=lsq]").dataset;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Listens on the document, so that it keeps working when the page's parts are replaced. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** What buttons with a `data-command`, and keys, can do. Each module adds its own. */
export const commands = {};

const shownHtml = new WeakMap();
const FOCUSABLE = "button, select, input, summary";

/** Shows HTML that the server's templates have escaped. Focus stays in the same place. */
export function setHtml(container, html, again = false) {
  if (shownHtml.get(container) === html && !again) return;
  shownHtml.set(container, html);
  const place = [...container.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  container.innerHTML = html;
  if (place >= 0) container.querySelectorAll(FOCUSABLE)[place]?.focus();
}

/** Resolves once `find` finds something. Dash renders some time after it is asked to. */
export function whenFound(find, within = document.documentElement) {
  return new Promise((resolve) => {
    const look = () => {
      const found = find();
      if (!found) return;
      observer.disconnect();
      resolve(found);
    };
    const observer = new MutationObserver(look);
    observer.observe(within, { childList: true, subtree: true });
    look();
  });
}

export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return fetch(site.root + path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** The response, or an error whose message is fit to show. */
export async function postOrExplain(path, body) {
  const response = await post(path, body).catch(() => {
    throw new Error("The server cannot be reached. Try again in a moment.");
  });
  if (response.ok) return response;
  const { refused } = await response.json().catch(() => ({}));
  throw new Error(refused ?? "The server could not do that.");
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Browser storage that an embedding page or a privacy setting may have turned off. */
export function storage(kind) {
  try {
    return window[kind];
  } catch {
    return {};
  }
}
