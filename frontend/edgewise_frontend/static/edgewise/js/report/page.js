// The report page. The picture and the result arrive independently, in either order, and each shows when it does.

import { api, persistently } from "../lib/api.js";
import { pageData, partsOf, say } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { openMenu } from "../videos/menu.js";
import { isBusy, jobStatus } from "../videos/status.js";
import { connectControls } from "./controls.js";
import { JumpList } from "./jumps.js";
import { connectKeys } from "./keys.js";
import { Overlay } from "./overlay.js";
import { connectPicker } from "./picker.js";
import { Player } from "./player.js";
import { connectSlowMotion } from "./slow-motion.js";
import { Timeline } from "./timeline.js";

const parts = partsOf(document.getElementById("report"));
let video = pageData("video");
let resultId = null;
const url = `/api/videos/${video.id}/`;

const player = new Player(parts.video);
const overlay = new Overlay(player, parts);
const timeline = new Timeline(player, parts);
const jumps = new JumpList(player, parts);
const showJob = jobStatus(parts.job);
const showSlowMotion = connectSlowMotion(parts, (capture_fps) => change("PATCH", url, { capture_fps }));

const complain = (error) => say(parts.problem, error.message);
const leave = () => location.assign(parts.up.href);

/** The outcome comes over the socket. */
function change(method, path, fields) {
  say(parts.problem, "");
  api(method, path, fields).then(() => parts.job.scrollIntoView({ block: "nearest" }), complain);
}

async function loadResult() {
  const wanted = (resultId = video.result_id);
  const result = await persistently(() => api("GET", `${url}result/`));
  if (wanted !== resultId) return;
  result.jumps.forEach((jump, i) => (jump.name = `Jump ${i + 1}`));
  player.setLoop(null);
  player.setTimes(result.times_s);
  overlay.show(video.id, result);
  jumps.show(result);
  showSlowMotion(video, result);
  await timeline.show(result);
}

function showPicture() {
  const waiting = isBusy(video) ? "The video is being prepared. It will appear here." : "There is no video to play.";
  say(parts.noPicture, !video.playback_url && waiting);
  parts.transport.inert = !video.playback_url;
  // Without a start time, Safari on an iPad shows no picture until it is played.
  if (video.playback_url && !parts.video.src) parts.video.src = `${video.playback_url}#t=0.001`;
}

function show(latest) {
  video = latest;
  say(parts.athleteLink, video.athlete_name);
  parts.athleteLink.href = `/athletes/${video.athlete}/`;
  parts.wrongPerson.disabled = !(video.can_edit && video.playback_url && video.has_result);
  parts.undo.hidden = !(video.can_edit && video.click_count);
  showJob(video);
  showPicture();
  if (video.has_result && video.result_id !== resultId) loadResult().catch(complain);
  if (video.has_result) return;
  say(parts.noJumps, isBusy(video) ? "Still looking for jumps." : "This video has not been analysed.");
}

connectControls(player, parts);
connectKeys(player, jumps, parts);
connectPicker(player, parts, (click) => change("POST", `${url}follow/`, click));
parts.undo.addEventListener("click", () => change("DELETE", `${url}follow/`));
parts.menu.addEventListener("click", () => openMenu(video, { onMoved: show, onDeleted: leave }));
parts.video.addEventListener("error", () => say(parts.problem, "The video stopped loading. Reload the page."));

show(video);
listen(`/ws/videos/${video.id}/`, (message) => (message.type === "deleted" ? leave() : show(message.video)));
