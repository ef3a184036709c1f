/**
 * The forward and the backward pass of maths/models/layers.py, for one run.
 * A matrix of features, outputs or scores has a row for each unit, and a column for each row of the data.
 * @import {Layers, Numbers} from "../types.js"
 */
import { dots, mix, total, zeros } from "./algebra.js";
import { compile } from "./program.js";

/** How many of `size` weights are the first layer's. @param {Layers} layers @param {number} size */
export const firstLayerOf = ({ units, bias }, size) =>
  units.slice(1).reduce((left, count, layer) => left - count * (units[layer] + Number(bias)), size);

/** @param {Layers} layers @param {number} features */
export function denseLayers({ units, bias, activation }, features) {
  // One for each layer, since a program's results last only until its next call.
  const activations = units.slice(1).map(() => compile(activation));
  const last = units.length - 1;
  const widths = [features, ...units.map((count) => count + Number(bias))];
  const starts = units.map((_, layer) => units.slice(0, layer).reduce((sum, count, at) => sum + count * widths[at], 0));
  /** @type {{all: Float64Array, own: Float64Array[]}[]} */
  const buffers = [];
  /** A matrix and its rows, made only once. @param {number} name @param {number} count @param {number} rows */
  function buffer(name, count, rows) {
    if (buffers[name]?.all.length !== count * rows) {
      const all = new Float64Array(count * rows);
      buffers[name] = { all, own: Array.from({ length: count }, (_, at) => all.subarray(at * rows, (at + 1) * rows)) };
    }
    return buffers[name];
  }
  /** Where a unit's weights begin. @param {number} layer @param {number} unit */
  const placeOf = (layer, unit) => starts[layer] + unit * widths[layer];
  return {
    placeOf,
    isBias: units.flatMap((count, layer) =>
      Array.from({ length: count * widths[layer] }, (_, j) => bias && !(j % widths[layer])),
    ),
    /** Its arrays last only until the next pass. @param {Numbers} w @param {Numbers} phi */
    forward(w, phi) {
      const rows = phi.length / features;
      const [outputs, slopes] = [/** @type {Float64Array[]} */ ([]), /** @type {Float64Array[]} */ ([])];
      for (let layer = 0; layer <= last; layer++) {
        const z = buffer(2 * layer, units[layer], rows);
        // The first layer's bias is the weight of a constant feature.
        const own = Number(bias && layer > 0);
        for (let unit = 0, at = starts[layer]; unit < units[layer]; unit++, at += widths[layer])
          mix(w, layer ? outputs[layer - 1] : phi, z.own[unit].fill(own ? w[at] : 0), at + own, widths[layer] - own);
        if (layer < last) [outputs[layer], slopes[layer]] = activations[layer](z.all);
      }
      /** From the loss's slope in each score to its slope in each weight. */
      function backward(/** @type {Float64Array} */ scoreSlopes) {
        const gradient = zeros(w.length);
        let deltas = buffer(2 * last + 1, units[last], rows);
        deltas.all.set(scoreSlopes);
        for (let layer = last; ; layer--) {
          const own = Number(bias && layer > 0);
          for (let unit = 0, at = starts[layer]; unit < units[layer]; unit++, at += widths[layer]) {
            if (own) gradient[at] = total(deltas.own[unit]);
            dots(layer ? outputs[layer - 1] : phi, deltas.own[unit], gradient, at + own);
          }
          if (!layer) return gradient;
          const [before, slope, out] = [
            buffer(2 * layer - 1, units[layer - 1], rows),
            slopes[layer - 1],
            zeros(units[layer]),
          ];
          for (let j = 0; j < before.own.length; j++) {
            for (let unit = 0; unit < out.length; unit++) out[unit] = w[placeOf(layer, unit) + own + j];
            mix(out, deltas.all, before.own[j].fill(0));
          }
          // A linear activation's slope is one number.
          for (let i = 0, { all } = before, mask = slope.length > 1 ? -1 : 0; i < all.length; i++)
            all[i] *= slope[i & mask];
          deltas = before;
        }
      }
      return { scores: buffers[2 * last].all, backward, outputs, slopes };
    },
  };
}

/** Two classes' scores as one: the second's lead over the first. @param {Float64Array} scores @param {number} outputs */
export function contrasted(scores, outputs) {
  const rows = scores.length / 2;
  return outputs === 2 ? scores.subarray(rows).map((score, i) => score - scores[i]) : scores;
}

/** The score at which the probability is this. @param {number} threshold */
export const cutAt = (threshold) => Math.log(threshold / (1 - threshold));

/**
 * The class that each row is called. A tie goes to the first.
 * @param {Numbers} scores One a row for two classes, where the second must pass the `cut`; else one for each class.
 * @param {number} rows
 */
export function predictionsOf(scores, rows, cut = 0, predictions = new Uint8Array(rows)) {
  if (scores.length === rows) for (let i = 0; i < rows; i++) predictions[i] = scores[i] > cut ? 1 : 0;
  else {
    predictions.fill(0);
    for (let k = 1, at = rows; at < scores.length; k++)
      for (let i = 0; i < rows; i++, at++) if (scores[at] > scores[predictions[i] * rows + i]) predictions[i] = k;
  }
  return predictions;
}
