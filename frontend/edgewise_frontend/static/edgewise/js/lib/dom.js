// Markup lives in the templates. Scripts find its parts by name and only ever write text into them.

/** Each arrow key's step to the right and down. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The descendants of `root` that have a data-part attribute, by that name. */
export function partsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
}

export function fromTemplate(id) {
  const root = document.getElementById(id).content.firstElementChild.cloneNode(true);
  return { root, ...partsOf(root) };
}

/** What Django's json_script filter wrote under `id`. */
export function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** Shows `text`, or hides the element when there is none. Screen readers repeat a rewrite, so equal text is left. */
export function say(element, text) {
  element.hidden = !text;
  if (element.textContent !== (text || "")) element.textContent = text || "";
}

export function isPressed(button) {
  return button.ariaPressed === "true";
}

/** Makes a button stay pressed until its next click. */
export function connectToggle(button, onChange) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(!isPressed(button));
    onChange();
  });
}

export function emit(target, name, detail) {
  target.dispatchEvent(new CustomEvent(name, { detail }));
}
