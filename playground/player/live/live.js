/**
 * The user's edits to a run. While something is held, the worker redoes the run and the server hears nothing.
 * On release the edits go to the server, and stay on screen until its answer replaces them.
 * @import {Player} from "../player.js"
 * @import {Edits, Reply} from "../engine/messages.js"
 * @import {Pinned} from "./overlays.js"
 * @import {Panel, Scene, Slider} from "../scene.js"
 */

import { SliderView } from "../controls/sliders.js";
import { arrange, button, element } from "../dom.js";
import { withCurvesFramed } from "./framing.js";
import { changeMarks, ghosts, PINNED } from "./overlays.js";
import { Preview } from "./preview.js";
import { Runner } from "./runner.js";

/** @param {Slider} slider */
const nameOf = ({ key, label }) => `${key} ${label}`;

// A difference in the last loss, as a share of the first, that shows in the pictures.
const VISIBLE = 1e-3;

export class Live {
  /** Python's scene. @type {Scene | null} */
  base = null;
  /** The scene on screen, before its overlays. @type {Scene | null} */
  plain = null;
  /** @type {Preview | null} */
  preview = null;
  /** @type {Map<string, SliderView>} */
  views = new Map();
  /** What differs from the base, by slider. @type {Map<Slider, {value?: number, later?: [number, number][]}>} */
  slid = new Map();
  /** @type {{start?: number[], rows?: number[][]}} */
  moved = {};
  /** The step from which η's sliders act, if not from the start. @type {number | null} */
  from = null;
  /** @type {Pinned | null} */
  pinned = null;
  /** @type {{reply: Reply, edits: Edits} | null} */
  latest = null;
  held = false;
  broken = false;
  shownPreviews = 0;
  frame = 0;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.runner = new Runner(() => {
      this.broken = true;
      if (this.base) this.player.showRun(this.withOverlays(this.base), false);
    });
    this.sliders = element("div", { class: "dp-live" });
    this.here = button("Change η from here", () => this.toggleHere());
    this.undo = button("Undo the change of η", () => this.undoChange(), "Undo");
    this.pin = button("Pin", () => this.togglePin());
    this.pin.title = "Keep this run as a ghost, to compare with";
    this.reset = button("Reset", () => this.restore());
    this.buttons = element("div", { class: "dp-run-buttons" }, this.here, this.undo, this.reset, this.pin);
    this.root = element("div", { class: "dp-controls" }, this.sliders, this.buttons);
  }

  get served() {
    return Boolean(this.player.options.served);
  }

  /** @param {string} key */
  offers(key) {
    return this.player.options.controls?.includes(key) ?? true;
  }

  /** Whether dragging the start or the points is previewed. @param {"start" | "points"} what */
  previews(what) {
    return Boolean(this.base?.live?.moves.includes(what)) && this.offers(what) && !this.broken;
  }

  get offered() {
    const works = (/** @type {Slider} */ { key, runs }) => this.served || runs.length || key === "threshold";
    return this.base?.live?.sliders.filter((slider) => this.offers(slider.key) && works(slider)) ?? [];
  }

  /** Python has the last word. @param {Scene} scene */
  load(scene) {
    cancelAnimationFrame(this.frame);
    // A loss on other data, or with another cost, is no comparison. A point that was dragged leaves it one.
    if (this.pinned && this.moved.rows) this.pinned.scene = { ...this.pinned.scene, subject: scene.subject };
    if (this.pinned && this.pinned.scene.subject !== scene.subject)
      [this.pinned, this.pin.ariaPressed] = [null, "false"];
    this.player.moment.threshold = undefined;
    this.player.root.classList.remove("dp-stale");
    Object.assign(this, { base: scene, preview: null, slid: new Map(), moved: {}, latest: null, frame: 0 });
    const names = this.offered.map(nameOf);
    this.root.hidden = !names.length;
    arrange(this.sliders, this.views, names, (name) => this.sliderNamed(name));
    this.showSliders();
    return this.withOverlays(scene);
  }

  /** @param {string} name */
  sliderNamed(name) {
    const slider = () => /** @type {Slider} */ (this.offered.find((each) => nameOf(each) === name));
    return new SliderView({
      move: (value) => {
        this.set(slider(), value);
        this.hold(slider().key === "threshold" ? null : slider().runs.length > 0);
      },
      release: () => this.release(),
      leave: (auto) => this.player.send({ set: { [slider().key]: auto ? "auto" : String(slider().value) } }),
      type: (text) => this.type(slider(), text),
    });
  }

  /** @param {Slider} slider */
  laterOf(slider) {
    return this.slid.get(slider)?.later ?? slider.later;
  }

  /** @param {Slider} slider @param {number} value */
  set(slider, value) {
    const [{ from }, later] = [this, this.laterOf(slider)];
    /** @type {[number, number][] | null} */
    const changes = from !== null && later ? [...later.filter(([step]) => step !== from), [from, value]] : null;
    const edit = changes ? { later: changes.sort(([a], [b]) => a - b) } : { value };
    this.slid.set(slider, { ...this.slid.get(slider), ...edit });
    if (slider.key === "threshold") this.player.moment.threshold = value;
    this.showSliders();
  }

  /** @param {Slider} slider @param {string} text @returns {string} */
  type(slider, text) {
    // As in settings/kinds.py, a comma is a decimal mark unless it could mark thousands.
    const written = text.trim().replace(/(?<=^0),|,(?!\d{3}$)/, ".");
    const [value, [low, high]] = [Number(written.replace("−", "-") || NaN), slider.limits];
    const orZero = low > 0 && !slider.stops[0];
    if ((value >= low && value <= high) || (orZero && value === 0)) {
      this.set(slider, value);
      this.commit();
      return "";
    }
    if (this.served) {
      this.player.send({ set: { [slider.key]: text } });
      return "";
    }
    const [least, most] = [low, high].map((end) => (end >= 1e6 ? end.toExponential().replace("+", "") : end));
    return `${slider.label} must be ${orZero ? "0 or " : ""}a number from ${least} to ${most}.`;
  }

  /** @param {{start?: number[], rows?: number[][]}} moved */
  move(moved) {
    Object.assign(this.moved, moved);
    this.showSliders();
    this.hold(this.previews(moved.start ? "start" : "points"));
  }

  /** @param {boolean | null} previewed Null for a change that leaves the run as it is. */
  hold(previewed) {
    if (!this.held) this.player.grab();
    this.held = true;
    if (previewed === null) this.player.paint();
    else if (previewed && !this.broken) this.redo();
    else this.player.root.classList.add("dp-stale");
  }

  release() {
    if (this.held) this.commit();
  }

  /** Make the edits final. */
  commit() {
    this.held = false;
    this.player.letGo();
    this.player.paint();
    if (!this.served) return this.redo();
    // After a refusal the sliders show the last values that worked, and what they show is what is asked for.
    for (const slider of this.player.options.refused ? this.offered.filter(({ auto }) => !auto) : [])
      this.slid.set(slider, { value: slider.value, ...this.slid.get(slider) });
    /** @type {{set: Record<string, string>, owners?: number[] | null}[]} */
    const slid = [...this.slid].map(([{ key, owners }, { value, later }]) => ({
      owners,
      set: {
        ...(value !== undefined && { [key]: String(value) }),
        ...(later && { eta_after: later.map((change) => change.join(":")).join(";") }),
      },
    }));
    const { start, rows } = this.moved;
    if (start) slid.push({ set: { start: start.join() } });
    const view = this.base?.stage.flatMap(({ tools }) => tools).find((tool) => tool.kind === "Draw")?.view;
    // All edits travel each time, because Streamlit keeps only the last of two quick events.
    this.player.send({ slid, ...(rows && { rows, view }) });
  }

  /** @returns {Edits} */
  get edits() {
    const runs = (this.base?.live?.recipes ?? []).map((_, run) => {
      const own = [...this.slid].filter(([slider]) => slider.runs.includes(run));
      const values = own.flatMap(([{ key }, { value }]) => (value === undefined ? [] : [[key, value]]));
      const later = own.find(([, edit]) => edit.later)?.[1].later;
      return { values: Object.fromEntries(values), ...(later && { eta_after: later }) };
    });
    return { runs, ...this.moved };
  }

  /** @param {(reply: Reply, edits: Edits) => void} take */
  ask(take) {
    const [first] = this.base?.live?.recipes ?? [];
    if (!this.base || !first || this.broken) return;
    // Points that were added or erased wait for the server.
    const count = first.problem.kind === "DataRecipe" ? first.problem.y.data.length : 0;
    if (this.moved.rows && this.moved.rows.length !== count) return;
    this.preview ??= new Preview(this.base);
    const { preview, edits } = this;
    this.runner.ask({ preview, edits, take: (reply) => preview === this.preview && take(reply, edits) });
  }

  redo() {
    this.ask((reply, edits) => {
      this.latest = { reply, edits };
      this.frame ||= requestAnimationFrame(() => this.showLatest());
      if (this.unfinished && !this.runner.open.length) this.redo();
    });
  }

  /** Whether the worker has more pieces of its run to come. */
  get unfinished() {
    return Boolean(this.latest?.reply.runs.some(({ stop }) => stop === "unfinished"));
  }

  /** Whether the server ran what the preview did, and yet ended elsewhere. @param {Scene} scene */
  partsFrom({ live, final_loss: loss }) {
    const [{ latest, base }, [theirs]] = [this, live?.recipes ?? []];
    if (
      !latest ||
      !theirs ||
      loss === null ||
      this.unfinished ||
      JSON.stringify(latest.edits) !== JSON.stringify(this.edits)
    )
      return false;
    const [[own], [before]] = [latest.reply.runs, base?.live?.recipes ?? []];
    const values = { ...before.values, ...latest.edits.runs[0].values, ...(own.eta && { eta: own.eta }) };
    const [asked, ran] = [{ ...before, values }, theirs].map((each) =>
      JSON.stringify([each.values, each.steps, each.tol, each.rule.steps]),
    );
    const { data: losses } = own.quantities.losses;
    return (
      asked === ran &&
      Math.abs(losses[losses.length - 1] - loss) > VISIBLE * Math.max(Math.abs(losses[0]), Math.abs(loss))
    );
  }

  showLatest() {
    const { preview, latest, base } = this;
    this.frame = 0;
    if (!preview || !latest || !base) return;
    this.showSliders();
    const scene = preview.scene(latest.reply, latest.edits, `${base.run}~${++this.shownPreviews}`);
    this.player.showRun(this.withOverlays(withCurvesFramed(scene, this.served || this.held ? this.plain : null)), true);
  }

  /** Back to the saved run, on a page with no server. */
  restore() {
    if (this.base) this.player.present(this.base, this.player.options);
  }

  /** Equal for as long as the weights mean the same. */
  get features() {
    const problems = this.base?.live?.recipes.map(({ problem }) =>
      problem.kind === "DataRecipe" ? problem.digest : "",
    );
    const edits = this.latest?.reply.runs.some(({ recast }) => recast) && this.latest.edits;
    return JSON.stringify([problems, edits ? [edits.rows, edits.runs.map(({ values }) => values.gamma)] : null]);
  }

  /** @param {Scene} scene @returns {Scene} */
  withOverlays(scene) {
    this.plain = scene;
    const { pinned, features } = this;
    const etas = this.base?.live?.sliders.filter(({ later }) => later) ?? [];
    const changes = scene.lines.map((_, run) => {
      const slider = etas.find(({ owners }) => !owners || owners.includes(run));
      return (slider && this.laterOf(slider)?.map(([step]) => step)) ?? [];
    });
    /** @param {Panel} panel @returns {Panel} */
    const overlaid = (panel) => {
      const [under, marks] = [pinned ? ghosts(panel, pinned, features) : [], changeMarks(panel, changes)];
      const keys = under.length ? [...panel.keys, PINNED] : panel.keys;
      return {
        ...panel,
        layers: [...under, ...panel.layers, ...marks],
        keys,
        flat: panel.flat && overlaid(panel.flat),
      };
    };
    return { ...scene, stage: scene.stage.map(overlaid), curves: scene.curves.map(overlaid) };
  }

  togglePin() {
    const { plain, features } = this;
    if (!plain) return;
    const repaint = () => this.plain && this.player.showRun(this.withOverlays(this.plain), this.plain !== this.base);
    /** @type {Pinned | null} */
    const pinned = this.pinned ? null : { scene: plain, weights: [], features };
    this.pinned = pinned;
    this.pin.ariaPressed = String(Boolean(pinned));
    // A plane turns with its path, so there the ghost is kept as weights.
    const keep = (/** @type {Reply} */ { runs }) => {
      if (!pinned || pinned !== this.pinned) return;
      pinned.weights = runs.map(({ quantities }) => quantities.weights);
      if (runs.some(({ stop }) => stop === "unfinished") && !this.latest && !this.runner.open.length) this.ask(keep);
      repaint();
    };
    const turns = pinned && plain.stage.some(({ plane }) => plane?.turns);
    if (turns && this.latest) keep(this.latest.reply);
    else if (turns) this.ask(keep);
    repaint();
  }

  toggleHere() {
    this.from = this.from === null ? this.player.moment.step : null;
    this.showSliders();
    const first = this.offered.find(({ later }) => later);
    if (first && this.from !== null) this.views.get(nameOf(first))?.range.focus();
  }

  undoChange() {
    const last = Math.max(...this.offered.map((slider) => this.laterOf(slider)?.at(-1)?.[0] ?? -1));
    for (const slider of this.offered) {
      const later = this.laterOf(slider);
      if (later?.at(-1)?.[0] === last) this.slid.set(slider, { ...this.slid.get(slider), later: later.slice(0, -1) });
    }
    this.showSliders();
    this.commit();
  }

  showSliders() {
    const { from, offered } = this;
    const sameLoss = !this.moved.rows && ![...this.slid.keys()].some(({ key }) => ["lam", "gamma"].includes(key));
    for (const slider of offered) {
      const later = from === null ? null : this.laterOf(slider);
      const value = later?.findLast(([step]) => step <= (from ?? 0))?.[1] ?? this.slid.get(slider)?.value;
      const last = this.laterOf(slider)?.at(-1);
      const suffix = later ? ` after step ${from}` : last ? ` at first, and ${last[1]} after step ${last[0]}` : "";
      const suited = slider.key === "eta" ? this.latest?.reply.runs[slider.runs[0]]?.eta : undefined;
      const auto = this.served ? slider.auto && value === undefined : null;
      this.views.get(nameOf(slider))?.show({ ...slider, auto }, value ?? suited ?? slider.value, suffix, sameLoss);
    }
  }

  /** The buttons that suit this moment. @param {boolean} playing */
  paint(playing) {
    const { moment, scene } = this.player;
    if (this.from !== null && !this.held && (playing || moment.step !== this.from)) {
      this.from = null;
      this.showSliders();
    }
    const counts = this.offered.flatMap((slider) => this.laterOf(slider)?.length ?? []);
    const changeable = counts.length > 0 && this.offers("eta_after");
    const hasRoom = Math.max(...counts) < (scene?.live?.most_eta_changes ?? 0);
    const midway = !playing && moment.step > 0 && moment.step < (scene?.steps ?? 0) && hasRoom;
    /** @type {[HTMLElement, boolean][]} */
    const shown = [
      [this.buttons, Boolean(this.offered.length && scene?.steps && !scene.dial)],
      [this.here, changeable],
      [this.undo, changeable && counts.some(Boolean)],
      [this.reset, !this.served && (this.plain !== this.base || this.slid.size > 0)],
    ];
    // A button that came or went would resize the slider that is held.
    for (const [part, visible] of this.held ? [] : shown) if (part.hidden === visible) part.hidden = !visible;
    const state = String(this.from !== null);
    if (this.here.ariaPressed !== state) this.here.ariaPressed = state;
    // It keeps its room, so that the sliders do not move when a run is paused.
    this.here.classList.toggle("dp-away", !midway && this.from === null);
  }

  destroy() {
    cancelAnimationFrame(this.frame);
    this.runner.stop();
  }
}
