/**
 * Axes around a drag: they stay where they can, and are fitted anew where they must.
 * @import {Panel, Scene} from "../scene.js"
 * @import {Projection} from "../types.js"
 */
import { clamp } from "../numbers.js";

const EXPLOSIVE = 100;

/** The least and the most of the finite values. @param {Iterable<number>[]} lists */
function extent(lists) {
  const ends = [Infinity, -Infinity];
  for (const values of lists) {
    for (const value of values) {
      if (value < ends[0] && value > -Infinity) ends[0] = value;
      if (value > ends[1] && value < Infinity) ends[1] = value;
    }
  }
  return ends;
}

/** @param {Panel} panel @param {number[]} across @param {number[]} up @returns {Panel} */
function spanning(panel, across, up) {
  const { frame } = panel;
  return { ...panel, frame: { ...frame, x: { ...frame.x, span: across }, y: { ...frame.y, span: up } } };
}

/**
 * Python frames each run anew. After a drag the old frame stays, if the run's start and its optimum are still in it.
 * @param {Scene} scene
 * @param {Map<string, {panel: Panel | null, plot: Projection | null}>} views
 * @returns {Scene}
 */
export function withFramesOf(scene, views) {
  const stage = scene.stage.map((panel) => {
    const { panel: old, plot } = views.get(panel.id) ?? {};
    const bands = panel.layers.find((layer) => layer.kind === "Contour");
    const path = panel.layers.find((layer) => layer.kind === "Trail")?.points.values.data;
    if (!old?.plane || !plot || !bands || !path) return panel;
    const star = panel.layers.filter((layer) => layer.kind === "Points").find(({ role }) => role === "optimum");
    const ends = [path.subarray(0, 2), star?.coordinates.map(({ data }) => data[0]) ?? path.subarray(-2)];
    // A sheet is there to hold the whole path.
    for (let at = 0; panel.plane?.bent && at < path.length; at += 2) ends.push(path.subarray(at, at + 2));
    const [low, high] = [plot.toData(plot.left, plot.top + plot.height), plot.toData(plot.left + plot.width, plot.top)];
    const holds = [bands.x.data, bands.y.data].every((ticks, axis) => {
      const covered = ticks[0] < low[axis] && high[axis] < ticks[ticks.length - 1];
      return covered && ends.every((end) => low[axis] < end[axis] && end[axis] < high[axis]);
    });
    return holds ? spanning(panel, old.frame.x.span, old.frame.y.span) : panel;
  });
  return { ...scene, stage };
}

/**
 * After a drag, a curve keeps its axes if the run is only shorter, and still fills half of them.
 * @param {Scene} scene @param {Panel | null} old @returns {Scene}
 */
export function withStepsOf(scene, old) {
  const keep = (/** @type {Panel} */ panel) => {
    if (panel.id !== old?.id) return panel;
    const [steps, room] = [panel.frame.x.span[1], old.frame.x.span[1]];
    const kept = spanning(panel, old.frame.x.span, panel.frame.y.span);
    const fits = room / 2 <= steps && steps <= room && JSON.stringify(kept.frame) === JSON.stringify(old.frame);
    return fits ? kept : panel;
  };
  return { ...scene, curves: scene.curves.map(keep) };
}

/**
 * Fit the axes of each curve to its new values. With the scene from `before`, a curve keeps the axes that it had or
 * Python's, if they hold it, and otherwise leaves room to grow.
 * @param {Scene} scene @param {Scene | null} [before] @returns {Scene}
 */
export function withCurvesFramed(scene, before) {
  const fit = (/** @type {Panel} */ panel) => {
    const graphs = panel.layers.flatMap((layer) => (layer.kind === "Graph" ? [layer.values.values.data] : []));
    const [least, most] = extent(graphs);
    if (least > most) return panel;
    const old = before && [...before.stage, ...before.curves].find(({ id }) => id === panel.id)?.frame;
    const holds = old && scene.steps <= old.x.span[1] && scene.steps >= old.x.span[1] / 8;
    const steps = holds ? old.x.span : [0, Math.max(scene.steps, 1)];
    if (old && most <= old.y.span[1] && most >= old.y.span[1] / (old.y.log ? 1e6 : 5))
      return holds ? { ...panel, frame: old } : spanning({ ...panel, frame: old }, steps, old.y.span);
    if (old && most <= panel.frame.y.span[1]) return spanning(panel, steps, panel.frame.y.span);
    // As in scenes/panels/curves.py, a loss that explodes gets a log axis.
    const log = panel.frame.y.log || (least >= 0 && most > EXPLOSIVE * Math.max(...graphs.map(([first]) => first)));
    const ends = extent(log ? graphs.map((values) => Float64Array.from(values, Math.log10)) : graphs);
    const [low, high] = ends[0] > ends[1] ? [0, 0] : extent([ends, panel.frame.y.from_zero && !log ? [0] : []]);
    const room = 0.08 * (high - low) || 1;
    const span = [low - room, high + (old ? 6 : 1) * room].map((end) => (log ? 10 ** clamp(end, -307, 307) : end));
    const framed = { ...panel, frame: { ...panel.frame, y: { ...panel.frame.y, log } } };
    return spanning(framed, steps, span);
  };
  return { ...scene, stage: scene.stage.map(fit), curves: scene.curves.map(fit) };
}
