/**
 * Paints step k of any scene. It knows no mathematics.
 * @import {Index, Panel, Scene} from "./scene.js"
 * @import {Moment, Options, Theme} from "./types.js"
 */

import { easedSeconds, watchable } from "./controls/pace.js";
import { notePlace, placeToReturnTo, storePlace } from "./controls/places.js";
import { keepSpeed, keptSpeed } from "./controls/speeds.js";
import { Transport } from "./controls/transport.js";
import { arrange, button, element } from "./dom.js";
import { withFramesOf, withStepsOf } from "./live/framing.js";
import { Live } from "./live/live.js";
import { clamp } from "./numbers.js";
import { PanelView } from "./paint/panel.js";
import { readTheme } from "./paint/theme.js";
import { zoomOf } from "./paint/zoom.js";
import { Goal } from "./text/goal.js";
import { Verdicts } from "./text/verdicts.js";
import { Words } from "./text/words.js";
import { decode } from "./wire.js";

const LOCAL_TOOLS = ["Scrub", "Hover"];
const TEXT_EVERY_MS = 250;
const MOST_PANELS_WITH_CURVE = 3;
/** The tools that work with no server, and what each moves. @type {Record<string, "start" | "points">} */
const LIVE_TOOLS = { Pick: "start", Draw: "points" };
// A scene that is older than the last release waits this long for the newer one, which may have been lost.
const PATIENCE_MS = 5000;
const PARTED = "The picture moved as you let go: this run is so sensitive that even rounding changes it.";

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
  /** The speed that this scene began with, which is not the user's choice if it was slowed. */
  givenSpeed = 0;
  wroteAt = 0;
  /** @type {[Uint8Array<ArrayBuffer>, Options] | null} */
  next = null;
  /** The number of the event whose answer is awaited. */
  awaited = 0;
  patience = 0;
  /** Whether the scene on screen is the browser's own. */
  previewing = false;
  loading = Promise.resolve();
  goal = new Goal();
  life = new AbortController();

  /**
   * @param {Element} parent
   * @param {(event: object) => void} [send] Tells the page that the user wants another run.
   * @param {Position} [position] Where an earlier player stood. Its step may lie past the end of a
   *   short run, and is kept for the next long one; `autoplay` means that the user has not paused.
   */
  constructor(parent, send = () => {}, position = { step: 0, dial: null, speed: 20, autoplay: false }) {
    this.post = send;
    this.position = position;
    this.transport = new Transport(this);
    this.transport.speeds.addEventListener("change", () => keepSpeed(this.options, this.transport.speed));
    this.words = new Words();
    this.verdicts = new Verdicts(this);
    this.glance = new PanelView(this);
    this.curve = new PanelView(this);
    this.tabs = element("div", { class: "dp-tabs", role: "group", "aria-label": "Curves" });
    this.curves = element("div", { class: "dp-curves" }, this.tabs, this.curve.root);
    this.stage = element("div", { class: "dp-stage" });
    this.side = element("div", { class: "dp-side" }, this.glance.root, this.words.gauges);
    this.live = new Live(this);
    this.details = button("Details", () => this.toggleDetails());
    this.judge = button("Judge", () => this.send({ set: { judge: this.scene?.judged?.length ? "off" : "on" } }));
    this.judge.title = "Show the confusion matrix, precision, recall and the ROC curve";
    this.transport.share.before(this.judge, this.details);
    const pictures = element("div", { class: "dp-pictures" }, this.stage, this.side);
    this.screen = element(
      "div",
      { class: "dp-screen" },
      this.goal.root,
      this.words.intro,
      pictures,
      this.transport.root,
    );
    this.screen.append(this.live.root, this.verdicts.root);
    this.lower = element("div", { class: "dp-lower" }, this.curves, this.words.card);
    this.root = element("div", { class: "dp", "data-testid": "player" }, this.screen, this.words.notes, this.lower);
    this.root.append(this.verdicts.spoken);
    this.root.hidden = true;
    parent.append(this.root);
    document.addEventListener("keydown", (event) => this.transport.onKey(event), {
      signal: this.life.signal,
      capture: true,
    });
    addEventListener("pagehide", () => storePlace(this), { signal: this.life.signal });
    // So that the first drag need not wait for the worker, and opening the page need not either.
    for (const type of ["pointerover", "focusin"])
      this.root.addEventListener(type, () => this.live.runner.start(), { once: true });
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
    clearTimeout(this.patience);
    if (!this.awaited || options.answered === this.awaited) return this.takeNext();
    this.patience = window.setTimeout(() => this.takeNext(), PATIENCE_MS);
  }

  /** Tell the server, if there is one, that the user wants another run. @param {object} event */
  send(event) {
    clearTimeout(this.patience);
    [this.awaited, this.next] = [Math.max(Date.now(), this.awaited + 1), null];
    this.post({ ...event, number: this.awaited });
    if (!this.previewing) this.showGoal(true);
  }

  /** Nothing replaces a run that the user holds; its release asks for a new one. */
  takeNext() {
    const turn = async () => {
      const { next, awaited } = this;
      this.next = null;
      const scene = next && (await decode(next[0]));
      if (!scene || this.live.held || awaited !== this.awaited) return;
      // The same run keeps the frame that it has.
      const same = scene.run === this.live.base?.run ? this.live.base : null;
      const again = same && JSON.stringify(next[1]) === JSON.stringify(this.options);
      this.awaited = 0;
      if (again && !awaited) return;
      const shown = same ?? (this.previewing ? withStepsOf(withFramesOf(scene, this.views), this.glance.panel) : scene);
      const parted = this.live.partsFrom(scene);
      await this.present(shown, next[1]);
      if (parted) this.views.get(shown.stage.at(-1)?.id ?? "")?.say(PARTED);
    };
    this.loading = this.loading.then(turn, turn);
    return this.loading;
  }

  /** @param {Scene} base @param {Options} options */
  async present(base, options) {
    if (this.life.signal.aborted) return;
    const { position, transport, root } = this;
    notePlace(this);
    if (this.scene) {
      if (transport.speed !== this.givenSpeed) position.speed = transport.speed;
      // A prediction has been made, so the run answers it.
      if (this.options.hideOutcome && !options.hideOutcome) this.replay = true;
      position.autoplay = transport.playing || (position.autoplay && this.moment.step === this.scene.steps);
    }
    const [restyled, lastDial] = [!this.scene || options.layout !== this.options.layout, this.scene?.dial?.name];
    [this.options, this.previewing] = [options, false];
    const place = placeToReturnTo(this, base.run);
    if (place?.pinned) [this.live.pinned, this.live.pin.ariaPressed] = [place.pinned, "true"];
    const scene = this.live.load(base);
    this.scene = scene;
    this.verdicts.root.style.height = "";
    root.parentElement?.querySelector(".dp-skeleton")?.remove();
    root.hidden = false;
    root.dataset.layout = options.layout ?? "page";
    this.screen.dataset.panels = this.stage.dataset.panels = String(scene.stage.length);
    this.stage.classList.toggle(
      "dp-with-short",
      scene.stage.some(({ short }) => short),
    );
    if (restyled) this.theme = readTheme(root, scene.palette);
    this.takePosition(scene, options, lastDial, place?.stand);
    transport.load(scene);
    this.givenSpeed = options.unhurried ? watchable(position.speed, scene.steps) : position.speed;
    transport.setSpeed(this.givenSpeed);
    transport.share.hidden = !options.share;
    this.judge.hidden = !(scene.judged && options.served && !options.refused && this.live.offers("judge"));
    this.judge.ariaPressed = String(Boolean(scene.judged?.length));
    this.words.load(scene, this.folds);
    this.verdicts.load(scene);
    if (options.hideOutcome) this.verdicts.spoken.replaceChildren();
    this.showGoal(Boolean(options.refused));
    this.words.paint(this.moment);
    this.verdicts.paint(this.moment, false);
    this.side.hidden = !this.upfront && !scene.gauges.length;
    this.glance.root.hidden = !this.upfront;
    this.screen.classList.toggle("dp-with-curve", Boolean(this.upfront));
    this.screen.classList.toggle("dp-folds", this.folds);
    this.screen.classList.toggle("dp-dialled", Boolean(scene.dial));
    this.screen.classList.toggle("dp-tall", scene.stage.length > 3 && !scene.stage.some(({ short }) => short));
    this.screen.classList.toggle("dp-race", scene.line_headings.length > 0);
    this.arrangeDetails();
    this.keepFutureBack();
    await this.showStage(scene.stage, place?.zooms);
    if (this.life.signal.aborted) return;
    this.seconds = undefined;
    transport.setPlaying(position.autoplay && this.moment.step < scene.steps);
    this.paintWords();
    this.announce();
    // The curves wait a frame, so that the main pictures are not held up by them.
    const showCurves = () => {
      if (this.scene !== scene || this.life.signal.aborted) return;
      if (this.upfront) this.glance.show(this.upfront);
      this.showCurves(this.tab);
    };
    requestAnimationFrame(() => setTimeout(showCurves));
  }

  /**
   * Show another run in the same panels, at once.
   * @param {Scene} scene
   * @param {boolean} previewing Whether the browser made it.
   */
  showRun(scene, previewing) {
    const { moment, position, transport, verdicts } = this;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    verdicts.root.style.height ||= `${verdicts.root.getBoundingClientRect().height}px`;
    // Playback stops at the end of a short run, and goes on when the drag makes it longer again.
    const wasPlaying = position.autoplay && this.moment.step === this.scene?.steps;
    [this.scene, this.previewing] = [scene, previewing];
    if (!this.live.held) this.seconds = undefined;
    moment.step = Math.min(position.step, scene.steps);
    transport.load(scene);
    this.words.load(scene, this.folds);
    verdicts.load(scene);
    this.showGoal(this.live.held);
    for (const panel of scene.stage) this.views.get(panel.id)?.update(panel, this.folds);
    for (const view of [this.glance, this.curve]) {
      const panel = scene.curves.find(({ id }) => id === view.panel?.id);
      if (panel) view.update(panel);
    }
    if (this.replay && !this.options.served && !calm) {
      this.replay = false;
      this.advance(0);
      transport.setPlaying(true);
    } else if (wasPlaying && moment.step < scene.steps) transport.setPlaying(true);
    this.announce();
    this.paint();
  }

  /** @param {boolean} outdated Whether Python's run no longer goes with the controls. */
  showGoal(outdated) {
    const own = this.previewing ? (this.live.unfinished ? [] : this.live.latest?.reply.runs) : null;
    this.goal.show(this.options.goal ?? [], own ?? (outdated ? [] : null));
  }

  /** For browser tests. */
  announce() {
    const { root, scene } = this;
    root.dataset.run = scene?.run;
    root.toggleAttribute("data-previewing", this.previewing);
    const loss = scene?.final_loss ?? null;
    if (loss === null) delete root.dataset.finalLoss;
    else root.dataset.finalLoss = String(loss);
  }

  /** A drag begins. A run that has ended stays at its end, however long it becomes. */
  grab() {
    this.showGoal(true);
    const { moment, position, scene } = this;
    if (scene?.steps && moment.step === scene.steps) position.step = Infinity;
    moment.held = true;
  }

  letGo() {
    this.moment.held = false;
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
    // With nothing else below the pictures, the numbers join them on the one screen.
    const { readouts, formulas } = this.words;
    if (this.folds || !formulas.hidden) formulas.after(readouts);
    else this.transport.root.before(readouts);
  }

  toggleDetails() {
    this.detailed = !this.detailed;
    this.arrangeDetails();
    this.showCurves(this.tab);
    if (this.detailed) this.lower.scrollIntoView({ block: "nearest" });
  }

  /** @param {Scene} scene @param {Options} options @param {string} [lastDial] @param {object} [left] As the user left it. */
  takePosition(scene, { restarts = "", step = null, dial = null, speed = 20 }, lastDial = scene.dial?.name, left = {}) {
    const { position, moment } = this;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (restarts !== position.restarts) {
      Object.assign(position, {
        restarts,
        dial,
        speed: keptSpeed(this.options) || speed,
        step: step ?? (calm ? scene.steps : 0),
        autoplay: step === null && !calm,
      });
    } else if (this.replay && !calm) {
      Object.assign(position, { step: 0, autoplay: true });
    }
    this.replay = false;
    if (lastDial !== scene.dial?.name) position.dial = dial;
    Object.assign(position, left);
    moment.glide = 0;
    moment.step = Math.min(position.step, scene.steps);
    moment.dial = scene.dial ? Math.min(position.dial ?? scene.dial.start, scene.dial.labels.length - 1) : 0;
  }

  /**
   * Panels keep their elements from run to run, so nothing blinks.
   * @param {Panel[]} panels @param {Record<string, number[][] | undefined>} zooms To return to.
   */
  async showStage(panels, zooms = {}) {
    const ids = panels.map(({ id }) => id);
    const views = arrange(this.stage, this.views, ids, () => new PanelView(this));
    for (const [at, panel] of panels.entries()) {
      const ranges = zooms[panel.id];
      if (ranges) views[at].setZoom(zoomOf(ranges, panel, this.options.restarts));
    }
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
    for (const view of [...this.views.values(), this.glance, this.curve]) {
      view.groundIsStale = true;
      view.draw();
    }
  }

  paint() {
    this.keepFutureBack();
    // Text on a canvas makes the browser lay the page out, so the page's own text is changed first.
    this.paintWords();
    for (const view of this.views.values()) view.paint();
    // Curves that are out of sight need not slow the pictures.
    for (const view of [this.glance, this.curve]) if (view.inSight || !this.transport.playing) view.paint();
  }

  paintWords() {
    // Changing text costs more than the pictures do, so a slow device changes it less often while it plays.
    const { playing, droppingFrames } = this.transport;
    if (!(playing && droppingFrames) || performance.now() - this.wroteAt > TEXT_EVERY_MS) this.write();
    this.root.dataset.step = String(this.moment.step);
    this.root.dataset.dial = String(this.moment.dial);
  }

  /** Keep back what is to come. A class makes its prediction aloud, so there the end of the run shows the outcome. */
  keepFutureBack() {
    const { moment, options } = this;
    const classroom = options.layout === "classroom";
    const revealed = classroom && moment.step === this.scene?.steps;
    const hidesFuture = !revealed && (Boolean(options.hideOutcome) || (classroom && !moment.held));
    this.root.classList.toggle("dp-outcome-hidden", Boolean(options.hideOutcome) && !revealed);
    if (hidesFuture === moment.hidesFuture) return;
    moment.hidesFuture = hidesFuture;
    for (const view of [...this.views.values(), this.glance, this.curve]) view.stillDial = -1;
  }

  write() {
    this.wroteAt = performance.now();
    this.transport.paint();
    this.live.paint(this.transport.playing);
    this.words.paint(this.moment);
    this.verdicts.paint(this.moment, !this.transport.playing && !this.options.hideOutcome && !this.live.held);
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

  /** @param {Index} axis @param {number} to */
  seek(axis, to) {
    if (axis === "step") {
      this.transport.setPlaying(false);
      return this.advance(to);
    }
    this.position.dial = this.moment.dial = to;
    this.seconds = undefined;
    this.paint();
  }

  /** Ask for a longer run, and play on from where this one ends. */
  keepTraining() {
    if (!this.scene) return;
    Object.assign(this.position, { step: this.scene.steps, autoplay: true });
    this.send({ set: { steps: String(this.scene.more_steps) } });
  }

  replayNextRun() {
    this.replay = true;
  }

  /** @param {string} kind */
  allows(kind) {
    if (!this.options.served && this.live.previews(LIVE_TOOLS[kind])) return true;
    return LOCAL_TOOLS.includes(kind) || Boolean(this.options.tools?.includes(kind));
  }

  share() {
    this.seek("step", this.moment.step);
    const dial = this.scene?.dial ? { dial: String(this.moment.dial) } : {};
    this.send({ share: { step: String(this.moment.step), speed: String(this.transport.speed), ...dial } });
  }

  destroy() {
    notePlace(this);
    this.position.autoplay = this.transport.playing;
    this.life.abort();
    this.live.destroy();
    clearTimeout(this.patience);
    this.transport.setPlaying(false);
    for (const view of [...this.views.values(), this.glance, this.curve]) view.destroy();
    this.root.remove();
  }
}
