// A jump's and a spin's figures in words.

const UNKNOWN_BECAUSE = {
  lost: "The take-off or the landing was not seen well enough to measure the flight.",
  slowed: "This looks like slow motion, so the flight cannot be measured. It needs the capture rate.",
  hurried: "At this capture rate the jump is quicker than anyone can jump. Check the rate.",
};

/** Errors round up, so that they never look smaller than they are. */
function measure(label, value, error, decimals, unit, scale = 1) {
  if (value == null) return { label, value: "unknown", error: "" };
  const printed = (number) => `${number.toFixed(decimals)}${unit}`;
  const step = 10 ** -decimals;
  const margin = error == null ? "error unknown" : `± ${printed(Math.ceil((error * scale) / step - 1e-6) * step)}`;
  return { label, value: printed(value * scale), error: margin };
}

export function jumpFigures(jump) {
  const flight = [
    measure("Air time", jump.air_time_s, jump.air_time_error_s, 2, " s"),
    measure("Height", jump.height_m, jump.height_error_m, 0, " cm", 100),
  ];
  if (jump.air_time_s == null) return flight;
  return [
    ...flight,
    measure("Turns in the air", jump.air_turns, jump.air_turns_error, 1, ""),
    measure("Peak speed", jump.peak_turns_per_s, jump.peak_turns_per_s_error, 1, " rev/s"),
    measure("Time to tight", jump.time_to_tight_s, jump.time_to_tight_error_s, 2, " s"),
  ];
}

export function spinFigures(spin) {
  return [measure("Revolutions", spin.revolutions, spin.revolutions_error, 1, "")];
}

export function whyUnknown(jump) {
  return UNKNOWN_BECAUSE[jump.unknown_because];
}
