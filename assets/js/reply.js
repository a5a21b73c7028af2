// Written by `python -m tests.typedefs` from lsq_ui/page/reply_types.py.

/**
 * One of the page's three areas. `tabs` and `html` are HTML.
 * @typedef {object} AreaReply
 * @property {import("./types").Figure[]} plots
 * @property {string} tabs
 * @property {string} html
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
