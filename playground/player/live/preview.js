/**
 * A scene with the worker's runs in place of Python's. What the browser cannot work out again is left out.
 * @import {Edits, Outcome, PlaneLoss, Reply, Setup} from "../engine/messages.js"
 * @import {Contour, Follow, Layer, Line, Panel, Plane, Product, Readout, Recipe, Role, Scene, VerdictLine} from "../scene.js"
 */

import { placeOf } from "../controls/drawing.js";
import { fixed } from "../paint/tracks.js";
import { narrate } from "../text/narration.js";
import { Follower } from "./following.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  unfinished: "Still being worked out: # so far.",
  flat: "The slope is all but gone after #.",
  blown: "The loss blows up after #.",
  fell: "The loss falls away after #.",
  undefined: "The next step is undefined after #.",
};

/** @param {Layer} layer */
const roleOf = (layer) => ("role" in layer ? layer.role : null);

/** A panel with a plane has one. @param {Panel} panel */
const lossOf = (panel) => /** @type {Contour | Line} */ (panel.layers.find((layer) => roleOf(layer) === "loss"));

export class Preview {
  /** @type {Map<Follow, Float64Array>} */
  designs = new Map();
  /** @type {Map<string, {key: string, layer: Layer}>} */
  contours = new Map();

  /** @param {Scene} base */
  constructor(base) {
    this.base = base;
    const panels = base.stage.flatMap((panel) => (panel.flat ? [panel, panel.flat] : [panel]));
    const follows = (/** @type {Panel} */ { layers }) =>
      layers.flatMap((layer) => Object.values(layer).flatMap((part) => /** @type {Follow} */ (part?.follows) ?? []));
    this.withPlanes = panels.filter((panel) => panel.plane);
    const planes = this.withPlanes.map((panel) => {
      const [loss, runs] = [lossOf(panel), follows(panel).map(({ run }) => run ?? 0)];
      const y = loss.kind === "Contour" ? loss.y.data : [0];
      return { plane: /** @type {Plane} */ (panel.plane), runs, x: loss.x.data, y };
    });
    const all = [...panels.flatMap(follows), ...(base.judged ?? []).flatMap(({ scores }) => scores.follows ?? [])];
    this.grids = all.filter(({ ticks }) => ticks);
    /** @type {Setup} */
    this.setup = {
      recipes: /** @type {Recipe[]} */ (base.live?.recipes),
      grids: this.grids,
      planes,
      hessians: all.some(({ quantities }) => quantities.includes("eigenvalues")),
    };
  }

  /** Designs come only once, so every reply passes through here, shown or not. @param {Reply} reply */
  note({ designs }) {
    for (const [at, design] of designs.entries()) if (design) this.designs.set(this.grids[at], design);
  }

  /** @param {Reply} reply @param {Edits} edits @param {string} name @returns {Scene} */
  scene(reply, edits, name) {
    const [{ base }, follower] = [this, new Follower(reply, this)];
    const readout = (/** @type {Readout} */ { values, label, ...rest }) => {
      const stale = follower.changed && values.kind === "Track" && !values.by.length;
      return { ...rest, label: rest.brief || label, values: (!stale && follower.series(values)) || fixed([NaN]) };
    };
    return {
      ...base,
      run: name,
      final_loss: reply.runs[0].quantities.losses.data.at(-1) ?? null,
      steps: Math.max(...reply.runs.map(({ steps }) => steps)),
      stage: base.stage.map((panel) => this.panel(panel, reply, edits)),
      curves: base.curves.map((panel) => this.panel(panel, reply, edits)),
      lines: base.lines.slice(0, reply.runs.length).map((line, at) => this.line(line, reply.runs[at])),
      gauges: base.gauges.map(readout),
      readouts: base.readouts.map(readout),
      judged:
        base.judged?.map((each) => ({ ...each, scores: /** @type {Product} */ (follower.series(each.scores)) })) ??
        null,
      more_steps: 0,
      formulas: [],
      notes: [],
      final_note: "",
    };
  }

  /** What happened, with no judgement of it. @param {VerdictLine} line @param {Outcome} run @returns {VerdictLine} */
  line(line, { steps, stop, quantities: { losses } }) {
    /** @type {VerdictLine["progress"]} */
    const progress = { kind: "Progress", losses, noisy: Boolean(line.progress?.noisy) };
    const count = `${steps} step${steps === 1 ? "" : "s"}`;
    const text = ENDINGS[stop]?.replace("#", count) ?? `After ${count}. ${narrate(progress, steps)}`;
    const detail = line.detail && (stop === "flat" ? String(steps) : "not reached");
    const label = line.brief || line.label;
    return { ...line, status: "live", label, text, headline: "", advice: null, detail, progress };
  }

