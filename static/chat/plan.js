// A text box prints only what fits in it, so its words are copied to a paragraph first.
addEventListener("beforeprint", () => {
  for (const box of document.querySelectorAll("textarea")) {
    box.parentElement.querySelector(".print-only").textContent = box.value;
  }
});

document.querySelector("#print").addEventListener("click", () => print());
