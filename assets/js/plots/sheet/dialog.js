// The part of the Export dialog that saves the figure of Fit my data: its size, a preview, and the two formats.

import { byId, element, find, messageOf } from "../../dom.js";
import { whenSettled } from "../../session.js";
import { stacked } from "../plot.js";
import { CM_PER_INCH, chosenSize, DPI, dots, saveSheet, sheetCanvas, typeSize } from "./files.js";

const SIDES = /** @type {const} */ (["width", "height"]);
const LIMITS = { least: 5, most: 50 }; // centimetres
const PREVIEW_DOTS = 1100; // along its longer side
const OWN_SIZE = "Your own size";
/** @type {Record<string, { width: number, height: number } | undefined>} */
const PRESETS = {
  "Page width": { width: 16, height: 12 },
  "Journal column": { width: 8.5, height: 7.5 },
  Slide: { width: 28, height: 15.75 },
  Poster: { width: 36, height: 27 },
};
/** @type {Record<string, number>} in centimetres */
const UNITS = { cm: 1, in: CM_PER_INCH };

/** @type {(label: string, options: string[]) => HTMLSelectElement} */
const menu = (label, options) =>
  element("select", { ariaLabel: label }, ...options.map((text) => element("option", {}, text)));
/** @param {string} label */
const box = (label) => element("input", { type: "text", inputMode: "decimal", ariaLabel: label });

const preset = menu("Size", [...Object.keys(PRESETS), OWN_SIZE]);
const unit = menu("Unit", Object.keys(UNITS));
const boxes = { width: box("Width"), height: box("Height") };
const preview = element("div", { className: "preview", role: "img", ariaLabel: "Preview of the figure" });
const remark = element("p", { role: "status" });
const buttons = /** @type {const} */ (["png", "svg"]).map((format) =>
  element(
    "button",
    { className: "primary", onclick: () => save(format) },
    `Figure as ${format.toUpperCase()}`,
  ),
);

/** @param {number} centimetres */
const inUnit = (centimetres) => String(Number((centimetres / UNITS[unit.value]).toFixed(2)));

/** @param {string} refusal Empty if the size will do. */
function showSize(refusal = "") {
  const { width, height } = chosenSize;
  const facts = `${dots(width)} × ${dots(height)} pixels at ${DPI} dpi, with ${typeSize(chosenSize)}-point type.`;
  remark.textContent = refusal || facts;
  remark.classList.toggle("refused", Boolean(refusal));
  for (const button of buttons) button.disabled = Boolean(refusal);
  if (refusal || !stacked().length) return;
  preview.replaceChildren(
    sheetCanvas(stacked(), chosenSize, (PREVIEW_DOTS * CM_PER_INCH) / Math.max(width, height)),
  );
}

function fillBoxes() {
  for (const side of SIDES) boxes[side].value = inUnit(chosenSize[side]);
  showSize();
}

function readBoxes() {
  const [width, height] = SIDES.map(
    (side) => Number(boxes[side].value.replace(",", ".")) * UNITS[unit.value],
  );
  const [least, most] = [inUnit(LIMITS.least), inUnit(LIMITS.most)];
  /** @param {number} size */
  const isAllowed = (size) => Number(least) <= Number(inUnit(size)) && Number(inUnit(size)) <= Number(most);
  preset.value = OWN_SIZE;
  if (!isAllowed(width) || !isAllowed(height)) {
    showSize(`Give a width and a height from ${least} to ${most} ${unit.value}.`);
    return;
  }
  Object.assign(chosenSize, { width, height });
  showSize();
}

/** @param {"png" | "svg"} format */
async function save(format) {
  await whenSettled();
  byId("export-note").textContent = await saveSheet(stacked(), format).then(
    (name) => `Saved ${name}.`,
    messageOf,
  );
}

preset.onchange = () => {
  Object.assign(chosenSize, PRESETS[preset.value]);
  fillBoxes();
};
unit.onchange = fillBoxes;
for (const side of SIDES) boxes[side].oninput = readBoxes;

/** In Learn it is empty, since each plot there saves itself. */
export async function showFigureExport() {
  const place = find("#figure-export");
  place?.replaceChildren();
  await whenSettled(); // a title may just have been typed
  if (!stacked().length) return;
  const size = element("div", { className: "size" }, preset, boxes.width, "×", boxes.height, unit);
  place?.replaceChildren(preview, size, remark, element("div", { className: "choices" }, ...buttons));
  fillBoxes();
}
