/**
 * One recipe, run again with the user's edits, and every quantity that a track may follow.
 * @import {Edits, Outcome, RunEdits} from "./messages.js"
 * @import {DataRecipe, Recipe} from "../scene.js"
 * @import {Run} from "./descent.js"
 * @import {Evaluation} from "./objectives.js"
 */
import { dot, eigen, mix, rowsOf, stack, topEigenvalue } from "./algebra.js";
import { descend } from "./descent.js";
import { featureMap, unitsOf } from "./features.js";
import { contrasted, cutAt, denseLayers, firstLayerOf, predictionsOf } from "./layers.js";
import { costOfRows, dataObjective, deadUnits, surfaceObjective } from "./objectives.js";
import { compile } from "./program.js";

/**
 * Keeps its last result for as long as the key is the same.
 * @template T
 * @returns {(key: unknown[], make: () => T) => T}
 */
export function remembering() {
  /** @type {{key: unknown[], value: T} | null} */
  let last = null;
  return (key, make) => {
    if (!last || key.some((part, at) => part !== last?.key[at])) last = { key, value: make() };
    return last.value;
  };
}

/** @param {ArrayLike<number>[] | number[]} rows One for each step. Bytes stay bytes. */
function byStep(rows) {
  if (typeof rows[0] === "number")
    return { data: new Float64Array(/** @type {number[]} */ (rows)), shape: [rows.length] };
  const [all, size] = [/** @type {ArrayLike<number>[]} */ (rows), rows[0].length];
  const data = new (all[0] instanceof Uint8Array ? Uint8Array : Float64Array)(all.length * size);
  for (let at = 0; at < all.length; at++) data.set(all[at], at * size);
  return { data, shape: [all.length, size] };
}

/**
 * The data as the model sees it. `rows` are those of the drawing tool, once a point has been moved.
 * @param {DataRecipe} problem @param {number} gamma @param {number[][]} [rows]
 */
function modelOf(problem, gamma, rows) {
  const [count, width] = problem.x.shape;
  const pointsAt = (/** @type {number[]} */ chosen) =>
    Array.from({ length: width }, (_, j) =>
      Float64Array.from(chosen, (row) => rows?.[row][j] ?? problem.x.data[row * width + j]),
    );
  const answerOf = (/** @type {number} */ row) => (rows && problem.target ? rows[row][width] : problem.y.data[row]);
  const [train, test] = [0, 1].map((held) => {
    const chosen = [...Array(count).keys()].filter((row) => problem.held_out.data[row] === held);
    return { chosen, x: pointsAt(chosen), y: Float64Array.from(chosen, answerOf) };
  });
  const [features, [centre, spread]] = [
    featureMap(problem, train.x, gamma),
    problem.scale_target ? unitsOf(train.y) : [0, 1],
  ];
  for (const part of [train, test]) part.y = part.y.map((value) => (value - centre) / spread);
  return { train, test, features, pointsAt, centre, spread, testDesign: features.design(test.x) };
}

/**
 * Weights that give the same scores on features that are standardised otherwise.
 * @param {Float64Array} w @param {number[][]} from @param {number[][]} to
 */
function restandardised(w, from, to) {
  const [result, first] = [w.slice(), w.length - from.length];
  for (const [j, [centre, spread]] of from.entries()) {
    result[first + j] *= to[j][1] / spread;
    if (first) result[0] += (w[first + j] * (to[j][0] - centre)) / spread;
  }
  return result;
}

/**
 * Does to each unit of the first layer what `convert` does to one.
 * @param {DataRecipe} problem @param {(w: Float64Array) => Float64Array} convert
 * @returns {(w: Float64Array) => Float64Array}
 */
const onFirstLayer =
  ({ layers }, convert) =>
  (w) => {
    const end = firstLayerOf(layers, w.length);
    const first = stack(rowsOf(w.subarray(0, end), end / layers.units[0]).map(convert));
    const all = new Float64Array(first.length + w.length - end);
    all.set(first);
    all.set(w.subarray(end), first.length);
    return all;
  };

export class Rerun {
  /** @type {ReturnType<typeof remembering<ReturnType<typeof dataObjective>>>} */
  objectives = remembering();
  /** @type {ReturnType<typeof remembering<ReturnType<typeof modelOf>>>} */
  models = remembering();
  /** @type {ReturnType<typeof remembering<number>>} */
  eigenvalues = remembering();
  /** @type {ReturnType<typeof modelOf> | undefined} */
  model;
  /** @type {ReturnType<typeof dataObjective> | undefined} */
  objective;
  /** The model before any point was moved. @type {ReturnType<typeof modelOf> | undefined} */
  unmoved;
  lam = 0;
  /** The pictures keep the first standardisation when a moved point changes it. @param {Float64Array} w */
  fromShown = (w) => w;

