/**
 * One plotly figure between canvases that follow its axes.
 * @import {Layer, Panel} from "../scene.js"
 * @import {Host, Painter, Projection} from "../types.js"
 */

import { Drawing } from "../controls/drawing.js";
import { StartHandle } from "../controls/start.js";
import { Aimer, HandlePair, hover, pick, scrub } from "../controls/tools.js";
import { button, coloured, element, setText } from "../dom.js";
import { clamp, roundWithin } from "../numbers.js";
import { painterOf } from "./layers.js";
import { digestOf, figureDigest, figureOf, plotly } from "./plotly.js";
import { bareProjection, projectionOf } from "./projection.js";
import { fateOf, rangesOf, spansOf, zoomedAxes, zoomOf } from "./zoom.js";

const CONFIG = {
  displayModeBar: false,
  showTips: false,
  typesetMath: false,
  doubleClick: false,
  scrollZoom: false,
  showAxisDragHandles: false,
};
const NOTE_MS = 6000;
const DEPTHS = /** @type {const} */ (["ground", "under", "still", "over"]);

/** @type {boolean | undefined} */
let webGl;
const hasWebGl = () => (webGl ??= Boolean(document.createElement("canvas").getContext("webgl")));

/** A contour of Python's is known by its content, which often outlasts a change of run. @param {Layer} layer */
const identityOf = (layer) => (layer.kind === "Contour" && layer.heights.sum ? digestOf(layer) : layer);

