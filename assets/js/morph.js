// Changes a panel in place, so that a reply disturbs no typing, no click and no open fold.

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/**
 * @param {Element} old
 * @param {Element} wanted
 */
function copyAttributes(old, wanted) {
  const draft = old instanceof HTMLInputElement && old.value !== old.defaultValue ? old.value : null;
  const wasOpened = old.hasAttribute("data-opened");
  for (const name of old.getAttributeNames())
    if (!wanted.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    // A fold opens when the server first asks, and is then the user's to close.
    if (name === "open" && wasOpened) continue;
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && draft === null) old.value = old.defaultValue;
  if (old instanceof HTMLOptionElement) old.selected = old.defaultSelected;
}

/**
 * Gives `old` the children of `wanted`. A child is known by its id, or else by its place and tag.
 * @param {Node} old
 * @param {Node} wanted
 */
export function morph(old, wanted) {
  for (const [place, child] of [...wanted.childNodes].entries()) {
    const candidates = [...old.childNodes].slice(place, idOf(child) ? undefined : place + 1);
    const match = candidates.findIndex(
      (node) => node.nodeName === child.nodeName && idOf(node) === idOf(child),
    );
    if (match < 0) {
      old.insertBefore(child.cloneNode(true), candidates[0] ?? null);
      continue;
    }
    for (const passed of candidates.slice(0, match)) passed.remove();
    const kept = candidates[match];
    if (kept instanceof Element && child instanceof Element) {
      copyAttributes(kept, child);
      morph(kept, child);
    } else if (kept.nodeValue !== child.nodeValue) {
      kept.nodeValue = child.nodeValue;
    }
  }
  for (const extra of [...old.childNodes].slice(wanted.childNodes.length)) extra.remove();
}
