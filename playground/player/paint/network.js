/**
 * A network: each unit as a small picture, each edge as thick as its weight, and the buttons that change its shape.
 * @import {Network} from "../scene.js"
 * @import {Layers, Numbers, Painter, Stroke, Unit} from "../types.js"
 * @import {PanelView} from "./panel.js"
 */
import { button, element } from "../dom.js";
import { clamp, formatNumber } from "../numbers.js";
import { drawTile, inProportion, outputsOf, SIGNS } from "./field.js";
import { inscribe, outline, polyline } from "./pen.js";
import { passOf, slice } from "./tracks.js";

// In pixels: the room for the buttons above and the numbers below, and the largest unit.
const [ABOVE, BELOW, LARGEST] = [30, 58, 44];
const [THICKEST, DECADES_OF_GRADIENT, ENLARGED] = [5, 4, 2.4];

/**
 * @param {Network} layer
 * @param {PanelView} view
 * @returns {Painter}
 */
export function network(layer, view) {
  const layers = /** @type {Layers} */ (layer.scores.layers);
  let steepest = 0;
  for (const value of layer.gradients.values.data) steepest = Math.max(steepest, Math.abs(value) || 0);
  return {
    over(stroke) {
      const { moment } = stroke;
      const editable = view.host.live.served && view.host.live.offers("hidden") && !view.host.options.refused;
      const parts = view.keep(JSON.stringify([layers.units, layer.shown, editable]), () =>
        partsOf(layer, layers, view, editable),
      );
      const [pass, boxes] = [passOf(layer.scores, layers, moment), boxesOf(stroke, layer.shown)];
      place(parts, boxes, stroke);
      const gradient = view.showsGradient ? slice(layer.gradients, moment) : null;
      const thickness = (/** @type {number} */ value) =>
        gradient ? 1 + Math.log10(Math.abs(value) / steepest) / DECADES_OF_GRADIENT : Math.abs(value) / 4;
      paintEdges(stroke, layer, boxes, (column, unit, from) => {
        const value = (gradient ?? pass.w)[pass.placeOf(column - 1, unit) + Number(layers.bias) + from];
        return Math.sign(value) * clamp(THICKEST * thickness(value), 0, THICKEST);
      });
      const units = layer.shown.flatMap((indices, column) => indices.map((index, at) => ({ column, index, at })));
      const isPointedAt = (/** @type {Unit} */ { column, index }) =>
        moment.unit?.column === column && moment.unit.index === index;
      for (const unit of units) paintUnit(stroke, layer, pass, unit, boxes[unit.column][unit.at]);
      paintNotes(stroke, layer, layers, boxes, gradient && sizesByLayer(gradient, layers, pass.placeOf));
      for (const unit of units.filter(isPointedAt))
        paintUnit(stroke, layer, pass, unit, enlarged(boxes[unit.column][unit.at], stroke));
    },
  };
}

/** The left, the top and the size of each unit that is shown. @param {Stroke} stroke @param {number[][]} shown */
function boxesOf({ plot, theme: { zoom } }, shown) {
  const height = plot.height - (ABOVE + BELOW) * zoom;
  return shown.map((indices, column) => {
    const spacing = Math.min(height / indices.length, 1.7 * LARGEST * zoom);
    // The first and the last column have names under their units.
    const gap = (column % (shown.length - 1) ? 4 : 15) * zoom;
    const size = Math.round(clamp(Math.min(spacing - gap, plot.width / shown.length / 2), 6, LARGEST * zoom));
    const [x, middle] = [plot.toPixel(column, 0)[0], plot.top + ABOVE * zoom + height / 2];
    return indices.map((_, at) =>
      [x, middle + (at - (indices.length - 1) / 2) * spacing].map((each) => Math.round(each - size / 2)).concat(size),
    );
  });
}

