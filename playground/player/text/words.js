/**
 * A scene's plain text, formulas and this step's numbers.
 * @import {Readout, Scene} from "../scene.js"
 * @import {Moment} from "../types.js"
 */
import { element, sealed, setText } from "../dom.js";
import { formatNumber, percent } from "../numbers.js";
import { valuesAt } from "../paint/tracks.js";

export class Words {
  /** @type {Scene | null} */
  scene = null;
  /** @type {[Readout, HTMLElement][]} */
  numbers = [];
  words = "";
  intro = element("p", { class: "dp-intro" });
  gauges = element("div", { class: "dp-gauges" });
  formulas = element("div", { class: "dp-formulas", tabindex: 0, role: "group", "aria-label": "Formulas" });
  readouts = element("div", { class: "dp-readouts" });
  captions = element("div", { class: "dp-captions" });
  card = element("div", { class: "dp-card" }, this.formulas, this.readouts, this.captions);
  notes = element("div", { class: "dp-notes" });
  finalNote = element("p");

  /** @param {Scene} scene @param {boolean} folded Whether quiet captions are here, and not under their panels. */
  load(scene, folded) {
    const typeset = String(this.scene?.formulas);
    this.scene = scene;
    setText(this.intro, scene.intro);
    setText(this.finalNote, scene.final_note);
    this.finalNote.hidden = !scene.final_note;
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
    const [readouts, words] = [[...scene.gauges, ...scene.readouts], wordsOf(scene, folded)];
    if (words === this.words) {
      this.numbers = this.numbers.map(([, number], at) => [readouts[at], number]);
      return;
    }
    [this.numbers, this.words] = [[], words];
    this.gauges.replaceChildren(...scene.gauges.map((readout) => this.labelled(readout)));
    this.readouts.replaceChildren(...scene.readouts.map((readout) => this.labelled(readout)));
    this.captions.replaceChildren(
      ...scene.stage
        .filter((panel) => folded && panel.quiet)
        .map(({ title, caption }) => element("p", {}, element("b", {}, `${title}. `), caption)),
    );
    this.notes.replaceChildren(...scene.notes.map((note) => element("p", {}, note)), this.finalNote);
  }

  /** @param {Readout} readout */
  labelled(readout) {
    const [{ label, values, style }, number] = [readout, element("b")];
    this.numbers.push([readout, number]);
    const row = style !== "total" && values.kind === "Track" && values.values.shape.length > values.by.length;
    return element(
      "div",
      row ? { class: "dp-row" } : {},
      element("span", { class: "dp-label" }, label),
      sealed("dp-number", number),
    );
  }

  /** @param {Moment} moment */
  paint(moment) {
    for (const [readout, number] of this.numbers) setText(number, read(readout, moment));
    this.finalNote.classList.toggle("dp-away", moment.step !== this.scene?.steps);
  }
}

/** All but the numbers. During a drag only those change. @param {Scene} scene @param {boolean} folded */
function wordsOf({ gauges, readouts, stage, notes }, folded) {
  const labels = [gauges, readouts].map((each) => each.map(({ label, style }) => [label, style]));
  return JSON.stringify([labels, stage.map(({ title, caption, quiet }) => [title, caption, quiet]), notes, folded]);
}

/** @param {Readout} readout @param {Moment} moment */
function read({ values, style }, moment) {
  const numbers = Array.from(valuesAt(values, { ...moment, glide: 0 }));
  if (style === "total") return formatNumber(numbers.reduce((sum, value) => sum + value, 0));
  return numbers
    .map((value) => (style === "count" ? String(value) : style === "percent" ? percent(value) : formatNumber(value)))
    .join(",  ");
}
