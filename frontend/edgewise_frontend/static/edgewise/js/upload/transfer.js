// One file on its way to the server. Emits "change" whenever there is something new to show.

import { api, persistently } from "../lib/api.js";
import { emit } from "../lib/dom.js";
import { sendChunk } from "./chunk.js";
import { forget, keep } from "./kept-files.js";

const SPEED_WINDOW_MS = 10_000;

export class Transfer extends EventTarget {
  /** waiting, sending, reconnecting, needs-file, failed, done or discarded */
  state;
  error = "";
  /** Whether the browser holds the file, so that leaving the page does not stop the upload for good. */
  kept = false;
  #registered = null;
  #samples = [];
  #stop = new AbortController();

  /** `upload` is as the API gives it, or, without an id, what to ask the API for. */
  constructor(upload, file = null) {
    super();
    this.upload = upload;
    this.file = file;
    this.sent_bytes = upload.offset ?? 0;
    this.state = file ? "waiting" : "needs-file";
  }

  get active() {
    return ["waiting", "sending", "reconnecting"].includes(this.state);
  }

  get timeLeft_s() {
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    if (!first || last.at_ms - first.at_ms < 500 || last.bytes <= first.bytes) return null;
    return (((this.upload.size - last.bytes) / (last.bytes - first.bytes)) * (last.at_ms - first.at_ms)) / 1000;
  }

  /** Tells the server of the file before its turn comes, so that a reload still finds it listed. */
  register() {
    this.#registered = this.#guarded(async () => {
      if (!this.upload.id) this.upload = await this.#retrying(() => api("POST", "/api/uploads/", this.upload));
      this.sent_bytes = this.upload.offset;
      if (!this.kept) keep(this.upload, this.file).then((kept) => (this.kept = kept));
      this.#enter("waiting");
    });
    return this.#registered;
  }

  send() {
    return this.#guarded(async () => {
      // Another page or tab may have gone on since this one last heard.
      this.upload = await this.#retrying(() => api("GET", `/api/uploads/${this.upload.id}/`));
      while (!this.upload.video) Object.assign(this.upload, await this.#retrying(() => this.#sendNextChunk()));
      await forget(this.upload.id);
      this.#enter("done");
    });
  }

  async discard() {
    this.#enter("discarded");
    this.#stop.abort();
    await this.#registered;
    if (!this.upload.id) return;
    await forget(this.upload.id);
    // An upload that is already gone needs no discarding.
    await persistently(() => api("DELETE", `/api/uploads/${this.upload.id}/`)).catch(() => {});
  }

  #sendNextChunk() {
    const { id, offset } = this.upload;
    return sendChunk(`/api/uploads/${id}/`, this.file, offset, (bytes) => this.#progress(bytes), this.#stop.signal);
  }

  #retrying(attempt) {
    const unlessDiscarded = () => {
      this.#stop.signal.throwIfAborted();
      return attempt();
    };
    return persistently(unlessDiscarded, () => {
      this.#samples = [];
      this.#enter("reconnecting");
    });
  }

  async #guarded(work) {
    try {
      await work();
    } catch (error) {
      if (this.upload.id) await forget(this.upload.id);
      this.kept = false;
      // The browser throws a DOMException when the file was moved or changed after it was chosen.
      if (error instanceof DOMException) this.#enter("needs-file");
      else this.#enter("failed", error.message);
    }
  }

  #progress(bytes) {
    const at_ms = performance.now();
    this.#samples = [...this.#samples.filter((old) => at_ms - old.at_ms < SPEED_WINDOW_MS), { at_ms, bytes }];
    this.sent_bytes = bytes;
    this.#enter("sending");
  }

  #enter(state, error = "") {
    if (this.state === "discarded") return;
    this.state = state;
    this.error = error;
    emit(this, "change");
  }
}
