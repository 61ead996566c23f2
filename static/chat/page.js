// What every page has: the helplines and the menu, the quick exit, and a check before deleting.

import { csrfToken, renewCsrfToken } from "./api.js";
import { forgetDevice, isSharedPhone } from "./device.js";

const { idleSeconds, isNobody } = document.body.dataset;
const exitUrl = document.querySelector("a[data-exit]").href;
const SAY_ACTIVE_MS = 60_000;

function exit() {
  if (isSharedPhone) {
    document.cookie = "left=yes; Path=/; SameSite=Lax"; // In case there is no network for the beacon.
    navigator.sendBeacon("/leave", new URLSearchParams({ csrfmiddlewaretoken: csrfToken() }));
  }
  leave();
}

function leave() {
  for (const audio of document.querySelectorAll("audio")) audio.pause();
  dispatchEvent(new Event("leaving"));
  sessionStorage.clear();
  sessionStorage.left = "yes";
  // Blank at once, since the next site may be slow; replaced, so that Back does not return here.
  document.title = "";
  document.body.replaceChildren();
  location.replace(exitUrl);
}

/** The server ends access by itself. This clears the screen, and tells it of reading and typing. */
function leaveWhenIdle() {
  let activeAt = Date.now();
  let saidAt = activeAt;
  const check = () => Date.now() - activeAt > idleSeconds * 1000 && document.body.firstChild && leave();
  const note = () => {
    check();
    activeAt = Date.now();
    if (activeAt - saidAt < SAY_ACTIVE_MS) return;
    saidAt = activeAt;
    fetch("/api/v1/me").catch(() => {});
  };
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, note, true);
  document.addEventListener("visibilitychange", check);
  setInterval(check, 5000);
}

function onClick(selector, act) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener("click", (event) => {
      event.preventDefault();
      act();
    });
  }
}

onClick("#get-help", () => document.querySelector("#help-dialog").showModal());
onClick("#open-menu", () => document.querySelector("#menu").showModal());
onClick("a[data-exit]", exit);

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

// The token in a page that was kept offline belongs to an earlier cookie.
addEventListener("online", () => renewCsrfToken().catch(() => {}));
addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken() ?? field.value;
});

if (isNobody !== undefined) forgetDevice();
else if (isSharedPhone) leaveWhenIdle();
