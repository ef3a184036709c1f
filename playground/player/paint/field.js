/**
 * Scores over the plane: each place in the colour of the class that it is called, and the lines between the classes.
 * @import {Field, Product} from "../scene.js"
 * @import {Moment, Numbers, Painter, Projection, Stroke, Theme, Unit} from "../types.js"
 */
import { cutAt, predictionsOf } from "../engine/layers.js";
import { clamp, locate } from "../numbers.js";
import { inscribe, outline } from "./pen.js";
import { passOf, valuesAt } from "./tracks.js";

// Scores are sampled on a lattice of screen pixels, so a zoom is as sharp as the whole view.
const MOST_SAMPLES_A_SIDE = 128;
const OPACITY = 0.45;
const SHADES = 512;
const SATURATED_LEAD = 8;
export const SIGNS = ["@negative", "@positive"];
/** @type {WeakMap<Theme, Record<string, Uint32Array>>} */
const palettes = new WeakMap();

/**
 * @param {Field} layer
 * @returns {Painter}
 */
export function field({ scores, view, fill, colour, class_colours, threshold }) {
  const lattice = fill ? filled : unfilled;
  /** A network's unit that is pointed at takes the picture over. @param {Stroke} stroke */
  function sample({ plot, moment }) {
    const unit = fill && moment.unit && unitOf(scores, moment, moment.unit);
    const [colours, cut] = unit ? [SIGNS, 0] : [class_colours, threshold ? cutAt(moment.threshold ?? threshold) : 0];
    lattice.sample(unit || valuesAt(scores, moment), colours.length > 2 ? colours.length : 1, view, plot);
    lattice.call(cut);
    return colours;
  }
  /** @param {Stroke} stroke */
  function under(stroke) {
    const { pen, plot, theme } = stroke;
    const picture = lattice.picture(sample(stroke), OPACITY, theme);
    // Samples lie on the plot's edges, so half of each outermost pixel is cut off.
    pen.drawImage(
      picture,
      0.5,
      0.5,
      lattice.columns - 1,
      lattice.rows - 1,
      plot.left,
      plot.top,
      plot.width,
      plot.height,
    );
  }
  return {
    ...(fill && { under }),
    over(stroke) {
      if (!fill) sample(stroke);
      lattice.followBoundaries(stroke.pen, stroke.plot);
      outline(stroke, colour, 2.2);
      const { plot, moment } = stroke;
      if (fill && moment.unit && scores.layers)
        inscribe(stroke, "One unit's output, not the model's", plot.left + plot.width / 2, plot.top + 12);
    },
  };
}

/** Scores whose colours are in proportion to these values, with `top` the deepest. @param {Numbers} values */
export const inProportion = (values, top = 1) =>
  new Float64Array(values).map((value) => 2 * Math.atanh(clamp(value / top, -0.999, 0.999)));

/** One unit's outputs, as scores to draw. @param {ReturnType<typeof passOf>} pass @param {Unit} unit @param {boolean} bias */
export function outputsOf({ phi, outputs, scores, places }, { column, index }, bias) {
  const row = index + Number(bias && !column);
  const own = [phi, ...outputs, scores][column].subarray(row * places, (row + 1) * places);
  let top = 1;
  for (let at = 0; at < own.length; at++) top = Math.max(top, Math.abs(own[at]));
  return column > outputs.length ? own : inProportion(own, top);
}

/** @param {Product} scores @param {Moment} moment @param {Unit} unit */
const unitOf = (scores, moment, unit) =>
  scores.layers && outputsOf(passOf(scores, scores.layers, moment), unit, scores.layers.bias);

/**
 * A small square picture of a grid of scores, in a frame.
 * @param {Stroke} stroke @param {Numbers} scores @param {number} side @param {string[]} colours
 * @param {number[]} box Its left, its top and its size.
 */
export function drawTile({ pen, theme }, scores, side, colours, [left, top, size], opacity = 0.9) {
  small.resize(side, side, scores.length / side ** 2);
  // A grid's rows begin at the bottom, and a picture's at the top.
  for (let row = 0; row * side < scores.length; row++)
    small.values.set(scores.subarray(row * side, (row + 1) * side), (row + side - 1 - 2 * (row % side)) * side);
  small.call(0);
  pen.fillStyle = theme.colour("@paper");
  pen.fillRect(left, top, size, size);
  pen.drawImage(small.picture(colours, opacity, theme), left, top, size, size);
  pen.beginPath();
  pen.rect(left, top, size, size);
}

/**
 * Pixels for each class, from clear at a lead of 0 to its full colour.
 * @param {string[]} colours @param {number} opacity @param {Theme} theme
 */
function shadesOf(colours, opacity, theme) {
  const [known, name] = [palettes.get(theme) ?? {}, `${colours} ${opacity}`];
  palettes.set(theme, known);
  if (known[name]) return known[name];
  const bytes = new Uint8ClampedArray(4 * SHADES * colours.length);
  for (let at = 0; at < bytes.length / 4; at++) {
    const rgb = parseInt(theme.colour(colours[Math.floor(at / SHADES)]).slice(1), 16);
    const depth = Math.tanh(((at % SHADES) * SATURATED_LEAD) / SHADES / 2);
    bytes.set([rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255 * opacity * depth], 4 * at);
  }
  known[name] = new Uint32Array(bytes.buffer);
  return known[name];
}

