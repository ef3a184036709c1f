/**
 * The worker, seen from the page. It answers only the newest of the requests that it has been sent.
 * @import {Edits, Reply} from "../engine/messages.js"
 * @import {Preview} from "./preview.js"
 * @typedef {{preview: Preview, edits: Edits, take: (reply: Reply) => void}} Question
 */
export class Runner {
  /** engine/worker.js, which `player.assets` puts here. @type {(self: MessagePort) => void} */
  static engine;
  static url = "";
  /** Whether the page may start no worker, and so does the work itself. */
  static noWorker = false;
  /** @type {Worker | MessagePort | null} */
  worker = null;
  /** Those not yet answered or passed over, the newest last. @type {Question[]} */
  open = [];
  sent = 0;
  /** @type {Preview | null} */
  setUp = null;

  /** @param {() => void} onFailure */
  constructor(onFailure) {
    this.onFailure = onFailure;
  }

  /** @returns {Worker | MessagePort} */
  connect() {
    if (Runner.noWorker) {
      const { port1, port2 } = new MessageChannel();
      Runner.engine(port2);
      return port1;
    }
    Runner.url ||= URL.createObjectURL(new Blob([`(${Runner.engine})(self)`], { type: "text/javascript" }));
    try {
      return Object.assign(new Worker(Runner.url), { onerror: (/** @type {Event} */ event) => this.fail(event) });
    } catch {
      Runner.noWorker = true;
      return this.connect();
    }
  }

  /** @param {Event} event It has a message if the engine threw, and none if the worker was not allowed to start. */
  fail(event) {
    const question = this.open.at(-1);
    this.stop();
    if ("message" in event && event.message) return this.onFailure();
    Runner.noWorker = true;
    if (question) this.ask(question);
  }

  start() {
    if (this.worker) return;
    this.worker = this.connect();
    this.worker.onmessage = ({ data }) => {
      const question = this.open.splice(0, this.open.length - (this.sent - data.number)).pop();
      question?.preview.note(data);
      question?.take(data);
    };
  }

  /** @param {Question} question */
  ask(question) {
    this.start();
    const { preview, edits } = question;
    this.worker?.postMessage({ number: ++this.sent, edits, setup: preview === this.setUp ? undefined : preview.setup });
    this.setUp = preview;
    this.open.push(question);
  }

  stop() {
    if (this.worker instanceof MessagePort) this.worker.close();
    else this.worker?.terminate();
    [this.worker, this.setUp, this.open] = [null, null, []];
  }
}
