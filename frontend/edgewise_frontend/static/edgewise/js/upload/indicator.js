// The note in the page's corner that shows uploads going on, and leads back to their session.

import { say } from "../lib/dom.js";
import { count, facts, percent } from "../lib/format.js";
import { queue } from "./queue.js";

const link = document.getElementById("upload-indicator");

queue.addEventListener("change", () => {
  const active = queue.transfers.filter((transfer) => transfer.active);
  if (!active.length) return say(link, "");
  const [{ upload, sent_bytes, state }] = active;
  const progress = state === "reconnecting" ? "reconnecting" : percent(sent_bytes / (upload.size || 1));
  link.href = `/sessions/${upload.session}/`;
  say(link, facts(`Uploading ${count(active.length, "video")}`, progress));
});
