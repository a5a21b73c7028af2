// One plot on the page. The canvas shows each new state at once; Plotly takes over when things are still.

import { download, element } from "../dom.js";
import { showCaption } from "./caption.js";
import { measure } from "./geometry.js";
import { paint } from "./painter.js";
import { CONFIG, loadPlotly, toImage, toPlotly } from "./plotly.js";
import { toSolid } from "./solid.js";
import { forgetTheme } from "./theme.js";

const SETTLE_MS = 220;
const TOOLS = [
  ["+", "Zoom in", (plot) => plot.magnify(0.6)],
  ["−", "Zoom out", (plot) => plot.magnify(1 / 0.6)],
  ["PNG", "Save as PNG", (plot) => plot.save("png")],
  ["SVG", "Save as SVG", (plot) => plot.save("svg")],
  ["⤢", "Fill the screen", (plot) => plot.toggleFill()],
];

export const plots = new Map(); // those on the page, by id
export const holds = new Set(); // reasons why Plotly must wait, such as a drag or the player
export const shared = { prepared: null, runs: [] };

/** By a figure's `gesture`: `press`, `hover`, `leave`, `key`, `box` and `hint`, each optional. */
export const gestures = {};

let settleTimer;

export function settleSoon(delay = SETTLE_MS) {
  clearTimeout(settleTimer);
  settleTimer = setTimeout(async () => {
    const Plotly = await loadPlotly().catch(() => null); // without it the canvas simply stays
    const next = [...plots.values()].find((plot) => plot.isPainted);
    if (!Plotly || !next || holds.size) return;
    const timer = settleTimer;
    await next.settle(Plotly);
    if (timer === settleTimer) settleSoon(10); // one at a time, so that input is never kept waiting long
  }, delay);
}

export function redrawAll() {
  forgetTheme();
  for (const plot of plots.values()) plot.draw();
}

const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const plot = plots.get(target.parentElement.id);
    if (plot?.geometry && (target.clientWidth !== plot.geometry.width || target.clientHeight !== plot.geometry.height)) plot.draw();
  }
});

export class Plot {
  zoom = null;
  decorate = null; // (traces, geometry) => traces: what a gesture or the player adds
  isPainted = false;

  constructor(id) {
    this.canvas = element("canvas");
    this.graph = element("div", { className: "graph", ariaHidden: "true" });
    this.stage = element("div", { className: "stage" }, this.graph, this.canvas);
    this.caption = element("figcaption");
    const tools = TOOLS.map(([text, title, use]) => element("button", { title, ariaLabel: title, onclick: () => use(this) }, text));
    this.element = element("figure", { id, className: "plot" }, this.caption, this.stage, element("div", { className: "tools" }, ...tools));
    this.stage.addEventListener("dblclick", () => this.zoom && this.zoomTo(null));
    sizes.observe(this.stage);
  }

  /** For making a picture of a figure that is not on the page. */
  static offPage(figure) {
    const plot = new Plot(figure.id);
    sizes.unobserve(plot.stage);
    plot.show(figure);
    return plot;
  }

  get gesture() {
    return this.figure.extras.solid ? {} : (gestures[this.figure.gesture] ?? {});
  }

  show(figure, moving = false) {
    const axes = (each) => JSON.stringify([each?.x, each?.y]);
    if (axes(figure) !== axes(this.figure)) this.zoom = null;
    this.figure = figure;
    this.decorate = null;
    if (moving && this.geometry) return;
    const { key, hint = "" } = this.gesture;
    Object.assign(this.stage, { role: key ? "application" : "img", ariaLabel: `${figure.alt} ${hint}`, tabIndex: key ? 0 : -1 });
    if (this.stage.dataset.gesture !== figure.gesture) this.stage.dataset.gesture = figure.gesture;
  }

  get ranges() {
    return this.zoom ?? { x: this.figure.x.range, y: this.figure.y.range };
  }

  traces(geometry) {
    return this.decorate?.(this.figure.traces, geometry) ?? this.figure.traces;
  }

  /** In motion the size and margins are taken as they were, which also spares the browser a layout. */
  draw(moving = false) {
    const steady = moving ? this.geometry : null;
    const measured = () => measure(this.figure, this.ranges, steady?.width ?? this.stage.clientWidth, steady?.height ?? this.stage.clientHeight, steady);
    this.geometry = measured();
    let traces = this.traces(this.geometry);
    if (!steady && showCaption(this.caption, this.figure.title, traces)) traces = this.traces((this.geometry = measured()));
    paint(this.canvas, this.figure, traces, this.geometry);
    this.version = {};
    this.element.classList.toggle("settled", false);
    this.graph.classList.toggle("covered", true);
    this.isPainted = true;
    settleSoon();
  }

  described(geometry = this.geometry) {
    if (this.figure.extras.solid && shared.prepared) return toSolid(this.figure, geometry, shared.prepared, shared.runs);
    return toPlotly(this.figure, this.traces(geometry), geometry, this.element.isConnected && shared.prepared, !this.gesture.drags);
  }

  async settle(Plotly) {
    const [version, isNew] = [this.version, !this.graph.on];
    if (this.geometry.width > 20 && this.geometry.height > 20) {
      this.graph.classList.remove("covered");
      await Plotly.react(this.graph, { ...this.described(), config: CONFIG });
      if (!this.figure.extras.solid) Plotly.Fx.unhover(this.graph);
      if (isNew) this.graph.on?.("plotly_relayout", (change) => this.boxed(change));
      if (version === this.version) this.element.classList.add("settled");
    }
    if (version === this.version) this.isPainted = false;
  }

  boxed(change) {
    const range = (axis) => (`${axis}axis.range[0]` in change ? [0, 1].map((end) => change[`${axis}axis.range[${end}]`]) : null);
    if (!range("x") && !range("y")) return;
    const box = { x: range("x") ?? this.ranges.x, y: range("y") ?? this.ranges.y };
    if (this.gesture.box) this.gesture.box(this, box);
    this.zoomTo(this.gesture.box ? null : box);
  }

  zoomTo(ranges) {
    const isUsable = ([low, high]) => high - low > 1e-13 * Math.abs(high) && high - low < 1e140;
    if (ranges && !(isUsable(ranges.x) && isUsable(ranges.y))) return;
    this.zoom = ranges;
    this.draw();
  }

  magnify(factor) {
    const scaled = ([low, high]) => [-1, 1].map((side) => (low + high) / 2 + (side * factor * (high - low)) / 2);
    this.zoomTo({ x: scaled(this.ranges.x), y: scaled(this.ranges.y) });
  }

  toggleFill() {
    this.element.classList.toggle("filling");
    this.draw();
  }

  /** With all that is drawn over it, and never smaller than suits a page. */
  image(format) {
    const [width, height] = [Math.max(this.geometry?.width ?? 0, 640), Math.max(this.geometry?.height ?? 0, 380)];
    return toImage(this.described(measure(this.figure, this.ranges, width, height)), this.figure.title, format);
  }

  async save(format) {
    const type = format === "svg" ? "image/svg+xml" : "image/png";
    download(new Blob([await this.image(format)], { type }), `${this.figure.id}.${format}`);
  }

  remove() {
    sizes.unobserve(this.stage);
    this.version = null;
    this.element.remove();
    setTimeout(() => window.Plotly?.purge(this.graph), SETTLE_MS); // slow with many markers, so after the next picture
  }
}
