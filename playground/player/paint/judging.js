/**
 * Classifiers judged at the step on screen: their confusion matrices, their ROC curves, and their predictions on the data.
 * @import {Judged, Judging} from "../scene.js"
 * @import {Cell, Moment, Numbers, Painter, Stroke} from "../types.js"
 * @import {PanelView} from "./panel.js"
 */
import { coloured, element, setText } from "../dom.js";
import { confusions, rocCurves } from "../engine/evaluation.js";
import { cutAt, predictionsOf } from "../engine/layers.js";
import { percent } from "../numbers.js";
import { circle, fill, outline, polyline, stampOf } from "./pen.js";
import { slice, stepShown, valuesAt } from "./tracks.js";

const PARTS = ["Training", "Test"];
const MOST_LARGE_RINGS = 500;

/**
 * @typedef {{step: string, scores: Numbers, curves: ReturnType<typeof rocCurves>}} Ranking
 * @typedef {Ranking & {cut: number, predictions: Uint8Array, counts: number[][][]}} Standing
 * @type {WeakMap<Judged, Standing>}
 */
const standings = new WeakMap();

/** Three panels ask for this, and a new threshold leaves the sorting as it is. @param {Judged} model @param {Moment} moment */
function standingOf(model, moment) {
  const [step, cut] = [
    `${stepShown(model.scores, moment)} ${moment.dial}`,
    model.threshold ? cutAt(moment.threshold ?? model.threshold) : 0,
  ];
  const last = standings.get(model);
  if (last?.step === step && last.cut === cut) return last;
  const scores = last?.step === step ? last.scores : valuesAt(model.scores, { ...moment, glide: 0 });
  const [curves, predictions] = [
    last?.step === step ? last.curves : rocCurves(model, scores),
    predictionsOf(scores, model.y.data.length, cut),
  ];
  const standing = { step, scores, curves, cut, predictions, counts: confusions(model, predictions) };
  standings.set(model, standing);
  return standing;
}

const sum = (/** @type {number[]} */ counts) => counts.reduce((all, each) => all + each, 0);
const areaOf = (/** @type {{area: number}} */ { area }) => (area >= 0 ? area.toFixed(3) : "–");
/** @param {number[][]} counts @param {number} k */
const recall = (counts, k) => counts[k][k] / sum(counts[k]);
/** @param {number[][]} counts @param {number} k */
const precision = (counts, k) => counts[k][k] / sum(counts.map((row) => row[k]));
/** @param {Judged} model */
const partsOf = ({ held_out }) => (held_out.data.includes(1) ? [0, 1] : [0]);

/**
 * @param {Judging} layer
 * @param {PanelView} view
 * @returns {Painter}
 */
export function judging(layer, view) {
  const paint = { confusion: paintMatrices, roc: paintCurves, predictions: paintPredictions }[layer.view];
  return { over: (stroke) => paint(stroke, view.host.scene?.judged ?? [], view, layer) };
}

/** @param {Stroke} stroke @param {Judged[]} models */
function paintCurves(stroke, models) {
  const { pen, plot, moment, theme } = stroke;
  for (const model of models) {
    const { curves, counts } = standingOf(model, moment);
    for (const part of partsOf(model)) {
      const many = curves[part].length > 1;
      for (const [k, { points, area }] of curves[part].entries()) {
        if (!(area >= 0)) continue;
        const colour = many && models.length === 1 ? model.classes[k].colour : model.colour;
        polyline(pen, points.length, (at) => plot.toPixel(points[at][0], points[at][1]));
        outline(stroke, colour, many ? 1.5 : 2, part ? [2, 4] : []);
        if (many) continue;
        pen.beginPath();
        circle(pen, ...plot.toPixel(1 - recall(counts[part], 0), recall(counts[part], 1)), 5 * theme.zoom);
        fill(stroke, part ? "@paper" : "@path");
        outline(stroke, "@path", 2);
      }
    }
  }
}

/** @param {Stroke} stroke @param {Judged[]} models @param {PanelView} _ @param {Judging} layer */
function paintPredictions(stroke, models, _, { x, y, rows }) {
  const { plot, moment, theme } = stroke;
  const { cell } = moment;
  const model = models[cell?.model ?? 0];
  if (!x || !y || !rows || !model || (!cell && models.length > 1)) return;
  const [{ predictions }, xs, ys] = [standingOf(model, moment), slice(x, moment), slice(y, moment)];
  const size = xs.length <= MOST_LARGE_RINGS ? 7.5 : 4.5;
  const ring = stampOf(`call ${size} ${!cell}`, size + 4, (own) => {
    circle(own.pen, 0, 0, size * theme.zoom);
    if (cell) outline(own, "@star", 6);
    outline(own, "@ink", 1.2);
  });
  for (const [at, row] of rows.data.entries()) {
    const [actual, called] = [model.y.data[row], predictions[row]];
    const lit = cell?.actual === actual && cell.called === called && cell.test === model.held_out.data[row];
    if (cell ? lit : actual !== called) ring(stroke, ...plot.toPixel(xs[at], ys[at]));
  }
}