/** @param {number[]} box @param {Stroke} stroke */
function enlarged([left, top, size], { plot, theme }) {
  const large = ENLARGED * LARGEST * theme.zoom;
  const [x, y] = [left, top].map((each) => each + (size - large) / 2);
  return [clamp(x, 1, plot.width - large - 1), clamp(y, 1, plot.height - large - 1), large];
}

/**
 * @param {Stroke} stroke @param {Network} layer @param {number[][][]} boxes
 * @param {(column: number, unit: number, from: number) => number} widthOf With the sign of what it shows.
 */
function paintEdges(stroke, { shown }, boxes, widthOf) {
  const { pen } = stroke;
  // Edges that look alike are one path, which is many times quicker than a stroke for each.
  /** @type {Map<number, number[][]>} */
  const alike = new Map();
  for (let column = 1; column < shown.length; column++) {
    for (const [at, [x1, y1, size]] of boxes[column].entries()) {
      for (const [from, [x0, y0, before]] of boxes[column - 1].entries()) {
        const width = Math.round(4 * widthOf(column, shown[column][at], shown[column - 1][from])) / 4;
        if (width) alike.set(width, [...(alike.get(width) ?? []), [x0 + before, y0 + before / 2, x1, y1 + size / 2]]);
      }
    }
  }
  [pen.globalAlpha, pen.lineCap] = [0.7, "butt"];
  for (const [width, edges] of alike) {
    pen.beginPath();
    for (const [x0, y0, x1, y1] of edges) {
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
    }
    outline(stroke, SIGNS[Number(width > 0)], Math.abs(width));
  }
  pen.globalAlpha = 1;
}

/** The mean size of each layer's entries. @param {Numbers} values @param {Layers} layers @param {(layer: number, unit: number) => number} placeOf */
const sizesByLayer = (values, { units }, placeOf) =>
  units.map((count, layer) => {
    const own = Array.from(values.subarray(placeOf(layer, 0), placeOf(layer, count)), Math.abs);
    return own.reduce((sum, each) => sum + each) / own.length;
  });

/**
 * Names, how many units there was no room for, and the gradient's size between the columns.
 * @param {Stroke} stroke @param {Network} layer @param {Layers} layers @param {number[][][]} boxes @param {number[] | null} gradients
 */
function paintNotes(stroke, { shown, inputs, outputs }, { units }, boxes, gradients) {
  const { plot, theme } = stroke;
  const bottom = plot.top + plot.height - (BELOW - 8) * theme.zoom;
  const roomy = plot.width / shown.length > 52 * theme.zoom;
  for (const [column, indices] of shown.entries()) {
    const [x, names] = [plot.toPixel(column, 0)[0], column ? (column === units.length ? outputs : []) : inputs];
    for (const [at, [, top, size]] of names.length ? boxes[column].entries() : [])
      inscribe(stroke, names[indices[at]], x, top + size + 7 * theme.zoom);
    const unseen = (units[column - 1] ?? inputs.length) - indices.length;
    if (unseen) inscribe(stroke, `+${unseen} more`, x, bottom + (names.length ? 8 * theme.zoom : 0), "@muted");
    if (column && gradients)
      inscribe(
        stroke,
        `${roomy || column === 1 ? "∇ " : ""}${formatNumber(gradients[column - 1], 2)}`,
        plot.toPixel(column - 0.5, 0)[0],
        bottom + 18 * theme.zoom,
      );
  }
}

