/**
 * What a run minimises: a cost summed over rows with a penalty, or a formula in the weights.
 * @import {DataRecipe, SurfaceRecipe} from "../scene.js"
 *
 * @typedef {{loss: number, gradient: Float64Array, scores?: Float64Array, penalty?: number, slopes?: Float64Array[]}} Evaluation
 * @typedef {(w: Float64Array, gradient: Float64Array, eta: number) => Float64Array} Proximal
 * @typedef {object} Objective
 * @property {(w: Float64Array, rows?: ArrayLike<number>) => Evaluation} at With `rows`, the gradient is theirs alone.
 * @property {(w: Float64Array) => Float64Array} hessian
 * @property {Proximal[]} [proximal] For a penalty with corners: its step, and the whole step's length over η.
 */
import { dot, dots, rowsOf, total, zeros } from "./algebra.js";
import { denseLayers } from "./layers.js";
import { compile, spread } from "./program.js";

/**
 * Softmax's summed cost and its slopes, as in maths/models/costs.py.
 * @param {Float64Array} y @param {Float64Array} scores @param {number} rows @returns {[number, Float64Array]}
 */
function softmax(y, scores, rows) {
  const slopes = zeros(scores.length);
  let sum = 0;
  for (let i = 0; i < rows; i++) {
    let [top, all] = [-Infinity, 0];
    for (let at = i; at < scores.length; at += rows) top = Math.max(top, scores[at]);
    for (let at = i; at < scores.length; at += rows) {
      slopes[at] = scores[at] === top ? 1 : Math.exp(scores[at] - top);
      all += slopes[at];
      sum -= y[at] * (scores[at] - top);
    }
    for (let at = i; at < scores.length; at += rows) slopes[at] = slopes[at] / all - y[at];
    sum += Math.log(all);
  }
  return [sum, slopes];
}

/**
 * The cost of some rows, whose `answers` are class numbers or the target.
 * @param {DataRecipe} recipe @param {Float64Array} answers
 */
export function costOfRows({ cost, target, layers: { units } }, answers) {
  const [outputs, rows] = [units[units.length - 1], answers.length];
  const y = Float64Array.from({ length: outputs * rows }, (_, at) => {
    const own = outputs === 1 ? answers[at] : Number(answers[at % rows] === Math.floor(at / rows));
    return target || !cost ? own : 2 * own - 1;
  });
  const [withSlopes, curvature] = cost?.map(compile) ?? [];
  return {
    /** Their sum, and its slope in each score. @param {Float64Array} scores @returns {[number, Float64Array]} */
    at(scores) {
      if (!cost) return softmax(y, scores, rows);
      const [costs, slopes] = withSlopes(y, scores);
      return [total(costs), slopes];
    },
    /** @param {Float64Array} scores @returns {(k: number, l: number, row: number) => number} In two of a row's scores. */
    curvatures(scores) {
      if (cost) {
        const own = spread(curvature(y, scores)[0], y.length);
        return (k, l, row) => (k === l ? own[k * rows + row] : 0);
      }
      const p = softmax(y, scores, rows)[1].map((slope, at) => slope + y[at]);
      return (k, l, row) => p[k * rows + row] * (Number(k === l) - p[l * rows + row]);
    },
  };
}

/**
 * @param {DataRecipe} recipe
 * @param {Float64Array} phi A row for each feature.
 * @param {Float64Array} y Class numbers, or the target.
 * @param {number} lam
 */
export function dataObjective(recipe, phi, y, lam) {
  const [cost, penalty] = [costOfRows(recipe, y), compile(recipe.penalty)];
  const [columns, c] = [rowsOf(phi, y.length), recipe.mean ? 1 / y.length : 1];
  const layers = denseLayers(recipe.layers, columns.length);
  const penalised = Float64Array.from(layers.isBias, (bias) => Number(!(bias && recipe.free_bias)));
  const lams = penalised.map((share) => share * lam);
  const shrink = recipe.proximal?.map(compile);
  /** @type {Objective} */
  const objective = {
    at(w, rows) {
      const { scores, backward, slopes: unitSlopes } = layers.forward(w, phi);
      const [[sum, slopes], [sizes, penaltySlopes]] = [cost.at(scores), penalty(w)];
      const shares = rows ? zeros(slopes.length) : slopes;
      for (let i = 0; rows && i < rows.length; i++)
        for (let at = rows[i]; at < slopes.length; at += y.length) shares[at] = (slopes[at] * y.length) / rows.length;
      const gradient = backward(shares);
      for (let j = 0; j < w.length; j++) gradient[j] = c * gradient[j] + (shrink ? 0 : lams[j] * penaltySlopes[j]);
      const penaltyTotal = dot(lams, sizes);
      return { loss: c * sum + penaltyTotal, gradient, scores, penalty: penaltyTotal, slopes: unitSlopes };
    },
    hessian(w) {
      const [curvature, own] = [cost.curvatures(layers.forward(w, phi).scores), spread(penalty(w)[2], w.length)];
      const [matrix, size] = [new Float64Array(w.length ** 2), columns.length];
      for (let j = 0; j < w.length; j++) {
        for (let l = 0; l < w.length / size; l++) {
          const weighted = columns[j % size].map((value, i) => c * curvature(Math.floor(j / size), l, i) * value);
          dots(phi, weighted, matrix, j * w.length + l * size);
        }
      }
      for (let j = 0; j < w.length; j++) matrix[j * (w.length + 1)] += lams[j] * own[j];
      return matrix;
    },
    proximal: shrink?.map((formula) => (w, gradient, eta) => formula(w, gradient, eta || 1e-300, lams)[0].slice()),
  };
  return {
    ...objective,
    layers,
    scores: (/** @type {Float64Array} */ w) => layers.forward(w, phi).scores,
    dataTerm: (/** @type {Float64Array} */ scores) => c * cost.at(scores)[0],
    /** At λ = 1. @param {Float64Array} w */
    penalty: (w) => dot(penalised, penalty(w)[0]),
  };
}

/** A bit for each hidden unit whose slope is 0 on every row. @param {DataRecipe} recipe @param {Float64Array[]} slopes @param {number} rows */
export function deadUnits({ layers: { units } }, slopes, rows) {
  /** @type {number[]} */
  const bytes = [];
  for (let layer = 0, at = 0; layer < slopes.length; layer++) {
    for (let unit = 0; unit < units[layer]; unit++, at++) {
      let i = 0;
      while (i < rows && slopes[layer][unit * rows + i] === 0) i++;
      bytes[at >> 3] = (bytes[at >> 3] ?? 0) | (i === rows ? 128 >> (at & 7) : 0);
    }
  }
  return bytes;
}

/**
 * @param {SurfaceRecipe} recipe
 * @returns {Objective}
 */
export function surfaceObjective(recipe) {
  const [first, second] = [recipe.first, recipe.second].map(compile);
  /** Where the function has no value, it has no derivatives. @param {Float64Array[]} results */
  const derivatives = ([[height], ...rest]) =>
    Float64Array.from(rest, ([value]) => (Number.isNaN(height) ? NaN : value));
  return {
    at(w) {
      const results = first(...w);
      return { loss: results[0][0], gradient: derivatives(results) };
    },
    hessian: (w) => derivatives(second(...w)),
  };
}
