/**
 * A path and the point that walks it.
 * @import {Trail} from "../scene.js"
 * @import {Painter, Projection, Stroke} from "../types.js"
 */
import { clamp } from "../numbers.js";
import { angleOf, circle, fill, outline, polygon, polyline, reachable, stampOf } from "./pen.js";
import { slice } from "./tracks.js";

// Dashes along more steps than these would be slow to draw.
const DASHED_STEPS = 2000;
const DOTTED_STEPS = 60;
const ARROW_LENGTH = 48;

/**
 * @param {Trail} layer
 * @returns {Painter}
 */
export function trail({ points, colour, arrows }) {
  const [count, size] = points.values.shape.slice(-2);
  /** @type {[number, number][]} */
  let pixels = [];
  /** @type {[number, number]} */
  let here = [NaN, NaN];
  const dot = stampOf(`step ${colour}`, 3, (stroke) => {
    circle(stroke.pen, 0, 0, 2.2 * stroke.theme.zoom);
    fill(stroke, colour);
  });
  return {
    still(stroke) {
      const { pen, plot, moment } = stroke;
      const all = slice(points, moment, points.by.length - 1);
      pixels = Array.from({ length: count }, (_, k) =>
        reachable(plot, all[k * size], all[k * size + 1], all[k * size + 2]),
      );
      polyline(pen, count, (k) => pixels[k]);
      pen.globalAlpha = moment.hidesFuture ? 0 : moment.held ? 0.8 : 0.3;
      outline(stroke, colour, 1.2);
      pen.globalAlpha = 1;
      pen.beginPath();
      circle(pen, ...pixels[0], 4.5 * stroke.theme.zoom);
      outline(stroke, colour, 1.5);
    },
    over(stroke) {
      const { pen, moment } = stroke;
      const now = Math.min(moment.step, count - 1);
      const first = Math.max(0, now - recentSteps(pixels, now, stroke.plot));
      here = between(pixels[now], pixels[now + 1] ?? pixels[now], moment.glide);
      polyline(pen, now - first + 2, (k) => (first + k > now ? here : pixels[first + k]));
      outline(stroke, colour, 2);
      for (let k = Math.max(first, now - DOTTED_STEPS), [lastX, lastY] = [NaN, NaN]; k <= now; k++) {
        // The last steps of a run that converges are all on one pixel.
        if (Math.abs(pixels[k][0] - lastX) + Math.abs(pixels[k][1] - lastY) < 0.5) continue;
        [lastX, lastY] = pixels[k];
        dot(stroke, lastX, lastY);
      }
      if (arrows) arrow(stroke, here, slice(arrows, moment));
    },
    top(stroke) {
      marker(stroke, here, colour);
    },
  };
}

/**
 * A pinned run: the points of a path, or a value for each step.
 * @param {import("../types.js").Ghost} layer
 * @returns {Painter}
 */
export function ghost({ values: { data, shape }, colour }) {
  const [count, size] = shape;
  return {
    still(stroke) {
      const { pen, plot } = stroke;
      /** @param {number} k */
      const pixel = (k) =>
        size ? reachable(plot, data[k * size], data[k * size + 1], data[k * size + 2]) : reachable(plot, k, data[k]);
      polyline(pen, count, pixel);
      outline(stroke, colour, 2, count > DASHED_STEPS ? [] : [5, 4]);
      pen.beginPath();
      circle(pen, ...pixel(count - 1), 3.5 * stroke.theme.zoom);
      fill(stroke, colour);
    },
  };
}

/** @param {[number, number]} from @param {[number, number]} to @param {number} share @returns {[number, number]} */
function between([x0, y0], [x1, y1], share) {
  return [x0 + (share * (x1 - x0) || 0), y0 + (share * (y1 - y0) || 0)];
}

/**
 * How many steps back to draw boldly: fewer when they are long, as a bouncing run's would blot out the plot.
 * @param {[number, number][]} pixels
 * @param {number} now
 * @param {Projection} plot
 */
function recentSteps(pixels, now, plot) {
  let [steps, length] = [0, 0];
  for (; steps < now && length < 6000; steps++) {
    const [[x0, y0], [x1, y1]] = [pixels[now - steps], pixels[now - steps - 1]];
    // A step that stays beyond one edge leaves no ink.
    const across = clamp(x1, 0, plot.left + plot.width) - clamp(x0, 0, plot.left + plot.width);
    length += Math.hypot(across, clamp(y1, 0, plot.top + plot.height) - clamp(y0, 0, plot.top + plot.height)) || 0;
  }
  return steps;
}

/**
 * A disc; or, for a point that has left the plot, a triangle at the edge that points after it.
 * @param {Stroke} stroke
 * @param {[number, number]} pixel
 * @param {string} colour
 */
function marker(stroke, [x, y], colour) {
  const { pen, plot, theme } = stroke;
  const [right, bottom, radius] = [plot.left + plot.width, plot.top + plot.height, 6.5 * theme.zoom];
  pen.beginPath();
  if (x >= plot.left && x <= right && y >= plot.top && y <= bottom) {
    circle(pen, x, y, radius);
  } else {
    const inset = 1.5 * radius;
    const [edgeX, edgeY] = [clamp(x, plot.left + inset, right - inset), clamp(y, plot.top + inset, bottom - inset)];
    polygon(pen, [edgeX, edgeY], inset, 3, Math.atan2(y - edgeY, x - edgeX));
  }
  fill(stroke, colour);
  outline(stroke, "@paper", 1.5);
}

/**
 * @param {Stroke} stroke
 * @param {[number, number]} pixel
 * @param {ArrayLike<number>} direction
 */
function arrow(stroke, [x, y], direction) {
  const share = Math.hypot(direction[0], direction[1]);
  if (!share) return;
  const { pen, plot, theme } = stroke;
  const angle = angleOf(plot, direction[0], direction[1]);
  const length = ARROW_LENGTH * share * theme.zoom;
  /** @type {[number, number]} */
  const tip = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
  polyline(pen, 2, (end) => (end ? tip : [x, y]));
  outline(stroke, "@ink", 1.8);
  pen.beginPath();
  polygon(pen, tip, 6 * theme.zoom, 3, angle);
  fill(stroke, "@ink");
}
