// A jump's figures in words.

const UNKNOWN_BECAUSE = {
  lost: "The take-off or the landing was not seen well enough to time it.",
  slowed: "The flight is longer than anyone can jump, so this looks like slow motion. It needs the capture rate.",
};

/** Errors round up, so that they never look smaller than they are. */
function measure(value, error, decimals, unit) {
  if (value === null) return { value: "unknown", error: "" };
  const printed = (number) => `${number.toFixed(decimals)} ${unit}`;
  const step = 10 ** -decimals;
  const margin = error === null ? "error unknown" : `± ${printed(Math.ceil(error / step - 1e-6) * step)}`;
  return { value: printed(value), error: margin };
}

export function airTime(jump) {
  return measure(jump.air_time_s, jump.air_time_error_s, 2, "s");
}

export function height(jump) {
  const centimetres = (metres) => (metres === null ? null : metres * 100);
  return measure(centimetres(jump.height_m), centimetres(jump.height_error_m), 0, "cm");
}

export function whyUnknown(jump) {
  return UNKNOWN_BECAUSE[jump.unknown_because];
}
