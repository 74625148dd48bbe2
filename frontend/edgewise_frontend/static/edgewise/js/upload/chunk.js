// Sends one piece of a file. XMLHttpRequest, because fetch does not report how much has gone.

import { ApiError, csrfToken } from "../lib/api.js";

// A connection that dies without closing, as when a tablet leaves the Wi-Fi, would otherwise hang for minutes.
const SILENCE_MS = 30_000;
const CHUNK_BYTES = 4 * 1024 ** 2;

/** Resolves to the server's answer, whose `offset` is where to go on, also when that was not where we thought. */
export async function sendChunk(url, file, offset, onProgress, signal) {
  const bytes = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  let watchdog = setTimeout(abort, SILENCE_MS);
  signal.addEventListener("abort", abort);
  request.upload.onprogress = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, SILENCE_MS);
    onProgress(offset + event.loaded);
  };
  request.open("PATCH", url);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.setRequestHeader("Upload-Offset", offset);
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.send(bytes);
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", abort);
      if (request.response?.offset !== undefined) resolve(request.response);
      else reject(new ApiError(request.status, request.response));
    };
  });
}
