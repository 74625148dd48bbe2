// A video's analysis in words, with its progress and the buttons that stop or repeat it.

import { api } from "../lib/api.js";
import { partsOf, say } from "../lib/dom.js";
import { facts, percent, timeLeft } from "../lib/format.js";

export function isBusy({ job }) {
  return job.state === "queued" || job.state === "running";
}

function stage({ job }) {
  return {
    queued: "Waiting for its turn",
    running: job.stage || "Starting",
    cancelled: "Analysis cancelled",
  }[job.state];
}

/** Returns the function that shows a newer state of the video. */
export function jobStatus(root) {
  const parts = partsOf(root);
  const command = (action, job) =>
    api("POST", `/api/jobs/${job.id}/${action}/`).catch(({ message }) => say(parts.error, message));
  return (video) => {
    const { job } = video;
    const busy = isBusy(video);
    // A correction that was missed or cancelled is no news to someone who has the report and cannot correct it.
    const settled = !busy && !video.can_edit && video.has_result && video.playback_url;
    root.hidden = job.state === "done" || Boolean(settled);
    root.dataset.state = job.state;
    say(parts.activity, stage(video));
    say(parts.remaining, job.state === "running" && facts(percent(job.progress), timeLeft(job.time_left_s)));
    say(parts.error, job.state === "failed" && job.error);
    parts.progress.hidden = !busy;
    parts.progress.value = job.progress;
    parts.cancel.hidden = !busy || !video.can_edit;
    parts.cancel.onclick = () => command("cancel", job);
    parts.retry.hidden = busy || !video.can_edit || video.needs_capture_fps;
    parts.retry.onclick = () => command("retry", job);
  };
}