export class PanelView {
  /** @type {Panel | null} */
  panel = null;
  /** @type {Projection | null} */
  plot = null;
  /** @type {Painter[]} */
  painters = [];
  /** @type {Drawing | null} */
  drawing = null;
  drawn = "";
  words = "";
  /** @type {Painter[]} */
  toolPainters = [];
  /** @type {Map<Layer | string, Painter>} */
  made = new Map();
  stillDial = -1;
  groundIsStale = true;
  onPoint = false;
  resets = 0;
  /** @type {import("./zoom.js").Zoom | null} */
  zoom = null;
  inSight = true;
  turning = 0;
  showsGradient = false;
  /** @type {{name: string, parts: any} | null} */
  kept = null;
  tools = new AbortController();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.aimer = new Aimer(this);
    this.handles = new HandlePair(this);
    this.start = new StartHandle(this);
    /** @type {any} */
    this.graph = element("div", { class: "dp-graph" });
    this.canvases = Object.fromEntries(
      DEPTHS.map((depth) => [depth, element("canvas", { class: `dp-${depth}`, hidden: "" })]),
    );
    this.reset = button("Reset zoom", () => this.resetZoom());
    Object.assign(this.reset, { className: "dp-reset", hidden: true });
    const { ground, under, still, over } = this.canvases;
    this.tip = element("div", { class: "dp-tip", hidden: "" });
    this.area = element("div", { class: "dp-area" }, ground, under, this.graph, still, over);
    this.area.append(this.tip, this.aimer.button, this.reset);
    this.area.addEventListener("pointermove", (event) => this.showTip(event));
    this.area.addEventListener("pointerleave", () => (this.tip.hidden = true));
    this.title = element("span", { class: "dp-title" });
    this.keys = element("span", { class: "dp-keys" });
    this.header = element("div", { class: "dp-header" }, this.title, this.keys);
    this.caption = element("div", { class: "dp-caption" });
    this.root = element("div", { class: "dp-panel", role: "group" }, this.header, this.area, this.caption);
    this.resizer = new ResizeObserver(() => this.draw());
    this.resizer.observe(this.area);
    this.lookout = new IntersectionObserver((entries) => {
      this.inSight = entries[entries.length - 1].isIntersecting;
      this.paint();
    });
    this.lookout.observe(this.area);
  }

  /** @param {Panel} wanted @param {boolean} [folded] Whether a quiet caption is shown elsewhere. */
  async show(wanted, folded = false) {
    const panel = this.label(wanted, folded);
    this.caption.style.height = "";
    this.toolPainters = this.equip(panel);
    this.takeLayers(panel.layers);
    await this.draw();
  }

  /**
   * The same panel with another run in it. The tools stay, since one may be held.
   * @param {Panel} wanted @param {boolean} [folded]
   */
  update(wanted, folded = false) {
    const { caption, panel: before } = this;
    caption.style.height ||= `${caption.getBoundingClientRect().height}px`;
    const panel = this.label(wanted, folded);
    this.takeLayers(panel.layers);
    if (!before || figureDigest(panel) !== figureDigest(before)) this.draw();
    else if (DEPTHS.some((depth) => this.canvases[depth].hidden === this.uses(depth))) this.fitCanvases();
  }

  /** @param {typeof DEPTHS[number]} depth */
  uses(depth) {
    return this.painters.some((painter) => painter[depth]);
  }

  /** Take a panel, and write its words. @param {Panel} wanted @param {boolean} folded */
  label(wanted, folded) {
    const fallback = wanted.flat && !hasWebGl() ? wanted.flat : null;
    const panel = fallback ?? wanted;
    const picks = panel.tools.some(({ kind }) => kind === "Pick" && this.host.allows(kind));
    const stuck = panel.turned && !this.host.options.served;
    const how = stuck ? "To move the start, press Reset first." : "Drag the start, or click to move it.";
    const hint = `${panel.hint} ${picks ? how : ""}`.trim();
    const { id, title, caption, keys, short, wide, quiet } = panel;
    const words = JSON.stringify([id, title, caption, keys, short, wide, quiet, hint, folded]);
    this.panel = panel;
    if (words === this.words) return panel;
    this.words = words;
    this.root.dataset.panel = panel.id;
    this.root.classList.toggle("dp-short", panel.short);
    this.root.classList.toggle("dp-wide", panel.wide);
    this.root.ariaLabel = this.title.title = panel.title;
    setText(this.title, panel.title);
    setText(
      this.caption,
      fallback
        ? "This browser has no WebGL, so the contour stays in place of the 3-D view."
        : `${folded && panel.quiet ? "" : panel.caption} ${hint}`.trim(),
    );
    this.keys.replaceChildren(
      ...panel.keys.map((key) => element("span", {}, coloured(key.symbol, key.colour), ` ${key.text}`)),
    );
    return panel;
  }

  /** A contour that is the same as before costs nothing. @param {Layer[]} layers */
  takeLayers(layers) {
    const names = layers.map(identityOf);
    const painters = layers.map((layer, at) => this.made.get(names[at]) ?? painterOf(layer, this));
    this.made = new Map(names.map((name, at) => [name, painters[at]]));
    const [before, after] = [this.painters, painters].map((all) => all.filter((painter) => painter.ground));
    this.groundIsStale ||= before.length !== after.length || after.some((painter, at) => painter !== before[at]);
    this.painters = [...painters, ...this.toolPainters];
    this.stillDial = -1;
  }

  /**
   * A layer's own elements, which outlive a change of run for as long as their name is the same.
   * @template {{root: HTMLElement}} Parts
   * @param {string} name @param {() => Parts} make @returns {Parts}
   */
  keep(name, make) {
    if (this.kept?.name === name) return this.kept.parts;
    this.kept?.parts.root.remove();
    this.host.moment.cell = this.host.moment.unit = null;
    this.kept = { name, parts: make() };
    this.area.append(this.kept.parts.root);
    return this.kept.parts;
  }

  /** What the layers hold under the pointer; plotly speaks for its own points. @param {PointerEvent} event */
  showTip(event) {
    const [{ plot, tip }, pixel] = [this, this.pixelOf(event)];
    const free = plot && !event.buttons && !this.onPoint && String(this.inside(pixel)) === String(pixel);
    const lines = free ? this.painters.map((painter) => painter.read?.(...plot.toData(...pixel))) : [];
    const text = lines.filter(Boolean).reverse().join("\n");
    tip.hidden = !text;
    if (!text) return;
    setText(tip, text);
    const left = clamp(pixel[0] + 12, 0, this.area.clientWidth - tip.offsetWidth);
    const above = pixel[1] - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${above < 0 ? Math.min(pixel[1] + 18, this.area.clientHeight - tip.offsetHeight) : above}px`;
  }

  /**
   * Set up the panel's tools.
   * @param {Panel} panel
   * @returns {Painter[]} What they draw.
   */
  equip(panel) {
    this.tools.abort();
    this.tools = new AbortController();
    const { signal } = this.tools;
    const tools = panel.tools.filter((tool) => this.host.allows(tool.kind));
    const kinds = tools.map((tool) => tool.kind);
    this.area.dataset.tools = kinds.join(" ");
    if (!kinds.includes("Handles")) this.handles.hide();
    if (!kinds.includes("Draw")) this.drawing?.hide();
    if (!kinds.includes("Pick")) this.start.hide();
    return tools.flatMap((tool) => {
      if (tool.kind === "Handles") return this.handles.show(tool);
      if (tool.kind === "Draw") {
        this.drawing ??= new Drawing(this, tool);
        return this.drawing.show(tool);
      }
      ({ Pick: pick, Scrub: scrub, Hover: hover })[tool.kind](/** @type {never} */ (tool), this, signal);
      return tool.kind === "Pick" ? this.start.show(tool) : [];
    });
  }

  /** Bring plotly up to date, if the figure, the size or the theme has changed; then the layers. */
  async draw() {
    const [{ panel, graph }, { theme }] = [this, this.host];
    const [width, height] = [this.area.clientWidth, this.area.clientHeight];
    if (!panel || !width || !height) return;
    const wanted = [figureDigest(panel), width, height, theme.dark, theme.zoom, devicePixelRatio, this.resets].join();
    const moved = wanted !== this.drawn;
    if (moved && panel.frame.bare) this.drawn = wanted;
    else if (moved) {
      const first = !this.drawn;
      this.drawn = wanted;
      const { data, layout } = figureOf(panel, theme);
      this.carryZoom(panel);
      const zoomed = this.zoom && zoomedAxes(layout, this.zoom);
      // The 3-D camera stays as it was turned for as long as this is the same.
      const uirevision = `${spansOf(panel)} ${this.resets}`;
      const done = plotly().react(graph, data, { ...layout, ...zoomed, width, height, uirevision }, CONFIG);
      if (first) this.listen();
      await done;
    }
    this.refresh(moved);
    this.followCamera();
  }

  listen() {
    this.graph.on("plotly_relayouting", () => this.refresh());
    this.graph.on("plotly_relayout", (/** @type {object} */ change) => {
      if (this.panel && Object.keys(change).some((key) => /^.axis\.range/.test(key)))
        this.setZoom(zoomOf(rangesOf(this.graph.layout), this.panel, this.host.options.restarts));
      this.refresh();
    });
    this.graph.on("plotly_hover", () => (this.onPoint = this.tip.hidden = true));
    this.graph.on("plotly_unhover", () => (this.onPoint = false));
    // Plotly takes any two quick presses for a double click, even a drag here and a click over there.
    let presses = 0;
    this.area.addEventListener("mousedown", ({ detail }) => (presses = detail), { capture: true });
    this.graph.on("plotly_doubleclick", () => presses > 1 && this.zoom && this.resetZoom());
  }

  /** @param {import("./zoom.js").Zoom | null} zoom */
  setZoom(zoom) {
    this.zoom = zoom;
    this.reset.hidden = !zoom;
  }

  /** @param {Panel} panel */
  carryZoom(panel) {
    const fate = this.zoom ? fateOf(this.zoom, panel, this.host.options.restarts) : "kept";
    if (fate !== "kept") this.setZoom(null);
    if (fate === "empty") this.say("Zoomed out: the picture has moved.");
  }

  /** For a few seconds. @param {string} text */
  say(text) {
    const note = element("div", { class: "dp-tip dp-said", role: "status" }, text);
    note.style.translate = `${(this.plot?.left ?? 0) + 8}px ${(this.plot?.top ?? 0) + 8}px`;
    this.area.append(note);
    setTimeout(() => note.remove(), NOTE_MS);
  }

  resetZoom() {
    this.setZoom(null);
    this.resets++;
    this.draw();
  }

  /** The 3-D camera glides on after a drag and tells no one, so it is watched. */
  followCamera(seen = "") {
    cancelAnimationFrame(this.turning);
    const frame = this.panel?.frame;
    if (!frame?.z) return;
    const now = String(projectionOf(this.graph)?.toPixel(frame.x.span[0], frame.y.span[0], frame.z.span[0]));
    if (now !== seen) this.refresh();
    this.turning = requestAnimationFrame(() => this.followCamera(now));
  }

  /** @param {boolean} moved Whether the axes may have moved. */
  refresh(moved = true) {
    const [frame, { clientWidth, clientHeight }] = [this.panel?.frame, this.area];
    this.plot = frame?.bare ? bareProjection(frame, clientWidth, clientHeight) : projectionOf(this.graph);
    this.stillDial = -1;
    this.groundIsStale ||= moved;
    this.fitCanvases();
    this.paint();
  }

  fitCanvases() {
    const [width, height] = [this.area.clientWidth, this.area.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    for (const depth of DEPTHS) {
      const canvas = this.canvases[depth];
      canvas.hidden = !this.uses(depth);
      if (canvas.hidden || (canvas.width === width && canvas.height === height)) continue;
      Object.assign(canvas, { width, height });
      this.groundIsStale = true;
    }
  }

  paint() {
    const [{ plot }, { moment, theme }] = [this, this.host];
    if (!plot) return;
    for (const depth of DEPTHS) {
      const canvas = this.canvases[depth];
      const current = depth === "ground" ? !this.groundIsStale : depth === "still" && this.stillDial === moment.dial;
      const pen = canvas.hidden || current ? null : canvas.getContext("2d");
      if (!pen) continue;
      pen.clearRect(0, 0, canvas.width, canvas.height);
      pen.save();
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.beginPath();
      pen.rect(plot.left, plot.top, plot.width, plot.height);
      pen.clip();
      pen.lineCap = pen.lineJoin = "round";
      for (const painter of this.painters) painter[depth]?.({ pen, plot, theme, moment });
      if (depth === "over") for (const painter of this.painters) painter.top?.({ pen, plot, theme, moment });
      pen.restore();
    }
    [this.stillDial, this.groundIsStale] = [moment.dial, false];
  }

  /** @param {MouseEvent | Touch} event @returns {[number, number]} */
  pixelOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The nearest pixel within the axes. @param {[number, number]} pixel @returns {[number, number]} */
  inside([x, y]) {
    const { left = 0, top = 0, width = 0, height = 0 } = this.plot ?? {};
    return [clamp(x, left + 1, left + width - 1), clamp(y, top + 1, top + height - 1)];
  }

  /** @param {[number, number]} pixel @returns {number[]} */
  roundedData([x, y]) {
    const { plot } = this;
    if (!plot) return [0, 0];
    const far = plot.toData(x + plot.width, y + plot.height);
    return plot.toData(x, y).map((value, axis) => roundWithin(value, far[axis] - value));
  }

  /** Pixels from a pixel to a point of the data. @param {[number, number]} pixel @param {number} x @param {number} y */
  distance(pixel, x, y) {
    const [px, py] = this.plot?.toPixel(x, y) ?? [NaN, NaN];
    return Math.hypot(px - pixel[0], py - pixel[1]);
  }

  /**
   * Call `action` when the pointer goes down on the plot itself.
   * @param {AbortSignal} signal
   * @param {(pixel: [number, number]) => void} action
   */
  onPress(signal, action) {
    const press = (/** @type {PointerEvent} */ event) => {
      const pixel = this.pixelOf(event);
      if (!event.button && String(this.inside(pixel)) === String(pixel)) action(pixel);
    };
    this.graph.addEventListener("pointerdown", press, { signal });
  }

  destroy() {
    this.panel = null;
    if (this.kept) this.host.moment.cell = this.host.moment.unit = null;
    cancelAnimationFrame(this.turning);
    this.resizer.disconnect();
    this.lookout.disconnect();
    this.tools.abort();
    plotly().purge(this.graph);
  }
}
