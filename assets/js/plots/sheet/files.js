// The figure as a PNG or an SVG of a true size.

/** @import { Framed } from "../../types.js" */
/** @typedef {{ width: number, height: number, type?: number }} Size In centimetres, and the type in points. */

import { download, element } from "../../dom.js";
import { fontSize, onPaper } from "../theme.js";
import { drawSheet } from "./layout.js";
import { SvgPen } from "./svg-pen.js";

export const CM_PER_INCH = 2.54;
export const DPI = 300;
const POINTS_PER_INCH = 72;
// Type grows with the figure, but more slowly: 8 points in a journal's column, and 11 across a page.
const TYPE = { least: 7, base: 4.3, perCm: 0.42, widestShape: 1.5 };
const PNG_HEADER_BYTES = 33;
// biome-ignore format: PNG's pHYs chunk. Length, name, 11,811 pixels a metre each way (300 dpi), unit, CRC.
const RESOLUTION = Uint8Array.of(
  0, 0, 0, 9,  0x70, 0x48, 0x59, 0x73,  0, 0, 0x2e, 0x23,  0, 0, 0x2e, 0x23,  1,  0x78, 0xa5, 0x3f, 0x76,
);

/** @type {Size} what the Export dialog last set */
export const chosenSize = { width: 16, height: 12 };

/** @param {Size} size */
export function typeSize({ width, height, type }) {
  const suited = TYPE.base + TYPE.perCm * Math.min(width, TYPE.widestShape * height);
  return type ?? Math.max(Math.round(suited), TYPE.least);
}

/** @type {(centimetres: number, dpi?: number) => number} */
export const dots = (centimetres, dpi = DPI) => Math.round((centimetres / CM_PER_INCH) * dpi);

/**
 * The size in the painter's own pixels, which scale with the type.
 * @param {Size} size
 */
function drawnSize(size) {
  const perCm = (POINTS_PER_INCH / CM_PER_INCH) * (fontSize() / typeSize(size));
  return [size.width * perCm, size.height * perCm];
}

/** @type {(plots: Framed[], size: Size) => string} */
export const sheetSvg = (plots, size) =>
  onPaper(() => {
    const [width, height] = drawnSize(size);
    const pen = new SvgPen({
      width: `${size.width}cm`,
      height: `${size.height}cm`,
      viewBox: `0 0 ${width} ${height}`,
    });
    drawSheet(/** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (pen)), plots, width, height);
    return pen.toString();
  });

/** @type {(plots: Framed[], size: Size, dpi: number) => HTMLCanvasElement} */
export const sheetCanvas = (plots, size, dpi) =>
  onPaper(() => {
    const [width, height] = drawnSize(size);
    const canvas = element("canvas", { width: dots(size.width, dpi), height: dots(size.height, dpi) });
    // With `alpha: false` the letters would get the coloured fringes that suit one screen.
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(canvas.width / width, canvas.height / height);
    drawSheet(pen, plots, width, height);
    return canvas;
  });

/** @type {(plots: Framed[], size: Size) => Promise<Blob>} */
async function sheetPng(plots, size) {
  /** @type {Blob | null} */
  const png = await new Promise((resolve) => sheetCanvas(plots, size, DPI).toBlob(resolve));
  if (!png) throw new Error("This browser cannot make so large a picture. Choose a smaller size, or SVG.");
  return new Blob([png.slice(0, PNG_HEADER_BYTES), RESOLUTION, png.slice(PNG_HEADER_BYTES)], png);
}

/**
 * Returns the file's name.
 * @type {(plots: Framed[], format: "png" | "svg") => Promise<string>}
 */
export async function saveSheet(plots, format) {
  const file =
    format === "png"
      ? await sheetPng(plots, chosenSize)
      : new Blob([sheetSvg(plots, chosenSize)], { type: "image/svg+xml" });
  const name = `figure.${format}`;
  download(file, name);
  return name;
}
