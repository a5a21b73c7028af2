// The same figure in Plotly's terms, for hover, zoom and export.

import { element, site } from "../dom.js";
import { BAR, barTicks, MINOR_TICK, TICK } from "./geometry.js";
import { colour, fontFamily, fontSize, HALO, lineWidth, markerSize, opacity, ramp, SHADES } from "./theme.js";

/** @typedef {import("../types").Axis} Axis */
/** @typedef {import("../types").Figure} Figure */
/** @typedef {import("../types").Geometry} Geometry */
/** @typedef {import("../types").Trace} Trace */
/** @typedef {import("../dash").Props} Props */
/** @typedef {import("../prepared.js").Prepared} Prepared */
/** @typedef {{ figure: Figure, geometry: Geometry, prepared: Prepared | null, hover: string }} Surroundings */

const HOVER_DIGITS = 5;

/** @type {Promise<import("../dash").Plotly> | null} */
let loading = null;

/**
 * Plotly is large, and the first picture does not need it. dcc.Graph uses this copy: its own has an address
 * that browsers may not keep, and is not asked for again after a failure.
 */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(element("script", { src: site.root + site.plotly, onload, onerror: reject }));
  }).catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}

/**
 * Plotly reads some HTML in any text, and templates in hover text. Column names must stay text.
 * @param {string} text
 */
export const plain = (text) => text.replace(/[&<>%$]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/**
 * Whether a place on this axis is not the value that it stands for.
 * @param {Axis} axis
 */
const isMapped = ({ ticks }) => ticks === "log" || ticks === "names";

/** @type {(axis: Axis, place: number) => string} */
function valueAt({ names, shelf }, place) {
  if (names?.length) return plain(names[Math.round(place)] ?? "");
  return shelf && place < shelf.edge ? shelf.label : String(Number((10 ** place).toPrecision(HOVER_DIGITS)));
}

/**
 * @param {Figure} figure
 * @param {"x" | "y"} axis
 */
function hoverText(figure, axis) {
  if (isMapped(figure[axis])) return `${plain(figure[axis].title)} %{customdata.${axis}}`;
  const [low, high] = figure[axis].range;
  const digits = Math.min(Math.ceil(Math.log10(Math.max(-low, high) / (high - low))) + 5, 15);
  return `${plain(figure[axis].title)} %{${axis}:.${digits}~g}`;
}

/** @param {string} role */
export const colourScale = (role) => ramp(role).map((stop, i, stops) => [i / (stops.length - 1), stop]);
/**
 * @template T
 * @param {number} rows
 * @param {number} columns
 * @param {(column: number, row: number) => T} at
 */
export const rowsOf = (rows, columns, at) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => at(column, row)));

/**
 * @param {import("../types").RasterTrace} trace
 * @param {Surroundings} around
 */
function heatmap(trace, { figure, geometry, hover, prepared }) {
  const { shades, rows, columns, across, up } = trace;
  /** @type {Props} */
  const made = {
    type: "heatmap",
    z: rowsOf(rows, columns, (column, row) => shades[row * columns + column] || null),
    x0: across[0],
    dx: (across[1] - across[0]) / (columns - 1),
    y0: up[0],
    dy: (up[1] - up[0]) / (rows - 1),
    zmin: 1,
    zmax: SHADES,
    colorscale: colourScale(trace.role),
    showscale: false,
    hoverongaps: false,
  };
  if (trace.role !== "surface" || !figure.colorbar) return made;
  const ticks = barTicks(figure.colorbar, geometry);
  made.showscale = true;
  made.colorbar = {
    x: 1,
    xanchor: "left",
    xpad: BAR.gap,
    ypad: 0,
    len: geometry.tall,
    lenmode: "pixels",
    thickness: BAR.width,
    outlinewidth: 0,
    tickvals: ticks.map(([place]) => 1 + place * (SHADES - 1)),
    ticktext: ticks.map(([, text]) => text),
    ticklabeloverflow: "allow",
  };
  if (!prepared) return made;
  const customdata = rowsOf(rows, columns, (column, row) => prepared.cellHeight(column * rows + row));
  return {
    ...made,
    customdata,
    hoverinfo: undefined,
    hovertemplate: `${hover}<br>${prepared.height} %{customdata:.10~g}<extra></extra>`,
  };
}

/**
 * @param {import("../types").PointsTrace} trace
 * @returns {Props[]}
 */
function looksOf(trace) {
  const color = colour(trace.role);
  if (trace.kind === "area") return [{ mode: "none", fill: "toself", fillcolor: color }];
  if (trace.kind === "markers") {
    const line = { color: colour("halo"), width: trace.halo || trace.hollow ? HALO : 0 };
    const marker = {
      color,
      size: markerSize(trace),
      symbol: `${trace.symbol ?? "circle"}${trace.hollow ? "-open" : ""}`,
      opacity: opacity(trace),
      line,
    };
    return [{ mode: "markers", opacity: 1, marker }];
  }
  const width = lineWidth(trace);
  const halo = { mode: "lines", showlegend: false, line: { color: colour("halo"), width: width + 2 * HALO } };
  const stroke = { mode: "lines", line: { color, width, dash: trace.dash ?? "solid" } };
  return trace.halo ? [halo, stroke] : [stroke];
}

