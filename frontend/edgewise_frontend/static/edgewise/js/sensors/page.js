// The IMU comparison. The socket brings the state of the video and its files; curves and figures are then asked for.

import { angleName } from "../lib/angles.js";
import { api, persistently } from "../lib/api.js";
import { pageData, partsOf, say } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { loadPlotly } from "../lib/plot.js";
import { connectTransport } from "../report/controls.js";
import { connectPlayerKeys } from "../report/keys.js";
import { Player } from "../report/player.js";
import { isBusy } from "../videos/status.js";
import { Agreement } from "./agreement.js";
import { showBlandAltman } from "./bland-altman.js";
import { Curves } from "./curves.js";
import { FileList } from "./files.js";
import { showFindings } from "./findings.js";
import { Nudge } from "./nudge.js";
import { Recording } from "./recording.js";
import { sensorList } from "./sensors.js";

const root = document.getElementById("compare");
const parts = partsOf(root);
let video = pageData("video");
/** The result whose frame times the player has. */
let resultId = null;
let charts = null;
const url = `/api/videos/${video.id}/`;
const complain = (error) => say(parts.problem, error.message);

const player = new Player(parts.video);
const agreement = new Agreement(`${url}imu/`, complain);
const nudge = new Nudge(player, agreement, parts);
const files = new FileList(parts, `${url}imu/`, video.can_edit);
const showSensors = sensorList(parts, (key, segment) => change("PATCH", "", { assignment: { [key]: segment } }));

/** The outcome comes over the socket. */
function change(method, path, fields) {
  say(parts.problem, "");
  api(method, `${url}imu/${path}`, fields).catch(complain);
}

function waitingFor({ imu, has_result, result_id }) {
  if (imu.state === "queued") return "The IMU files are waiting for their turn.";
  if (imu.state === "running") return `${imu.stage || "Starting"}…`;
  if (imu.state === "failed" || !imu.angles_id || (has_result && imu.result_id === result_id)) return "";
  if (isBusy(video)) return "The IMU files are ready. They are aligned as soon as the video has been analysed.";
  return `The video has no joint angles to compare. Open its report, and ${has_result ? "update" : "analyse"} it.`;
}

function showAngleChoice(angles) {
  const { angle: select } = parts;
  if (!angles.length || angles.join() === [...select.options].map(({ value }) => value).join()) return;
  const chosen = select.value;
  select.replaceChildren(...angles.map((angle) => new Option(angleName(angle), angle, false, angle === chosen)));
}

function ask() {
  const angle = video.imu.angles_id && { angle: parts.angle.value };
  agreement.follow(video, { ...angle, remove_offset: parts.removeOffset.checked });
}

async function loadPicture() {
  parts.stage.hidden = parts.transport.hidden = !video.playback_url;
  if (video.playback_url) player.load(video.playback_url);
  if (video.result_id === resultId) return;
  resultId = video.result_id;
  player.setTimes((await persistently(() => api("GET", `${url}result/?angles=false`))).times_s);
}

function show(latest) {
  video = latest;
  const { imu } = video;
  files.show(imu);
  showSensors(imu);
  showAngleChoice(Object.keys(imu.notes));
  say(parts.waiting, waitingFor(video));
  parts.failure.hidden = imu.state !== "failed";
  say(parts.cause, imu.error);
  parts.theatre.hidden = parts.recording.hidden = !imu.angles_id;
  nudge.setLengths(video.duration_s, imu.duration_s);
  if (imu.angles_id) loadPicture().catch(complain);
  ask();
}

function connectCharts(Plotly) {
  const curves = new Curves(Plotly, player, agreement, parts, url, complain);
  const recording = new Recording(Plotly, agreement, parts, url, complain);
  parts.sameMoment.onclick = () => nudge.set(recording.cursor.position_s - agreement.pace * player.position_s);
  recording.cursor.addEventListener("position", () => (parts.sameMoment.disabled = false));
  return () => {
    curves.show(video);
    recording.show(video);
    showBlandAltman(Plotly, agreement.answer, parts);
  };
}

async function showAnswer() {
  showFindings(agreement.answer, video, parts);
  if (agreement.answer.angle) charts ??= loadPlotly(root.dataset.plotly).then(connectCharts);
  (await charts)?.();
}

connectTransport(player, parts);
connectPlayerKeys(player, parts, { ",": () => nudge.by(-1), ".": () => nudge.by(1) });
agreement.addEventListener("moved", () => {
  say(parts.problem, "");
  parts.findings.ariaBusy = "true";
});
agreement.addEventListener("answer", () => showAnswer().catch(complain));
parts.angle.addEventListener("change", ask);
parts.removeOffset.addEventListener("change", ask);
parts.errors.addEventListener("click", ({ target }) => {
  parts.angle.value = target.closest("tr").dataset.angle;
  ask();
});
parts.again?.addEventListener("click", () => change("POST", "retry/"));

show(video);
listen(`/ws/videos/${video.id}/imu/`, (message) =>
  message.type === "deleted" ? location.assign("/") : show(message.video),
);
