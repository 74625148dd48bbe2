// Numbers as the pages print them, always with their unit.

/** 83.456 as "1:23.46"; hours appear only when there are any. */
export function clock(time_s, decimals = 2) {
  const rounded_s = Number(time_s.toFixed(decimals));
  const hours = Math.floor(rounded_s / 3600);
  const minutes = Math.floor(rounded_s / 60) % 60;
  const seconds = (rounded_s % 60).toFixed(decimals).replace(/^\d(?!\d)/, "0$&");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

export function timeLeft(time_s) {
  if (time_s === null) return "";
  if (time_s < 60) return `about ${Math.max(1, Math.round(time_s))} s left`;
  const minutes = Math.round(time_s / 60);
  return minutes < 60 ? `about ${minutes} min left` : `about ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}

export function fileSize(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

export function rate(fps) {
  return `${Number(fps.toFixed(2))} frames a second`;
}

export function percent(fraction) {
  return `${Math.floor(fraction * 100)}%`;
}

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function capital(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** The facts that are known, in one line. */
export function facts(...parts) {
  return parts.filter(Boolean).join(" · ");
}
