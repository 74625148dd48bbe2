export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** The index of the last of the rising `times_s` that is not after `time_s`; 0 before them all. */
export function indexAt(times_s, time_s) {
  // Browsers and results round timestamps differently, by less than half the shortest frame there can be.
  const limit_s = time_s + 0.0004;
  let low = 0;
  let high = times_s.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times_s[middle] <= limit_s) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The index of the value in the rising `times_s` that is nearest to `time_s`. */
export function nearestIndex(times_s, time_s) {
  const index = indexAt(times_s, time_s);
  return times_s[index + 1] - time_s < time_s - times_s[index] ? index + 1 : index;
}
