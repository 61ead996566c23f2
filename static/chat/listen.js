import { noteActivity } from "./api.js";

const players = [...document.querySelectorAll("audio")];
for (const player of players) {
  player.addEventListener("play", () => players.forEach((other) => other !== player && other.pause()));
  player.addEventListener("playing", () => noteActivity("listen", player.dataset.key), { once: true });
}
