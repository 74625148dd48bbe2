// What every page has: forms that ask first, buttons that copy, and dates that start as today.

import { confirmed } from "./lib/confirm.js";

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await confirmed(form.dataset.confirm, event.submitter.textContent.trim())) form.submit();
  });
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard is missing over plain HTTP, which is how a club's tablets reach its laptop.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

// The server's date may be another time zone's.
for (const input of document.querySelectorAll("input[data-today]")) {
  const now = new Date();
  input.value = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
