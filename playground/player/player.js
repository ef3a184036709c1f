/** Paints step k of any scene. It knows no mathematics. @import {Axis, Moment, Options, Panel, Scene, Theme} from "./types.js" */
import { button, element } from "./dom.js";
import { clamp } from "./numbers.js";
import { easedSeconds } from "./pace.js";
import { PanelView } from "./panel.js";
import { readTheme } from "./theme.js";
import { Transport } from "./transport.js";
import { Verdicts } from "./verdicts.js";
import { decode } from "./wire.js";
import { Words } from "./words.js";

const LOCAL_TOOLS = ["Scrub", "Hover"];
const TEXT_EVERY_MS = 250;
const MOST_PANELS_WITH_CURVE = 3;

/** @typedef {{restarts?: string, step: number, dial: number | null, speed: number, autoplay: boolean}} Position */

export class Player {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Options} */
  options = {};
  /** @type {Moment} */
  moment = { step: 0, glide: 0, dial: 0, handles: null };
  /** @type {Theme} */
  theme = { dark: false, zoom: 1, font: "", colour: (name) => name };
  /** @type {Map<string, PanelView>} */
  views = new Map();
  /** @type {Float64Array | null | undefined} */
  seconds;
  tab = "";
  detailed = false;
  replay = false;
  wroteAt = 0;
  /** @type {[Uint8Array<ArrayBuffer>, Options] | null} */
  next = null;
  loading = Promise.resolve();
  life = new AbortController();

  /**
   * @param {Element} parent
   * @param {(event: object) => void} [send] Tells the page that the user wants another run.
   * @param {Position} [position] Where an earlier player stood. Its step may lie past the end of a
   *   short run, and is kept for the next long one; `autoplay` means that the user has not paused.
   */
  constructor(parent, send = () => {}, position = { step: 0, dial: null, speed: 20, autoplay: false }) {
    this.send = send;
    this.position = position;
    this.transport = new Transport(this);
    this.words = new Words();
    this.verdicts = new Verdicts(this);
    this.glance = new PanelView(this);
    this.curve = new PanelView(this);
    this.tabs = element("div", { class: "dp-tabs", role: "group", "aria-label": "Curves" });
    this.curves = element("div", { class: "dp-curves" }, this.tabs, this.curve.root);
    this.stage = element("div", { class: "dp-stage" });
    this.side = element("div", { class: "dp-side" }, this.glance.root, this.words.gauges);
    /** For sliders that bend the run: each a label that holds a span, a range and a text box. */
    this.live = element("div", { class: "dp-live" });
    this.details = button("Details", () => this.toggleDetails());
    this.transport.share.before(this.details);
    const pictures = element("div", { class: "dp-pictures" }, this.stage, this.side);
    this.screen = element("div", { class: "dp-screen" }, this.words.intro, pictures, this.transport.root);
    this.screen.append(this.live, this.verdicts.root);
    this.lower = element("div", { class: "dp-lower" }, this.curves, this.words.card);
    this.root = element("div", { class: "dp", "data-testid": "player" }, this.screen, this.words.notes, this.lower);
    this.root.append(this.verdicts.spoken);
    this.root.hidden = true;
    parent.append(this.root);
    document.addEventListener("keydown", (event) => this.transport.onKey(event), {
      signal: this.life.signal,
      capture: true,
    });
    // The stylesheet gives colour and font size a transition, which is how a change of theme is noticed.
    this.root.addEventListener("transitionend", (event) => event.target === this.root && this.restyle());
  }

  /**
   * Show a scene. Of several that arrive while one is being drawn, only the newest is shown.
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {Options} options
   */
  load(bytes, options) {
    this.next = [bytes, options];
    const turn = async () => {
      const { next } = this;
      this.next = null;
      if (next) await this.present(await decode(next[0]), next[1]);
    };
    this.loading = this.loading.then(turn, turn);
    return this.loading;
  }

  /** @param {Scene} scene @param {Options} options */
  async present(scene, options) {
    if (this.life.signal.aborted) return;
    if (scene.run === this.scene?.run && JSON.stringify(options) === JSON.stringify(this.options)) return;
    const { position, transport, root } = this;
    if (this.scene) {
      position.speed = transport.speed;
      position.autoplay = transport.playing || (position.autoplay && this.moment.step === this.scene.steps);
    }
    const [restyled, lastDial] = [!this.scene || options.layout !== this.options.layout, this.scene?.dial?.name];
    [this.scene, this.options] = [scene, options];
    root.parentElement?.querySelector(".dp-skeleton")?.remove();
    root.hidden = false;
    root.dataset.layout = options.layout ?? "page";
    this.screen.dataset.panels = this.stage.dataset.panels = String(scene.stage.length);
    if (restyled) this.theme = readTheme(root, scene.palette);
    this.takePosition(scene, options, lastDial);
    transport.load(scene);
    transport.setSpeed(position.speed);
    transport.share.hidden = !options.share;
    this.words.load(scene, this.folds);
    this.verdicts.load(scene);
    this.words.paint(this.moment);
    this.verdicts.paint(this.moment, false);
    this.side.hidden = !this.upfront;
    this.screen.classList.toggle("dp-with-curve", Boolean(this.upfront));
    this.screen.classList.toggle("dp-folds", this.folds);
    this.screen.classList.toggle("dp-tall", scene.stage.length > 3);
    this.screen.classList.toggle("dp-race", scene.line_headings.length > 0);
    this.arrangeDetails();
    await this.showStage(scene.stage);
    if (this.life.signal.aborted) return;
    this.seconds = undefined;
    transport.setPlaying(position.autoplay && this.moment.step < scene.steps);
    this.paint();
    root.dataset.run = scene.run;
    // The curves wait a frame, so that the main pictures are not held up by them.
    const showCurves = () => {
      if (this.scene !== scene || this.life.signal.aborted) return;
      if (this.upfront) this.glance.show(this.upfront);
      this.showCurves(this.tab);
    };
    requestAnimationFrame(() => setTimeout(showCurves));
  }

  /** Whether the formulas, the other curves and the readouts wait behind Details. */
  get folds() {
    return Boolean(this.scene?.curves.length);
  }

  /** The curve that is shown with the stage. */
  get upfront() {
    const { scene } = this;
    return scene && scene.stage.length <= MOST_PANELS_WITH_CURVE ? scene.curves.find((panel) => panel.upfront) : null;
  }

  arrangeDetails() {
    this.details.hidden = this.curves.hidden = !this.folds;
    this.details.ariaExpanded = String(this.detailed);
    this.lower.hidden = this.folds && !this.detailed;
  }

  toggleDetails() {
    this.detailed = !this.detailed;
    this.arrangeDetails();
    this.showCurves(this.tab);
    if (this.detailed) this.lower.scrollIntoView({ block: "nearest" });
  }

  /** @param {Scene} scene @param {Options} options @param {string} [lastDial] */
  takePosition(scene, { restarts = "", step = null, dial = null, speed = 20 }, lastDial = scene.dial?.name) {
    const { position, moment } = this;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (restarts !== position.restarts) {
      Object.assign(position, {
        restarts,
        dial,
        speed,
        step: step ?? (calm ? scene.steps : 0),
        autoplay: step === null && !calm,
      });
    } else if (this.replay && !calm) {
      Object.assign(position, { step: 0, autoplay: true });
    }
    this.replay = false;
    if (lastDial !== scene.dial?.name) position.dial = dial;
    moment.glide = 0;
    moment.step = Math.min(position.step, scene.steps);
    moment.dial = scene.dial ? Math.min(position.dial ?? scene.dial.start, scene.dial.labels.length - 1) : 0;
  }

  /** Panels keep their elements from run to run, so nothing blinks. @param {Panel[]} panels */
  async showStage(panels) {
    for (const [id, view] of this.views) {
      if (panels.some((panel) => panel.id === id)) continue;
      view.destroy();
      this.views.delete(id);
    }
    const views = panels.map(({ id }, at) => {
      const view = this.views.get(id) ?? new PanelView(this);
      this.views.set(id, view);
      if (this.stage.children[at] !== view.root) this.stage.insertBefore(view.root, this.stage.children[at] ?? null);
      return view;
    });
    await Promise.all(views.map((view, at) => view.show(panels[at], this.folds)));
  }

  /** @param {string} id */
  showCurves(id) {
    const panels = this.scene?.curves.filter((panel) => panel !== this.upfront) ?? [];
    const shown = panels.find((panel) => panel.id === id) ?? panels[0];
    if (!shown || !this.detailed || this.life.signal.aborted) return;
    this.tab = id;
    if (this.tabs.textContent !== panels.map((panel) => panel.title).join("")) {
      this.tabs.replaceChildren(...panels.map((panel) => button(panel.title, () => this.showCurves(panel.id))));
    }
    for (const [at, panel] of panels.entries()) this.tabs.children[at].ariaPressed = String(panel === shown);
    this.curve.show(shown);
  }

  restyle() {
    if (!this.scene) return;
    this.theme = readTheme(this.root, this.scene.palette);
    for (const view of [...this.views.values(), this.glance, this.curve]) view.draw();
  }

  paint() {
    for (const view of this.views.values()) view.paint();
    // Curves that are out of sight need not slow the pictures.
    for (const view of [this.glance, this.curve]) if (view.inSight || !this.transport.playing) view.paint();
    // Changing text costs more than the pictures do, so a slow device changes it less often while it plays.
    const { playing, droppingFrames } = this.transport;
    if (!(playing && droppingFrames) || performance.now() - this.wroteAt > TEXT_EVERY_MS) this.write();
    // A class makes its prediction aloud, so there the end of the run shows the outcome.
    const revealed = this.options.layout === "classroom" && this.moment.step === this.scene?.steps;
    this.root.classList.toggle("dp-outcome-hidden", Boolean(this.options.hideOutcome) && !revealed);
    this.root.dataset.step = String(this.moment.step);
    this.root.dataset.dial = String(this.moment.dial);
  }

  write() {
    this.wroteAt = performance.now();
    this.transport.paint();
    this.words.paint(this.moment);
    this.verdicts.paint(this.moment, !this.transport.playing && !this.options.hideOutcome);
  }

  /** @param {number} step @param {number} [glide] */
  advance(step, glide = 0) {
    const { moment } = this;
    const onlyGlides = glide > 0 && step === moment.step;
    this.position.step = moment.step = clamp(step, 0, this.scene?.steps ?? 0);
    this.position.autoplay = this.transport.playing;
    moment.glide = glide;
    if (onlyGlides) for (const view of this.views.values()) view.paint();
    else this.paint();
  }

  rest() {
    if (!this.moment.glide) return this.write();
    this.moment.glide = 0;
    this.paint();
  }

  pace() {
    if (this.seconds === undefined)
      this.seconds = easedSeconds([...this.views.values()], this.moment, this.scene?.steps ?? 0);
    return this.seconds;
  }

  /** @param {Axis} axis @param {number} to */
  seek(axis, to) {
    if (axis === "step") {
      this.transport.setPlaying(false);
      return this.advance(to);
    }
    this.position.dial = this.moment.dial = to;
    this.seconds = undefined;
    this.paint();
  }

  replayNextRun() {
    this.replay = true;
  }

  /** @param {string} kind */
  allows(kind) {
    return LOCAL_TOOLS.includes(kind) || Boolean(this.options.tools?.includes(kind));
  }

  share() {
    this.seek("step", this.moment.step);
    const dial = this.scene?.dial ? { dial: String(this.moment.dial) } : {};
    this.send({ share: { step: String(this.moment.step), speed: String(this.transport.speed), ...dial } });
  }

  destroy() {
    this.position.autoplay = this.transport.playing;
    this.life.abort();
    this.transport.setPlaying(false);
    for (const view of [...this.views.values(), this.glance, this.curve]) view.destroy();
    this.root.remove();
  }
}
