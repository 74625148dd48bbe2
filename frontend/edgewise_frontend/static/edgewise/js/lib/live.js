// A WebSocket that comes back by itself. The server sends the whole state on each connect, so nothing is missed.

import { backOff } from "./api.js";

export function listen(path, onMessage, failures = 0) {
  const notice = document.getElementById("connection-lost");
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
  socket.onopen = () => {
    failures = 0;
    notice.hidden = true;
  };
  socket.onmessage = (event) => onMessage(JSON.parse(event.data));
  socket.onclose = async () => {
    // One quick reconnect is routine, as when a tablet wakes, and not worth a notice.
    notice.hidden = failures === 0;
    await backOff(failures);
    listen(path, onMessage, failures + 1);
  };
}
