// The dcc.Graph of each plot. Dash keeps a graph once it has made it, and plots that come and go borrow it.

import { element, sleep } from "../dom.js";

/** @typedef {import("../dash").PlotlyElement} PlotlyElement */

const LOOK_AGAIN_MS = 8;

/** @type {Map<string, (revision: number) => void>} by plot, what asks Dash for a graph's next figure */
export const slots = new Map();
/** @type {Map<string, HTMLElement>} */
const holders = new Map();

/** @param {string} name of a plot */
export function holderOf(name) {
  const holder = holders.get(name) ?? element("div", { className: "graph", ariaHidden: "true" });
  holders.set(name, holder);
  return holder;
}

/**
 * Has Dash draw this revision of a plot. Gives Plotly's element, or null if the revision was outdated first.
 * @param {string} name
 * @param {number} revision
 * @param {() => boolean} isWanted
 */
export async function drawGraph(name, revision, isWanted) {
  slots.get(name)?.(revision);
  while (isWanted() && slots.has(name)) {
    await sleep(LOOK_AGAIN_MS); // dcc.Graph does not say when it has drawn
    const graph = /** @type {PlotlyElement | null} */ (holderOf(name).querySelector(".js-plotly-plot"));
    if (graph?.layout?.meta === revision) return graph;
  }
  return null;
}
