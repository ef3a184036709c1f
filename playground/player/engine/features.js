/**
 * Feature maps, as in maths/models/features.py. A set of points is a list of columns, one for each feature.
 * @import {DataRecipe, KernelRecipe} from "../scene.js"
 * @typedef {Float64Array[]} Columns
 */
import { addScaled, dot, mix, stack } from "./algebra.js";
import { compile } from "./program.js";

/**
 * @param {DataRecipe} recipe
 * @param {Columns} train
 * @param {number} gamma
 */
export function featureMap({ exponents, scale, kernel, layers: { bias } }, train, gamma) {
  /** @param {Columns} x */
  const monomials = (x) =>
    exponents?.map((powers) => x[0].map((_, i) => powers.reduce((all, power, j) => all * x[j][i] ** power, 1))) ?? x;
  const units = monomials(train).map((column) => (scale ? unitsOf(column) : [0, 1]));
  /** @param {Columns} x */
  const scaled = (x) => monomials(x).map((column, j) => column.map((value) => (value - units[j][0]) / units[j][1]));
  const points = scaled(train);
  const similarity = kernel && similarities(kernel, gamma, points);
  const { columns, pivots } = similarity && kernel.factored ? factor(similarity, points, kernel) : {};
  const centres = pivots ?? Array.from(train[0].keys());
  /** Row j holds what the j-th coefficient multiplies, at each point. @param {Columns} x */
  function design(x) {
    const at = scaled(x);
    const rows = similarity ? centres.map((centre) => similarity(centre, at)) : at;
    return stack(bias ? [x[0].map(() => 1), ...rows] : rows);
  }
  const first = Number(bias);
  const phi = columns ? stack(bias ? [train[0].map(() => 1), ...columns] : columns) : design(train);
  const triangle = stack(columns?.map((column) => centres.map((row) => column[row])) ?? []);
  return {
    phi,
    units,
    design,
    /** Whether a unit's weights differ from its coefficients, and from its (b, α). */
    factored: Boolean(columns),
    /** @param {Float64Array} w */
    coefficients(w) {
      if (!columns) return w;
      const [all, rank] = [w.slice(), columns.length];
      const alphas = all.subarray(first);
      for (let j = rank - 1; j >= 0; j--) {
        const rest = dot(alphas.subarray(j + 1), triangle, j * rank + j + 1);
        alphas[j] = (alphas[j] - rest) / triangle[j * rank + j];
      }
      return all;
    },
    /** The weights for (b, α). @param {Float64Array} given */
    fromParameters: (given) =>
      columns
        ? Float64Array.of(...given.subarray(0, first), ...columns.map((column) => dot(column, given, first)))
        : given,
  };
}

/** The centre and the spread. @param {Float64Array} column */
export function unitsOf(column) {
  if (column.every((value) => value === column[0])) return [column[0], 1];
  const mean = column.reduce((sum, value) => sum + value) / column.length;
  return [mean, Math.sqrt(column.reduce((sum, value) => sum + (value - mean) ** 2, 0) / column.length)];
}

/**
 * @param {KernelRecipe} kernel
 * @param {number} gamma
 * @param {Columns} points
 * @returns {(row: number, others: Columns) => Float64Array} The kernel between one of the points and others.
 */
function similarities({ term, formula, degree }, gamma, points) {
  const [termOf, valueFrom] = [compile(term), compile(formula)];
  return (row, others) => {
    const sums = new Float64Array(others[0].length);
    for (const [j, column] of others.entries()) addScaled(sums, 1, termOf(points[j][row], column)[0]);
    // Smaller values would turn subnormal in later products, which is slow.
    const [values] = valueFrom(sums, gamma, degree);
    for (let i = 0; i < sums.length; i++) sums[i] = Math.abs(values[i]) < 1e-44 ? 0 : values[i];
    return sums;
  };
}

/**
 * Pivoted Cholesky.
 * @param {ReturnType<typeof similarities>} similarity
 * @param {Columns} points
 * @param {KernelRecipe} kernel
 */
function factor(similarity, points, { tolerance }) {
  const count = points[0].length;
  const alone = (/** @type {number} */ row) => points.map((column) => column.subarray(row, row + 1));
  const residual = points[0].map((_, row) => similarity(row, alone(row))[0]);
  const enough = Math.max(tolerance, 1e-14 * Math.max(...residual));
  const all = new Float64Array(count * count);
  const [columns, pivots] = [/** @type {Columns} */ ([]), /** @type {number[]} */ ([])];
  while (columns.length < count) {
    const pivot = residual.indexOf(Math.max(...residual));
    if (!(residual[pivot] > enough)) break;
    const [root, earlier] = [Math.sqrt(residual[pivot]), Float64Array.from(columns, (column) => -column[pivot])];
    const column = mix(earlier, all, similarity(pivot, points));
    for (let i = 0; i < count; i++) {
      column[i] /= root;
      residual[i] -= column[i] * column[i];
    }
    residual[pivot] = 0;
    all.set(column, columns.length * count);
    columns.push(column);
    pivots.push(pivot);
  }
  return { columns, pivots };
}
