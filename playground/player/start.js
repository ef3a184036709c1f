/**
 * The start of a path, as a handle to drag.
 * @import {Painter, Pick} from "./types.js"
 * @import {PanelView} from "./panel.js"
 */
import { ARROWS, element, followPointer } from "./dom.js";
import { slice } from "./tracks.js";

const KEY_PIXELS = 6;

/** The start that a place stands for. @param {Pick} tool @param {number[]} place */
export function startAt({ origin, axes }, [x, y]) {
  const size = origin.data.length;
  const weights = Array.from(origin.data, (weight, at) => weight + x * axes.data[at] + y * axes.data[size + at]);
  return weights.map((weight) => Number(weight.toPrecision(7)));
}

export class StartHandle {
  /** @type {Pick | null} */
  tool = null;
  /** @type {[number, number]} */
  pixel = [0, 0];
  held = false;

  /** @param {PanelView} view */
  constructor(view) {
    this.view = view;
    const label = "Start: drag it, or move it with the arrow keys";
    this.button = element("button", { type: "button", class: "dp-start", "data-testid": "start" });
    this.button.ariaLabel = this.button.title = label;
    this.button.addEventListener("pointerdown", (down) => {
      const [x, y] = this.pixel;
      followPointer(
        (event) => this.move([x + event.clientX - down.clientX, y + event.clientY - down.clientY]),
        () => this.release(),
      );
    });
    this.button.addEventListener("keydown", (event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      this.move([this.pixel[0] + KEY_PIXELS * direction[0], this.pixel[1] + KEY_PIXELS * direction[1]]);
    });
    this.button.addEventListener("keyup", (event) => ARROWS[event.key] && this.release());
    this.button.addEventListener("blur", () => this.release());
  }

  /** @param {Pick} tool @returns {Painter} */
  show(tool) {
    const { view } = this;
    this.tool = tool;
    if (!this.button.isConnected) view.area.append(this.button);
    return {
      still: ({ plot, moment }) => {
        const trail = view.panel?.layers.find((layer) => layer.kind === "Trail");
        if (!trail) return this.hide();
        const [x, y] = slice(trail.points, { ...moment, step: 0 });
        if (!this.held) this.place(plot.toPixel(x, y));
      },
    };
  }

  hide() {
    this.button.remove();
  }

  /** @param {[number, number]} pixel */
  place(pixel) {
    this.pixel = this.view.inside(pixel);
    this.button.style.translate = `${this.pixel[0]}px ${this.pixel[1]}px`;
  }

  /** @param {[number, number]} pixel */
  move(pixel) {
    this.held = true;
    this.place(pixel);
    if (this.tool) this.view.host.live.move({ start: startAt(this.tool, this.view.roundedData(this.pixel)) });
  }

  release() {
    if (this.held) this.view.host.live.release();
    this.held = false;
  }
}
