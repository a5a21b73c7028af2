// The table as the server last told it, and the rows that have been fetched.

import { credentials } from "../conversation/address.js";
import { post } from "../dom.js";

/** @typedef {import("../reply.js").GridTable} GridTable */
/** @typedef {import("../reply.js").GridRow} GridRow */

const MOST_ROWS_KEPT = 5000;
const ASK_AGAIN_MS = 2000;

/** @type {GridTable} */
const NO_TABLE = {
  title: "",
  isOwn: false,
  numbering: "Row",
  rowCount: 0,
  columns: [],
  window: { first: 0, rows: [] },
  notes: "",
  reading: "",
};

export let table = NO_TABLE;
/** @type {Map<number, GridRow>} */
const rows = new Map();
let isFetching = false;

/** @param {number} row */
export const rowAt = (row) => rows.get(row);

/** @param {import("../reply.js").GridWindow} window */
function keep(window) {
  if (rows.size > MOST_ROWS_KEPT) rows.clear();
  for (const [place, row] of window.rows.entries()) rows.set(window.first + place, row);
}

/** @param {GridTable | undefined} next */
export function setTable(next) {
  table = next ?? NO_TABLE;
  rows.clear();
  keep(table.window);
}

/**
 * Fetches what is missing of the rows in sight, one request at a time.
 * @param {() => [first: number, last: number]} inSight
 * @param {() => void} show
 */
export async function fetchRows(inSight, show) {
  const [first, last] = inSight();
  let missing = Math.max(first, 0);
  while (rows.has(missing)) missing++;
  if (isFetching || missing > last || missing >= table.rowCount) return;
  isFetching = true;
  const asked = table;
  const response = await post("table/rows", { ...credentials(), top_row: missing }).catch(() => null);
  const window = response?.ok && (await response.json().catch(() => null));
  isFetching = false;
  if (window && asked === table) keep(window);
  if (window?.rows.length) show();
  setTimeout(fetchRows, window?.rows.length ? 0 : ASK_AGAIN_MS, inSight, show);
}
