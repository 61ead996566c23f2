// Keeps the helplines, Breathe and the empty chat page for when there is no network.
// It never stores an answer as it passes, so no conversation can reach its cache.

const { name, urls } = {{ kept|safe }};
const PATIENCE_MS = 8000;

addEventListener("install", (event) => {
  event.waitUntil(caches.open(name).then((cache) => cache.addAll(urls)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const dropOlder = (names) => Promise.all(names.map((each) => each.startsWith("pages-") && each !== name && caches.delete(each)));
  event.waitUntil(caches.keys().then(dropOlder).then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const { pathname } = new URL(url);
  if (method !== "GET" || /^\/(api|admin)\//.test(pathname)) return;
  if (mode === "navigate" || urls.includes(pathname)) event.respondWith(networkFirst(event.request, pathname));
});

async function networkFirst(request, path) {
  const fresh = fetch(request);
  const kept = await caches.match(path, { ignoreVary: true });
  if (!kept) return fresh.catch(async () => (await caches.match("/help", { ignoreVary: true })) ?? Response.error());
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  // A proxy answers 502 to 504 when Bandhu itself is down.
  return Promise.race([fresh.then((answer) => (answer.status > 501 ? kept : answer), () => kept), tooSlow]);
}
