import "./print.js";

// A text box prints only what fits in it, so its words are copied to a paragraph first.
addEventListener("beforeprint", () => {
  for (const box of document.querySelectorAll("textarea")) {
    box.parentElement.querySelector(".print-only").textContent = box.value;
  }
});

// The service worker serves this copy when there is no network.
const keep = document.querySelector("#keep");
if (keep && window.caches) {
  const update = async () => (keep.checked ? (await caches.open("plan")).add("/plan").catch(() => {}) : caches.delete("plan"));
  keep.checked = await caches.has("plan");
  keep.parentElement.hidden = false;
  keep.addEventListener("change", update);
  update();
}
