// As much of a canvas's pen as the painter uses on lines, markers and text. It writes an SVG instead.

const SVG = "http://www.w3.org/2000/svg";
const ANCHORS = { left: "start", center: "middle", right: "end" };
const DECIMALS = 2; // of a pixel
const NOT_IN_XML = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {number[]} values */
const written = (...values) => values.map((value) => Number(value.toFixed(DECIMALS))).join(" ");

/** @type {(tag: string, attributes: Record<string, string | number | false>) => SVGElement} */
function svgElement(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== false) made.setAttribute(name, `${value}`);
  return made;
}

export class SvgPen {
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  lineJoin = "miter";
  globalAlpha = 1;
  font = "";
  /** @type {keyof typeof ANCHORS} */
  textAlign = "left";
  /** @type {number[]} */
  dashes = [];
  #path = "";
  #clips = 0;
  /** @type {object[]} */
  #saved = [];

  /** @param {Record<string, string>} attributes Of the whole picture. */
  constructor(attributes) {
    this.root = this.group = svgElement("svg", attributes);
  }

  toString() {
    return new XMLSerializer().serializeToString(this.root);
  }

  /** @type {(tag: string, attributes: Record<string, string | number | false>) => SVGElement} */
  #add(tag, attributes) {
    const opacity = this.globalAlpha < 1 && tag !== "g" && this.globalAlpha;
    return this.group.appendChild(svgElement(tag, { ...attributes, opacity }));
  }

  /** @param {string} transform */
  #transform(transform) {
    this.group = this.#add("g", { transform });
  }

  save() {
    this.#saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  /** @type {(x: number, y: number) => void} */
  translate(x, y) {
    this.#transform(`translate(${written(x, y)})`);
  }

  /** @type {(x: number, y: number) => void} */
  scale(x, y) {
    this.#transform(`scale(${x} ${y})`);
  }

  /** @param {number} radians */
  rotate(radians) {
    this.#transform(`rotate(${(radians * 180) / Math.PI})`);
  }

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.#path = "";
  }

  closePath() {
    if (this.#path) this.#path += "Z";
  }

  /** @type {(x: number, y: number) => void} */
  moveTo(x, y) {
    this.#path += `M${written(x, y)}`;
  }

  /** @type {(x: number, y: number) => void} */
  lineTo(x, y) {
    this.#path += `${this.#path ? "L" : "M"}${written(x, y)}`;
  }

  /**
   * Always a whole circle.
   * @type {(x: number, y: number, radius: number) => void}
   */
  arc(x, y, radius) {
    /** @param {number} across */
    const half = (across) => `a${written(radius, radius, 0, 1, 0, across, 0)}`;
    this.#path += `M${written(x - radius, y)}${half(2 * radius)}${half(-2 * radius)}Z`;
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  rect(x, y, width, height) {
    this.#path += `M${written(x, y)}h${written(width)}v${written(height)}h${written(-width)}Z`;
  }

  clip() {
    const id = `clip-${++this.#clips}`;
    this.#add("clipPath", { id }).append(svgElement("path", { d: this.#path }));
    this.group = this.#add("g", { "clip-path": `url(#${id})` });
  }

  fill() {
    if (this.#path) this.#add("path", { d: this.#path, fill: this.fillStyle });
  }

  stroke() {
    if (!this.#path) return;
    this.#add("path", {
      d: this.#path,
      fill: "none",
      stroke: this.strokeStyle,
      "stroke-width": this.lineWidth,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": written(...this.dashes) || false,
    });
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  fillRect(x, y, width, height) {
    this.beginPath();
    this.rect(x, y, width, height);
    this.fill();
  }

  /** @param {string} text */
  measureText(text) {
    ruler.font = this.font;
    return ruler.measureText(text);
  }

  /** @type {(text: string, x: number, y: number) => void} */
  fillText(text, x, y) {
    if (!text) return;
    // Word and other editors do not read the `font` shorthand.
    const [, weight = false, size, family] = this.font.match(/^(?:(bold) )?(\S+)px (.+)$/) ?? [];
    this.#add("text", {
      x: written(x),
      y: written(y),
      fill: this.fillStyle,
      "font-family": family,
      "font-size": size,
      "font-weight": weight,
      "text-anchor": ANCHORS[this.textAlign],
    }).textContent = text.replace(NOT_IN_XML, " ");
  }
}