/**
 * @param {Trace} trace
 * @param {Surroundings} around
 * @returns {Props[]}
 */
function translate(trace, around) {
  // On the surface the cell under the pointer answers, so that hover always gives the height too.
  const answers =
    (trace.kind === "markers" || trace.hover) && !around.figure.colorbar && around.figure.gesture !== "cloud";
  const hover = answers
    ? { hovertemplate: `${around.hover}<extra>${plain(trace.name ?? "")}</extra>` }
    : { hoverinfo: "skip" };
  const common = {
    name: plain(trace.name ?? ""),
    showlegend: Boolean(trace.name),
    opacity: opacity(trace),
    ...hover,
  };
  if (trace.kind === "raster") return [{ ...common, ...heatmap(trace, around) }];
  const { x, y } = around.figure;
  /** @type {Props} */
  const points = { type: "scatter", x: Array.from(trace.x), y: Array.from(trace.y) };
  if (answers && (isMapped(x) || isMapped(y)))
    points.customdata = Array.from(trace.x, (at, i) => ({ x: valueAt(x, at), y: valueAt(y, trace.y[i]) }));
  return looksOf(trace).map((made) => ({ ...common, ...points, ...made }));
}

/**
 * @param {import("../types").Range} range
 * @param {import("../types").Ticks} ticks
 * @param {string[]} title Line by line.
 * @param {number} standoff
 */
function axis(range, ticks, title, standoff) {
  return {
    type: "linear",
    range: [...range],
    tickvals: ticks.values,
    ticktext: ticks.labels.map(plain),
    tickangle: ticks.isTurned ? -90 : 0,
    minor: ticks.minor && {
      tickvals: ticks.minor,
      ticks: "outside",
      ticklen: MINOR_TICK,
      tickcolor: colour("axis"),
    },
    title: { text: title.map(plain).join("<br>"), standoff, font: { size: fontSize() } },
    ticks: "outside",
    ticklen: TICK,
    tickcolor: colour("axis"),
    ticklabeloverflow: "allow",
    showline: true,
    linecolor: colour("axis"),
    gridcolor: colour("gridline"),
    zeroline: false,
  };
}

/** @param {Geometry} geometry */
export function baseLayout({ width, height }) {
  const font = { family: fontFamily(), size: fontSize(), color: colour("ink") };
  const hoverlabel = { font, bgcolor: colour("panel"), bordercolor: colour("axis") };
  return {
    width,
    height,
    font,
    hoverlabel,
    paper_bgcolor: colour("panel"),
    plot_bgcolor: colour("panel"),
    showlegend: false,
  };
}

/**
 * @param {Figure} figure
 * @param {Trace[]} traces
 * @param {Geometry} geometry
 * @param {Prepared | null} prepared
 * @param {boolean} boxZoom
 */
export function toPlotly(figure, traces, geometry, prepared, boxZoom) {
  const { width, height, left, top, wide, tall, ranges } = geometry;
  const em = fontSize();
  const around = {
    figure,
    geometry,
    prepared,
    hover: `${hoverText(figure, "x")}<br>${hoverText(figure, "y")}`,
  };
  const barTitle = figure.colorbar && {
    text: figure.colorbar.title,
    showarrow: false,
    xref: "paper",
    yref: "paper",
    x: 1,
    y: 0,
    xanchor: "left",
    yanchor: "middle",
    xshift: BAR.gap - 2,
    yshift: -(TICK + 1 + 1.9 * em),
  };
  return {
    data: traces.flatMap((trace) => translate(trace, around)),
    layout: {
      ...baseLayout(geometry),
      margin: { l: left, t: top, r: width - left - wide, b: height - top - tall, autoexpand: false },
      xaxis: axis(ranges.x, geometry.xTicks, geometry.xTitle.split("\n"), 0.3 * em),
      yaxis: axis(ranges.y, geometry.yTicks, geometry.yTitle, 0.3 * em + geometry.yTitleShift),
      annotations: barTitle ? [barTitle] : [],
      dragmode: boxZoom ? "zoom" : false,
      hovermode: "closest",
    },
  };
}

/**
 * A picture stands alone, so it gets the title and key that the page shows around a plot.
 * @param {{ data: Props[], layout: { width: number, height: number, margin: { t: number } } }} figure
 * @param {string} title
 * @param {"png" | "svg"} format
 */
export async function toImage({ data, layout }, title, format) {
  const extra = 6 * fontSize();
  const whole = {
    ...layout,
    height: layout.height + extra,
    margin: { ...layout.margin, t: layout.margin.t + extra },
    title: { text: plain(title), x: 0, xref: "paper", y: 1, yanchor: "top", pad: { t: fontSize() } },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", traceorder: "normal" },
  };
  const options = {
    format,
    width: whole.width,
    height: whole.height,
    scale: format === "png" ? 2 : 1,
    imageDataOnly: true,
  };
  const image = await (await loadPlotly()).toImage({ data, layout: whole }, options);
  return format === "svg" ? image : Uint8Array.from(atob(image), (letter) => letter.charCodeAt(0));
}
