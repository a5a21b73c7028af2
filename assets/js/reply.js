// Written by `python -m tests.typedefs` from lsq_ui/page/reply_types.py.

/**
 * A column of the table. `name` and `unit` are its heading, in two parts.
 * @typedef {object} GridColumn
 * @property {string} id
 * @property {string} name
 * @property {string} unit
 * @property {string} kind
 * @property {string} role
 * @property {string[]} levels
 * @property {string} formula
 * @property {string} problem
 */

/**
 * A row. Its cells, their faults and the old values of changed ones are by column's id.
 * @typedef {object} GridRow
 * @property {number} number
 * @property {Record<string, string>} cells
 * @property {Record<string, string>} rounded
 * @property {Record<string, string>} faults
 * @property {Record<string, string>} changed
 * @property {boolean} isLeftOut
 * @property {boolean} isMoved
 */

/**
 * What the grid shows. `notes` and `reading` are HTML.
 * @typedef {object} GridTable
 * @property {string} title
 * @property {boolean} isOwn
 * @property {string} numbering
 * @property {number} rowCount
 * @property {GridColumn[]} columns
 * @property {GridWindow} window
 * @property {string} notes
 * @property {string} reading
 */

/**
 * Some rows of the table, from row `first` on.
 * @typedef {object} GridWindow
 * @property {number} first
 * @property {GridRow[]} rows
 */

/**
 * One of the page's three areas. `tabs` and `html` are HTML.
 * @typedef {object} AreaReply
 * @property {import("./types").Figure[]} plots
 * @property {string} tabs
 * @property {string} html
 */

/**
 * An edit that Undo can take back: the links around it, and its row and column's id if it has any.
 * @typedef {object} UndoStep
 * @property {string} before
 * @property {string} after
 * @property {string[]} cell
 */

/**
 * A scene, and all that the page shows of it. A drag's frame leaves out what is not required.
 * @typedef {object} Reply
 * @property {string} link
 * @property {string} step
 * @property {string} title
 * @property {string} file
 * @property {Record<string, string>} problems
 * @property {string[]} ignored
 * @property {boolean} tall
 * @property {Record<string, AreaReply>} areas
 * @property {string} result
 * @property {string} notice
 * @property {Record<string, [number, number][]>} frames
 * @property {boolean} coarse
 * @property {boolean} retry
 * @property {import("./types").ReplayData} [replay]
 * @property {GridTable} [table]
 * @property {UndoStep[]} [steps]
 * @property {string[]} [reset]
 * @property {string} [credit]
 * @property {Record<string, unknown[]>} [controls]
 */

/**
 * A reply at rest, and what it answers. There is no reply if the question needs patience.
 * @typedef {object} Answer
 * @property {number} number
 * @property {string[]} edited
 * @property {Reply | null} reply
 */

export {};
