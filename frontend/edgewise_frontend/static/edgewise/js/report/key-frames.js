// Stills of the athlete, cut from a second video element, so that the player is never moved. Only those in sight are
// made, one at a time.

import { api } from "../lib/api.js";
import { clamp, nearestIndex } from "../lib/numbers.js";

const WIDTH_PX = 168;
const HEIGHT_PX = 224;
// The keypoints leave out the top of the head and the blades.
const ROOM = 1.45;
// A lost frame is cropped by the nearest pose within this time.
const POSE_REACH_S = 0.15;
const STILLS_KEPT = 1500;

/** The part of the picture to show, in its pixels and in a still's shape: around `points`, or all of it without any. */
export function cropAround(points, { width, height }) {
  const shape = WIDTH_PX / HEIGHT_PX;
  const extent = (axis, size) => {
    const values = points.length ? points.map((point) => point[axis] * size) : [0, size];
    return [(Math.min(...values) + Math.max(...values)) / 2, Math.max(...values) - Math.min(...values)];
  };
  const [[x, wide], [y, tall]] = [extent(0, width), extent(1, height)];
  const needed = Math.max(tall, wide / shape, height / 12);
  const cropHeight = clamp(needed * ROOM, 0, Math.max(needed, height));
  const start = (centre, side, size) => (side > size ? (size - side) / 2 : clamp(centre - side / 2, 0, size - side));
  return [start(x, cropHeight * shape, width), start(y, cropHeight, height), cropHeight * shape, cropHeight];
}

export class KeyFrames {
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "metadata" });
  #canvas = Object.assign(document.createElement("canvas"), { width: WIDTH_PX, height: HEIGHT_PX });
  /** Data addresses by the frame's time, oldest first. */
  #stills = new Map();
  #inSight = new Set();
  #working = false;
  #source = {};
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) this.#inSight[isIntersecting ? "add" : "delete"](target);
    this.#work();
  });

  constructor(player) {
    this.player = player;
  }

  setVideo({ id, playback_url }) {
    this.#source = { id, playback_url };
    this.#work();
  }

  /** Lets go of the images so far. A new track also makes the stills useless, since it crops them. */
  reset({ newTrack }) {
    this.#observer.disconnect();
    this.#inSight.clear();
    if (newTrack) this.#stills = new Map();
  }

  fill(image, time_s) {
    const frame_s = this.player.frameNear(time_s);
    image.dataset.time = frame_s;
    if (this.#stills.has(frame_s)) image.src = this.#stills.get(frame_s);
    else this.#observer.observe(image);
  }

  async #work() {
    if (this.#working || !this.#source.playback_url) return;
    this.#working = true;
    for (const image of this.#inSight) {
      this.#inSight.delete(image);
      // A still that fails stays blank until it next comes into sight; its button works all the same.
      const still = await this.#still(Number(image.dataset.time)).catch(() => null);
      if (!still) continue;
      image.src = still;
      this.#observer.unobserve(image);
    }
    this.#working = false;
  }

  async #still(time_s) {
    const stills = this.#stills;
    if (stills.has(time_s)) return stills.get(time_s);
    const [points] = await Promise.all([this.#points(time_s), this.#seek(time_s)]);
    const crop = cropAround(points, { width: this.#video.videoWidth, height: this.#video.videoHeight });
    const context = this.#canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.fillRect(0, 0, WIDTH_PX, HEIGHT_PX);
    context.drawImage(this.#video, ...crop, 0, 0, WIDTH_PX, HEIGHT_PX);
    stills.set(time_s, this.#canvas.toDataURL("image/jpeg", 0.85));
    if (stills.size > STILLS_KEPT) stills.delete(stills.keys().next().value);
    return stills.get(time_s);
  }

  async #points(time_s) {
    const range = new URLSearchParams({ start_s: Math.max(0, time_s - POSE_REACH_S), end_s: time_s + POSE_REACH_S });
    const { times_s, points } = await api("GET", `/api/videos/${this.#source.id}/pose/?${range}`);
    const seen_s = times_s.filter((_, i) => points[i]);
    return points.filter(Boolean)[nearestIndex(seen_s, time_s)]?.filter(Boolean) ?? [];
  }

  async #seek(time_s) {
    const video = this.#video;
    const next = (event) =>
      new Promise((resolve, reject) => Object.assign(video, { [`on${event}`]: resolve, onerror: reject }));
    if (!video.readyState || video.error || video.getAttribute("src") !== this.#source.playback_url) {
      video.src = this.#source.playback_url;
      await next("loadedmetadata");
    }
    video.currentTime = this.player.inside(time_s);
    await next("seeked");
  }
}
