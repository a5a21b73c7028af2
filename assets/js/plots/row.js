// Plots side by side that share the first one's y axis. The stylesheet says where, with --shared-axis.

/** @import { Plot } from "./plot.js" */

/** @typedef {{ isFirst: boolean, titles: string[], width: number }} Row Its x titles and its least width. */

/** @type {(plot: Plot, plots: Iterable<Plot>) => import("./geometry.js").Neighbours} */
export function placeInRow({ element, figure }, plots) {
  const row = [...plots].filter((plot) => plot.element.parentElement === element.parentElement);
  const isAlike = row.every((plot) => JSON.stringify(plot.figure.y) === JSON.stringify(figure.y));
  if (row.length < 2 || !isAlike || !getComputedStyle(element).getPropertyValue("--shared-axis")) return {};
  return {
    row: {
      isFirst: !element.previousElementSibling,
      titles: row.map((plot) => plot.figure.x.title),
      width: Math.min(...row.map((plot) => plot.stage.clientWidth)),
    },
  };
}
