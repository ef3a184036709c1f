/**
 * Redoes a scene's runs off the page's thread. `player.assets` joins this and its imports into one script.
 * @import {Edits, Outcome, Reply, Request, Setup} from "./messages.js"
 * @import {Follow} from "../scene.js"
 */
import { mix, stack } from "./algebra.js";
import { lossOnPlane } from "./planes.js";
import { Rerun, remembering } from "./rerun.js";

/** The points of a grid, row by row from the bottom, as a column for each feature. @param {Follow} grid */
function placesOf({ ticks, matrix, offset }) {
  const [x, y] = (ticks ?? []).map(({ data }) => Array.from(data));
  const grid = y ? y.flatMap((up) => x.map((across) => [across, up])) : x.map((across) => [across]);
  const points = matrix ? grid.map((point) => mix(Float64Array.from(point), matrix.data, offset?.data.slice())) : grid;
  const all = stack(points);
  return Array.from(points[0], (_, j) => all.filter((_, at) => at % points[0].length === j));
}

// A kernel's features and their values on a grid outlive a release, which seldom changes them.
/** @type {Rerun[]} */
let reruns = [];
/** @type {ReturnType<typeof remembering<Float64Array>>[]} */
const keptDesigns = [];

/**
 * A run that has not been edited since the last answer goes on where it was, and a design is sent only when it is new.
 * @param {Setup} setup
 * @returns {(edits: Edits) => Reply}
 */
function replying({ recipes, grids, planes, hessians }) {
  reruns = recipes.map((recipe, at) => new Rerun(recipe, hessians, reruns[at]));
  const lossesOnPlanes = planes.map(lossOnPlane);
  /** @type {{asked: string, further: () => Outcome, outcome?: Outcome}[]} */
  const done = [];
  /** @type {unknown[]} */
  const designed = [];
  return (edits) => {
    const runs = reruns.map((rerun, at) => {
      const asked = JSON.stringify({ ...edits, runs: edits.runs[at] });
      if (done[at]?.asked !== asked) done[at] = { asked, further: rerun.start(edits.runs[at], edits) };
      const run = done[at];
      if (!run.outcome || run.outcome.stop === "unfinished") run.outcome = run.further();
      return run.outcome;
    });
    const designs = grids.map((grid, at) => {
      const { model } = reruns[grid.run ?? 0];
      if (!model || designed[at] === model) return null;
      designed[at] = model;
      keptDesigns[at] ??= remembering();
      const design = () =>
        model.features.design(grid.rows ? model.pointsAt(Array.from(grid.rows.data)) : placesOf(grid));
      return keptDesigns[at]([model, JSON.stringify(grid)], design).slice();
    });
    return { runs, designs, planeLosses: lossesOnPlanes.map((onPlane) => onPlane(reruns, runs)) };
  };
}

/** @type {ReturnType<typeof replying>} */
let answer;
/** @type {Request | null} */
let newest = null;

// Requests that came during a run are all read before the next begins, and only the newest is answered.
self.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
  if (data.setup) answer = replying(data.setup);
  if (!newest) setTimeout(answerNewest);
  newest = data;
};

function answerNewest() {
  const { number, edits } = /** @type {Request} */ (newest);
  newest = null;
  const reply = answer(edits);
  self.postMessage({ number, ...reply }, { transfer: reply.designs.flatMap((design) => design?.buffer ?? []) });
}
