/** Strokes that several layers share. @import {Projection, Stroke, Theme} from "../types.js" */
import { clamp } from "../numbers.js";

// A canvas drops a line whose end is astronomically far away, so such ends are drawn nearer.
const FARTHEST = 2e4;

/**
 * @param {Projection} plot
 * @param {number} x
 * @param {number} y
 * @param {number} [z]
 * @returns {[number, number]}
 */
export function reachable(plot, x, y, z) {
  const [px, py] = plot.toPixel(x, y, z);
  const [middleX, middleY] = [plot.left + plot.width / 2, plot.top + plot.height / 2];
  const shrink = FARTHEST / Math.max(Math.abs(px - middleX), Math.abs(py - middleY));
  return shrink < 1 ? [middleX + (px - middleX) * shrink, middleY + (py - middleY) * shrink] : [px, py];
}

/**
 * Begin a path through pixels, with a gap wherever one is missing.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} count
 * @param {(index: number) => [number, number]} pixelAt
 */
export function polyline(pen, count, pixelAt) {
  pen.beginPath();
  let [lastX, lastY] = [NaN, NaN];
  for (let index = 0; index < count; index++) {
    const [x, y] = pixelAt(index);
    // A converged run piles thousands of steps on one pixel.
    if (Math.abs(x - lastX) + Math.abs(y - lastY) < 0.5) continue;
    if (Number.isNaN(lastX + lastY)) pen.moveTo(x, y);
    else pen.lineTo(x, y);
    [lastX, lastY] = [x, y];
  }
}

/**
 * Stroke the current path.
 * @param {Stroke} stroke
 * @param {string} colour
 * @param {number} width
 * @param {number[]} [dashes]
 */
export function outline({ pen, theme }, colour, width, dashes = []) {
  pen.strokeStyle = theme.colour(colour);
  pen.lineWidth = width * theme.zoom;
  pen.setLineDash(dashes);
  pen.stroke();
}

/**
 * Fill the current path.
 * @param {Stroke} stroke
 * @param {string} colour
 */
export function fill({ pen, theme }, colour) {
  pen.fillStyle = theme.colour(colour);
  pen.fill();
}

/**
 * Small text, centred on a place as far as the plot allows, on a halo of paper.
 * @param {Stroke} stroke @param {string} text @param {number} x @param {number} y
 */
export function inscribe({ pen, plot, theme }, text, x, y, colour = "@ink") {
  pen.font = `${11 * theme.zoom}px ${theme.font}`;
  [pen.textAlign, pen.textBaseline, pen.lineWidth] = ["center", "middle", 3 * theme.zoom];
  [pen.strokeStyle, pen.fillStyle] = [theme.colour("@paper"), theme.colour(colour)];
  const half = pen.measureText(text).width / 2;
  const middle = clamp(x, plot.left + half, plot.left + plot.width - half);
  pen.strokeText(text, middle, y);
  pen.fillText(text, middle, y);
}

/**
 * Add a circle to the current path.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function circle(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * Add a regular polygon to the current path, its first corner at `angle`.
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} centre
 * @param {number} radius
 * @param {number} corners
 * @param {number} [angle]
 */
export function polygon(pen, [x, y], radius, corners, angle = 0) {
  for (let corner = 0; corner < corners; corner++) {
    const turn = angle + (2 * Math.PI * corner) / corners;
    pen[corner ? "lineTo" : "moveTo"](x + radius * Math.cos(turn), y + radius * Math.sin(turn));
  }
  pen.closePath();
}

/** @type {Map<string, {theme: Theme, ratio: number, image: ImageBitmap}>} */
const stamps = new Map();

/**
 * A shape that is drawn once and then copied, which for hundreds of them is quicker.
 * @param {string} name The same for the same shape, so that a drag need not draw it again for every run.
 * @param {number} reach How far from its centre it extends, before the theme's zoom.
 * @param {(stroke: Stroke) => void} draw Draws it around (0, 0).
 * @returns {(stroke: Stroke, x: number, y: number) => void}
 */
export function stampOf(name, reach, draw) {
  let made = stamps.get(name);
  return (stroke, x, y) => {
    const [{ theme }, ratio] = [stroke, devicePixelRatio];
    if (made?.theme !== theme || made.ratio !== ratio) {
      const half = Math.ceil(reach * theme.zoom * ratio);
      const canvas = new OffscreenCanvas(2 * half, 2 * half);
      const pen = /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (canvas.getContext("2d")));
      pen.setTransform(ratio, 0, 0, ratio, half, half);
      draw({ ...stroke, pen });
      made = { theme, ratio, image: canvas.transferToImageBitmap() };
      stamps.set(name, made);
    }
    const side = made.image.width / ratio;
    // On whole pixels, a copy needs no resampling.
    const [left, top] = [Math.round(x * ratio) / ratio - side / 2, Math.round(y * ratio) / ratio - side / 2];
    stroke.pen.drawImage(made.image, left, top, side, side);
  };
}

/**
 * The angle on screen of a direction in the data.
 * @param {Projection} plot
 * @param {number} across
 * @param {number} up
 */
export function angleOf(plot, across, up) {
  const [[x0, y0], [x1, y1]] = [plot.toData(0, 0), plot.toData(1, 1)];
  return Math.atan2(up / (y1 - y0), across / (x1 - x0));
}
