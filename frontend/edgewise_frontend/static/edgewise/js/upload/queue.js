// The uploads of this browser. They go one at a time, so that the first video is analysed while the others wait,
// and on whichever page is open. Emits "change" when one is added, moves on or ends.

import { emit } from "../lib/dom.js";
import { fingerprint } from "./fingerprint.js";
import { keptFiles } from "./kept-files.js";
import { Transfer } from "./transfer.js";

const identity = (upload) => `${upload.session} ${upload.fingerprint}`;

class UploadQueue extends EventTarget {
  transfers = [];
  /** Includes those that have ended, which an answer from the server may still list. */
  #seen = new Set();
  #sending = Promise.resolve();

  /**
   * `fields` are the session, the athlete, the sport and the capture rate. The same file again resumes its upload.
   * False if that is under way already, in which case nothing changes.
   */
  async add(file, fields) {
    const wanted = { ...fields, filename: file.name, size: file.size, fingerprint: await fingerprint(file) };
    await resumed;
    const earlier = this.transfers.find(({ upload }) => identity(upload) === identity(wanted));
    if (earlier?.active) return false;
    this.#drop(earlier);
    this.#start(new Transfer(wanted, file));
    return true;
  }

  /** Goes on with an unfinished upload, if `file` is the one it began with. */
  async resume({ session, athlete, sport, capture_fps, fingerprint: expected }, file) {
    if ((await fingerprint(file)) !== expected) return false;
    await this.add(file, { session, athlete, sport, capture_fps });
    return true;
  }

  /** Lists an unfinished upload whose file this browser does not have. */
  expect(upload) {
    if (!this.#seen.has(identity(upload))) this.#list(new Transfer(upload));
  }

  async resumeKept() {
    for (const { upload, file } of await keptFiles()) {
      const transfer = new Transfer(upload, file);
      transfer.kept = true;
      this.#start(transfer);
    }
  }

  #start(transfer) {
    this.#list(transfer);
    const registered = transfer.register();
    this.#sending = Promise.all([this.#sending, registered]).then(() => transfer.active && transfer.send());
  }

  #list(transfer) {
    this.transfers.push(transfer);
    this.#seen.add(identity(transfer.upload));
    transfer.addEventListener("change", () => {
      if (["done", "discarded"].includes(transfer.state)) this.#drop(transfer);
      emit(this, "change");
    });
    emit(this, "change");
  }

  #drop(transfer) {
    this.transfers = this.transfers.filter((other) => other !== transfer);
  }
}

export const queue = new UploadQueue();
export const resumed = queue.resumeKept();

addEventListener("beforeunload", (event) => {
  if (queue.transfers.some((transfer) => transfer.active && !transfer.kept)) event.preventDefault();
});
