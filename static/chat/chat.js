import { newId } from "./api.js";
import { Delivery } from "./delivery.js";
import { forgetDevice, handOver, isSharedPhone, keepForOffline, takeOver } from "./device.js";
import { setUpFiles, withFileNamed } from "./files.js";
import "./report.js";
import * as thread from "./thread.js";

const element = (id) => document.getElementById(id);
const page = element("chat").dataset;
const box = element("text");
const NEEDS_WELCOME = ["not_authenticated", "consent_required"];
const NEEDS_A_PERSON = ["not_adult", "unavailable"];
const COMPOSING_KEY_CODE = 229;
const SAFARI_ENTER_MS = 100;

const on = {
  sentence: thread.addSentence,
  reply(id, reply) {
    showProblem("");
    thread.showReply(id, reply);
    if (reply.erased) forgetDevice();
  },
  refusal(message, { code, detail, helplines }) {
    if (NEEDS_A_PERSON.includes(code)) thread.keepInBar(helplines[0]);
    thread.removeTurn(message.id);
    box.value = [message.text, box.value].filter(Boolean).join("\n");
    showProblem(detail, NEEDS_WELCOME.includes(code) && "/");
  },
  offline() {
    showProblem(page.offline);
    element("offline-help").hidden = false;
    thread.scrollToEnd();
  },
  erased: () => location.replace("/help?for=erased"),
  signedOut: () => location.replace("/"),
};
const delivery = new Delivery(on);
const sendChosenFile = setUpFiles({
  reply: on.reply,
  problem: showProblem,
  offline: on.offline,
  resume: (message) => delivery.send(message),
  // Nobody knows what a refused file said, so the helplines are shown in case.
  refusal(message, refusal) {
    on.refusal(message, refusal ?? { detail: page.failed });
    element("offline-help").hidden = refusal?.code === "not_heard";
  },
});

function showProblem(text, href) {
  const link = href && Object.assign(document.createElement("a"), { href, textContent: text });
  element("problem").replaceChildren(link || text);
  element("problem").hidden = !text;
  element("offline-help").hidden = true;
}

function say(what, words) {
  const message = { id: newId(), ...what };
  showProblem("");
  thread.addTurn(message.id, words);
  delivery.send(message);
}

async function loadPage(url, isNewest) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.status);
  const { results, next } = await response.json();
  const replies = new Map(results.map((message) => [message.reply_to, message]));
  for (const { id, role, text, mood, choice, attachment } of results) {
    if (role !== "user" || thread.hasTurn(id)) continue;
    thread.addTurn(id, attachment ? withFileNamed(text) : text, { isPast: true });
    if (replies.has(id)) thread.showReply(id, replies.get(id));
    else delivery.send(mood || choice ? { id, mood, choice } : { id, text }, { isStored: true });
  }
  if (isNewest) thread.scrollToEnd();
  element("earlier").hidden = !next;
  // Only the query is kept: behind a proxy the server may not know its own scheme.
  element("earlier").onclick = () => showHistory(new URL(next).search);
}

function showHistory(query) {
  return loadPage(`/api/v1/messages${query}`, !query).catch(() => navigator.onLine && showProblem(page.failed));
}

element("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  // A longer text still goes, since it may be a crisis. If it is refused it returns to the box.
  if (new Blob([JSON.stringify(text)]).size > page.maxBytes) return showProblem(page.tooLong);
  box.value = "";
  if (!sendChosenFile(text) && text) say({ text }, text);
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

// iOS keeps the page's full height under the keyboard, and says so only here.
window.visualViewport?.addEventListener("resize", () => {
  if (visualViewport.scale !== 1) return;
  document.body.style.setProperty("--visible-height", `${visualViewport.height}px`);
  scrollTo(0, 0);
});

// Unsent words outlast a reload or a visit to Breathe, but not the tab. A shared phone keeps none.
function keepUnsent() {
  const unsent = delivery.unsent().filter((message) => message.text);
  if (!isSharedPhone && (box.value || unsent.length)) handOver("unsent", { draft: box.value, unsent });
}
addEventListener("pagehide", keepUnsent);
// A phone may end a hidden tab with no warning.
document.addEventListener("visibilitychange", () => (document.hidden ? keepUnsent() : takeOver("unsent")));
addEventListener("leaving", () => {
  box.value = "";
  delivery.abandon();
});

// For Looking Back's days.
document.cookie = `tz=${Intl.DateTimeFormat().resolvedOptions().timeZone}; SameSite=Lax`;

const { draft = "", unsent = [] } = takeOver("unsent") ?? {};
box.value ||= draft;
await showHistory("");
for (const message of unsent.filter(({ id }) => !thread.hasTurn(id))) say(message, message.text);
const tapped = takeOver("choice");
if (tapped) say({ choice: tapped.id }, tapped.label);
keepForOffline();
