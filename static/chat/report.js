// Marks a reply as unhelpful or unsafe.

import { call } from "./api.js";

const chat = document.querySelector("#chat");
const dialog = document.querySelector("#report");
const form = dialog.querySelector("form");
const status = form.querySelector("[role=status]");
let turnId;

chat.addEventListener("click", ({ target }) => {
  if (!target.matches(".report")) return;
  turnId = target.dataset.turn;
  form.reset();
  status.textContent = "";
  dialog.showModal();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const reason = event.submitter.value;
  const feedback = reason ? { reason, share: form.elements.share.checked } : null;
  const response = await call(reason ? "PUT" : "DELETE", `messages/${turnId}/feedback`, feedback).catch(() => null);
  status.textContent = response?.ok ? status.dataset.done : chat.dataset.failed;
});