class Lattice {
  columns = 0;
  rows = 0;
  /** A lattice of scores for each class, or one for two. */
  values = new Float64Array(0);
  predictions = new Uint8Array(0);
  /** How far the class that is called is ahead of the next. */
  leads = new Float64Array(0);
  image = new ImageData(1, 1);
  canvas = document.createElement("canvas");

  /** @param {number} columns @param {number} rows @param {number} grids */
  resize(columns, rows, grids) {
    const size = columns * rows;
    if (columns === this.columns && rows === this.rows && this.values.length === size * grids) return;
    const [values, predictions, leads] = [new Float64Array(size * grids), new Uint8Array(size), new Float64Array(size)];
    Object.assign(this, { columns, rows, values, predictions, leads, image: new ImageData(columns, rows) });
  }

  /**
   * Interpolate square grids of scores at each sample.
   * @param {Numbers} scores
   * @param {number} grids
   * @param {number[]} view
   * @param {Projection} plot
   */
  sample(scores, grids, [left, right, bottom, top], plot) {
    const [columns, rows] = [plot.width, plot.height].map((size) =>
      Math.min(Math.ceil(size / 3) + 1, MOST_SAMPLES_A_SIDE),
    );
    this.resize(columns, rows, grids);
    const side = Math.sqrt(scores.length / grids);
    const [[x0, y0], [x1, y1]] = [
      plot.toData(plot.left, plot.top),
      plot.toData(plot.left + plot.width, plot.top + plot.height),
    ];
    const [cells, shares, line] = [new Int32Array(columns), new Float64Array(columns), new Float64Array(side)];
    for (let column = 0; column < columns; column++) {
      [cells[column], shares[column]] = locate(
        (x0 + ((x1 - x0) * column) / (columns - 1) - left) / (right - left),
        side,
      );
    }
    const { values } = this;
    for (let row = 0; row < rows * grids; row++) {
      const [cell, share] = locate((y0 + ((y1 - y0) * (row % rows)) / (rows - 1) - bottom) / (top - bottom), side);
      for (let at = 0, below = (Math.floor(row / rows) * side + cell) * side; at < side; at++, below++) {
        line[at] = scores[below] + share * (scores[below + side] - scores[below]);
      }
      for (let column = 0, at = row * columns; column < columns; column++, at++) {
        const before = line[cells[column]];
        values[at] = before + shares[column] * (line[cells[column] + 1] - before);
      }
    }
  }

  /** @param {number} cut */
  call(cut) {
    const { values, predictions, leads } = this;
    const size = leads.length;
    predictionsOf(values, size, cut, predictions);
    for (let at = 0; at < size; at++) {
      const own = values.length === size ? at : at + predictions[at] * size;
      let next = values.length === size ? cut : -Infinity;
      for (let other = at; other < values.length; other += size)
        if (other !== own && values[other] > next) next = values[other];
      leads[at] = Math.abs(values[own] - next);
    }
  }

  /** @param {string[]} colours @param {number} opacity @param {Theme} theme */
  picture(colours, opacity, theme) {
    const [{ predictions, leads, columns, rows, canvas }, shades] = [this, shadesOf(colours, opacity, theme)];
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let at = 0; at < leads.length; at++) {
      const shade = leads[at] * (SHADES / SATURATED_LEAD);
      pixels[at] = shades[predictions[at] * SHADES + (shade >= SHADES ? SHADES - 1 : shade | 0)];
    }
    if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
    canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    return canvas;
  }

  /**
   * Marching squares: begin a path along the places where the call changes.
   * @param {CanvasRenderingContext2D} pen
   * @param {Projection} plot
   */
  followBoundaries(pen, plot) {
    const { columns, rows, predictions, leads } = this;
    const [width, height] = [plot.width / (columns - 1), plot.height / (rows - 1)];
    let crossings = 0;
    /** @param {number} from @param {number} to Two neighbours. */
    const cross = (from, to) => {
      if (predictions[from] === predictions[to]) return;
      const [share, across] = [leads[from] / (leads[from] + leads[to]), to === from + 1];
      const [column, row] = [
        (from % columns) + (across ? share : 0),
        Math.floor(from / columns) + (across ? 0 : share),
      ];
      // Where three classes meet, the line goes on to the third crossing.
      pen[crossings++ ? "lineTo" : "moveTo"](plot.left + column * width, plot.top + row * height);
    };
    pen.beginPath();
    for (let row = 0; row < rows - 1; row++) {
      for (let column = 0, at = row * columns; column < columns - 1; column++, at++) {
        const own = predictions[at];
        const below = at + columns;
        if (own === predictions[at + 1] && own === predictions[below] && own === predictions[below + 1]) continue;
        crossings = 0;
        cross(at, at + 1);
        cross(at + 1, below + 1);
        cross(below, below + 1);
        cross(at, below);
      }
    }
  }
}

// Shared, because a drag makes a new painter for every run. A panel has at most one field that is filled.
const [filled, unfilled, small] = [new Lattice(), new Lattice(), new Lattice()];
