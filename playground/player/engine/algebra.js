/** Vectors, and matrices stored row by row. @import {Numbers} from "../types.js" */

const BLOCK = 8192;
let [block, used] = [new ArrayBuffer(0), BLOCK];

/** Short vectors are cut from a shared block, since memory of their own takes longer to get than to fill. @param {number} size */
export function zeros(size) {
  if (!size || size > BLOCK / 8) return new Float64Array(size);
  if (used + size > BLOCK) [block, used] = [new ArrayBuffer(8 * BLOCK), 0];
  used += size;
  return new Float64Array(block, 8 * (used - size), size);
}

/** With `from`, `b` is read from there on, as a matrix's row is. @param {Numbers} a @param {Numbers} b */
export function dot(a, b, from = 0, count = a.length) {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < count; i += 2) {
    even += a[i] * b[from + i];
    odd += a[i + 1] * b[from + i + 1];
  }
  return even + odd + (i < count ? a[i] * b[from + i] : 0);
}

/** @param {Float64Array} values */
export function total(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

/** to += scale × (`b`, read from `from` on). @param {Float64Array} to @param {number} scale @param {Numbers} b */
export function addScaled(to, scale, b, from = 0) {
  for (let i = 0; i < to.length; i++) to[i] += scale * b[from + i];
  return to;
}

/**
 * The sum of a matrix's rows, each times its share, added to `to`.
 * @param {Numbers} shares @param {Numbers} matrix @param {Float64Array} to
 */
export function mix(shares, matrix, to = zeros(matrix.length / shares.length), from = 0, count = shares.length) {
  const size = to.length;
  let row = 0;
  // Several rows at a time take under half as long.
  for (; row + 3 < count; row += 4) {
    const a = shares[from + row];
    const b = shares[from + row + 1];
    const c = shares[from + row + 2];
    const d = shares[from + row + 3];
    for (let i = 0, at = row * size; i < size; i++, at++)
      to[i] += a * matrix[at] + b * matrix[at + size] + c * matrix[at + 2 * size] + d * matrix[at + 3 * size];
  }
  if (row + 3 === count) {
    const a = shares[from + row];
    const b = shares[from + row + 1];
    const c = shares[from + row + 2];
    for (let i = 0, at = row * size; i < size; i++, at++)
      to[i] += a * matrix[at] + b * matrix[at + size] + c * matrix[at + 2 * size];
  } else for (; row < count; row++) addScaled(to, shares[from + row], matrix, row * size);
  return to;
}

/** Each of a matrix's rows times `v`, written from `at` on. @param {Numbers} matrix @param {Float64Array} v @param {Float64Array} to */
export function dots(matrix, v, to, at = 0) {
  const size = v.length;
  let from = 0;
  for (; from + 2 * size < matrix.length; from += 3 * size) {
    let a = 0;
    let b = 0;
    let c = 0;
    for (let i = 0, j = from; i < size; i++, j++) {
      a += v[i] * matrix[j];
      b += v[i] * matrix[j + size];
      c += v[i] * matrix[j + 2 * size];
    }
    to[at++] = a;
    to[at++] = b;
    to[at++] = c;
  }
  for (; from < matrix.length; from += size) to[at++] = dot(v, matrix, from);
}

/** @param {ArrayLike<number>[]} rows */
export function stack(rows) {
  const size = rows[0]?.length ?? 0;
  const matrix = new Float64Array(rows.length * size);
  for (const [at, row] of rows.entries()) matrix.set(row, at * size);
  return matrix;
}

/** @param {Float64Array} matrix @param {number} size */
export const rowsOf = (matrix, size) =>
  Array.from({ length: matrix.length / size }, (_, at) => matrix.subarray(at * size, (at + 1) * size));

/** A symmetric matrix's eigenvalues, rising, with their vectors, by Jacobi's rotations. @param {Float64Array} matrix */
export function eigen(matrix) {
  const size = Math.sqrt(matrix.length);
  const [a, vectors] = [matrix.slice(), matrix.map((_, at) => Number(at % (size + 1) === 0))];
  const negligible = 1e-18 * Math.sqrt(dot(a, a));
  /** @param {Float64Array} m @param {number} p @param {number} q @param {number} stride @param {number} angle */
  function turn(m, p, q, stride, angle) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (let i = 0; i < size * stride; i += stride) {
      const first = m[p + i];
      m[p + i] = cos * first - sin * m[q + i];
      m[q + i] = sin * first + cos * m[q + i];
    }
  }
  for (let sweep = 0, turned = true; turned && sweep < 30; sweep++) {
    turned = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        if (!(Math.abs(a[p * size + q]) > negligible)) continue;
        const angle = Math.atan((2 * a[p * size + q]) / (a[q * size + q] - a[p * size + p])) / 2;
        turn(a, p, q, size, angle);
        for (const m of [a, vectors]) turn(m, p * size, q * size, 1, angle);
        a[p * size + q] = a[q * size + p] = 0;
        turned = true;
      }
    }
  }
  const pairs = rowsOf(vectors, size).map((vector, at) => ({ value: a[at * (size + 1)], vector }));
  return pairs.sort((one, other) => one.value - other.value);
}

/** The largest eigenvalue of MMᵀ, by power iteration. @param {Float64Array} matrix @param {number} size A row's length. */
export function topEigenvalue(matrix, size) {
  const rows = rowsOf(matrix, size);
  let [v, value] = [Float64Array.from(rows, (_, j) => 1 / (1 + j)), 0];
  for (let turn = 0, before = -1; turn < 200 && value - before > 1e-6 * value; turn++) {
    const image = mix(v, matrix);
    [before, value] = [value, dot(image, image) / dot(v, v)];
    v = Float64Array.from(rows, (row) => dot(row, image) / (value || 1));
  }
  return value;
}

/** H⁻¹v, leaving flat directions alone, as in maths/formulas/functions.py. @param {Float64Array} matrix @param {Float64Array} v */
export function solve(matrix, v) {
  const units = v.map((_, at) => Math.sqrt(Math.abs(matrix[at * (v.length + 1)])) || 1);
  const balanced = matrix.map((value, at) => value / units[at % v.length] / units[Math.floor(at / v.length)]);
  if (!balanced.every(Number.isFinite)) return v.map(() => NaN);
  const [pairs, scaled] = [eigen(balanced), v.map((value, at) => value / units[at])];
  const flat = 1e-15 * Math.max(...pairs.map(({ value }) => Math.abs(value)));
  const answer = new Float64Array(v.length);
  for (const { value, vector } of pairs)
    if (Math.abs(value) > flat) addScaled(answer, dot(vector, scaled) / value, vector);
  return answer.map((value, at) => value / units[at]);
}
