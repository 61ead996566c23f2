// Draws the thread. Every word goes in as text, never as HTML.

import { helpline } from "./helplines.js";

const thread = document.querySelector("#thread");
const scroller = document.querySelector("#scroller");
const bar = document.querySelector("#bar");
const NEAR_THE_END_PX = 120;
const BAR_MS = 2 * 60 * 60 * 1000;
let barGivenAt = 0;

const fromTemplate = (id) => document.querySelector(id).content.firstElementChild.cloneNode(true);
const turnOf = (id) => document.getElementById(`turn-${id}`);

export const hasTurn = (id) => turnOf(id) !== null;
export const removeTurn = (id) => turnOf(id)?.remove();

export function addTurn(id, said, { isPast = false } = {}) {
  const turn = fromTemplate("#turn");
  turn.id = `turn-${id}`;
  turn.querySelector(".said").textContent = said;
  if (isPast) return thread.prepend(turn);
  turn.classList.add("fresh");
  thread.append(turn);
  scrollToEnd();
}

export function setSaid(id, said) {
  turnOf(id).querySelector(".said").textContent = said;
}

export function offerReplay(id, play) {
  following(turnOf(id), () => Object.assign(turnOf(id).querySelector(".replay"), { hidden: false, onclick: play }));
}

export function addSentence(id, sentence) {
  const words = turnOf(id).querySelector(".words");
  following(turnOf(id), () => words.append(words.textContent ? ` ${sentence}` : sentence));
}

export function showReply(id, reply) {
  const turn = turnOf(id);
  const part = (selector, isShown = true) => Object.assign(turn.querySelector(selector), { hidden: !isShown });
  if (reply.erased) while (turn.previousElementSibling) turn.previousElementSibling.remove();
  following(turn, () => {
    if (["clear", "imminent"].includes(reply.risk)) keepInBar(reply.helplines[0], reply.created_at);
    part(".reply").lang = reply.language;
    // Left alone if it is the same, so that a screen reader does not read it twice.
    if (part(".words").textContent !== reply.text) part(".words").textContent = reply.text;
    part(".waiting", false);
    part(".unstored", !reply.stored);
    part(".report", reply.stored).dataset.turn = id;
    const offer = part(".offer", reply.offer);
    offer.querySelector("p").textContent = reply.offer?.text;
    offer.querySelector("cite").textContent = reply.offer?.citation;
    part(".reminder", reply.reminder).textContent = reply.reminder;
    part(".helplines", reply.show_helplines).replaceChildren(...reply.helplines.map(helpline));
    part(".links", reply.links.length).replaceChildren(...reply.links.map(link));
    part(".choices", reply.choices.length).replaceChildren(...reply.choices.map(choice));
  });
}

/** The newest helpline stays in sight for two hours, so that the card need not be repeated. */
export function keepInBar(line, givenAt = Date.now()) {
  const at = new Date(givenAt).getTime();
  if (at < barGivenAt || Date.now() - at > BAR_MS) return;
  barGivenAt = at;
  bar.replaceChildren(helpline(line));
  bar.hidden = false;
}

export function scrollToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

/** Follow a growing reply, unless the person has scrolled up; never past the reply's first line. */
function following(turn, change) {
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END_PX;
  change();
  if (!wasAtEnd) return;
  scrollToEnd();
  const cutOff = scroller.getBoundingClientRect().top - turn.querySelector(".reply").getBoundingClientRect().top;
  if (turn === thread.lastElementChild && cutOff > 0) scroller.scrollTop -= cutOff;
}

function link({ url, label }) {
  return Object.assign(document.createElement("a"), { className: "primary", href: url, textContent: label });
}

function choice({ id, label }) {
  const button = Object.assign(document.createElement("button"), { className: "pill", textContent: label });
  button.dataset.choice = id;
  return button;
}
