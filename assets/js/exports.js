// The Export dialog.

import { credentials } from "./conversation/address.js";
import { byId, commands, dialog, download, messageOf, on, postOrExplain } from "./dom.js";
import { current, figuresOf } from "./page.js";
import { Plot, plots, stacked } from "./plots/plot.js";
import { showFigureExport } from "./plots/sheet/dialog.js";
import { sheetSvg } from "./plots/sheet/files.js";
import { isSettled, peek, whenSettled } from "./session.js";
import { sharedAddress } from "./sharing.js";

const NEWLINE = 10;
const REPORT_FIGURE = { width: 18, height: 10, type: 9 }; // centimetres and points, as one_page.css lays it out
const CUT_OFF = "The connection was lost, so nothing was saved. Try again.";

/** The plots on screen, then those of the Grid and Check steps that differ from them. */
async function reportPlots() {
  const sheet = stacked();
  if (sheet.length) {
    // The title is the report's heading, and a zoom would hide points that it lists.
    const untitled = sheet.map(({ figure }) => new Plot({ ...figure, title: "" }));
    return [{ alt: sheet[0].figure.alt, svg: sheetSvg(untitled, REPORT_FIGURE) }];
  }
  /** @type {import("./types").Edit[][]} */
  const others = [
    [["step", "grid"]],
    [
      ["step", "check"],
      ["tab", ""],
    ],
  ];
  const chosen = current?.coarse ? [] : [...plots.values()];
  for (const edits of current?.coarse ? [[], ...others] : others) {
    for (const figure of figuresOf(await peek(edits))) {
      /** @param {Plot} plot */
      const repeats = ({ figure: { id, alt } }) =>
        id === figure.id && (id === "scatter" || alt === figure.alt);
      if (!chosen.some(repeats)) chosen.push(new Plot(figure));
    }
  }
  return Promise.all(chosen.map(async (plot) => ({ alt: plot.figure.alt, svg: await plot.image("svg") })));
}

/** @param {Response} response */
async function* pieces(response) {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) yield piece.value;
  } catch {
    throw new Error(CUT_OFF);
  }
}

/**
 * A long export sends lines of progress. Then comes a refusal, or a line about the file and its bytes.
 * @param {Response} response
 * @param {(message: { waiting?: boolean }) => void} report
 */
async function fileAfterProgress(response, report) {
  const decoder = new TextDecoder();
  const content = [];
  let line = "";
  /** @type {{ name?: string, type?: string, size?: number, refused?: string, waiting?: boolean }} */
  let message = {};
  for await (let piece of pieces(response)) {
    while (!message.name && piece.length) {
      const end = piece.includes(NEWLINE) ? piece.indexOf(NEWLINE) + 1 : piece.length;
      line += decoder.decode(piece.subarray(0, end), { stream: true });
      piece = piece.subarray(end);
      if (!line.endsWith("\n")) break;
      message = JSON.parse(line);
      line = "";
      if (message.refused) throw new Error(message.refused);
      report(message);
    }
    content.push(piece);
  }
  const file = new File(content, message.name ?? "", { type: message.type });
  if (file.size !== message.size) throw new Error(CUT_OFF);
  return file;
}

/** @param {Response} response */
async function fileAtOnce(response) {
  const content = [];
  for await (const piece of pieces(response)) content.push(piece);
  const name = response.headers.get("Content-Disposition")?.split("filename=")[1] ?? "";
  return new File(content, name, { type: response.headers.get("Content-Type") ?? "" });
}

commands.export = () => {
  byId("export-note").textContent = stacked().length ? "" : "Each plot has its own PNG and SVG buttons.";
  showFigureExport();
  dialog("export").showModal();
};

on("click", "[data-export]", async ({ dataset: { export: kind } }) => {
  const note = byId("export-note");
  /** @param {{ waiting?: boolean }} message */
  function report({ waiting }) {
    const text = waiting ? "Waiting for other long jobs on the server…" : "Preparing…";
    if (note.textContent !== text) note.textContent = text; // or a screen reader would repeat it
  }
  if (!isSettled()) note.textContent = "Waiting for the server to take your last change…";
  await whenSettled();
  report({});
  try {
    const extras = kind === "report" ? { address: sharedAddress(), plots: await reportPlots() } : {};
    const response = await postOrExplain(`export/${kind}?progress`, { ...credentials(), ...extras });
    const isReady = response.headers.has("Content-Disposition");
    const file = await (isReady ? fileAtOnce(response) : fileAfterProgress(response, report));
    download(file, file.name);
    note.textContent = `Saved ${file.name}.`;
  } catch (error) {
    note.textContent = messageOf(error);
  }
});
