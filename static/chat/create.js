import { call, newId } from "./api.js";
import { drawOn } from "./canvas.js";
import { handOver, isSharedPhone, takeOver } from "./device.js";
import { helpline } from "./helplines.js";
import { upload } from "./upload.js";

const element = (id) => document.getElementById(id);
const page = element("create").dataset;
const drawing = element("canvas") && drawOn(element("canvas"), element("colour"), element("undo"));
// Kept until something changes, so that pressing Save again after a lost answer makes no second copy.
let id = newId();
let isSaved = false;

function tell(text) {
  Object.assign(element("problem"), { textContent: text ?? "", hidden: !text });
}

/** The dialogue goes on in the chat, from the button that they tap here. */
function showSafety({ safety }) {
  if (!safety) return;
  const [words, lines, choices] = element("safety").children;
  Object.assign(words, { textContent: safety.text, lang: safety.language });
  lines.replaceChildren(...safety.helplines.map(helpline));
  choices.replaceChildren(...safety.choices.map(choice));
  element("safety").hidden = false;
  element("safety").focus();
}

function choice(tapped) {
  const link = Object.assign(document.createElement("a"), { className: "pill", href: "/", textContent: tapped.label });
  link.addEventListener("click", () => handOver("choice", tapped));
  return link;
}

async function post(path, body) {
  const answer = await (await call("POST", path, body)).json();
  showSafety(answer);
  return answer;
}

async function whileBusy(button, work) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  tell("");
  // If the words never reached the gate, the helplines are shown in case.
  element("help").hidden = await work().then(() => true, () => tell(page.failed));
  button.ariaDisabled = null;
}

async function addLine() {
  const { line, detail } = await post("poem-lines", { text: element("poem").value });
  tell(detail);
  if (!line) return;
  element("poem").value = `${element("poem").value.trim()}\n${line.text}\n`.trimStart();
  element("poem").scrollTop = element("poem").scrollHeight;
  element("added").textContent = line.text;
  [id, isSaved] = [newId(), false];
}

async function save() {
  const made = { id, kind: page.kind, caption: element("caption").value, text: element("poem")?.value ?? "" };
  const picture = drawing ? await drawing() : element("file")?.files[0];
  const answer = await (picture ? upload({ type: "creation", ...made }, picture, showSafety) : post("creations", made));
  if (!answer.creation) return tell(answer.detail ?? page.unsaved);
  isSaved = true;
  if (answer.safety) tell(page.saved);
  else location.replace("/gallery");
}

element("next-line")?.addEventListener("click", ({ target }) => whileBusy(target, addLine));
element("create").addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(event.submitter, save);
});
for (const type of ["input", "lostpointercapture"]) {
  element("create").addEventListener(type, () => ([id, isSaved] = [newId(), false]));
}

// Unsaved words outlast a visit to another page, as the chat's do.
const boxes = [element("poem"), element("caption")].filter(Boolean);
for (const box of boxes) box.value ||= takeOver(box.id) ?? "";
addEventListener("leaving", () => (isSaved = true));
addEventListener("pagehide", () => {
  if (!isSaved && !isSharedPhone) for (const box of boxes) handOver(box.id, box.value);
});
