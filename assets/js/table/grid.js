// Draws the table with dash-ag-grid. The grid holds no data: each cell asks rows.js and outbox.js what it shows.

import { byId, element, site } from "../dom.js";
import { tableView } from "../session.js";
import { lastUnsentRow, unsentText } from "./outbox.js";
import { fetchRows, rowAt, table } from "./rows.js";

/** @typedef {import("./ag-grid").Api} Api */
/** @typedef {import("./ag-grid").CellParams} CellParams */
/** @typedef {import("../reply.js").GridColumn} GridColumn */

export const NUMBERS = "numbers"; // the id of the column of row numbers
const GRID_ID = "table-cells";
const SPARE_ROWS = 25; // blank ones at the end, to type in
const [FEWEST_LETTERS, MOST_LETTERS] = [5, 19]; // that a column has room for, at least

const MOST_HEADING_LETTERS = 14;
const DIGIT_PX = 8.2;
const PADDING_PX = 14;
const FEWEST_DIGITS = 3;
const ROW_PX = matchMedia("(pointer: coarse)").matches ? 36 : 26;
const [HEADER_PX, TALL_HEADER_PX] = [42, 60]; // with a heading on one line, and on two

/** @type {Api | undefined} */
let api;
let shownColumns = "";
/** @type {Map<string, number>} */
const longest = new Map();
let shownCount = 0;
let reach = 0; // the furthest row that the cursor has been in

/**
 * @param {number} row
 * @param {string} id
 */
export const textAt = (row, id) => unsentText(row, id) ?? rowAt(row)?.cells[id] ?? "";

/**
 * What there is to say about a cell, beyond its text.
 * @param {number} row
 * @param {string} id
 */
