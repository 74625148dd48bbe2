// The list of one session's uploads.

import { fromTemplate, say } from "../lib/dom.js";
import { facts, fileSize, timeLeft } from "../lib/format.js";
import { queue } from "./queue.js";

function describe(transfer) {
  const amount = `${fileSize(transfer.sent_bytes)} of ${fileSize(transfer.upload.size)}`;
  return {
    waiting: facts("Waiting to upload", fileSize(transfer.upload.size)),
    sending: facts("Uploading", amount, timeLeft(transfer.timeLeft_s)),
    reconnecting: facts("No connection. The upload goes on by itself when it is back", amount),
    "needs-file": `Stopped at ${amount}. Choose the same file again to go on from there.`,
  }[transfer.state];
}

function update(row, transfer) {
  const failed = transfer.state === "failed";
  row.root.dataset.state = transfer.state;
  row.progress.hidden = failed;
  row.progress.value = transfer.sent_bytes / (transfer.upload.size || 1);
  row.choose.hidden = transfer.state !== "needs-file";
  row.retry.hidden = !failed;
  row.discard.textContent = transfer.active ? "Cancel" : "Discard";
  say(row.status, describe(transfer));
  say(row.error, transfer.error);
}

function create(transfer, chooseFile) {
  const row = fromTemplate("upload-row");
  const { filename } = transfer.upload;
  row.filename.textContent = filename;
  row.progress.ariaLabel = `Upload of ${filename}`;
  row.choose.onclick = () => chooseFile(transfer.upload);
  row.retry.onclick = () => queue.resume(transfer.upload, transfer.file);
  row.discard.onclick = () => transfer.discard();
  return row;
}

export function showUploads(list, sessionId, chooseFile) {
  const rows = new Map();
  const render = () => {
    const transfers = queue.transfers.filter(({ upload }) => upload.session === sessionId);
    for (const [transfer, row] of rows) {
      if (transfers.includes(transfer)) continue;
      row.root.remove();
      rows.delete(transfer);
    }
    for (const transfer of transfers) {
      if (!rows.has(transfer)) list.append(rows.set(transfer, create(transfer, chooseFile)).get(transfer).root);
      update(rows.get(transfer), transfer);
    }
  };
  queue.addEventListener("change", render);
  render();
}
