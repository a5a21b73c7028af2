// The figure as it is handed in: its title, its key, and its residuals below on the same x axis.

/** @import { Framed, Geometry } from "../../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

import { withBarsShaped } from "../bars.js";
import { measure } from "../geometry.js";
import { font, wrapped } from "../labels/text.js";
import { drawAxes, drawInside } from "../painter.js";
import { colour, fontFamily, fontSize } from "../theme.js";
import { drawLegend, legendInRows, legendInside } from "./legend.js";

const MARGIN = 6; // pixels
const TITLE = { scale: 1.15, line: 1.5, boldWidening: 1.1 }; // the first two in ems
const RESIDUALS_SHARE = 0.24; // of the height inside the axes
const LEGEND_SHARE = 0.36; // of the whole height, at most

/** @type {(plots: Framed[], width: number, height: number) => Geometry[]} */
function measureStack(plots, width, height) {
  /** @type {(heights: number[], leastLeft: number) => Geometry[]} */
  const measureAll = (heights, leastLeft) =>
    plots.map(({ figure, ranges }, i) => ({
      ...measure(figure, ranges, width, heights[i], null, {
        leastLeft,
        isAbove: i < plots.length - 1,
        isOnSheet: true,
      }),
      isForPaper: true,
    }));
  const margins = measureAll([height, height], 0).map((each) => each.height - each.tall);
  const inside = height - margins.reduce((sum, margin) => sum + margin);
  const shares = plots.length > 1 ? [1 - RESIDUALS_SHARE, RESIDUALS_SHARE] : [1];
  const heights = shares.map((share, i) => margins[i] + share * inside);
  return measureAll(heights, Math.max(...measureAll(heights, 0).map((each) => each.left)));
}

/**
 * Returns the height that it took.
 * @type {(pen: Pen, title: string, width: number) => number}
 */
function drawTitle(pen, title, width) {
  const em = fontSize();
  const lines = wrapped(title, width / TITLE.scale / TITLE.boldWidening);
  pen.font = `bold ${TITLE.scale * em}px ${fontFamily()}`;
  pen.fillStyle = colour("ink");
  pen.textAlign = "center";
  for (const [i, line] of lines.entries()) pen.fillText(line, width / 2, (TITLE.scale + i * TITLE.line) * em);
  return lines.length * TITLE.line * em;
}

/** @type {(pen: Pen, plots: Framed[], width: number, height: number) => void} */
export function drawSheet(pen, plots, wholeWidth, wholeHeight) {
  const { figure } = plots[0];
  pen.fillStyle = colour("panel");
  pen.fillRect(0, 0, wholeWidth + 1, wholeHeight + 1);
  pen.translate(MARGIN, MARGIN);
  const width = wholeWidth - 2 * MARGIN;
  const titleHeight = drawTitle(pen, figure.title, width);
  const height = wholeHeight - 2 * MARGIN - titleHeight;
  pen.translate(0, titleHeight);
  pen.font = font();

  let geometries = measureStack(plots, width, height);
  const inside = legendInside(figure, geometries[0]);
  if (!inside) {
    const { left, wide } = geometries[0];
    const legend = legendInRows(figure, wide, LEGEND_SHARE * height);
    drawLegend(pen, legend, left + (wide - legend.width) / 2, 0);
    pen.translate(0, legend.height);
    geometries = measureStack(plots, width, height - legend.height);
  }
  for (const [i, geometry] of geometries.entries()) {
    const traces = plots[i].figure.traces.map((trace) => withBarsShaped(trace, geometry));
    drawAxes(pen, geometry);
    drawInside(pen, traces, geometry);
    if (inside && i === 0) drawLegend(pen, inside.legend, inside.x, inside.y);
    pen.translate(0, geometry.height);
  }
}
