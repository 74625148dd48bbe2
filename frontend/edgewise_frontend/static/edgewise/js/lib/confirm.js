import { partsOf } from "./dom.js";

/** Asks before something that cannot be undone. `action` is the label of the button that goes ahead. */
export function confirmed(question, action) {
  const dialog = document.getElementById("confirm");
  const parts = partsOf(dialog);
  parts.question.textContent = question;
  parts.action.textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
