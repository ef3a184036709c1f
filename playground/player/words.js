/** The parts of a scene that are text: verdicts, formulas and this step's numbers. @import {Host, VerdictLine, Moment, Readout, Scene} from "./types.js" */
import { button, coloured, element, sealed, setText } from "./dom.js";
import { formatNumber } from "./numbers.js";
import { valuesAt } from "./tracks.js";

export class Words {
  /** @type {Scene | null} */
  scene = null;
  /** @type {HTMLElement[]} */
  numbers = [];
  shownLine = -1;
  lines = element("div", { class: "dp-lines", role: "status" });
  formulas = element("div", { class: "dp-formulas", tabindex: 0, role: "group", "aria-label": "Formulas" });
  readouts = element("div", { class: "dp-readouts" });
  card = element("div", { class: "dp-card" }, this.formulas, this.readouts);
  notes = element("div", { class: "dp-notes" });

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {Scene} scene */
  load(scene) {
    const typeset = String(this.scene?.formulas);
    this.scene = scene;
    this.shownLine = -1;
    this.lines.classList.toggle("dp-table", scene.line_headings.length > 0);
    if (!scene.lines_by)
      this.lines.replaceChildren(
        ...(scene.line_headings.length
          ? [table(scene, this.host)]
          : scene.lines.map((line) => sentence(line, this.host))),
      );
    if (typeset !== String(scene.formulas)) {
      const cells = scene.formulas.flatMap(([label, mathml]) => {
        const formula = element("span");
        // Typeset from the program's own LaTeX; a user's text never reaches it.
        formula.innerHTML = mathml;
        return [element("span", { class: "dp-label" }, label), formula];
      });
      this.formulas.replaceChildren(...cells);
    }
    this.formulas.hidden = !scene.formulas.length;
    this.numbers = scene.readouts.map(() => element("b"));
    const readouts = scene.readouts.map(({ label, values, style }, at) => {
      const row = style !== "total" && values.kind === "Track" && values.values.shape.length > values.by.length;
      return element(
        "div",
        row ? { class: "dp-row" } : {},
        element("span", { class: "dp-label" }, label),
        sealed("dp-number", this.numbers[at]),
      );
    });
    this.readouts.replaceChildren(...readouts);
    this.notes.replaceChildren(...scene.notes.map((note) => element("p", {}, note)));
  }

  /** @param {Moment} moment */
  paint(moment) {
    const { scene } = this;
    for (const [at, readout] of scene?.readouts.entries() ?? []) setText(this.numbers[at], read(readout, moment));
    if (!scene?.lines_by || moment[scene.lines_by] === this.shownLine) return;
    this.shownLine = moment[scene.lines_by];
    this.lines.replaceChildren(sentence(scene.lines[this.shownLine], this.host));
  }
}

/** @param {Readout} readout @param {Moment} moment */
function read({ values, style }, moment) {
  const numbers = Array.from(valuesAt(values, moment));
  if (style === "total") return formatNumber(numbers.reduce((sum, value) => sum + value, 0));
  return numbers
    .map((value) => (style === "percent" ? `${(100 * value).toFixed(1)}%` : formatNumber(value)))
    .join(",  ");
}

/** @param {VerdictLine} line @param {string} [after] */
function owner({ label, colour }, after = "") {
  return label ? [coloured("● ", colour), element("b", {}, label + after)] : [];
}

/** The verdict's text, then its advice: as a button where the page can follow it.
 * @param {VerdictLine} line @param {Host} host */
function verdict({ text, advice }, host) {
  if (!advice) return [text];
  if (!host.allows("Advice")) return [`${text} ${advice.text}.`];
  const follow = () => {
    host.replayNextRun();
    host.send({ set: advice.changes });
  };
  return [`${text} `, button(advice.text, follow)];
}

/** @param {VerdictLine} line @param {Host} host */
function sentence(line, host) {
  return element(
    "p",
    { class: "dp-verdict", "data-status": line.status },
    ...owner(line, ". "),
    ...verdict(line, host),
  );
}

/** @param {Scene} scene @param {Host} host */
function table({ lines, line_headings }, host) {
  const rows = lines.map((line) =>
    element(
      "tr",
      { "data-status": line.status },
      element("th", { scope: "row" }, ...owner(line)),
      element("td", {}, line.detail),
      element("td", { class: "dp-verdict" }, ...verdict(line, host)),
    ),
  );
  const headings = element(
    "tr",
    {},
    ...line_headings.map((heading) => element("th", { scope: "col", class: "dp-label" }, heading)),
  );
  return element("table", {}, element("thead", {}, headings), element("tbody", {}, ...rows));
}
