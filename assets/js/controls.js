// What the sidebar's controls show while the hand is ahead of the server.

import * as unanswered from "./conversation/unanswered.js";
import { on } from "./dom.js";
import { isSettled, preview } from "./session.js";

/**
 * Sliders that a gesture module follows by itself, with no request until release.
 * @type {Record<string, (values: number[]) => void>}
 */
export const localSliders = {};

/** @type {{ name: string, texts: string[] } | null} the control that a drag is moving */
let dragged = null;
/** @type {(() => void) | null} */
let releaseSlider = null;
let isKeyHeld = false;
/** @type {Set<() => void>} */
const followers = new Set();

/** @param {string} name */
export const aheadOfServer = (name) => (dragged?.name === name ? dragged.texts : unanswered.textsOf(name));

/**
 * Moves a control without telling Dash, which is too slow for every frame.
 * @param {string} name
 * @param {(number | string)[]} values
 */
export function mirror(name, values) {
  dragged = { name, texts: values.map(String) };
  for (const follow of followers) follow();
}

/** @param {() => void} follow is called when `aheadOfServer` may have changed */
export function watchControls(follow) {
  followers.add(follow);
  return () => void followers.delete(follow);
}

unanswered.watch(() => {
  if (!releaseSlider || !isSettled()) dragged = null;
  for (const follow of followers) follow();
});

/**
 * @param {string} name
 * @param {string[]} texts
 * @param {() => void} onRelease
 */
export function slide(name, texts, onRelease) {
  releaseSlider = onRelease;
  mirror(name, texts);
  if (localSliders[name]) localSliders[name](texts.map(Number));
  else preview([[name, texts]]);
}

function release() {
  const finish = releaseSlider;
  [releaseSlider, isKeyHeld] = [null, false];
  finish?.();
}

// A held arrow key is a drag, though each of its steps fires a change event.
on("keydown", "input[type=range]", (_, { repeat }) => {
  isKeyHeld = repeat;
});
on("change", "input[type=range]", () => isKeyHeld || release());
on("keyup", "input[type=range]", () => isKeyHeld && release());
on("focusout", "input[type=range]", () => isKeyHeld && release());
// A drag that ends where it began fires no change event.
for (const type of ["pointerup", "pointercancel"])
  document.addEventListener(type, release, { capture: true });

/** Enters what has been typed in a box, before something else happens that would not move the focus. */
export function finishTyping() {
  const box = document.activeElement;
  if (box instanceof HTMLInputElement && box.type === "text") box.blur();
}

on("pointerdown", "button, select, input[type=range], .stage", finishTyping);