/** @param {Stroke} stroke @param {Network} layer @param {ReturnType<typeof passOf>} pass @param {Unit} unit @param {number[]} box */
function paintUnit(stroke, { scores, dead, image_side: side }, pass, unit, box) {
  const [{ units, bias }, { column, index }] = [/** @type {Layers} */ (scores.layers), unit];
  if (side && column === 1) {
    const pixels = pass.w.subarray(pass.placeOf(0, index + 1) - side ** 2, pass.placeOf(0, index + 1));
    const upright = pixels.map((_, at) => pixels[(side - 1 - Math.floor(at / side)) * side + (at % side)]);
    drawTile(stroke, inProportion(upright, Math.max(...pixels.map(Math.abs)) || 1), side, SIGNS, box);
  } else drawTile(stroke, outputsOf(pass, unit, bias), Math.sqrt(pass.places), SIGNS, box);
  outline(stroke, "@muted", 1);
  const bit = units.slice(0, Math.max(column - 1, 0)).reduce((sum, each) => sum + each, index);
  if (!(column % units.length) || !(slice(dead, stroke.moment)[bit >> 3] & (128 >> (bit & 7)))) return;
  const [left, top, size] = box;
  for (const rising of [0, 1]) {
    polyline(stroke.pen, 2, (end) => [left + size * (0.2 + 0.6 * end), top + size * (0.2 + 0.6 * (end ^ rising))]);
    outline(stroke, "@bad", 2);
  }
}

/** What can be pointed at or pressed. @param {Network} layer @param {Layers} layers @param {PanelView} view @param {boolean} editable */
function partsOf({ shown, most_layers }, layers, view, editable) {
  const [{ host }, hidden] = [view, layers.units.slice(0, -1)];
  const point = (/** @type {Unit | null} */ unit) => {
    host.moment.unit = unit;
    host.paint();
  };
  const units = shown.map((indices, column) =>
    indices.map((index) => {
      const isHidden = column % layers.units.length > 0;
      const made = element("span", { class: "dp-unit", ...(isHidden && { "data-testid": "unit" }) });
      made.addEventListener("pointerenter", () => point({ column, index }));
      made.addEventListener("pointerleave", () => point(null));
      return made;
    }),
  );
  /** @param {string} what @param {number[]} fewer @param {number[]} more @param {string} between */
  const pair = (what, fewer, more, between = "") => {
    const [less, add] = [fewer, more].map((sizes, adds) => {
      const reshape = () => {
        host.replayNextRun();
        host.send({ set: { hidden: sizes.join() } });
      };
      const made = button(`${adds ? "Add" : "Remove"} ${what}`, reshape, adds ? "+" : "−");
      return Object.assign(made, { disabled: !sizes.length || sizes.length > most_layers || sizes.includes(0) });
    });
    return element("span", { class: "dp-pair", ...(!editable && { hidden: "" }) }, less, between, add);
  };
  const resized = (/** @type {number} */ at, /** @type {number} */ more) => hidden.with(at, hidden[at] + more);
  const pairs = hidden.map((_, at) => pair(`a unit in layer ${at + 1}`, resized(at, -1), resized(at, 1)));
  const depth = pair("a layer", hidden.slice(0, -1), [...hidden, hidden[hidden.length - 1]], " layers ");
  const gradient = button(
    "Show the gradient on the edges",
    () => {
      view.showsGradient = !view.showsGradient;
      gradient.ariaPressed = String(view.showsGradient);
      host.paint();
    },
    "Gradient",
  );
  gradient.ariaPressed = String(view.showsGradient);
  const bar = element("div", { class: "dp-network-bar" }, depth, gradient);
  return { root: element("div", { class: "dp-network" }, ...units.flat(), ...pairs, bar), units, pairs, placed: "" };
}

/** @param {ReturnType<typeof partsOf>} parts @param {number[][][]} boxes @param {Stroke} stroke */
function place(parts, boxes, { plot }) {
  if (parts.placed === String(boxes)) return;
  parts.placed = String(boxes);
  for (const [column, own] of boxes.entries()) {
    for (const [at, [left, top, size]] of own.entries())
      parts.units[column][at].style.cssText = `left:${left}px;top:${top}px;width:${size}px;height:${size}px`;
  }
  for (const [at, pair] of parts.pairs.entries())
    pair.style.cssText = `left:${plot.toPixel(at + 1, 0)[0]}px;max-width:${plot.width / boxes.length - 3}px`;
}
