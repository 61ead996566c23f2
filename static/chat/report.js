// Marks a reply as unhelpful or unsafe.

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
  const response = await fetch(`/api/v1/messages/${turnId}/feedback`, {
    method: reason ? "PUT" : "DELETE",
    headers: { "Content-Type": "application/json", "X-CSRFToken": chat.dataset.csrf },
    body: reason ? JSON.stringify({ reason, share: form.elements.share.checked }) : null,
  }).catch(() => null);
  status.textContent = response?.ok ? status.dataset.done : chat.dataset.failed;
});
