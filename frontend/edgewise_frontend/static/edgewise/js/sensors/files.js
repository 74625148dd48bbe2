// The video's IMU files: choosing or dropping them, their way to the server, and their list.

import { api, persistently } from "../lib/api.js";
import { confirmed } from "../lib/confirm.js";
import { fromTemplate, say } from "../lib/dom.js";
import { count, fileSize } from "../lib/format.js";
import { sendChunk } from "../upload/chunk.js";
import { acceptDrops } from "../upload/drops.js";
import { fingerprint } from "../upload/fingerprint.js";

const addressOf = ({ id }) => `/api/imu-files/${id}/`;

export class FileList {
  #imu = null;
  #rows = new Map();
  /** What this page is sending, by id: how far it has come, and how to stop it. */
  #sending = new Map();
  #turn = Promise.resolve();

  constructor(parts, url, canEdit) {
    Object.assign(this, { parts, url, canEdit });
    if (!canEdit) return;
    const addChosen = () => {
      this.#add([...parts.chooser.files]);
      parts.chooser.value = "";
    };
    parts.chooser.addEventListener("change", addChosen);
    acceptDrops(parts.fileCard, (files) => this.#add([...files]));
    parts.removeAll.addEventListener("click", () => this.#remove("all IMU files", url, this.#imu.files));
    addEventListener("beforeunload", (event) => this.#sending.size && event.preventDefault());
    // On a slow line, files can be chosen before this script has arrived.
    addChosen();
  }

  show(imu) {
    this.#imu = imu;
    for (const [id, row] of this.#rows) {
      if (imu.files.some((file) => file.id === id)) continue;
      row.root.remove();
      this.#rows.delete(id);
    }
    for (const file of imu.files) this.#update(this.#rows.get(file.id) ?? this.#create(file), file);
    const refused = imu.files.filter(({ id }) => imu.refusals[id]).length;
    say(this.parts.unused, refused && `${count(refused, "file")} could not be used. The list of files says why.`);
    this.parts.welcome.hidden = imu.files.length > 0;
    this.parts.removal.hidden = !this.canEdit || imu.files.length < 2;
  }

  #create(file) {
    const row = fromTemplate("file-row");
    row.name.textContent = file.filename;
    row.progress.ariaLabel = `Upload of ${file.filename}`;
    row.remove.ariaLabel = `Remove ${file.filename}`;
    row.remove.onclick = () => this.#remove(file.filename, addressOf(file), [file]);
    this.#rows.set(file.id, row);
    this.parts.files.append(row.root);
    return row;
  }

  #update(row, { id, size, offset }) {
    const sending = this.#sending.get(id);
    const sent_bytes = sending?.sent_bytes ?? offset;
    const amount = `${fileSize(sent_bytes)} of ${fileSize(size)}`;
    const unfinished = sending ? `Uploading · ${amount}` : `Only ${amount} has arrived. Choose it again, or remove it.`;
    say(row.status, offset === size ? fileSize(size) : unfinished);
    say(row.refusal, this.#imu.refusals[id]);
    row.progress.hidden = offset === size;
    row.progress.value = sent_bytes / size;
  }

  /** All are announced before any is sent, so that the server reads them together, after the last. */
  async #add(files) {
    say(this.parts.refused, "");
    const transfers = [];
    for (const file of files) transfers.push(await this.#announce(file).catch((error) => this.#refuse(file, error)));
    for (const transfer of transfers.filter(Boolean)) this.#turn = this.#turn.then(() => this.#send(transfer));
  }

  /** Null for a file that has arrived already, or is on its way. */
  async #announce(file) {
    const identity = { filename: file.name, size: file.size, fingerprint: await fingerprint(file) };
    const { id, offset } = await persistently(() => api("POST", `${this.url}files/`, identity));
    if (offset === file.size || this.#sending.has(id)) return null;
    this.#sending.set(id, { id, file, offset, sent_bytes: offset, stop: new AbortController() });
    this.show(this.#imu);
    return this.#sending.get(id);
  }

  async #send(transfer) {
    const { id, file, stop } = transfer;
    const onProgress = (sent_bytes) => {
      transfer.sent_bytes = sent_bytes;
      this.show(this.#imu);
    };
    const sendNext = () => sendChunk(addressOf(transfer), file, transfer.offset, onProgress, stop.signal);
    try {
      while (transfer.offset < file.size) transfer.offset = (await persistently(sendNext)).offset;
      this.#sending.delete(id);
    } catch (error) {
      this.#sending.delete(id);
      this.show(this.#imu);
      if (!stop.signal.aborted) this.#refuse(file, error);
    }
  }

  /** One file's failure is shown, and the others go on. */
  #refuse(file, error) {
    const cause = error instanceof DOMException ? "It cannot be read. Is it a folder?" : error.message;
    say(this.parts.refused, `${this.parts.refused.textContent}\n${file.name}: ${cause}`.trim());
  }

  async #remove(what, address, files) {
    if (!(await confirmed(`Remove ${what} from this video?`, "Remove"))) return;
    for (const { id } of files) this.#sending.get(id)?.stop.abort();
    say(this.parts.refused, "");
    await api("DELETE", address).catch(({ message }) => say(this.parts.refused, message));
  }
}
