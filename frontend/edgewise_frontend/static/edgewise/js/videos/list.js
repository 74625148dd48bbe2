// A page of videos, newest first, kept up to date over the sockets of their sessions.

import { pageData } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { Card } from "./card.js";

const list = document.getElementById("videos");
const { videos, session, athlete, session_titles, first_page } = pageData("video-list");
const heading = (video) => (session ? video.athlete_name : session_titles[video.session]);
const cards = new Map();
const watched = new Set();
const newest_ms = videos.length ? Date.parse(videos[0].created_at) : 0;

function remove(id) {
  cards.get(id)?.root.remove();
  cards.delete(id);
}

function add(video) {
  const card = new Card(heading, { onChanged, onDeleted: () => remove(video.id) });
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

function watch(sessionId) {
  if (!watched.has(sessionId)) listen(`/ws/sessions/${sessionId}/`, receive);
  watched.add(sessionId);
}

function watchUnsettled(video) {
  if (video.job.state !== "done") watch(video.session);
}

/** With a socket open, that tells of the change, and may already have told of a later one. */
function onChanged(video) {
  if (!watched.has(video.session)) receive({ video });
  watchUnsettled(video);
}

videos.forEach(add);
if (session) watch(session);
videos.forEach(watchUnsettled);
