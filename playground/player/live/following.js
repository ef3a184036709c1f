/**
 * Tracks that follow a run which the worker has redone.
 * @import {Outcome, Reply, Setup} from "../engine/messages.js"
 * @import {Follow, Layer, Plane, Series, Track} from "../scene.js"
 * @import {NdArray} from "../types.js"
 */
import { addScaled, mix, rowsOf, stack } from "../engine/algebra.js";
import { compile, spread } from "../engine/program.js";
import { fixed, trackOf } from "../paint/tracks.js";

/** @param {NdArray} array */
const rows = ({ data, shape }) => rowsOf(/** @type {Float64Array} */ (data), data.length / shape[0]);
/** @param {ArrayLike<number>[]} all @returns {NdArray} */
const table = (all) => ({ data: stack(all), shape: [all.length, all[0].length] });

/** The columns of several tables, as one. @param {NdArray[]} parts @returns {NdArray} */
function sideBySide(parts) {
  const [count, widths] = [parts[0].shape[0], parts.map(({ data, shape }) => data.length / shape[0])];
  const width = widths.reduce((sum, each) => sum + each);
  const data = new Float64Array(count * width);
  for (let row = 0, at = 0; row < count; row++) {
    for (let part = 0; part < parts.length; part++)
      for (let column = 0; column < widths[part]; column++) data[at++] = parts[part].data[row * widths[part] + column];
  }
  return { data, shape: [count, width] };
}

/** Where weights lie on a plane. @param {NdArray} weights @param {Plane} plane */
export function placesOn({ data, shape: [count, size] }, { origin, dual }) {
  const places = new Float64Array(2 * count);
  for (let at = 0; at < places.length; at++)
    for (let j = 0; j < size; j++)
      places[at] += (data[(at >> 1) * size + j] - origin.data[j]) * dual.data[2 * j + (at & 1)];
  return { data: places, shape: [count, 2] };
}

/** The arrows that `downhill_arrows` in scenes/tracks.py gives Python's run. @param {Float64Array[]} gradients */
function downhill(gradients) {
  const lengths = gradients.map((gradient) => Math.max(Math.hypot(...gradient), 1e-300));
  return gradients.map((gradient, k) => {
    const share = Math.min(1 + (Math.log10(lengths[k]) - Math.log10(lengths[0])) / 4, 1);
    return gradient.map((value) => (share > 0.25 ? (-share * value) / lengths[k] : 0));
  });
}

export class Follower {
  /**
   * @param {Reply} reply
   * @param {{designs: Map<Follow, Float64Array>, setup: Setup}} preview
   * @param {Plane | null} [plane] That of the panel.
   */
  constructor(reply, { designs, setup }, plane) {
    this.runs = reply.runs;
    this.designs = designs;
    this.recipes = setup.recipes;
    this.plane = plane;
    this.changed = reply.runs.some((run) => run.changed);
  }

  /** @param {Outcome} run @param {string} name @returns {NdArray | undefined} */
  quantity({ quantities, recast }, name) {
    const { plane } = this;
    if (name === "weights" && recast) return undefined;
    if (name !== "place" && name !== "downhill") return quantities[name];
    if (plane && plane.origin.data.length !== quantities.weights.shape[1]) return undefined;
    if (name === "place") return plane ? placesOn(quantities.weights, plane) : undefined;
    return table(downhill(rows(quantities.gradients).map((each) => (plane ? mix(each, plane.dual.data) : each))));
  }

  /** @param {Follow} follow @returns {NdArray | null} */
  values({ run, quantities, matrix, offset, formulas, step }) {
    const outcome = run === null ? this.runs.reduce((a, b) => (b.steps > a.steps ? b : a)) : this.runs[run];
    const given = quantities.flatMap((name) => this.quantity(outcome, name) ?? []);
    if (given.length < quantities.length) return null;
    const columns = formulas && compile(formulas)(...given.map(({ data }) => Float64Array.from(data)));
    const count = outcome.steps + 1;
    const parts = columns?.map((column) => ({ data: spread(column, count), shape: [count] })) ?? given;
    if (parts.length === 1 && !matrix && !offset && step === null) return parts[0];
    const joined = rows(sideBySide(parts));
    const mapped = matrix ? joined.map((row) => mix(row, matrix.data)) : joined;
    const shifted = offset ? mapped.map((row) => addScaled(row, 1, offset.data)) : mapped;
    return step === null ? table(shifted) : fixed(shifted[step]).values;
  }

  /** @param {Series} series @returns {Series | null} Null if it would be out of date. */
  series(series) {
    const { follows } = series;
    if (series.kind === "Track") {
      const values = follows ? this.values(follows) : series.by.includes("step") ? null : series.values;
      return values && { ...series, values, steps: null };
    }
    const design = follows && this.designs.get(follows);
    if (!follows || !design) {
      const coefficients = /** @type {Track | null} */ (this.series(series.coefficients));
      return coefficients && { ...series, coefficients };
    }
    const [{ quantities }, { problem }] = [this.runs[follows.run ?? 0], this.recipes[follows.run ?? 0]];
    const [coefficients, basis] = [
      trackOf(quantities[follows.quantities[0] ?? "coefficients"], ["step"]),
      trackOf({ data: design, shape: [design.length] }),
    ];
    return { ...series, coefficients, basis, layers: "layers" in problem ? problem.layers : null };
  }

  /** @param {Layer} layer @returns {Layer[]} None if it would be out of date. */
  layer(layer) {
    const parts = Object.entries(layer)
      .filter(([, part]) => ["Track", "Product"].includes(part?.kind))
      .map(([name, series]) => [name, this.series(series)]);
    if (parts.some(([, series]) => !series)) return [];
    // The same object keeps its painter.
    return [parts.length ? { ...layer, ...Object.fromEntries(parts) } : layer];
  }
}
