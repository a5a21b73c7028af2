// Evaluates what the server prepared (lsq_ui/views/figures/prepared.py). Nothing here fits or searches.

/** @import { Look, Numbers, Point, PointsTrace, PreparedData, Program, Range } from "./types.js" */

import { clamp } from "./numbers.js";

/** @type {Record<string, (a: number) => number>} */
const UNARY = {
  neg: (a) => -a,
  exp: Math.exp,
  log: Math.log,
  log10: Math.log10,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  atan: Math.atan,
  tanh: Math.tanh,
};

/** @type {Record<string, (a: number, b: number) => number>} */
const BINARY = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  // NumPy has 1 for these, where JavaScript has NaN.
  "^": (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b),
  "==": (a, b) => Number(a === b),
};

/**
 * A program's value in each row of `columns`.
 * @param {Program} program
 * @param {Numbers} parameters
 * @param {Numbers[]} columns
 */
export function evaluate(program, parameters, columns) {
  const rows = columns[0].length;
  /** @type {Float64Array[]} */
  const stack = [];
  for (const [kind, value] of program) {
    if (kind === "x") {
      stack.push(new Float64Array(columns[value]));
    } else if (kind !== "op") {
      stack.push(new Float64Array(rows).fill(kind === "num" ? value : parameters[value]));
    } else if (value in UNARY) {
      const apply = UNARY[value];
      const operand = stack[stack.length - 1];
      for (let row = 0; row < rows; row++) operand[row] = apply(operand[row]);
    } else {
      const apply = BINARY[value];
      const [left, right] = stack.slice(-2);
      for (let row = 0; row < rows; row++) left[row] = apply(left[row], right[row]);
      stack.pop();
    }
  }
  return stack[0];
}

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** A surface and its model. Cells count with the first axis as the outer loop. */
export class Prepared {
  #sent;
  /** @type {{ values: Float64Array[], heights: Float64Array } | undefined} */
  #cells;

  /**
   * @param {PreparedData} sent
   * @param {PointsTrace} data The data plot's markers.
   */
  constructor(sent, data) {
    this.#sent = sent;
    this.data = data;
    this.names = sent.names;
    this.height = sent.height;
    this.axes = sent.axes;
    this.floor = sent.floor;
    this.best = sent.best;
    this.isThinned = sent.is_thinned;
    this.hasCurve = Boolean(sent.along);
    this.cellCount = sent.axes.reduce((count, axis) => count * axis.length, 1);
  }

  /** Each cell's height, and its value on each of the grid's axes, shown or not. */
  get cells() {
    /** @param {(cell: number) => number} at */
    const column = (at) => Float64Array.from({ length: this.cellCount }, (_, cell) => at(cell));
    this.#cells ??= {
      values: [
        ...this.axes.map((_, axis) => column((cell) => this.cellPoint(cell)[axis])),
        ...(this.#sent.further ?? []),
      ],
      heights: column((cell) => this.cellHeight(cell)),
    };
    return this.#cells;
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  cellPoint(cell) {
    const [outer, inner] = this.axes;
    return inner ? [outer[Math.floor(cell / inner.length)], inner[cell % inner.length]] : [outer[cell]];
  }

  /**
   * @param {number} cell
   * @returns {number}
   */
  cellHeight(cell) {
    const { rises, lowest = 0 } = this.#sent;
    return rises ? this.floor + lowest + rises[cell] : this.heightAt(this.cellPoint(cell));
  }

  /** @param {Point} point */
  #nearestCell(point) {
    let cell = 0;
    for (const [k, axis] of this.axes.entries()) {
      const place = Math.round((point[k] - axis[0]) / (axis[1] - axis[0]));
      cell = cell * axis.length + clamp(place, 0, axis.length - 1);
    }
    return cell;
  }

  /** @param {Point} point */
  #fromCentre(point) {
    const { centre = [] } = this.#sent;
    return centre.map((middle, k) => point[k] - middle);
  }

  /**
   * Where only the cells are known, a point moves to the nearest one, so that its numbers are true.
   * @param {Point} point
   */
  snapped(point) {
    const { plane, bowl, cost } = this.#sent;
    return plane && (bowl || cost) ? point : this.cellPoint(this.#nearestCell(point));
  }

  /**
   * The model's working parameters.
   * @param {Point} point
   */
  parametersAt(point) {
    const { plane, table } = this.#sent;
    if (plane) {
      const offset = this.#fromCentre(point);
      return plane.anchor.map((value, k) => value + dot(plane.follow[k], offset));
    }
    if (!table) throw new Error("The server sent no parameters for the surface.");
    const first = this.#nearestCell(point) * table.anchor.length;
    return table.anchor.map((value, k) => value + table.offsets[first + k]);
  }

  /**
   * The model at each row of the data, or else at these values of its one x.
   * @param {Point} point
   * @param {Numbers} [x]
   */
  predictedAt(point, x) {
    const columns = x ? [x] : (this.#sent.predictors ?? [this.data.x]);
    return evaluate(this.#sent.program, this.parametersAt(point), columns);
  }

  /** @param {Point} point */
  heightAt(point) {
    const { bowl, plane, cost, root_weights: rootWeights } = this.#sent;
    if (bowl) {
      const offset = this.#fromCentre(point);
      return bowl.reduce((sum, row) => sum + dot(row, offset) ** 2, this.floor);
    }
    if (!plane || !cost) return this.cellHeight(this.#nearestCell(point));
    const residuals = this.predictedAt(point).map(
      (predicted, row) => (this.data.y[row] - predicted) * (rootWeights?.[row] ?? 1),
    );
    return evaluate(cost, [], [residuals]).reduce((sum, each) => sum + each, 0);
  }

  /**
   * A trace of the model over the data plot; none where there is no one x.
   * @param {Numbers} parameters
   * @param {Look & { role: string }} look
   * @param {Range} [span]
   * @returns {PointsTrace[]}
   */
  curve(parameters, look, span) {
    const { along, program } = this.#sent;
    if (!along) return [];
    const last = along.length - 1;
    const [low, high] = span ?? [along[0], along[last]];
    const x = along.map((_, i) => low + ((high - low) * i) / last);
    return [{ kind: "line", x, y: evaluate(program, parameters, [x]), ...look }];
  }

  /**
   * Where a point stands in the surface's plot: over one parameter, that is at its height.
   * @param {Point} point
   */
  placeOf(point) {
    return point.length === 2 ? point : [point[0], this.heightAt(point)];
  }
}

/**
 * One large outlined marker.
 * @param {number[]} place
 * @param {string} role
 * @param {Look} look
 * @returns {PointsTrace}
 */
export function spot([x, y], role, look = {}) {
  return { kind: "markers", x: [x], y: [y], role, size: 14, halo: true, ...look };
}
