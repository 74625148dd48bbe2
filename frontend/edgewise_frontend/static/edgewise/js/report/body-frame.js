// One frame of an answer of the body route.

import { degrees } from "../lib/angles.js";

/** Finds a joint among `points` by its name. A part without a side, such as "hip", is the middle of the two. */
export function finder(points, joints) {
  const find = (name) => {
    if (joints.includes(name)) return points[joints.indexOf(name)];
    const [left, right] = [find(`left_${name}`), find(`right_${name}`)];
    return left && right && left.map((value, axis) => (value + right[axis]) / 2);
  };
  return find;
}

export function minus(point, origin) {
  return point.map((value, axis) => value - origin[axis]);
}

/** An angle or its speed, with a tilde where it is inferred. */
export function valueText({ frames, row }, angle, speed = false) {
  const value = frames[speed ? "angular_speeds_deg_s" : "angles_deg"][angle][row];
  return degrees(value, speed ? "°/s" : "°", frames.inferred_angles[angle][row]);
}
