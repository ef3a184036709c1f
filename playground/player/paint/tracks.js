/**
 * What a track holds at one moment.
 * @import {Index, Product, Series, Track} from "../scene.js"
 * @import {Layers, Moment, NdArray, Numbers} from "../types.js"
 */
import { mix } from "../engine/algebra.js";
import { contrasted, denseLayers, firstLayerOf } from "../engine/layers.js";
import { compile } from "../engine/program.js";

/** @type {WeakMap<object, ReturnType<typeof compile>>} */
const compiled = new WeakMap();
/** @type {WeakMap<Layers, Map<string, ReturnType<typeof denseLayers>>>} */
const built = new WeakMap();

/** @param {NdArray} values @param {Index[]} [by] @returns {Track} */
export const trackOf = (values, by = []) => ({
  kind: "Track",
  values,
  by,
  coarse: false,
  follows_handles: false,
  follows: null,
  exact: false,
  steps: null,
});

/** @param {ArrayLike<number>} values */
export const fixed = (values) => trackOf({ data: Float64Array.from(values), shape: [values.length] });

/**
 * @param {Track} track
 * @param {Moment} moment
 * @param {number} [axes] How many of the track's leading axes to fix; all of them by default.
 * @returns {Numbers}
 */
export function slice(track, moment, axes = track.by.length) {
  const { data, shape } = track.values;
  let [first, size] = [0, data.length];
  for (let axis = 0; axis < axes; axis++) {
    size /= shape[axis];
    const kept = track.by[axis] === "step" ? track.steps?.data.findLastIndex((step) => step <= moment.step) : undefined;
    first += size * (kept ?? Math.min(moment[track.by[axis]], shape[axis] - 1));
  }
  const values = data.subarray(first, first + size);
  return track.follows_handles && moment.handles ? lineThrough(moment.handles, values) : values;
}

/** The step whose values a product shows, which is an earlier one if it skips some. @param {Product} product @param {Moment} moment */
export const stepShown = ({ coefficients, basis }, { step }) =>
  Array.from((coefficients.steps ?? basis.steps)?.data ?? []).findLast((kept) => kept <= step) ?? step;

/**
 * Part of the way from this step's values to the next's, while a run plays slowly.
 * @param {Track} track
 * @param {Moment} moment
 * @returns {Numbers}
 */
export function gliding(track, moment) {
  const here = slice(track, moment);
  if (!moment.glide) return here;
  const next = slice(track, { ...moment, step: moment.step + 1 });
  return Float64Array.from(here, (value, at) => value + (moment.glide * (next[at] - value) || 0));
}

/** A product's forward pass. @param {Product} product @param {Layers} layers @param {Moment} moment */
export function passOf({ coefficients, basis }, layers, moment) {
  const [w, phi] = [gliding(coefficients, moment), slice(basis, moment)];
  const [features, kept] = [firstLayerOf(layers, w.length) / layers.units[0], built.get(layers) ?? new Map()];
  /** @type {ReturnType<typeof denseLayers>} */
  const dense = kept.get(`${features} ${phi.length}`) ?? denseLayers(layers, features);
  built.set(layers, kept.set(`${features} ${phi.length}`, dense));
  return { ...dense.forward(w, phi), w, phi, placeOf: dense.placeOf, places: phi.length / features };
}

/**
 * @param {Series} series
 * @param {Moment} moment
 * @returns {Numbers}
 */
export function valuesAt(series, moment) {
  if (series.kind === "Track") return slice(series, moment);
  const { formula, given, layers } = series;
  const values = layers
    ? contrasted(passOf(series, layers, moment).scores.slice(), layers.units[layers.units.length - 1])
    : mix(gliding(series.coefficients, moment), slice(series.basis, moment));
  if (!formula) return values;
  const run = compiled.get(formula) ?? compile(formula);
  compiled.set(formula, run);
  const beside = formula.inputs.slice(1).map((_, at) => Float64Array.from(given[at]?.data ?? []));
  return run(values, ...beside)[0];
}

/**
 * The line through two points, as steep as `line`, and positive to the left of the way from first to second.
 * @param {number[]} handles
 * @param {Numbers} line
 */
function lineThrough([x0, y0, x1, y1], line) {
  const gain = Math.hypot(line[1], line[2]) / (Math.hypot(x1 - x0, y1 - y0) || 1);
  const [across, up] = [gain * (y0 - y1), gain * (x1 - x0)];
  return Float64Array.of(-across * x0 - up * y0, across, up);
}
