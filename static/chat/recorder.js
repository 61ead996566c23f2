// Records from the microphone, showing the level and the time.

const element = (id) => document.getElementById(id);
const LONGEST_SECONDS = 89;
const TYPES = ["audio/webm;codecs=opus", "audio/ogg;codecs=opus", "audio/mp4"];

/** Resolves with the recording, or with null if it is cancelled. */
export async function record(audio) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: 32_000 });
  const chunks = [];
  let isWanted = true;
  const end = (wanted) => {
    isWanted = wanted;
    if (recorder.state !== "inactive") recorder.stop();
  };
  recorder.ondataavailable = ({ data }) => chunks.push(data);
  element("send-recording").onclick = () => end(true);
  element("cancel-recording").onclick = () => end(false);
  addEventListener("leaving", () => end(false));

  const ticker = showProgress(audio, stream, () => end(true));
  swap("box", "recording", "send-recording");
  recorder.start();
  await new Promise((resolve) => (recorder.onstop = resolve));
  clearInterval(ticker);
  for (const track of stream.getTracks()) track.stop();
  if (element("box")) swap("recording", "box", "record");
  return isWanted ? new Blob(chunks) : null;
}

function swap(from, to, focused) {
  element(from).hidden = true;
  element(to).hidden = false;
  element(focused).focus();
}

function showProgress(audio, stream, whenTimeIsUp) {
  const [level, timer, analyser] = [element("level"), element("timer"), audio.createAnalyser()];
  const samples = new Float32Array(analyser.fftSize);
  const startedAt = Date.now();
  audio.createMediaStreamSource(stream).connect(analyser);
  timer.textContent = "0:00";
  return setInterval(() => {
    const seconds = Math.floor((Date.now() - startedAt) / 1000);
    analyser.getFloatTimeDomainData(samples);
    level.value = Math.sqrt(Math.max(0, ...samples));
    timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (seconds >= LONGEST_SECONDS) whenTimeIsUp();
  }, 100);
}
