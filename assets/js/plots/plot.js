// One plot on the page. The canvas shows each new state at once; its dcc.Graph takes over when things are still.

import { download, element } from "../dom.js";
import { withBarsShaped } from "./bars.js";
import { showCaption } from "./caption.js";
import { measure } from "./geometry.js";
import { drawGraph, holderOf, slots } from "./graphs.js";
import { paint } from "./painter.js";
import { loadPlotly, toImage, toPlotly } from "./plotly.js";
import { placeInRow } from "./row.js";
import { saveSheet } from "./sheet/files.js";
import { toSolid } from "./solid.js";
import { forgetTheme, onPaper } from "./theme.js";

/** @typedef {import("../types").Figure} Figure */
/** @typedef {import("../types").Geometry} Geometry */
/** @typedef {import("../types").Range} Range */
/** @typedef {import("../types").Ranges} Ranges */

const SETTLE_MS = 220;
const BETWEEN_PLOTS_MS = 10;
const SMALLEST_GRAPH = 20; // pixels
const SMALLEST_IMAGE = { width: 640, height: 380 };
const ZOOM = 0.6;
const NARROWEST_ZOOM = 1e-13; // as a share of the axis's values, below which ticks run out of digits
const WIDEST_ZOOM = 1e140;
const TOUCH_EVENTS = ["touchstart", "touchmove", "touchend"];
const BLANK = { data: [], layout: { width: SMALLEST_GRAPH, height: SMALLEST_GRAPH } };

/** @type {[text: string, title: string, use: (plot: Plot) => void][]} */
const TOOLS = [
  ["+", "Zoom in", (plot) => plot.magnify(ZOOM)],
  ["−", "Zoom out", (plot) => plot.magnify(1 / ZOOM)],
  ["PNG", "Save as PNG", (plot) => plot.save("png")],
  ["SVG", "Save as SVG", (plot) => plot.save("svg")],
  ["⤢", "Fill the screen", (plot) => plot.toggleFill()],
];

/** @type {Map<string, Plot>} those on the page, by id */
export const plots = new Map();
/** @type {Set<string>} reasons why Plotly must wait, such as a drag or the player */
export const holds = new Set();
/** @type {{ prepared: import("../prepared.js").Prepared | null, runs: import("../types").Run[] }} */
export const shared = { prepared: null, runs: [] };
/** @type {Record<string, import("../types").Gesture>} by a figure's `gesture` */
export const gestures = {};

/** @type {WeakSet<Element>} */
const listenedTo = new WeakSet();
let settleTimer = 0;
let revisions = 0;

/** The figure of Fit my data, and then its residuals if it has any. */
export const stacked = () =>
  ["above", "below"].flatMap((stack) =>
    [...plots.values()].filter((plot) => plot.figure.extras.stack === stack),
  );

export function settleSoon(delay = SETTLE_MS) {
  clearTimeout(settleTimer);
  const timer = setTimeout(async () => {
    const hasPlotly = await loadPlotly().catch(() => null); // without it the canvas simply stays
    const next = [...plots.values()].find((plot) => plot.isPainted);
    if (!hasPlotly || !next || holds.size || timer !== settleTimer) return;
    await next.settle();
    // One at a time, so that input is never kept waiting long.
    if (timer === settleTimer) settleSoon(BETWEEN_PLOTS_MS);
  }, delay);
  settleTimer = timer;
}

/**
 * The clientside callback whose output is a dcc.Graph's figure.
 * @param {number} revision
 * @param {string} name
 */
export function figureOf(revision, name) {
  const { data, layout } = plots.get(name)?.described() ?? BLANK;
  return { data, layout: { ...layout, meta: revision } };
}

export function redrawAll() {
  forgetTheme();
  for (const plot of plots.values()) plot.draw();
}

const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const plot = plots.get(target.parentElement?.id ?? "");
    if (!plot?.geometry) continue;
    if (target.clientWidth !== plot.geometry.width || target.clientHeight !== plot.geometry.height)
      plot.draw();
  }
});

export class Plot {
  /** @type {Ranges | null} */
  zoom = null;
  /** @type {import("../types").Decoration | null} what a gesture or the player adds */
  decorate = null;
  /** From the first `draw`. */
  geometry = /** @type {Geometry} */ (/** @type {unknown} */ (undefined));
  isPainted = false; // and Plotly has yet to take over
  revision = 0;

