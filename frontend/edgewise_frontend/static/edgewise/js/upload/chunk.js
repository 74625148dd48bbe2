// Sends one piece of a file. XMLHttpRequest, because fetch does not report how much has gone.

import { ApiError, csrfToken } from "../lib/api.js";

// A connection that dies without closing, as when a tablet leaves the Wi-Fi, would otherwise hang for minutes.
const SILENCE_MS = 30_000;

/** Resolves to the server's answer, whose `offset` is where to go on, also when that was not where we thought. */
export function sendChunk(uploadId, offset, bytes, onProgress, signal) {
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  let watchdog = setTimeout(abort, SILENCE_MS);
  signal.addEventListener("abort", abort);
  request.upload.onprogress = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, SILENCE_MS);
    onProgress(event.loaded);
  };
  request.open("PATCH", `/api/uploads/${uploadId}/`);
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
