// What is on screen, for code that runs only once it is there.

/** @import { Prepared } from "../prepared.js" */
/** @import { DrawnPlot } from "../types.js" */

import { plots, shared } from "../plots/plot.js";

/**
 * @template T
 * @param {T} thing
 * @param {string} name
 * @returns {NonNullable<T>}
 */
function present(thing, name) {
  if (!thing) throw new Error(`The page has no ${name}.`);
  return thing;
}

/** @type {(id: string) => DrawnPlot} */
export const shownPlot = (id) => present(plots.get(id), id);

/** @type {() => Prepared} */
export const shownPrepared = () => present(shared.prepared, "prepared surface");

/** @param {string} selector */
export const shownElement = (selector) =>
  present(/** @type {HTMLElement | null} */ (document.querySelector(selector)), selector);
