// The bowl in three dimensions, with the optimizers' paths on it. Nothing loads this until it is asked for.

import { baseLayout, colourScale, plain, rowsOf } from "./plotly.js";
import { colour, weight } from "./theme.js";

const MOST_SHOWN = 60;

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
    line: { color: colour(run.method), width: 5 * weight() },
    marker: { color: colour(run.method), size: 2.5 },
  }));
  /** @type {(title: string, range: number[]) => object} */
  const axis = (title, range) => ({
    title: { text: plain(title) },
    range,
    gridcolor: colour("gridline"),
    nticks: 5,
  });
  const scene = {
    xaxis: axis(figure.x.title, figure.x.range),
    yaxis: axis(figure.y.title, figure.y.range),
    zaxis: axis(prepared.height, [lowest - (highest - lowest) * 0.02, highest]),
    aspectmode: "manual",
    aspectratio: { x: 1.2, y: 1.2, z: 0.7 },
    camera: { eye: { x: 1.5, y: -1.3, z: 0.8 }, center: { z: -0.2 } },
  };
  return {
    data: [bowl, ...paths],
    layout: { ...baseLayout(geometry), margin: { l: 0, r: 0, t: 0, b: 0 }, scene, uirevision: "solid" },
  };
}
