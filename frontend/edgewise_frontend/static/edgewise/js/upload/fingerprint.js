// Recognises a file when it is chosen again. Only its content counts: a phone gives the same video a new name and
// date each time it is picked. crypto.subtle is missing over plain HTTP, so the hash is a plain one.

const SAMPLES = 128;
const SAMPLE_BYTES = 64 * 1024;
const MULTIPLIERS = [0x01000193, 0x2545f491, 0x5bd1e995, 0x7feb352d];

/** All of a small file; of a large one, even samples that include both ends, where a video keeps its index. */
function sample(file) {
  if (file.size <= SAMPLES * SAMPLE_BYTES) return file;
  const last = file.size - SAMPLE_BYTES;
  const starts = Array.from({ length: SAMPLES }, (_, i) => Math.floor((i * last) / (SAMPLES - 1)));
  return new Blob(starts.map((start) => file.slice(start, start + SAMPLE_BYTES)));
}

function hash(bytes, multiplier) {
  let state = multiplier;
  for (let i = 0; i < bytes.length; i++) {
    state = Math.imul(state ^ bytes[i], multiplier);
    state ^= state >>> 15;
  }
  return (state >>> 0).toString(16).padStart(8, "0");
}

export async function fingerprint(file) {
  const bytes = new Uint8Array(await sample(file).arrayBuffer());
  return `${file.size}-${MULTIPLIERS.map((multiplier) => hash(bytes, multiplier)).join("")}`;
}
