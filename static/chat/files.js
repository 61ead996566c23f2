// Turns that begin with a file: a recording, a photo or a PDF.

import { newId } from "./api.js";
import { STALLED_MS } from "./delivery.js";
import { isSharedPhone } from "./device.js";
import { record } from "./recorder.js";
import * as speech from "./speech.js";
import * as thread from "./thread.js";
import { upload } from "./upload.js";

const element = (id) => document.getElementById(id);
const isMuted = () => element("mute").ariaPressed === "true";

export const withFileNamed = (text) => `[${element("attached").dataset.words}] ${text}`.trim();

function showAttached() {
  const hasFile = element("file").files.length > 0;
  element("attached").hidden = !hasFile;
  element("attach").hidden = hasFile;
}

function dropFile() {
  element("file").value = "";
  showAttached();
}

/** `on` has the functions reply, refusal, problem, offline and resume. Returns a function that sends any chosen file. */
export function setUpFiles(on) {
  /** If the socket drops once the server has the words, the usual delivery fetches the reply. */
  async function send(type, message, blob, onFrame = () => {}) {
    let [isKnown, isAnswered] = [false, false];
    on.problem("");
    thread.addTurn(message.id, type === "voice" ? "…" : withFileNamed(message.text));
    const stalled = setTimeout(on.offline, STALLED_MS);
    const last = await upload({ type, ...message }, blob, (frame) => {
      clearTimeout(stalled);
      isKnown ||= frame.type === "heard" || frame.type === "accepted";
      isAnswered ||= frame.type === "reply";
      if (frame.type === "heard") thread.setSaid(message.id, (message.text = frame.text));
      if (frame.type === "sentence") thread.addSentence(message.id, frame.text);
      if (frame.type === "reply") on.reply(message.id, frame);
      onFrame(frame);
    }).catch(() => null);
    clearTimeout(stalled);
    if (isAnswered) return;
    if (isKnown && (!last || last.code === "unavailable")) on.resume(message);
    else on.refusal(message, last);
  }

  let isRecording = false;
  async function speak() {
    if (isRecording) return;
    isRecording = true;
    speech.stop();
    const recording = await record(speech.wake()).catch(() => on.problem(element("record").dataset.refused));
    isRecording = false;
    if (!recording?.size) return;
    const [id, sentences] = [newId(), []];
    await send("voice", { id }, recording, (frame) => {
      if (frame.type !== "speech") return;
      // A sentence that comes again means that the draft was replaced.
      if (frame.index < sentences.length) speech.stop();
      sentences.splice(frame.index, Infinity, frame);
      element("mute").hidden = isSharedPhone;
      thread.offerReplay(id, () => {
        speech.stop();
        sentences.forEach(speech.play);
      });
      if (!isSharedPhone && !isMuted()) speech.play(frame);
    });
  }

  element("record")?.addEventListener("click", speak);
  element("mute").addEventListener("click", () => {
    element("mute").ariaPressed = String(!isMuted());
    speech.stop();
  });
  element("attach").addEventListener("click", () => element("file").click());
  element("attached").addEventListener("click", dropFile);
  element("file").addEventListener("change", showAttached);

  return (text) => {
    const [file] = element("file").files;
    if (!file) return false;
    dropFile();
    send("attachment", { id: newId(), text }, file);
    return true;
  };
}
