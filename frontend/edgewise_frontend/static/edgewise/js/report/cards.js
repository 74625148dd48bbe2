// The card of one element: a jump, a combination or a spin.

import { fromTemplate, say } from "../lib/dom.js";
import { capital, clock, facts, percent } from "../lib/format.js";
import { jumpFigures, spinFigures, whyUnknown } from "./measures.js";
import { certainty, credit, jumpName, middle_s, outcome } from "./names.js";

// Real seconds from the flight at which the body's position says most.
const BEFORE_S = 0.35;
const AFTER_S = 0.4;

function figures(list) {
  return list.map(({ label, value, error }) => {
    const figure = fromTemplate("figure");
    figure.label.textContent = label;
    figure.value.textContent = value;
    figure.error.textContent = error;
    return figure.root;
  });
}

function strip(moments, { player, keyFrames }) {
  return moments.map(([label, time_s, note]) => {
    const frame = fromTemplate("key-frame");
    frame.label.textContent = label;
    say(frame.note, note);
    frame.root.onclick = () => player.pauseAt(time_s);
    keyFrames.fill(frame.still, time_s);
    return frame.root;
  });
}

function keyMoments(jump, slowFactor) {
  const slowed = slowFactor * (jump.looks_slowed_by ?? 1);
  return [
    ["Entry", Math.max(jump.entry_s, jump.takeoff_s - BEFORE_S * slowed)],
    ["Take-off", jump.takeoff_s],
    ["Top", middle_s(jump)],
    ["Landing", jump.landing_s],
    ["Exit", Math.min(jump.exit_s, jump.landing_s + AFTER_S * slowed)],
  ];
}

function guess(jump, { type, rotations, code, probability }, { canEdit, editor }) {
  const { root, name, chance } = fromTemplate("guess");
  name.textContent = code;
  chance.textContent = percent(probability);
  root.title = jumpName({ type, rotations });
  root.disabled = !canEdit;
  root.onclick = () => editor.change(jump, { type, rotations });
  return root;
}

function jumpPart(jump, context) {
  const part = fromTemplate("jump-part");
  part.name.textContent = jumpName(jump);
  part.outcome.textContent = outcome(jump);
  part.outcome.dataset.landed = jump.landed ?? "unknown";
  say(part.facts, facts(jump.direction && capital(jump.direction), certainty(jump)));
  say(part.credit, credit(jump));
  part.doubt.hidden = !jump.unsure;
  part.question.textContent = context.canEdit ? "Unsure. Which is it?" : "Unsure. Likeliest:";
  if (jump.unsure) part.doubt.append(...jump.likeliest.map((name) => guess(jump, name, context)));
  part.strip.append(...strip(keyMoments(jump, context.slowFactor), context));
  part.figures.prepend(...figures(jumpFigures(jump)));
  say(part.why, whyUnknown(jump));
  part.correct.hidden = !context.canEdit;
  part.correct.onclick = () => context.editor.open(jump);
  return part.root;
}

function spinPart(spin, context) {
  const part = fromTemplate("spin-part");
  const real = ({ start_s, end_s }) => `${((end_s - start_s) / context.slowFactor).toFixed(1)} s`;
  const moments = spin.positions.map((held) => [capital(held.position), (held.start_s + held.end_s) / 2, real(held)]);
  part.facts.textContent = facts(capital(spin.direction), real(spin));
  part.strip.append(...strip(moments, context));
  part.figures.append(...figures(spinFigures(spin)));
  return part.root;
}

export function elementCard(element, number, context) {
  const { player } = context;
  const card = fromTemplate("element-card");
  card.number.textContent = number;
  card.code.textContent = element.name;
  card.at.textContent = `at ${clock(element.core_s[0][0])}`;
  card.loop.onclick = () => player.setLoop(player.loop === element ? null : element);
  card.root.append(...element.jumps.map((jump) => jumpPart(jump, context)));
  if (element.spin) card.root.append(spinPart(element.spin, context));
  return card;
}
