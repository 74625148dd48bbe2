// One video in a list.

import { fromTemplate, say } from "../lib/dom.js";
import { clock, count, facts, rate } from "../lib/format.js";
import { openMenu } from "./menu.js";
import { jobStatus } from "./status.js";

function findings(video) {
  if (!video.has_result) return "";
  if (!video.athlete_found) return "Nobody found";
  if (video.jump_count === null) return "Joint angles";
  return video.jump_count ? count(video.jump_count, "jump") : "No jumps found";
}

function nextStep(video) {
  if (video.needs_capture_fps && video.can_edit) return "Set the capture rate";
  return video.has_result ? "Open report" : video.playback_url && "Watch";
}

export class Card {
  #parts = fromTemplate("video-card");
  #showJob = jobStatus(this.#parts.job);
  root = this.#parts.root;

  /** `heading(video)` is what tells this video from its neighbours: its athlete, or its session. */
  constructor(heading, menuActions) {
    this.heading = heading;
    this.menuActions = menuActions;
  }

  show(video) {
    const parts = this.#parts;
    this.root.dataset.state = video.job.state;
    parts.link.href = parts.open.href = `/videos/${video.id}/`;
    say(parts.link, this.heading(video));
    const setRate = video.capture_fps && !video.has_own_times && `set to ${rate(video.capture_fps)}`;
    say(parts.details, facts(video.filename, video.duration_s && clock(video.duration_s, 0), setRate));
    say(parts.findings, findings(video));
    say(parts.open, nextStep(video));
    parts.menu.hidden = !video.can_edit;
    parts.menu.ariaLabel = `Options for ${video.filename}`;
    parts.menu.onclick = () => openMenu(video, this.menuActions);
    this.#showJob(video);
  }
}
