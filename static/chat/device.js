// What is kept on the device, and forgetting it.

export const isSharedPhone = Boolean(document.body.dataset.idleSeconds);

export function keepForOffline() {
  if (!isSharedPhone) navigator.serviceWorker?.register("/sw.js").catch(() => {});
}

export async function forgetDevice() {
  sessionStorage.clear();
  for (const name of (await window.caches?.keys()) ?? []) await caches.delete(name);
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();
}

/** Passes a value to the next page in this tab, which takes it once. */
export const handOver = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

export function takeOver(name) {
  const value = JSON.parse(sessionStorage.getItem(name));
  sessionStorage.removeItem(name);
  return value;
}