  /** @param {Figure} figure */
  constructor(figure) {
    this.figure = figure;
    this.canvas = element("canvas");
    this.stage = element("div", { className: "stage" }, this.canvas);
    this.caption = element("figcaption");
    const buttons = TOOLS.map(([text, title, use]) =>
      element("button", { title, ariaLabel: title, onclick: () => use(this) }, text),
    );
    const tools = element("div", { className: "tools" }, ...buttons);
    this.element = element("figure", { id: figure.id, className: "plot" }, this.caption, this.stage, tools);
    this.stage.addEventListener("dblclick", () => this.zoom && this.zoomTo(null));
    for (const type of TOUCH_EVENTS)
      this.stage.addEventListener(type, (event) => this.shareTouch(event), { capture: true, passive: false });
  }

  /**
   * A finger scrolls the page unless it holds a handle. Plotly would take it to zoom or turn the plot,
   * and may do so only where the plot fills the screen.
   * @param {Event} event
   */
  shareTouch(event) {
    if (holds.has("drag") && event.cancelable) event.preventDefault();
    if (!this.isFilling) event.stopPropagation();
  }

  get isFilling() {
    return this.element.classList.contains("filling");
  }

  /** @param {Figure} figure */
  static onPage(figure) {
    const plot = new Plot(figure);
    plot.stage.prepend(holderOf(figure.id));
    sizes.observe(plot.stage);
    plots.set(figure.id, plot);
    return plot;
  }

  /** @returns {import("../types").Gesture} */
  get gesture() {
    return this.figure.extras.solid ? {} : (gestures[this.figure.gesture] ?? {});
  }

  /** @param {Figure} figure */
  show(figure, moving = false) {
    /** @param {Figure} each */
    const axes = (each) => JSON.stringify([each.x, each.y]);
    if (axes(figure) !== axes(this.figure)) {
      this.zoom = null;
      if (this.partner) this.partner.zoom = null;
    }
    this.figure = figure;
    this.decorate = null;
    if (moving && this.geometry) return;
    const { key, hint = "" } = this.gesture;
    Object.assign(this.stage, {
      role: key ? "application" : "img",
      ariaLabel: `${figure.alt} ${hint}`,
      tabIndex: key ? 0 : -1,
    });
    const { stack = "" } = figure.extras;
    if (this.element.dataset.stack !== stack) this.element.dataset.stack = stack;
    if (this.stage.dataset.gesture !== figure.gesture) this.stage.dataset.gesture = figure.gesture;
  }

  get ranges() {
    return this.zoom ?? { x: this.figure.x.range, y: this.figure.y.range };
  }

  /** @returns {Plot | undefined} The plot above or below that shares this one's x axis. */
  get partner() {
    const { stack } = this.figure.extras;
    return stack ? stacked().find((plot) => plot !== this) : undefined;
  }

  /** @returns {import("../types").Stacking} */
  get stacking() {
    const { partner } = this;
    if (this.isFilling) return {};
    if (!partner) return placeInRow(this, plots.values());
    return { leastLeft: partner.geometry?.ownLeft, isAbove: this.figure.extras.stack === "above" };
  }

  /** @param {Geometry} geometry */
  traces(geometry) {
    const own = this.gesture.traces?.(this.figure, geometry) ?? this.figure.traces;
    const traces = this.decorate?.(own, geometry) ?? own;
    return traces.map((trace) => withBarsShaped(trace, geometry));
  }

  /** In motion the size and margins are taken as they were, which also spares the browser a layout. */
  draw(moving = false) {
    const ownLeft = this.geometry?.ownLeft;
    const steady = moving ? this.geometry : null;
    const measured = () => {
      const { width, height } = steady ?? { width: this.stage.clientWidth, height: this.stage.clientHeight };
      return measure(this.figure, this.ranges, width, height, steady, this.stacking);
    };
    this.geometry = measured();
    let traces = this.traces(this.geometry);
    if (!steady && showCaption(this.caption, this.figure, traces)) {
      this.geometry = measured(); // a new caption may have taken another line
      traces = this.traces(this.geometry);
    }
    paint(this.canvas, this.figure, traces, this.geometry);
    this.cover();
    this.isPainted = true;
    const { partner, geometry } = this;
    if (ownLeft !== geometry.ownLeft && partner?.geometry && partner.geometry.left !== geometry.left)
      partner.draw(moving);
    settleSoon();
  }

