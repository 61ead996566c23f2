// What every page has: the helplines without leaving it, the quick exit, and a check before deleting.

document.querySelector("#get-help").addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("#help-dialog").showModal();
});

for (const exit of document.querySelectorAll("[data-exit]")) {
  exit.addEventListener("click", (event) => {
    event.preventDefault();
    // Blank at once, since the next site may be slow; replaced, so that Back does not return here.
    document.title = "";
    document.body.replaceChildren();
    location.replace(exit.href);
  });
}

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}
