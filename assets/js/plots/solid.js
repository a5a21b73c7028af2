// The bowl in three dimensions, with the optimizers' paths on it. Nothing loads this until it is asked for.

import { holderOf } from "./graphs.js";
import { wrapped } from "./labels/text.js";
import { ticks } from "./labels/ticks.js";
import { baseLayout, colourScale, plain, rowsOf } from "./plotly.js";
import { colour, fontSize, markerSize, weight } from "./theme.js";

const MOST_SHOWN = 60;
const OPENING_CAMERA = { eye: { x: 1.6, y: -1.5, z: 0.8 }, center: { z: -0.25 } };
const BOX = { x: 1.2, y: 1.2, z: 0.7 };
const EDGE_ON_SCREEN = 0.55; // a unit of the box, as a share of the plot's height
const BOX_ON_SCREEN = { wide: 1, tall: 0.8 }; // likewise, the whole box
const LABEL_ROOM = { wide: 9, tall: 2 }; // ems around the box
const SMALLEST_SCALE = 0.3;
const CORNER = 0.1; // of an axis
const TICK_ROOM = 2.2; // ems
const TITLE = { across: 1.6, down: 1.4, share: 0.26 }; // ems from its edge, and its share of the plot's width
const LINE_WIDTH = 5;
const MARK_SCALE = 0.4; // Plotly draws a marker larger in three dimensions

/**
 * Plotly sizes the box by the plot's height alone, and lets its labels run off the edges.
 * @param {import("../types").Geometry} geometry
 */
function bowlScale({ width, height }) {
  const across = (width - LABEL_ROOM.wide * fontSize()) / (BOX_ON_SCREEN.wide * height);
  const down = (height - LABEL_ROOM.tall * fontSize()) / (BOX_ON_SCREEN.tall * height);
  return Math.max(Math.min(across, down, 1), SMALLEST_SCALE);
}

/**
 * Level text beside the two near edges. Plotly's own titles slant, and run off a low plot.
 * @type {(figure: import("../types").Figure, geometry: import("../types").Geometry, z: number) => object[]}
 */
function axisTitles({ x, y }, { width }, z) {
  /** @param {number[]} range */
  const middle = ([low, high]) => (low + high) / 2;
  const edges = [
    { title: x.title, side: -1, x: middle(x.range), y: y.range[0], xanchor: "right" },
    { title: y.title, side: 1, x: x.range[1], y: middle(y.range), xanchor: "left" },
  ];
  return edges.map(({ title, side, ...place }) => ({
    ...place,
    z,
    text: wrapped(title, TITLE.share * width)
      .map(plain)
      .join("<br>"),
    showarrow: false,
    yanchor: "top",
    xshift: side * TITLE.across * fontSize(),
    yshift: -TITLE.down * fontSize(),
  }));
}

/**
 * Where the user has turned the bowl to, which a saved picture keeps.
 * @param {string} name of a plot
 */
function cameraOf(name) {
  const graph = /** @type {{ layout?: { scene?: { camera?: object } } } | null} */ (
    holderOf(name).querySelector(".js-plotly-plot")
  );
  return graph?.layout?.scene?.camera ?? OPENING_CAMERA;
}

/**
 * The marks that the key names, on the bowl.
 * @param {import("../types").Trace} trace
 * @param {import("../prepared.js").Prepared} prepared
 */
function marksOf(trace, prepared) {
  if (trace.kind === "raster" || !trace.name) return [];
  const [x, y] = [Array.from(trace.x), Array.from(trace.y)];
  const z = x.map((across, i) => prepared.heightAt([across, y[i]]));
  const marker = { color: colour(trace.role), symbol: trace.symbol, size: MARK_SCALE * markerSize(trace) };
  const line = { color: colour(trace.role), width: LINE_WIDTH * weight() };
  const mode = trace.kind === "markers" ? "markers" : "lines";
  return [{ type: "scatter3d", mode, name: plain(trace.name), x, y, z, marker, line }];
}

/**
 * @param {import("../types").Figure} figure
 * @param {import("../types").Geometry} geometry
 * @param {import("../prepared.js").Prepared} prepared
 * @param {import("../types").Run[]} runs
 */
export function toSolid(figure, geometry, prepared, runs) {
  const strides = prepared.axes.map((axis) => Math.ceil(axis.length / MOST_SHOWN));
  const [x, y] = prepared.axes.map((axis, k) => Array.from(axis).filter((_, i) => i % strides[k] === 0));
  /** @type {(column: number, row: number) => number} */
  const cell = (column, row) => column * strides[0] * prepared.axes[1].length + row * strides[1];
  const z = rowsOf(y.length, x.length, (column, row) => prepared.cellHeight(cell(column, row)));
  const heights = z.flat().filter(Number.isFinite);
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  const surfacecolor = z.map((row) => row.map((height) => (height - lowest) ** 0.25));
  const bowl = {
    type: "surface",
    x,
    y,
    z,
    surfacecolor,
    colorscale: colourScale("surface"),
    showscale: false,
    opacity: 0.85,
  };
  const paths = runs.map((run) => ({
    type: "scatter3d",
    mode: "lines+markers",
    name: run.label,
    x: Array.from(run.x),
    y: Array.from(run.y),
    z: Array.from(run.ssq),
    line: { color: colour(run.method), width: LINE_WIDTH * weight() },
    marker: { color: colour(run.method), size: 2.5 },
  }));
  const marks = figure.traces
    .filter((trace) => !runs.some((run) => run.method === trace.role))
    .flatMap((trace) => marksOf(trace, prepared));
  const floor = lowest - (highest - lowest) * 0.02;
  const scale = bowlScale(geometry);
  /** @type {(range: import("../types").Range, length: number) => object} */
  function axis([low, high], length) {
    // Labels stay clear of the corners, where those of two axes would meet.
    const inset = CORNER * (high - low);
    const pixels = (1 - 2 * CORNER) * length * scale * EDGE_ON_SCREEN * geometry.height;
    const room = () => TICK_ROOM * fontSize();
    const { values, labels } = ticks(
      { ...figure.x, ticks: "plain" },
      [low + inset, high - inset],
      pixels,
      room,
    );
    return {
      title: { text: "" },
      range: [low, high],
      gridcolor: colour("rule"),
      zeroline: false,
      tickvals: values,
      ticktext: labels,
      tickangle: 0,
    };
  }
  const scene = {
    xaxis: axis(figure.x.range, BOX.x),
    yaxis: axis(figure.y.range, BOX.y),
    zaxis: axis([floor, highest], BOX.z), // the plot's title names it
    annotations: axisTitles(figure, geometry, floor),
    aspectmode: "manual",
    aspectratio: { x: scale * BOX.x, y: scale * BOX.y, z: scale * BOX.z },
    camera: cameraOf(figure.id),
  };
  return {
    data: [bowl, ...paths, ...marks],
    layout: { ...baseLayout(geometry), margin: { l: 0, r: 0, t: 0, b: 0 }, scene, uirevision: "solid" },
  };
}
