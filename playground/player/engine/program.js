/** Runs a `Program` of maths/formulas/program.py on vectors; one of length 1 stands for a number. @import {Code} from "../types.js" */
import { dot, solve, zeros } from "./algebra.js";

/** @typedef {(out: Float64Array, a: Float64Array, b: Float64Array, ma: number, mb: number) => void} Loop */

/** @type {Record<string, (a: number, b: number) => number>} */
const ELEMENTWISE = {
  arcsin: Math.asin,
  arccos: Math.acos,
  arctan: Math.atan,
  ln: Math.log,
  "^": (a, b) => (a === 1 ? 1 : a ** b),
  reciprocal: (a) => 1 / a,
  twos: (a) => Math.log2(a & -a),
};

const TANHS = Float64Array.from({ length: 4097 }, (_, at) => Math.tanh(at / 128 - 16));

/**
 * The busiest operations have loops of their own, which the browser can compile. A mask of 0 repeats a number.
 * @type {Record<string, Loop>}
 */
const LOOPS = {
  "+"(out, a, b, ma, mb) {
    for (let i = 0; i < out.length; i++) out[i] = a[i & ma] + b[i & mb];
  },
  "-"(out, a, b, ma, mb) {
    for (let i = 0; i < out.length; i++) out[i] = a[i & ma] - b[i & mb];
  },
  "*"(out, a, b, ma, mb) {
    for (let i = 0; i < out.length; i++) out[i] = a[i & ma] * b[i & mb];
  },
  square(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] * a[i];
  },
  max(out, a, b, ma, mb) {
    for (let i = 0; i < out.length; i++) out[i] = Math.max(a[i & ma], b[i & mb]);
  },
  heaviside(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.max(Math.sign(a[i]), 0);
  },
  // The nearest of `TANHS` and a short series, joined by the addition formula, take under a third of Math.tanh's time.
  tanh(out, a) {
    for (let i = 0; i < out.length; i++) {
      const at = (128 * a[i] + 2048.5) | 0;
      const rest = a[i] - (at / 128 - 16);
      const small = rest * (1 + rest * rest * (rest * rest * (2 / 15) - 1 / 3));
      out[i] = Math.abs(a[i]) < 16 ? (TANHS[at] + small) / (1 + TANHS[at] * small) : Math.tanh(a[i]);
    }
  },
  exp(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.exp(a[i]);
  },
  fade(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.exp(-Math.abs(a[i]));
  },
  softplus(out, a, fade) {
    for (let i = 0; i < out.length; i++) out[i] = Math.log1p(fade[i]) + Math.max(a[i], 0);
  },
  sigmoid(out, a, fade) {
    for (let i = 0; i < out.length; i++) out[i] = (a[i] < 0 ? fade[i] : 1) / (1 + fade[i]);
  },
  norm(out, a) {
    out[0] = Math.sqrt(dot(a, a));
  },
  solve(out, matrix, b) {
    out.set(solve(matrix, spread(b, out.length)));
  },
};

/** @param {string} name @returns {Loop} */
function loopOf(name) {
  const apply = ELEMENTWISE[name] ?? /** @type {any} */ (Math)[name];
  if (LOOPS[name]) return LOOPS[name];
  if (!apply) throw new Error(`The player has no operation called ${name}.`);
  return (out, a, b, ma, mb) => {
    for (let i = 0; i < out.length; i++) out[i] = apply(a[i & ma], b[i & mb]);
  };
}

/** A copy, with a lone number repeated. @param {Float64Array} values @param {number} size */
export function spread(values, size) {
  const copy = zeros(size);
  if (values.length === size) copy.set(values);
  else copy.fill(values[0]);
  return copy;
}

/**
 * @param {Code} code
 * @returns {(...inputs: (Float64Array | number)[]) => Float64Array[]} Its results last only until the next call.
 */
export function compile({ inputs, constants, steps, outputs }) {
  const numbers = inputs.map(() => new Float64Array(1));
  /** @type {Float64Array[]} */
  const slots = [...numbers, ...constants.data].map((value) => Float64Array.of(Number(value)));
  const [first, loops] = [slots.length, steps.map(([name]) => loopOf(name))];
  return (...given) => {
    for (let at = 0; at < inputs.length; at++) {
      const value = given[at];
      if (typeof value !== "object") numbers[at][0] = value;
      slots[at] = typeof value === "object" ? value : numbers[at];
    }
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at];
      const a = slots[step[1]];
      const b = slots[step[2] ?? step[1]];
      const size = step[0] === "norm" ? 1 : step[0] === "solve" ? Math.sqrt(a.length) : Math.max(a.length, b.length);
      if (slots[first + at]?.length !== size) slots[first + at] = new Float64Array(size);
      loops[at](slots[first + at], a, b, a.length > 1 ? -1 : 0, b.length > 1 ? -1 : 0);
    }
    return outputs.map((slot) => slots[slot]);
  };
}
