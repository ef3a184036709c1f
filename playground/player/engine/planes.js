/**
 * The loss over a plane of weights, for an objective that Python has not seen.
 * @import {PlaneGrid, Outcome, PlaneLoss} from "./messages.js"
 * @import {Plane} from "../scene.js"
 * @import {Rerun} from "./rerun.js"
 */
import { addScaled, dot, mix, rowsOf, stack } from "./algebra.js";
import { remembering } from "./rerun.js";

// The player refines a grid before it draws it, so every second tick is enough.
const STRIDE = 2;
const MOST_STEPS_FOR_PLANE = 200;

/**
 * @param {PlaneGrid} grid
 * @returns {(reruns: Rerun[], outcomes: Outcome[]) => PlaneLoss}
 */
export function lossOnPlane({ plane: first, runs, ...ticks }) {
  const [x, y] = [ticks.x, ticks.y].map((all) => Float64Array.from(all).filter((_, at) => at % STRIDE === 0));
  /** @type {ReturnType<typeof remembering<Float64Array[]>>} */
  const terms = remembering();
  return (reruns, outcomes) => {
    const [rerun, own] = [reruns[first.run], outcomes[first.run]];
    if (!own.changed && !first.bent) return { plane: first };
    const plane = first.turns ? planeOf(first, [own, ...runs.map((run) => outcomes[run])]) : first;
    const [costs, penalties] = terms([rerun.model, plane], () => termsOver(rerun, own, plane, x, y));
    return { plane, heights: { x, y, values: addScaled(costs.slice(), rerun.lam, penalties) } };
  };
}

/** @param {Outcome} outcome */
const pathOf = ({ quantities: { weights } }) => rowsOf(/** @type {Float64Array} */ (weights.data), weights.shape[1]);

/**
 * The data term, and the penalty at λ = 1.
 * @param {Rerun} rerun @param {Outcome} outcome @param {Plane} plane @param {Float64Array} x @param {Float64Array} y
 */
function termsOver({ objective, fromShown }, outcome, plane, x, y) {
  const [costs, penalties] = rowsOf(new Float64Array(2 * x.length * y.length), x.length * y.length);
  if (!objective) return [costs, penalties];
  const span = [plane.origin.data, ...rowsOf(plane.axes.data, plane.origin.data.length)].map(fromShown);
  const [weights, scores] = [stack(span), stack(span.map((w) => objective.scores(w).slice()))];
  const remainders = plane.bent ? remaindersAt(x, pathOf(outcome), plane) : null;
  for (let at = 0; at < costs.length; at++) {
    const place = Float64Array.of(1, x[at % x.length], y[Math.floor(at / x.length)]);
    const w = mix(place, weights, remainders ? fromShown(remainders[at % x.length].slice()) : undefined);
    // On a flat plane the model is linear, so three weight vectors' scores give all the others.
    costs[at] = objective.dataTerm(remainders ? objective.scores(w) : mix(place, scores));
    penalties[at] = objective.penalty(w);
  }
  return [costs, penalties];
}

/**
 * How far the path was off the plane when it first got to each of these places, as for a `Sheet` in studies/slices.py.
 * @param {Float64Array} x Rising. @param {Float64Array[]} path @param {Plane} plane
 */
function remaindersAt(x, path, { origin, axes, dual }) {
  const away = (/** @type {Float64Array} */ w) => addScaled(w.slice(), -1, origin.data);
  const along = dual.data.filter((_, at) => at % 2 === 0);
  const reached = path.map((w) => dot(w, along) - dot(origin.data, along));
  let [before, after] = [0, 0];
  return Array.from(x, (place) => {
    for (let k = after + 1; reached[after] < place && k < path.length; k++)
      if (reached[k] > reached[after]) [before, after] = [after, k];
    const share = Math.min((place - reached[before]) / (reached[after] - reached[before]), 1);
    const w = away(path[before]).map(
      (value, j) => value + (share > 0 ? share * (path[after][j] - path[before][j]) : 0),
    );
    return addScaled(w, -1, mix(mix(w, dual.data), axes.data));
  });
}

/**
 * Through the start, or zero, and the first run's last step, and then as studies/slices.py chooses.
 * @param {Plane} before
 * @param {Outcome[]} outcomes
 * @returns {Plane}
 */
function planeOf(before, outcomes) {
  const size = outcomes[0].quantities.weights.shape[1];
  const paths = [...new Set(outcomes)].map(pathOf).filter(([start]) => start.length === size);
  const origin = before.side ? new Float64Array(size) : paths[0][0].slice();
  const away = (/** @type {Float64Array} */ w) => addScaled(w.slice(), -1, origin);
  const unit = (/** @type {Float64Array} */ v, least = 1e-300) =>
    addScaled(new Float64Array(size), 1 / Math.max(Math.sqrt(dot(v, v)), least), v);
  const end = away(paths[0][paths[0].length - 1]);
  const [along, reach] = [unit(end), 3 * Math.sqrt(dot(end, end)) || 1];
  const some = paths.flatMap((path) => path.filter((_, k) => k % Math.ceil(path.length / MOST_STEPS_FOR_PLANE) === 0));
  const rest = some.map((w) => unit(away(w), reach));
  const [matrix, heights] = [stack(rest), new Float64Array(rest.length).fill(1)];
  let across = along;
  for (let turn = 0; turn < 8; turn++) {
    const pulled = mix(heights, matrix);
    across = unit(addScaled(pulled, -dot(pulled, along), along));
    for (const [at, w] of rest.entries()) heights[at] = dot(w, across);
  }
  const aside = addScaled(rest[0].slice(), -dot(rest[0], along), along);
  const offLine = 3 * Math.sqrt(dot(aside, aside)) > before.in_line;
  if (offLine) across = unit(aside);
  const upward = offLine ? before.side : -dot(across, outcomes[0].quantities.gradients.data);
  if (upward < 0) across = across.map((value) => -value);
  const scale = before.bent ? reach / 3 : 1;
  return {
    ...before,
    origin: { data: origin, shape: [size] },
    axes: { data: stack([along, across]).map((value) => value * scale), shape: [2, size] },
    dual: { data: stack(Array.from(along, (value, j) => [value / scale, across[j] / scale])), shape: [size, 2] },
  };
}