  /** @param {Recipe} recipe @param {boolean} hessians @param {Rerun} [earlier] Its model may still serve. */
  constructor(recipe, hessians, earlier) {
    if (earlier) this.models = earlier.models;
    this.recipe = recipe;
    this.hessians = hessians;
  }

  /** @param {RunEdits} own @param {Edits} edits @returns {() => Outcome} Each call takes the run a piece further. */
  start(own, edits) {
    const recipe = { ...this.recipe, ...own, values: { ...this.recipe.values, ...own.values } };
    const { problem } = recipe;
    if (problem.kind === "DataRecipe")
      return this.fit("eta" in own.values ? { ...recipe, step_rule: null } : recipe, problem, edits);
    const objective = surfaceObjective(problem);
    const start = Float64Array.from(edits.start ?? recipe.start.data);
    const pieces = descend(recipe, objective, start, recipe.ceiling);
    return () => {
      const run = pieces.next().value;
      const result = this.outcome(run, false, false);
      if (!this.hessians) return result;
      const matrices = run.states.map(({ w }) => objective.hessian(w));
      const pairs = matrices.map((matrix) => eigen(matrix.every(Number.isFinite) ? matrix : matrix.fill(NaN)));
      result.quantities.eigenvalues = byStep(pairs.map((each) => each.map(({ value }) => value)));
      result.quantities.eigenvectors = byStep(pairs.map((each) => stack(each.map(({ vector }) => vector))));
      return result;
    };
  }

  /** @param {Recipe} recipe @param {DataRecipe} problem @param {Edits} edits */
  fit(recipe, problem, { start, rows }) {
    const [{ gamma, lam }, before] = [recipe.values, this.recipe.values];
    const model = this.models([problem.digest, gamma, String(rows)], () => modelOf(problem, gamma, rows));
    const { features, train } = model;
    const objective = this.objectives([model, lam], () => dataObjective(problem, features.phi, train.y, lam));
    const moved = Boolean(rows) || gamma !== before.gamma;
    const changed = moved || lam !== before.lam;
    if (changed && recipe.step_rule) {
      const { curvature, given, formula } = recipe.step_rule;
      const top = this.eigenvalues([model], () => topEigenvalue(features.phi, train.y.length));
      const [[eta]] = compile(formula)(curvature * top, lam, ...given);
      recipe.values.eta = Number(eta.toPrecision(2));
    }
    /** @type {Rerun["fromShown"] | undefined} */
    let toShown;
    Object.assign(this, { model, objective, lam, fromShown: (/** @type {Float64Array} */ w) => w });
    if (rows && problem.scale && !problem.kernel) {
      this.unmoved ??= modelOf(problem, gamma);
      [toShown, this.fromShown] = [rescaler(problem, model, this.unmoved), rescaler(problem, this.unmoved, model)];
    }
    const [typed, fromTyped] = [start && Float64Array.from(start), problem.from_typed?.data];
    const given = typed && fromTyped ? onFirstLayer(problem, (w) => mix(w, fromTyped))(typed) : typed;
    const first = given ?? recipe.start.data;
    const w = onFirstLayer(
      problem,
      features.fromParameters,
    )(given || recipe.typed_start ? this.fromShown(first) : first);
    const [least, overLam] = problem.ceiling_terms;
    const ceiling = Math.max(least, overLam / lam || 0);
    // With no penalty, weights that get every row right can always do better by growing.
    const errs = (/** @type {Evaluation} */ { scores = w }) =>
      predictionsOf(contrasted(scores, problem.layers.units.at(-1) ?? 1), train.y.length).some(
        (call, i) => call !== train.y[i],
      );
    const canSettle = changed ? (lam || !problem.never_zero ? undefined : errs) : () => recipe.settles;
    const { measure, measured } = measurer(problem, model, objective, recipe.values.threshold);
    const pieces = descend(recipe, objective, w, ceiling, canSettle, measure);
    return () => {
      const result = this.outcome(pieces.next().value, changed, moved && Boolean(problem.kernel), toShown);
      for (const name of Object.keys(measured[0])) result.quantities[name] = byStep(measured.map((each) => each[name]));
      return { ...result, eta: recipe.values.eta };
    };
  }