/** @param {Stroke} stroke @param {Judged[]} models @param {PanelView} view */
function paintMatrices({ moment }, models, view) {
  const shape = JSON.stringify(models.map((model) => [model.name, model.classes, partsOf(model)]));
  const { blocks } = view.keep(shape, () => {
    const point = (/** @type {Cell | null} */ cell) => {
      view.host.moment.cell = cell;
      view.host.paint();
    };
    const made = models.flatMap((model, at) => partsOf(model).map((part) => new Matrix(model, at, part, point)));
    const root = element("div", { class: "dp-matrices", tabindex: 0, role: "group", "aria-label": "Counts" });
    root.append(...made.map((block) => block.root));
    return { root, blocks: made };
  });
  for (const block of blocks) {
    const [model, step] = [models[block.model], stepShown(models[block.model].scores, moment)];
    block.show(standingOf(model, moment), step < moment.step ? `, at step ${step}` : "");
  }
}

/** One model's counts on the training rows or the test rows, and what follows from them. */
class Matrix {
  title = element("b");
  summary = element("p");

  /** @param {Judged} judged @param {number} model @param {number} test @param {(cell: Cell | null) => void} point */
  constructor({ classes, name, colour }, model, test, point) {
    this.model = model;
    this.test = test;
    this.classes = classes;
    const many = classes.length > 2;
    const heading = (/** @type {Judged["classes"][0]} */ { symbol, colour: own, text }, scope = "col") =>
      element("th", { scope, title: text }, coloured(symbol, own), scope === "col" && many && text[2] ? "" : text);
    this.cells = classes.map((_, actual) =>
      classes.map((_, called) => {
        const cell = element("td", many ? {} : { tabindex: 0 });
        cell.classList.toggle("dp-right", actual === called);
        for (const type of ["pointerenter", "focus"])
          cell.addEventListener(type, () => point({ model, test, actual, called }));
        for (const type of ["pointerleave", "blur"]) cell.addEventListener(type, () => point(null));
        return cell;
      }),
    );
    /** With many classes, each one's recall, area and precision stand in the margins. */
    this.margins = classes.map(() => (many ? [0, 1, 2].map(() => element("td", { class: "dp-margin" })) : []));
    const words = (/** @type {string[]} */ ...texts) => (many ? texts.map((text) => element("th", {}, text)) : []);
    const rows = [
      [
        element("th", {}, many ? "true ↓" : "true ↓ said →"),
        ...classes.map((each) => heading(each)),
        ...words("recall", "area"),
      ],
      ...classes.map((each, k) => [heading(each, "row"), ...this.cells[k], ...this.margins[k].slice(0, 2)]),
      ...(many ? [[...words("prec. %"), ...this.margins.map((each) => each[2])]] : []),
    ];
    const table = element("table", { "data-testid": "confusion", "aria-label": `${name} ${PARTS[test]} rows`.trim() });
    table.append(...rows.map((cells) => element("tr", {}, ...cells)));
    const owner = name ? [coloured("● ", colour), `${name}, `] : [];
    this.root = element(
      "div",
      { "data-classes": classes.length > 4 ? "many" : "few" },
      element("p", {}, ...owner, this.title),
      this.summary,
      table,
    );
  }

  /** @param {Standing} standing @param {string} when */
  show({ counts: both, curves: { [this.test]: curves } }, when) {
    const [counts, sizes] = [both[this.test], both[0].map(sum)];
    const [rows, commonest] = [sum(counts.map(sum)), sizes.indexOf(Math.max(...sizes))];
    setText(this.title, `${PARTS[this.test]}: ${rows.toLocaleString("en")} row${rows === 1 ? "" : "s"}${when}`);
    for (const [k, row] of this.cells.entries()) {
      for (const [called, cell] of row.entries()) {
        setText(cell, counts[k][called].toLocaleString("en"));
        cell.classList.toggle("dp-none", !counts[k][called]);
      }
      const shares = curves[1]
        ? [percent(recall(counts, k), 0), areaOf(curves[k]), percent(precision(counts, k), 0).replace("%", "")]
        : [];
      for (const [at, text] of shares.entries()) setText(this.margins[k][at], text);
    }
    const [accuracy, guess] = [sum(counts.map((row, k) => row[k])) / rows, sum(counts[commonest]) / rows];
    const lines = [`accuracy ${percent(accuracy)}; always “${this.classes[commonest].text}” gets ${percent(guess)}`];
    if (!curves[1])
      lines.push(
        `precision ${percent(precision(counts, 1))}, recall ${percent(recall(counts, 1))}, ROC area ${areaOf(curves[0])}`,
      );
    setText(this.summary, lines.join("\n"));
  }
}
