/** Takes files that are dropped anywhere on the page, and lights up `form` while they are over it. */
export function acceptDrops(form, onFiles) {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dropping");
    onFiles(event.dataTransfer.files);
  });
}
