// Where everything stands in a plot. The painter, Plotly and the gestures all take it from here.

/** @import { Axis, Colorbar, Figure, Geometry, Range, Ranges, Stacking, Ticks } from "../types.js" */
/** @typedef {Stacking & { row?: import("./row.js").Row, isOnSheet?: boolean }} Neighbours */

import { clamp } from "../numbers.js";
import { shortened, textWidth, widest, wrapped } from "./labels/text.js";
import { MOST_TICKS, ticks } from "./labels/ticks.js";
import { fontSize } from "./theme.js";

export const TICK = 4;
export const MINOR_TICK = 2;
export const BAR = { gap: 10, width: 12 };
export const LINE_SPACING = 1.3; // ems, as Plotly has it
const SMALLEST_SIDE = 20; // pixels
const ROUGH_MARGINS = 7; // ems, left and right together

/**
 * A title takes a second line before it is cut short.
 * @type {(title: string, pixels: number) => string[]}
 */
function titleLines(title, pixels) {
  const [first = "", ...rest] = wrapped(title, pixels);
  const others = title.slice(title.indexOf(first) + first.length).trim();
  return rest.length ? [first, shortened(others, pixels)] : [title];
}

/**
 * An axis with no title and no names is only the edge of a picture.
 * @param {Axis} axis
 */
const isBare = ({ title, ticks, names }) => !title && ticks === "names" && !names?.length;

/** @param {Ticks} ticks */
const unlabelled = (ticks) => ({ ...ticks, labels: ticks.labels.map(() => "") });

/**
 * How far the labels of an x axis reach past its left and right ends.
 * @type {(ticks: Ticks, range: Range, wide: number) => number[]}
 */
function overhangs({ values, labels, isTurned }, [low, high], wide) {
  const ends = values.flatMap((value, i) => {
    const [middle, half] = [((value - low) / (high - low)) * wide, isTurned ? 0 : textWidth(labels[i]) / 2];
    return [middle - half, middle + half];
  });
  return [-Math.min(0, ...ends), Math.max(wide, ...ends) - wide].map(Math.ceil);
}

/**
 * The colour bar's ticks, or only its two ends if they would crowd each other.
 * @type {(colorbar: Colorbar, geometry: Geometry) => Colorbar["ticks"]}
 */
export function barTicks({ ticks }, { tall }) {
  const closest = Math.min(...ticks.slice(1).map(([place], i) => Math.abs(place - ticks[i][0])));
  return closest * tall >= fontSize() ? ticks : ticks.filter((_, i) => i === 0 || i === ticks.length - 1);
}

/** @param {Figure} figure */
function rightMargin({ colorbar }) {
  const em = fontSize();
  if (!colorbar) return Math.ceil(em);
  const titlePastBar = textWidth(colorbar.title) - BAR.width;
  const labelWidth = Math.max(widest(colorbar.ticks.map(([, text]) => text)), titlePastBar, 3.4 * em);
  return Math.ceil(BAR.gap + BAR.width + labelWidth + 8);
}

/**
 * @param {Figure} figure
 * @param {Ranges} ranges
 * @param {number} width
 * @param {number} height
 * @param {Geometry | null} [steady] An earlier one whose margins are kept, so that a drag does not twitch.
 * @param {Neighbours} [neighbours]
 * @returns {Geometry}
 */
export function measure(figure, ranges, width, height, steady, neighbours = {}) {
  const { leastLeft = 0, isAbove = false, isOnSheet = false, row } = neighbours;
  const em = fontSize();
  const top = Math.ceil(0.6 * em);
  // The names and the title across settle the height, which the margins across depend on in turn.
  const names = figure.x.names?.length
    ? ticks(figure.x, ranges.x, width - ROUGH_MARGINS * em, () => 0)
    : null;
  const xLabelHeight = names?.isTurned ? widest(names.labels) : em;
  const xTitleRoom = row?.width ?? width - (figure.colorbar ? ROUGH_MARGINS + 2 : ROUGH_MARGINS / 2) * em;
  const xTitles = row?.titles ?? [figure.x.title];
  const xTitleLines = Math.max(...xTitles.map((title) => titleLines(title, xTitleRoom).length));
  const xTextHeight = xLabelHeight + (1.5 + (xTitleLines - 1) * LINE_SPACING) * em;
  const bottomMargin = Math.ceil(TICK + 2 + (isAbove || isBare(figure.x) ? 0 : xTextHeight));
  const tall = Math.max(height - top - bottomMargin, SMALLEST_SIDE);

  const hasYText = (row?.isFirst ?? true) && !isBare(figure.y);
  const ownYTicks = ticks(figure.y, ranges.y, tall, () => clamp(tall / 4, 1.1 * em, 2.2 * em));
  const yTicks = hasYText ? ownYTicks : unlabelled(ownYTicks);
  const yLabelWidth = widest(yTicks.labels);
  const pastEachEnd = isOnSheet ? em : top; // on a sheet, no canvas ends just above the residuals
  const yTitle = hasYText ? titleLines(figure.y.title, tall + 2 * pastEachEnd) : [""];
  const yTextWidth = Math.max(yLabelWidth, 1.7 * em) + (1.7 + (yTitle.length - 1) * LINE_SPACING) * em;
  const ownLeft = Math.ceil(TICK + (hasYText ? yTextWidth : 2));

  let left = Math.max(ownLeft, leastLeft);
  let wide = Math.max(width - left - (row ? TICK : rightMargin(figure)), SMALLEST_SIDE);
  const isSteady = steady?.width === width && steady.height === height;
  if (isSteady) {
    left = steady.left;
    wide = steady.wide;
  } else if (figure.square && wide > tall) {
    left += Math.round((wide - tall) / 2);
    wide = tall;
  }
  const xLabelGap = clamp(wide / MOST_TICKS, 0.7 * em, 1.6 * em);
  const xTicks = names ?? ticks(figure.x, ranges.x, wide, (labels) => widest(labels) + xLabelGap);
  if (!isSteady) {
    const [before, after] = overhangs(xTicks, ranges.x, wide);
    const right = Math.min(left + wide, width - after);
    left = Math.max(left, before);
    wide = Math.max(right - left, SMALLEST_SIDE);
  }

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
    xTicks: isAbove ? unlabelled(xTicks) : xTicks,
    yTicks,
    xLabelHeight,
    yLabelWidth,
    xTitle: isAbove ? "" : titleLines(figure.x.title, xTitleRoom).join("\n"),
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