  /** Shows the canvas in place of Plotly, until the next `draw` has settled. */
  cover() {
    this.revision = ++revisions;
    this.isPainted = false;
    this.element.classList.toggle("settled", false);
    holderOf(this.figure.id).classList.toggle("covered", true);
  }

  described(geometry = this.geometry) {
    if (this.figure.extras.solid && shared.prepared)
      return toSolid(this.figure, geometry, shared.prepared, shared.runs);
    return toPlotly(
      this.figure,
      this.traces(geometry),
      geometry,
      this.element.isConnected ? shared.prepared : null,
      !this.gesture.drags,
    );
  }

  async settle() {
    const { revision, figure } = this;
    const isLatest = () => revision === this.revision;
    if (Math.min(this.geometry.width, this.geometry.height) > SMALLEST_GRAPH) {
      holderOf(figure.id).classList.remove("covered");
      const graph = await drawGraph(figure.id, revision, isLatest);
      if (graph && isLatest()) this.uncover(graph);
    }
    if (isLatest()) this.isPainted = false;
  }

  /** @param {import("../dash").PlotlyElement} graph */
  uncover(graph) {
    const { id, extras } = this.figure;
    if (!extras.solid) window.Plotly.Fx.unhover(graph);
    // Not through `relayoutData`, which would miss the same box drawn twice.
    if (!listenedTo.has(graph)) graph.on("plotly_relayout", (change) => plots.get(id)?.boxed(change));
    listenedTo.add(graph);
    this.element.classList.add("settled");
  }

  /** @param {Record<string, number>} change */
  boxed(change) {
    /** @type {(axis: string) => Range | null} */
    const range = (axis) => {
      const [low, high] = [0, 1].map((end) => change[`${axis}axis.range[${end}]`]);
      return low === undefined ? null : [low, high];
    };
    if (!range("x") && !range("y")) return;
    const box = { x: range("x") ?? this.ranges.x, y: range("y") ?? this.ranges.y };
    this.gesture.box?.(this, box);
    this.zoomTo(this.gesture.box ? null : box);
  }

  /** @param {Ranges | null} ranges */
  zoomTo(ranges) {
    /** @param {Range} range */
    const isUsable = ([low, high]) =>
      high - low > NARROWEST_ZOOM * Math.abs(high) && high - low < WIDEST_ZOOM;
    if (ranges && !(isUsable(ranges.x) && isUsable(ranges.y))) return;
    this.zoom = ranges;
    this.draw();
    const { partner } = this;
    if (!partner) return;
    partner.zoom = ranges && { x: ranges.x, y: partner.ranges.y };
    partner.draw();
  }

  /** @param {number} factor */
  magnify(factor) {
    /** @type {(range: Range) => Range} */
    const scaled = ([low, high]) => {
      const [middle, half] = [(low + high) / 2, (factor * (high - low)) / 2];
      return [middle - half, middle + half];
    };
    this.zoomTo({ x: scaled(this.ranges.x), y: scaled(this.ranges.y) });
  }

  toggleFill() {
    this.element.classList.toggle("filling");
    this.draw();
  }

  /**
   * With all that is drawn over it, and never smaller than suits a page.
   * @param {"png" | "svg"} format
   */
  image(format) {
    const width = Math.max(this.geometry?.width ?? 0, SMALLEST_IMAGE.width);
    const height = Math.max(this.geometry?.height ?? 0, SMALLEST_IMAGE.height);
    return onPaper(() =>
      toImage(this.described(measure(this.figure, this.ranges, width, height)), this.figure.title, format),
    );
  }

  /** @param {"png" | "svg"} format */
  async save(format) {
    if (this.figure.extras.stack) {
      await saveSheet(stacked(), format);
      return;
    }
    const type = format === "svg" ? "image/svg+xml" : "image/png";
    download(new Blob([await this.image(format)], { type }), `${this.figure.id}.${format}`);
  }

  remove() {
    const { id } = this.figure;
    sizes.unobserve(this.stage);
    plots.delete(id);
    this.revision = 0;
    this.element.remove();
    // Emptying a graph is slow with many markers, so it comes after the next picture.
    const wasDrawn = holderOf(id).hasChildNodes();
    if (wasDrawn) setTimeout(() => plots.has(id) || slots.get(id)?.(++revisions), SETTLE_MS);
  }
}