export function remarkAt(row, id) {
  const known = unsentText(row, id) === undefined ? rowAt(row) : undefined;
  const old = known?.changed[id];
  return [
    known?.faults[id],
    old !== undefined && (old ? `Changed from ${old}.` : "Added by hand."),
    known?.isLeftOut && "Left out of the fit.",
    known?.isMoved && "This point was moved or removed on a plot.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {number} row
 * @param {string} id
 */
export const cellElement = (row, id) =>
  byId("table-grid").querySelector(`[row-index="${row}"] > [col-id="${CSS.escape(id)}"]`);

/** @param {number} row */
export const numberOf = (row) => rowAt(row)?.number ?? (table.numbering === "Row" ? row + 1 : "");

/** @param {GridColumn} column */
const headingOf = ({ name, unit }) => (unit ? `${name} (${unit})` : name);

/** @param {{ described: GridColumn }} props */
function Heading({ described }) {
  const { createElement } = window.React;
  const { id, role, kind, formula, problem, levels } = described;
  const heading = headingOf(described);
  const baseline = role === "x" && levels.length > 0 && `baseline ${levels[0]}`;
  const detail = formula ? `= ${formula}` : baseline || (!role && kind !== "number" && kind);
  return createElement(
    "button",
    { "data-column": id, title: `${heading}: ${problem || "rename, give a unit, and more"}`, tabIndex: -1 },
    createElement("b", { className: problem && "problem" }, heading),
    createElement(
      "small",
      null,
      role && createElement("span", { className: "role" }, role),
      detail && ` ${detail}`,
    ),
  );
}

/**
 * The grid redraws a cell only if its value has changed, so the value includes the marks.
 * @param {(row: number) => [text: string, classes: Record<string, unknown>, title: string]} look
 */
function drawnBy(look) {
  /** @param {CellParams} params */
  const cellRenderer = ({ value }) => {
    const [text, className, title] = JSON.parse(value ?? '["", "", ""]');
    return window.React.createElement("span", { className, title }, text);
  };
  /** @param {CellParams} params */
  const valueGetter = ({ node }) => {
    const [text, classes, title] = look(node.rowIndex);
    return JSON.stringify([
      text,
      Object.keys(classes)
        .filter((name) => classes[name])
        .join(" "),
      title,
    ]);
  };
  return { cellRenderer, valueGetter, sortable: false, suppressMovable: true };
}

/**
 * Enough for a word of its heading, and for the longest cell that it has shown.
 * @param {GridColumn} column
 */
function lettersOf(column) {
  const words = headingOf(column).split(" ");
  const texts = [
    ...words.map((word) => word.slice(0, MOST_HEADING_LETTERS)),
    ...table.window.rows.map(({ cells, rounded }) => rounded[column.id] ?? cells[column.id]),
  ];
  const most = Math.max(longest.get(column.id) ?? FEWEST_LETTERS, ...texts.map(({ length }) => length));
  longest.set(column.id, most);
  return Math.min(most, MOST_LETTERS);
}

/** Another table has come on screen. */
export const forgetWidths = () => longest.clear();

/**
 * @param {GridColumn} column
 * @param {number} letters
 */
function definition(column, letters) {
  const { id } = column;
  return {
    colId: id,
    headerName: headingOf(column),
    headerComponent: Heading,
    headerComponentParams: { described: column },
    flex: 1,
    minWidth: letters * DIGIT_PX + PADDING_PX,
    ...drawnBy((row) => {
      const known = rowAt(row);
      const isSent = unsentText(row, id) === undefined;
      const classes = {
        words: column.kind === "category",
        computed: column.formula,
        faulty: isSent && known?.faults[id],
        changed: known?.isMoved || (known && id in known.changed),
        "left-out": known?.isLeftOut,
      };
      return [(isSent && known?.rounded[id]) || textAt(row, id), classes, remarkAt(row, id)];
    }),
  };
}

/** @param {number} digits */
function numbersDefinition(digits) {
  return {
    colId: NUMBERS,
    headerName: table.numbering,
    pinned: "left",
    resizable: false,
    width: digits * DIGIT_PX + PADDING_PX,
    ...drawnBy((row) => {
      const known = rowAt(row);
      const title = known ? (known.isLeftOut ? "Put this row back" : "Leave this row out") : "";
      return [String(numberOf(row)), { switch: known, "left-out": known?.isLeftOut }, title];
    }),
  };
}

/** @returns {[first: number, last: number]} */
const inSight = () => [api?.getFirstDisplayedRowIndex() ?? 0, api?.getLastDisplayedRowIndex() ?? 0];

function scrolled() {
  tableView.topRow = Math.max(inSight()[0], 0);
  fetchRows(inSight, draw);
}

function grow() {
  const count = Math.max(table.rowCount, lastUnsentRow() + 1, reach + 1) + SPARE_ROWS;
  if (count !== shownCount) api?.setRowCount(count, true);
  shownCount = count;
}

export function draw() {
  if (!api) return;
  const digits = Math.max(String(table.rowCount + SPARE_ROWS).length, FEWEST_DIGITS);
  const letters = table.columns.map(lettersOf);
  const columns = JSON.stringify([table.columns, table.numbering, digits, letters]);
  if (columns !== shownColumns) {
    const definitions = table.columns.map((column, place) => definition(column, letters[place]));
    api.setGridOption("columnDefs", [numbersDefinition(digits), ...definitions]);
    const wraps = table.columns.some((column, place) => headingOf(column).length > letters[place]);
    api.setGridOption("headerHeight", wraps ? TALL_HEADER_PX : HEADER_PX);
    byId("table-sheet").classList.toggle("wrapping", wraps);
    api.refreshHeader();
  }
  shownColumns = columns;
  grow();
  api.refreshCells();
  scrolled();
}

/**
 * @param {number} row
 * @param {string} id
 */
export function bringIntoSight(row, id) {
  reach = row;
  grow();
  api?.ensureIndexVisible(row);
  api?.ensureColumnVisible(id);
}

export const rowsInAPage = () => Math.floor((byId("table-grid").clientHeight - HEADER_PX) / ROW_PX);

function loadLibrary() {
  return new Promise((onload, onerror) => {
    document.head.append(element("script", { src: site.root + site.grid, onload, onerror }));
  });
}

/** @param {() => void} moved is called when cells may be in other places */
export async function startGrid(moved) {
  await loadLibrary();
  const dashGridOptions = {
    rowHeight: ROW_PX,
    headerHeight: HEADER_PX,
    animateRows: false,
    suppressCellFocus: true, // cursor.js has the focus
    suppressHeaderFocus: true,
    suppressScrollOnNewData: true,
    maxBlocksInCache: 20,
  };
  const props = { id: GRID_ID, rowModelType: "infinite", dashGridOptions, style: { height: "100%" } };
  await new Promise((isReady) => {
    // Once the grid is ready it asks, as it would ask Dash, for its first rows.
    const setProps = (/** @type {object} */ changed) => "getRowsRequest" in changed && isReady(null);
    const grid = window.React.createElement(window.dash_ag_grid.AgGrid, { ...props, setProps });
    window.ReactDOM.createRoot(byId("table-grid")).render(grid);
  });
  api = await window.dash_ag_grid.getApiAsync(GRID_ID);
  api.setGridOption("datasource", {
    /** @param {import("./ag-grid").RowsParams} asked */
    getRows({ startRow, endRow, successCallback }) {
      successCallback(
        Array.from({ length: endRow - startRow }, () => ({})),
        shownCount,
      );
    },
  });
  api.addEventListener("viewportChanged", scrolled);
  new MutationObserver(moved).observe(byId("table-grid"), {
    childList: true,
    subtree: true,
    attributeFilter: ["style"],
  });
  byId("table-grid").addEventListener("scroll", moved, { capture: true });
  shownCount = 0;
  draw();
}
