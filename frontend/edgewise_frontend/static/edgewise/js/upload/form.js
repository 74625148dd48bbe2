// The session page's upload form: whose videos they are, and the files, chosen or dropped anywhere on the page.

import { api, persistently } from "../lib/api.js";
import { partsOf, say } from "../lib/dom.js";
import { acceptDrops } from "./drops.js";
import { queue, resumed } from "./queue.js";
import { showUploads } from "./rows.js";

const form = document.getElementById("upload");
const parts = partsOf(form);
const { session } = form.dataset;
/** Files that were given before the form said whose they are. */
const held = [];

async function uploadFiles(files) {
  held.push(...files);
  if (!held.length) return;
  parts.slowMotion.open ||= !form.elements.capture_fps.validity.valid;
  const valid = form.reportValidity();
  const names = held.map((file) => file.name).join(", ");
  say(parts.notice, !valid && `Fill in the form above, and this starts: ${names}`);
  if (!valid) return;
  const { athlete, sport, capture_fps } = form.elements;
  const chosen = { athlete: athlete.value, sport: sport.value, capture_fps: capture_fps.valueAsNumber || null };
  for (const file of held.splice(0)) await uploadFile(file, { session, ...chosen });
}

async function uploadFile(file, fields) {
  try {
    if (await queue.add(file, fields)) return;
    say(parts.notice, `${file.name} is already being uploaded. Cancel that or let it finish, then choose it again.`);
  } catch {
    say(parts.notice, `${file.name} cannot be read. Is it a folder?`);
  }
}

function uploadChosen() {
  uploadFiles([...parts.files.files]);
  parts.files.value = "";
}

/** An unfinished upload already knows its athlete, so its file needs no form. */
function chooseAgain(upload) {
  parts.again.onchange = async () => {
    const [file] = parts.again.files;
    parts.again.value = "";
    const same = await queue.resume(upload, file);
    say(parts.notice, same ? "" : `${file.name} is not the file that was being uploaded as ${upload.filename}.`);
  };
  parts.again.click();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => target !== parts.again && uploadChosen());
acceptDrops(form, uploadFiles);

showUploads(document.getElementById("uploads"), session, chooseAgain);
// On a slow line, files can be chosen before this script has arrived.
uploadChosen();
await resumed;
const unfinished = await persistently(() => api("GET", `/api/uploads/?session=${session}&page_size=1000`));
for (const upload of unfinished.results) queue.expect(upload);