  /** @param {Panel} panel @param {Reply} reply @param {Edits} edits @returns {Panel} */
  panel(panel, reply, edits) {
    const sampled = /** @type {PlaneLoss | undefined} */ (reply.planeLosses[this.withPlanes.indexOf(panel)]);
    const plane = panel.plane && { ...panel.plane, ...sampled?.plane };
    const follower = new Follower(reply, this, plane);
    const changed = sampled ? Boolean(sampled.heights) : follower.changed;
    /** @type {(Role | null)[]} */
    const outdated = changed ? ["final", "optimum", "loss"] : ["final"];
    const stays = (/** @type {Layer} */ layer) =>
      roleOf(layer) === "baseline" ? !edits.rows : !outdated.includes(roleOf(layer));
    const result = {
      ...panel,
      plane,
      turned: changed && plane?.turns,
      flat: panel.flat && this.panel(panel.flat, reply, edits),
      layers: panel.layers.filter(stays).flatMap((layer) => follower.layer(layer)),
      keys: panel.keys
        .filter(({ role }) => !outdated.includes(role))
        .map((key) => ({ ...key, text: key.brief || key.text })),
    };
    if (plane && plane.origin.data.length > 2)
      result.caption = plane.bent
        ? "A slice of the weights, bent to follow the path."
        : "A slice of the weights, with the path projected onto it.";
    if (result.turned) result.frame = { ...panel.frame, x: { ...panel.frame.x, title: "towards the last step" } };
    if (sampled?.heights) result.layers.unshift(this.loss(panel, sampled.heights, edits));
    return edits.rows ? withPoints(result, edits.rows) : result;
  }

  /**
   * The new heights, as the same layer for as long as they stay the same.
   * @param {Panel} panel @param {NonNullable<PlaneLoss["heights"]>} heights @param {Edits} edits @returns {Layer}
   */
  loss(panel, { x, y, values }, edits) {
    const [before, { frame, plane }] = [lossOf(panel), panel];
    // Painted, since plotly is too slow for a drag.
    if (before.kind === "Line")
      return {
        kind: "Marks",
        x: fixed(x),
        y: fixed(values),
        style: "line",
        colour: before.colour,
        size: 4,
        mask: null,
        base: null,
      };
    const objective = [edits.runs.map(({ values: { lam, gamma } }) => [lam, gamma]), edits.rows];
    const [key, kept] = [JSON.stringify(plane?.turns ? [edits, values[0]] : objective), this.contours.get(panel.id)];
    if (kept?.key === key) return kept.layer;
    /** Up to the first tick outside the frame. @param {Float64Array} ticks @param {number} at @param {number[]} span */
    const near = (ticks, at, [low, high]) => !(ticks[at + 1] < low) && !(ticks[at - 1] > high);
    const framed = values.filter(
      (_, at) => near(x, at % x.length, frame.x.span) && near(y, Math.floor(at / x.length), frame.y.span),
    );
    const [floor, top] = [Math.min(...values), Math.max(...framed)];
    const rising = plane?.levels.data.map((share) => floor + (top - floor) * share) ?? [];
    const [across, up, heights, levels] = [x, y, values, rising].map((each) => fixed(each).values);
    const layer = { ...before, x: across, y: up, heights, levels };
    this.contours.set(panel.id, { key, layer });
    return layer;
  }
}

/**
 * The rings go with the points. The drawing tool paints those that have moved, so they leave their layer.
 * @param {Panel} panel @param {number[][]} rows @returns {Panel}
 */
function withPoints(panel, rows) {
  const tool = panel.tools.find((each) => each.kind === "Draw");
  if (!tool) return panel;
  const [x, y] = [0, 1].map((axis) => fixed(rows.map((row) => placeOf(tool, row)[axis])));
  const moved = [...rows.keys()].filter((at) => String(rows[at]) !== String(tool.rows[at]));
  // Residuals would stay where the points were.
  const kept = panel.layers.filter((layer) => !(layer.kind === "Marks" && layer.base));
  const layers = kept.map((layer) => {
    if ((layer.kind === "Marks" && layer.mask) || layer.kind === "Judging") return { ...layer, x, y };
    if (layer.kind !== "Points" || !layer.rows) return layer;
    const [[across, up], own] = [layer.coordinates, layer.rows.data];
    const data = across.data.map((value, at) => (moved.includes(own[at]) ? NaN : value));
    return { ...layer, coordinates: [{ ...across, data, sum: `${across.sum} ${moved}` }, up] };
  });
  return { ...panel, layers };
}
