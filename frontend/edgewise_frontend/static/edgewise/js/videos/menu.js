// What can be done to a video as a whole: moving it to another athlete, changing its sport and deleting it.

import { api } from "../lib/api.js";
import { confirmed } from "../lib/confirm.js";
import { partsOf, say } from "../lib/dom.js";

const dialog = document.getElementById("video-menu");
const parts = partsOf(dialog);

async function attempt(request, then) {
  try {
    then(await request);
    dialog.close();
  } catch (error) {
    say(parts.error, error.message);
  }
}

export function openMenu(video, { onChanged = () => {}, onDeleted }) {
  const url = `/api/videos/${video.id}/`;
  parts.title.textContent = video.filename;
  say(parts.error, "");
  // An athlete's page offers nobody to move a video to.
  if (parts.move) {
    parts.athlete.value = video.athlete;
    parts.move.onclick = () => attempt(api("PATCH", url, { athlete: parts.athlete.value }), onChanged);
  }
  parts.sport.value = video.sport;
  parts.changeSport.onclick = () => attempt(api("PATCH", url, { sport: parts.sport.value }), onChanged);
  parts.delete.onclick = async () => {
    if (await confirmed(`Delete ${video.filename} and its report? This cannot be undone.`, "Delete")) {
      attempt(api("DELETE", url), onDeleted);
    }
  };
  dialog.showModal();
}
