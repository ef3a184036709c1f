/**
 * The descent loop and the line searches of maths/descent/, for one run. Every formula comes from the recipe.
 * @import {Evaluation, Objective} from "./objectives.js"
 * @import {Recipe} from "../scene.js"
 * @typedef {{w: Float64Array, loss: number, gradient: Float64Array, eta: number, slope: number}} State
 * @typedef {{states: State[], stop: "unfinished" | "steps" | "flat" | "blown" | "fell" | "undefined"}} Run
 * @typedef {{w: Float64Array, move: Float64Array, loss: number, slope: number}} Ray
 */
import { addScaled, dot } from "./algebra.js";
import { compile, spread } from "./program.js";

const LARGEST = 1e100;
const length = (/** @type {Float64Array} */ v) => Math.sqrt(dot(v, v));

/** @type {Record<string, (objective: Objective, ray: Ray, eta: number, given: Record<string, number>) => number>} */
const SEARCHES = {
  backtrack(objective, { w, move, loss, slope }, eta, { armijo, shrink }) {
    for (let tries = Math.ceil(80 / -Math.log2(shrink)); tries > 0; tries--, eta *= shrink) {
      const trial = addScaled(w.slice(), -eta, move);
      if (objective.at(trial).loss <= loss - armijo * eta * slope) return eta;
      if (trial.every((value, j) => value === w[j])) break;
    }
    return 0;
  },
  first_minimum(objective, { w, move, loss, slope }) {
    const unit = (1 + length(w)) / length(move);
    let [near, nearLoss, nearSlope, far, farSlope, t] = [0, loss, slope, Infinity, NaN, 1e-4 * unit];
    for (let tries = 1; slope > 0 && tries < 200; tries++) {
      const there = objective.at(addScaled(w.slice(), -t, move));
      const [fall, lower] = [dot(there.gradient, move), there.loss <= nearLoss + 1e-12 * Math.abs(loss)];
      if (lower && Math.abs(fall) <= 1e-11 * slope) return t;
      if (lower && fall > 0) [near, nearLoss, nearSlope] = [t, there.loss, fall];
      else [far, farSlope] = [t, fall];
      if (!(far - near > 1e-15 * (unit + near)) || (far === Infinity && tries >= 100)) break;
      const share = farSlope < 0 && tries % 3 ? nearSlope / (nearSlope - farSlope) : 0.5;
      t = far < Infinity ? near + share * (far - near) : 1.5 * near;
    }
    return near;
  },
};

/**
 * @param {Recipe} recipe
 * @param {Objective} objective
 * @param {Float64Array} w The start.
 * @param {number} ceiling A loss beyond this has blown up.
 * @param {(here: Evaluation) => boolean} canSettle False where a small gradient is not convergence.
 * @param {(w: Float64Array, here: Evaluation) => void} note Called for each state, while its scores last.
 * @returns {Generator<Run, Run>} It hands back the run so far after each of the recipe's pieces.
 */
export function* descend(recipe, objective, w, ceiling, canSettle = () => true, note = () => {}) {
  const { steps, tol, values, search } = recipe;
  const [rule, schedule, changes] = [compile(recipe.rule), compile(recipe.schedule), new Map(recipe.eta_after)];
  const [estimate, given] = [gradientOf(recipe, objective), recipe.constants.map((name) => values[name])];
  let memory = recipe.rule.outputs.slice(1).map(() => new Float64Array(w.length));
  let [eta, rate, here] = [values.eta, NaN, objective.at(w)];
  const limit = Math.min(Math.max(ceiling, 1e6 * Math.abs(here.loss) || 0), LARGEST);
  /** @type {State[]} */
  const states = [];
  for (let k = 1; ; k++) {
    const { loss, gradient } = here;
    eta = changes.get(k - 1) ?? eta;
    const next = schedule(eta, Math.min(k, steps), steps, values.decay)[0][0];
    const mapped = objective.proximal?.[1](w, gradient, k > 1 ? rate : next) ?? gradient;
    const state = { loss, gradient: mapped, w, eta: rate, slope: length(mapped) };
    const inRange = dot(gradient, gradient) + dot(w, w) < LARGEST ** 2;
    if ((inRange && Math.abs(loss) <= LARGEST) || k === 1) {
      states.push(state);
      note(w, here);
    }
    if (Number.isNaN(loss + state.slope) && !(Math.abs(loss) > limit)) return { states, stop: "undefined" };
    if (!(inRange && Math.abs(loss) <= limit)) return { states, stop: loss < -limit ? "fell" : "blown" };
    if (tol && state.slope <= tol && canSettle(here)) return { states, stop: "flat" };
    if (k > steps) return { states, stop: "steps" };
    if (k > 1 && (k - 1) % recipe.piece === 0) yield { states, stop: "unfinished" };
    rate = next;
    if (!(rate >= 0)) return { states, stop: "undefined" };
    const hessian = recipe.uses_hessian ? objective.hessian(w) : NaN;
    const results = rule(w, estimate(w, gradient), rate, k, hessian, ...given, ...memory);
    const [result, ...kept] = results.map((each) => spread(each, w.length));
    if (search)
      rate = SEARCHES[search](objective, { w, move: result, loss, slope: dot(gradient, result) }, rate, values);
    w = search ? addScaled(w.slice(), -rate, result) : result;
    w = objective.proximal?.[0](w, gradient, rate) ?? w;
    [memory, here] = [kept, objective.at(w)];
  }
}

/**
 * The gradient that each step in turn sees. Python draws the batches and the jitter, so the seed means the same.
 * @param {Recipe} recipe
 * @param {Objective} objective
 * @returns {(w: Float64Array, gradient: Float64Array) => Float64Array}
 */
function gradientOf({ batches, jitter }, objective) {
  let used = 0;
  return (w, gradient) => {
    const from = used;
    if (!batches && !jitter) return gradient;
    used += batches ? Math.min(batches.size, batches.rows - (used % batches.rows)) : w.length;
    if (batches) return objective.at(w, batches.order.data.subarray(from, used)).gradient;
    return jitter ? addScaled(gradient.slice(), 1, jitter.data, from) : gradient;
  };
}
