/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const wide = size !== 0 && (size < 1e-3 || size >= 10 ** digits);
  const text = wide ? value.toExponential(digits - 2) : size ? value.toPrecision(digits) : "0";
  return text.replace("e+", "e").replaceAll("-", "−");
}

/** As in common/wording.py. @param {number} share */
export const percent = (share, decimals = 1) => (share >= 0 ? `${(100 * share + 1e-5).toFixed(decimals)}%` : "–");

/**
 * Drop the digits that are finer than a pixel, which would only lengthen a link.
 * @param {number} value
 * @param {number} span The width of the axis.
 */
export function roundWithin(value, span) {
  const digits = Math.ceil(Math.log10(Math.abs(value) / Math.abs(span) || 1)) + 4;
  return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
}

/**
 * @param {number} count
 * @param {(index: number) => number} distance
 * @returns {[number, number]} The index at the least distance (−1 if there is none), and that distance.
 */
export function nearest(count, distance) {
  let [best, least] = [-1, Infinity];
  for (let index = 0; index < count; index++) {
    const here = distance(index);
    if (here < least) [best, least] = [index, here];
  }
  return [best, least];
}

/**
 * Where a position falls in a row of `count` values: the cell, and how far across it.
 * Past either end the outermost cell is extended.
 * @param {number} share 0 at the first value and 1 at the last.
 * @param {number} count
 * @returns {[number, number]}
 */
export function locate(share, count) {
  const position = share * (count - 1);
  const cell = clamp(Math.floor(position), 0, count - 2);
  return [cell, position - cell];
}
