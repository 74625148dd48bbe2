// A page of videos, newest first, kept up to date over the sockets of their sessions.

import { pageData } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { Card } from "./card.js";

const list = document.getElementById("videos");
const { videos, session, athlete, session_titles, first_page } = pageData("video-list");
const heading = (video) => (session ? video.athlete_name : session_titles[video.session]);
const cards = new Map();
const newest_ms = videos.length ? Date.parse(videos[0].created_at) : 0;

function remove(id) {
  cards.get(id)?.root.remove();
  cards.delete(id);
}

function add(video) {
  const card = new Card(heading, { onMoved: (moved) => receive({ video: moved }), onDeleted: () => remove(video.id) });
  card.root.dataset.createdMs = Date.parse(video.created_at);
  const older = [...list.children].find((other) => Number(other.dataset.createdMs) < Date.parse(video.created_at));
  list.insertBefore(card.root, older ?? null);
  cards.set(video.id, card);
  card.show(video);
}

function receive({ type, id, video }) {
  if (type === "deleted") remove(id);
  else if (athlete && video.athlete !== athlete) remove(video.id);
  else if (cards.has(video.id)) cards.get(video.id).show(video);
  else if (session && first_page && Date.parse(video.created_at) > newest_ms) add(video);
}

videos.forEach(add);
const unsettled = videos.filter((video) => video.job.state !== "done").map((video) => video.session);
for (const id of session ? [session] : new Set(unsettled)) listen(`/ws/sessions/${id}/`, receive);
