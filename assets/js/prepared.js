// Evaluates what the server prepared (lsq_ui/figures/prepared.py). Nothing here fits or searches.

import { clamp } from "./numbers.js";

const BINARY = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b,
  "^": Math.pow, "==": (a, b) => Number(a === b),
};
const UNARY = {
  neg: (a) => -a, exp: Math.exp, log: Math.log, log10: Math.log10, sqrt: Math.sqrt, abs: Math.abs,
  sin: Math.sin, cos: Math.cos, tan: Math.tan, atan: Math.atan, tanh: Math.tanh,
};
const COSTS = {
  Squares: (residual) => residual ** 2,
  Absolute: Math.abs,
  Huber(residual, { threshold }) {
    const kept = clamp(residual, -threshold, threshold);
    return kept * (2 * residual - kept);
  },
};

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** A point is one or two coordinates on the surface. Cells count with the first axis as the outer loop. */
export class Prepared {
  constructor(fields, data) {
    Object.assign(this, fields);
    this.data = data; // the data plot's markers
    this.cellCount = this.axes.reduce((count, axis) => count * axis.length, 1);
  }

  /** The model at each x, where `columns` holds one array a predictor. */
  evaluate(parameters, columns) {
    const [count, stack] = [columns[0].length, []];
    for (const [kind, value] of this.program) {
      if (kind === "x") stack.push(new Float64Array(columns[value]));
      else if (kind !== "op") stack.push(new Float64Array(count).fill(kind === "num" ? value : parameters[value]));
      else {
        const [apply, right] = [UNARY[value] ?? BINARY[value], UNARY[value] ? stack.at(-1) : stack.pop()];
        const left = stack.at(-1);
        for (let row = 0; row < count; row++) left[row] = apply(left[row], right[row]);
      }
    }
    return stack[0];
  }

  cellPoint(cell) {
    const [outer, inner] = this.axes;
    return inner ? [outer[Math.floor(cell / inner.length)], inner[cell % inner.length]] : [outer[cell]];
  }

  /** The cell's value on any axis of the grid, shown or not. */
  cellValue(cell, axis) {
    return axis < 2 ? this.cellPoint(cell)[axis] : this.further[axis - 2][cell];
  }

  cellHeight(cell) {
    return this.bowl ? this.heightAt(this.cellPoint(cell)) : this.floor + this.lowest + this.rises[cell];
  }

  nearestCell(point) {
    const place = (axis, k) => clamp(Math.round((point[k] - axis[0]) / (axis[1] - axis[0])), 0, axis.length - 1);
    return this.axes.reduce((cell, axis, k) => cell * axis.length + place(axis, k), 0);
  }

  /** Where only the cells are known, a point moves to the nearest one, so that its numbers are true. */
  snapped(point) {
    return this.plane && (this.bowl || this.loss) ? point : this.cellPoint(this.nearestCell(point));
  }

  parametersAt(point) {
    if (this.plane) {
      const offset = point.map((value, k) => value - this.centre[k]);
      return this.plane.anchor.map((value, k) => value + dot(this.plane.follow[k], offset));
    }
    const { anchor, offsets } = this.table;
    const first = this.nearestCell(point) * anchor.length;
    return anchor.map((value, k) => value + offsets[first + k]);
  }

  predictedAt(point) {
    return this.evaluate(this.parametersAt(point), this.predictors ?? [this.data.x]);
  }

  heightAt(point) {
    if (this.bowl) {
      const offset = point.map((value, k) => value - this.centre[k]);
      return this.bowl.reduce((sum, row) => sum + dot(row, offset) ** 2, this.floor);
    }
    if (!this.plane || !this.loss) return this.cellHeight(this.nearestCell(point));
    const residual = (predicted, row) => (this.data.y[row] - predicted) * (this.root_weights?.[row] ?? 1);
    return this.predictedAt(point).reduce((sum, value, row) => sum + COSTS[this.loss.name](residual(value, row), this.loss), 0);
  }

  /** A trace of the model over the data plot; none where there is no one x. */
  curve(parameters, look, [low, high] = [this.along?.[0], this.along?.at(-1)]) {
    const x = this.along?.map((_, i) => low + ((high - low) * i) / (this.along.length - 1));
    return x ? [{ kind: "line", x, y: this.evaluate(parameters, [x]), ...look }] : [];
  }

  /** Where a point stands in the surface's plot: over one parameter, that is at its height. */
  placeOf(point) {
    return point.length === 2 ? point : [point[0], this.heightAt(point)];
  }
}

export const spot = ([x, y], role, look = {}) => ({ kind: "markers", x: [x], y: [y], role, size: 14, halo: true, ...look });
