/**
 * The counts and curves of studies/evaluation.py, for all the rows at one step.
 * @import {Judged} from "../scene.js"
 * @import {Numbers} from "../types.js"
 * @typedef {{points: number[][], area: number}} Curve The area is NaN without both kinds of row.
 */

// A curve has a corner only this often, as a share of the plot.
const FINEST = 0.002;

/** For the training rows and the test rows, how many of each class are called each. @param {Judged} model @param {Uint8Array} predictions */
export function confusions({ y, held_out, classes }, predictions) {
  const counts = [0, 1].map(() => classes.map(() => classes.map(() => 0)));
  for (let row = 0; row < predictions.length; row++) counts[held_out.data[row]][y.data[row]][predictions[row]]++;
  return counts;
}

/** For both parts, a curve for each class against the rest; of two, only the second. @param {Judged} model @param {Numbers} scores */
export function rocCurves({ y, held_out, joint }, scores) {
  const rows = y.data.length;
  const ranks = joint && scores.length > rows ? logProbabilities(scores, rows) : scores;
  return [0, 1].map((part) =>
    Array.from({ length: scores.length / rows }, (_, k) => {
      const [label, own] = [scores.length > rows ? k : 1, ranks.subarray(k * rows, (k + 1) * rows)];
      const [others, members] = [false, true].map((wanted) =>
        own.filter((_, row) => held_out.data[row] === part && (y.data[row] === label) === wanted).sort(),
      );
      return curveOf(others, members);
    }),
  );
}

/** @param {Numbers} scores @param {number} rows */
function logProbabilities(scores, rows) {
  const logs = Float64Array.from(scores);
  for (let row = 0; row < rows; row++) {
    let [top, sum] = [-Infinity, 0];
    for (let at = row; at < logs.length; at += rows) top = Math.max(top, logs[at]);
    for (let at = row; at < logs.length; at += rows) sum += Math.exp(logs[at] - top);
    for (let at = row; at < logs.length; at += rows) logs[at] -= top + Math.log(sum);
  }
  return logs;
}

/** @param {Numbers} negatives @param {Numbers} positives Both rising. @returns {Curve} */
function curveOf(negatives, positives) {
  const points = [[0, 0]];
  let [left, missed, area] = [negatives.length, positives.length, 0];
  while (left || missed) {
    const [rank, wereLeft, wereMissed] = [
      Math.max(negatives[left - 1] ?? -Infinity, positives[missed - 1] ?? -Infinity),
      left,
      missed,
    ];
    while (left && !(negatives[left - 1] < rank)) left--;
    while (missed && !(positives[missed - 1] < rank)) missed--;
    // A straight line across tied rows counts each tie as half.
    area += (wereLeft - left) * (positives.length - (wereMissed + missed) / 2);
    const [x, y] = [1 - left / negatives.length, 1 - missed / positives.length];
    const [lastX, lastY] = points[points.length - 1];
    if (x - lastX + y - lastY >= FINEST) points.push([x, y]);
  }
  return { points, area: area / (negatives.length * positives.length) };
}
