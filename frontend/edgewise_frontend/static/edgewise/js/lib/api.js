// Calls to the REST API, with errors that a person can read.

export class ApiError extends Error {
  /** Status 0 means that no answer came. */
  constructor(status, body = null) {
    super(explain(status, body));
    this.status = status;
  }

  /** Whether the same request may succeed later. A full disk (507) needs a person. */
  get temporary() {
    return [0, 408, 429].includes(this.status) || (this.status >= 500 && this.status !== 507);
  }
}

function explain(status, body) {
  if (status === 0) return "Edgewise cannot be reached. Check the connection.";
  if (status === 401) return "You are signed out. Reload the page to sign in again.";
  if (status === 404) return "This was deleted, or you no longer have access to it.";
  if (body) return body.detail ?? Object.values(body).flat().join(" ");
  return `The server answered with error ${status}.`;
}

export function csrfToken() {
  return document.querySelector("[name=csrfmiddlewaretoken]").value;
}

export async function api(method, url, fields) {
  const headers = { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  const response = await fetch(url, { method, headers, body: JSON.stringify(fields) }).catch(() => {
    throw new ApiError(0);
  });
  if (response.status === 204) return null;
  const body = await response.json().catch(() => null);
  if (!response.ok) throw new ApiError(response.status, body);
  if (body === null) throw new ApiError(0);
  return body;
}

/** Waits longer after each failure in a row, up to five seconds. */
export function backOff(failures) {
  return new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** failures, 5000)));
}

/** Repeats `attempt` through dropped connections and server restarts. */
export async function persistently(attempt, onFailure = () => {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!error.temporary) throw error;
      onFailure();
      await backOff(failures);
    }
  }
}

/**
 * For a chart that is dragged or zoomed: returns a function that asks for an address. One request is under way at a
 * time, and of those that wait only the latest is sent.
 */
export function latestOnly(onAnswer, onError) {
  let wanted = null;
  let busy = false;
  return async (url) => {
    wanted = { url };
    if (busy) return;
    busy = true;
    for (let asked; asked !== wanted; ) {
      asked = wanted;
      await persistently(() => api("GET", asked.url)).then(onAnswer).catch(onError);
    }
    busy = false;
  };
}