  /**
   * @param {Run} run
   * @param {boolean} changed
   * @param {boolean} recast
   * @param {(w: Float64Array) => Float64Array} [toShown]
   * @returns {Outcome}
   */
  outcome({ states, stop }, changed, recast, toShown) {
    const own = byStep(states.map(({ w }) => w));
    const lowest = changed ? NaN : (this.recipe.lowest ?? NaN);
    const quantities = {
      step: byStep(states.map((_, k) => k)),
      own_weights: own,
      coefficients: own,
      weights: toShown ? byStep(states.map(({ w }) => toShown(w))) : own,
      gradients: byStep(states.map(({ gradient }) => gradient)),
      losses: byStep(states.map(({ loss }) => loss)),
      gaps: byStep(states.map(({ loss }) => loss - lowest)),
      etas: byStep(states.map(({ eta }) => eta)),
      next_etas: byStep(states.map(({ eta }, k) => states[k + 1]?.eta ?? (eta === states[1]?.eta ? eta : NaN))),
      next_losses: byStep(states.map((_, k) => states[k + 1]?.loss ?? NaN)),
      gradient_norms: byStep(states.map(({ slope }) => slope)),
      weight_norms: byStep(states.map(({ w }) => Math.sqrt(dot(w, w)))),
    };
    return { steps: states.length - 1, stop, changed, recast, quantities };
  }
}

/**
 * Weights whose last layer gives the same target, where that is standardised in another way.
 * @typedef {{centre: number, spread: number}} Units
 * @param {DataRecipe} problem @param {Float64Array} w @param {Units} from @param {Units} to
 */
function retargeted({ scale_target, layers }, w, from, to) {
  const bias = scale_target ? w.length - 1 - (layers.units.at(-2) ?? 0) : w.length;
  return w.map((value, j) =>
    j < bias ? value : (from.spread * value + (j === bias ? from.centre - to.centre : 0)) / to.spread,
  );
}

/**
 * Turns one model's weights into those that give the same function in another's units.
 * @param {DataRecipe} problem @param {ReturnType<typeof modelOf>} from @param {ReturnType<typeof modelOf>} to
 */
function rescaler(problem, from, to) {
  const firstLayer = onFirstLayer(problem, (w) => restandardised(w, from.features.units, to.features.units));
  return (/** @type {Float64Array} */ w) => retargeted(problem, firstLayer(w), from, to);
}

/**
 * The quantities of one step that need the data.
 * @param {DataRecipe} problem @param {ReturnType<typeof modelOf>} model
 * @param {ReturnType<typeof dataObjective>} objective @param {number} threshold
 */
function measurer(problem, { train, test, features, testDesign, centre, spread }, { layers: { isBias } }, threshold) {
  const [testCost, cut, outputs] = [costOfRows(problem, test.y), cutAt(threshold), problem.layers.units.at(-1) ?? 1];
  const layers = denseLayers(problem.layers, features.phi.length / train.y.length);
  const alike = (problem.mean ? 1 : train.y.length) / test.y.length;
  const [coefficientsOf, predictions] = [
    onFirstLayer(problem, features.coefficients),
    new Uint8Array(problem.y.data.length),
  ];
  /** Also notes the mistakes. @param {typeof train} part @param {Float64Array} scores @param {Uint8Array} mistakes */
  function accuracy({ chosen, y }, scores, mistakes) {
    let wrong = 0;
    predictionsOf(contrasted(scores, outputs), y.length, cut, predictions);
    for (let i = 0; i < y.length; i++) {
      if (predictions[i] === y[i]) continue;
      wrong++;
      mistakes[chosen[i] >> 3] |= 128 >> (chosen[i] & 7);
    }
    return 1 - wrong / y.length;
  }
  /** @param {typeof train} part @param {Float64Array} scores */
  function error({ y }, scores) {
    let sum = 0;
    for (let i = 0; problem.target && i < y.length; i++) sum += (scores[i] - y[i]) * (scores[i] - y[i]);
    return (spread ** 2 * sum) / y.length;
  }
  /** @type {Record<string, any>[]} */
  const measured = [];
  /** @param {Float64Array} w @param {Evaluation} here */
  function measure(w, { loss, scores = w, penalty = 0, slopes = [] }) {
    const coefficients = features.factored ? coefficientsOf(w) : w;
    const [held, mistakes] = [
      layers.forward(coefficients, testDesign).scores,
      new Uint8Array((predictions.length + 7) >> 3),
    ];
    measured.push({
      ...(features.factored && { coefficients }),
      ...(problem.scale_target && {
        coefficients: retargeted(problem, w, { centre, spread }, { centre: 0, spread: 1 }),
      }),
      zeros: w.reduce((count, value, j) => count + Number(!value && !isBias[j]), 0),
      penalty,
      data_term: Math.max(loss - penalty, 0),
      train_accuracy: accuracy(train, scores, mistakes),
      test_accuracy: accuracy(test, held, mistakes),
      train_error: error(train, scores),
      test_error: error(test, held),
      test_loss: alike * testCost.at(held)[0],
      mistakes,
      dead: deadUnits(problem, slopes, train.y.length),
    });
  }
  return { measure, measured };
}
