import { Delivery, newId } from "./delivery.js";
import "./report.js";
import * as thread from "./thread.js";

const element = (id) => document.getElementById(id);
const page = element("chat").dataset;
const box = element("text");
const NEEDS_WELCOME = ["not_authenticated", "consent_required"];
const NEEDS_A_PERSON = ["not_adult", "unavailable"];
const COMPOSING_KEY_CODE = 229;
const SAFARI_ENTER_MS = 100;

const delivery = new Delivery(page.csrf, {
  sentence: thread.addSentence,
  reply(id, reply) {
    showProblem("");
    thread.showReply(id, reply);
  },
  refusal(message, { code, detail, helplines }) {
    if (NEEDS_A_PERSON.includes(code)) thread.keepInBar(helplines[0]);
    thread.removeTurn(message.id);
    box.value = [message.text, box.value].filter(Boolean).join("\n");
    showProblem(detail, NEEDS_WELCOME.includes(code) && "/");
  },
  offline: () => showProblem(page.offline),
  erased: leaveErased,
  signedOut: () => location.replace("/"),
});

function showProblem(text, href) {
  const link = href && Object.assign(document.createElement("a"), { href, textContent: text });
  element("problem").replaceChildren(link || text);
  element("problem").hidden = !text;
}

function say(what, words) {
  const id = newId();
  showProblem("");
  thread.addTurn(id, words);
  delivery.send({ id, ...what });
}

function leaveErased() {
  location.replace("/help?for=erased");
}

async function loadPage(url, isNewest) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.status);
  const { results, next } = await response.json();
  const replies = new Map(results.map((message) => [message.reply_to, message]));
  for (const { id, role, text, mood, choice } of results) {
    if (role !== "user" || thread.hasTurn(id)) continue;
    thread.addTurn(id, text, { isPast: true });
    if (replies.has(id)) thread.showReply(id, replies.get(id));
    else delivery.send(mood || choice ? { id, mood, choice } : { id, text }, { isStored: true });
  }
  if (isNewest) thread.scrollToEnd();
  element("earlier").hidden = !next;
  // Only the query is kept: behind a proxy the server may not know its own scheme.
  element("earlier").onclick = () => showHistory(new URL(next).search);
}

function showHistory(query) {
  loadPage(`/api/v1/messages${query}`, !query).catch(() => showProblem(page.failed));
}

element("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  if (!text) return;
  // A longer text still goes, since it may be a crisis. If it is refused it returns to the box.
  if (new Blob([JSON.stringify(text)]).size > page.maxBytes) return showProblem(page.tooLong);
  box.value = "";
  say({ text }, text);
});

// Enter that confirms a keyboard's suggestion must not send. Safari ends the composition first.
let composedAt = -Infinity;
box.addEventListener("compositionend", (event) => (composedAt = event.timeStamp));
box.addEventListener("keydown", (event) => {
  const isComposing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
  if (event.key !== "Enter" || event.shiftKey || isComposing) return;
  event.preventDefault();
  if (event.timeStamp - composedAt > SAFARI_ENTER_MS) element("composer").querySelector(".primary").click();
});

element("chat").addEventListener("click", ({ target }) => {
  const { mood, choice, words } = target.dataset;
  if (mood) say({ mood }, words);
  if (choice) say({ choice }, target.textContent);
});

element("open-menu").addEventListener("click", () => element("menu").showModal());
element("delete").addEventListener("click", async () => {
  if (!confirm(page.confirmDelete)) return;
  const response = await fetch("/api/v1/me", { method: "DELETE", headers: { "X-CSRFToken": page.csrf } }).catch(() => null);
  if (response?.ok) return leaveErased();
  element("menu").close();
  showProblem(page.notDeleted);
});

// iOS keeps the page's full height under the keyboard, and says so only here.
window.visualViewport?.addEventListener("resize", () => {
  if (visualViewport.scale !== 1) return;
  document.body.style.setProperty("--visible-height", `${visualViewport.height}px`);
  scrollTo(0, 0);
});

showHistory("");
