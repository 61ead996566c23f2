// Sends a file as binary frames, on a socket of its own.

import { openSocket } from "./api.js";

const CHUNK_BYTES = 64 * 1024;
const LAST = { creation: "created", attachment: "reply", voice: "spoken" };

/** Resolves with the last frame. `onFrame` hears each. */
export function upload(header, blob, onFrame) {
  return new Promise((resolve, reject) => {
    const socket = openSocket();
    addEventListener("leaving", () => socket.close());
    socket.onopen = () => socket.send(JSON.stringify({ ...header, bytes: blob.size }));
    socket.onclose = reject;
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      onFrame(frame);
      if (frame.type === "ready") {
        for (let at = 0; at < blob.size; at += CHUNK_BYTES) socket.send(blob.slice(at, at + CHUNK_BYTES));
      } else if (frame.type === "error" || frame.type === LAST[header.type]) {
        resolve(frame);
        socket.close();
      }
    };
  });
}
