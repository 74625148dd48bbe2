// The report page. The picture and the result arrive independently, in either order, and each shows when it does.

import { api, persistently } from "../lib/api.js";
import { pageData, partsOf, say } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { openMenu } from "../videos/menu.js";
import { isBusy, jobStatus } from "../videos/status.js";
import { Angles } from "./angles.js";
import { connectControls } from "./controls.js";
import { Editor } from "./editor.js";
import { ElementList } from "./elements.js";
import { connectHandles } from "./handles.js";
import { KeyFrames } from "./key-frames.js";
import { connectKeys } from "./keys.js";
import { elementsOf } from "./names.js";
import { Overlay } from "./overlay.js";
import { connectPicker } from "./picker.js";
import { Player } from "./player.js";
import { connectSlowMotion } from "./slow-motion.js";
import { Timeline } from "./timeline.js";

const parts = partsOf(document.getElementById("report"));
let video = pageData("video");
/** Which result is shown or on its way, and how many of its corrections. */
let resultId = null;
let revision = 0;
let result = null;
const url = `/api/videos/${video.id}/`;
const complain = (error) => say(parts.problem, error.message);

const player = new Player(parts.video);
const overlay = new Overlay(player, parts);
const timeline = new Timeline(player, parts);
const angles = new Angles(player, timeline, parts, url, complain);
const keyFrames = new KeyFrames(player);
const editor = new Editor(player, parts, url);
const list = new ElementList(player, keyFrames, editor, parts);
const showJob = jobStatus(parts.job);
const showSlowMotion = connectSlowMotion(parts, (capture_fps) =>
  capture_fps === video.capture_fps ? measureAgain() : change("PATCH", url, { capture_fps }),
);

const measureAgain = () => change("POST", `${url}measure/`);
const leave = () => location.assign(parts.up.href);

/** The outcome comes over the socket. */
function change(method, path, fields) {
  say(parts.problem, "");
  api(method, path, fields).then(() => parts.job.scrollIntoView({ block: "nearest" }), complain);
}

async function loadResult() {
  const wanted = (resultId = video.result_id);
  revision = video.result_revision;
  result = null;
  const loaded = await persistently(() => api("GET", `${url}result/?angles=false`));
  if (wanted !== resultId) return;
  result = loaded;
  player.setLoop(null);
  player.setTimes(result.times_s);
  parts.layout.dataset.sport = result.sport;
  overlay.show(url, result);
  angles.show(result);
  parts.outdated.hidden = Boolean(result.angle_summary) || !video.can_edit;
  await Promise.all([showElements({ newTrack: true }), catchUp()]);
}

function showElements({ newTrack }) {
  const elements = elementsOf(result);
  const canEdit = video.can_edit && Boolean(result.curves);
  keyFrames.reset({ newTrack });
  list.show(result, elements, canEdit);
  editor.show(result, canEdit);
  showSlowMotion(video, result);
  return timeline.show(result, elements);
}

/** Takes the part of the result that corrections change, unless a later one is already shown. */
function showCorrected({ result_id, result_revision, curves, ...corrected }) {
  if (!result || result_id !== resultId || result_revision <= revision) return;
  revision = result_revision;
  result = { ...result, ...corrected, curves: { ...result.curves, ...curves } };
  showElements({ newTrack: false }).catch(complain);
}

/** Fetches what was corrected on another page. */
async function catchUp() {
  await editor.idle();
  if (result && video.result_revision > revision) showCorrected(await persistently(() => api("GET", `${url}jumps/`)));
}

function showPicture() {
  const waiting = isBusy(video) ? "The video is being prepared. It will appear here." : "There is no video to play.";
  say(parts.noPicture, !video.playback_url && waiting);
  parts.transport.inert = !video.playback_url;
  if (video.playback_url) player.load(video.playback_url);
}

function show(latest) {
  video = latest;
  say(parts.athleteLink, video.athlete_name);
  parts.athleteLink.href = `/athletes/${video.athlete}/`;
  parts.wrongPerson.disabled = !(video.can_edit && video.playback_url && video.has_result) || video.has_own_times;
  parts.undo.hidden = !(video.can_edit && video.click_count);
  showJob(video);
  showPicture();
  keyFrames.setVideo(video);
  if (video.is_pose_file) showSlowMotion(video, result);
  if (video.has_result) (video.result_id === resultId ? catchUp() : loadResult()).catch(complain);
  else say(parts.noJumps, isBusy(video) ? "Still being analysed." : "This video has not been analysed.");
}

connectControls(player, parts);
connectKeys(player, list, editor, angles, parts);
connectHandles(player, editor, timeline, parts);
editor.addEventListener("saved", ({ detail }) => showCorrected(detail));
parts.measure.addEventListener("click", measureAgain);
connectPicker(player, parts, (click) => change("POST", `${url}follow/`, click));
parts.undo.addEventListener("click", () => change("DELETE", `${url}follow/`));
parts.menu.addEventListener("click", () => openMenu(video, { onDeleted: leave }));
parts.video.addEventListener("error", () => say(parts.problem, "The video stopped loading. Reload the page."));

show(video);
listen(`/ws/videos/${video.id}/`, (message) => (message.type === "deleted" ? leave() : show(message.video)));
