// Where everything stands in a plot. The painter, Plotly and the gestures all take it from here.

/** @import { Figure, Geometry, Ranges, Stacking } from "../types.js" */

import { clamp } from "../numbers.js";
import { shortened, widest, wrapped } from "./labels/text.js";
import { MOST_TICKS, ticks } from "./labels/ticks.js";
import { fontSize } from "./theme.js";

export const TICK = 4;
export const MINOR_TICK = 2;
export const BAR = { gap: 10, width: 12 };
export const LINE_SPACING = 1.3; // ems, as Plotly has it
const SMALLEST_SIDE = 20; // pixels
const ROUGH_MARGINS = 7; // ems, left and right together

/**
 * A figure that is handed in takes a second line before it cuts its y title short.
 * @type {(figure: Figure, pixels: number) => string[]}
 */
function titleLines({ y: { title }, extras }, pixels) {
  const [first, ...rest] = extras.stack && title.includes(" ") ? wrapped(title, pixels) : [];
  return (rest.length ? [first, rest.join(" ")] : [title]).map((line) => shortened(line, pixels));
}

/** @param {Figure} figure */
function rightMargin({ colorbar }) {
  const em = fontSize();
  if (!colorbar) return Math.ceil(em);
  const labelWidth = Math.max(widest(colorbar.ticks.map(([, text]) => text)), 3.4 * em);
  return Math.ceil(BAR.gap + BAR.width + labelWidth + 8);
}

/**
 * @param {Figure} figure
 * @param {Ranges} ranges
 * @param {number} width
 * @param {number} height
 * @param {Geometry | null} [steady] An earlier one whose margins are kept, so that a drag does not twitch.
 * @param {Stacking} [stacking]
 * @returns {Geometry}
 */
export function measure(figure, ranges, width, height, steady, { leastLeft = 0, isAbove = false } = {}) {
  const em = fontSize();
  const top = Math.ceil(0.6 * em);
  // Whether names are turned settles the height, which the margins across depend on in turn.
  const names = figure.x.names?.length
    ? ticks(figure.x, ranges.x, width - ROUGH_MARGINS * em, () => 0)
    : null;
  const xLabelHeight = names?.isTurned ? widest(names.labels) : em;
  const bottomMargin = Math.ceil(TICK + 2 + (isAbove ? 0 : xLabelHeight + 1.5 * em));
  const tall = Math.max(height - top - bottomMargin, SMALLEST_SIDE);
  const yTicks = ticks(figure.y, ranges.y, tall, () => clamp(tall / 4, 1.1 * em, 2.2 * em));
  const yLabelWidth = widest(yTicks.labels);

  const yTitle = titleLines(figure, tall + 2 * em);
  const yTitleWidth = (1.7 + (yTitle.length - 1) * LINE_SPACING) * em;
  const ownLeft = Math.ceil(Math.max(yLabelWidth, 1.7 * em) + TICK + yTitleWidth);
  let left = Math.max(ownLeft, leastLeft);
  let wide = Math.max(width - left - rightMargin(figure), SMALLEST_SIDE);
  if (steady?.width === width && steady.height === height) {
    left = steady.left;
    wide = steady.wide;
  } else if (figure.square && wide > tall) {
    left += Math.round((wide - tall) / 2);
    wide = tall;
  }
  const xLabelGap = Math.min(wide / MOST_TICKS, 1.6 * em);
  const xTicks = names ?? ticks(figure.x, ranges.x, wide, (labels) => widest(labels) + xLabelGap);

  const [x0, x1] = ranges.x;
  const [y0, y1] = ranges.y;
  return {
    width,
    height,
    left,
    ownLeft,
    top,
    wide,
    tall,
    ranges,
    xTicks: isAbove ? { ...xTicks, labels: xTicks.labels.map(() => "") } : xTicks,
    yTicks,
    xLabelHeight,
    yLabelWidth,
    xTitle: isAbove ? "" : shortened(figure.x.title, wide),
    yTitle,
    yTitleShift: Math.max(leastLeft - ownLeft, 0),
    px: (x) => left + ((x - x0) / (x1 - x0)) * wide,
    py: (y) => top + ((y1 - y) / (y1 - y0)) * tall,
    xAt: (px) => x0 + ((px - left) / wide) * (x1 - x0),
    yAt: (py) => y1 - ((py - top) / tall) * (y1 - y0),
    xPerPixel: (x1 - x0) / wide,
    yPerPixel: (y1 - y0) / tall,
  };
}
