// The static site's service worker: the network first, and without it a copy of one whole build.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// `./dev site` fills in these two.
const BUILD = "@BUILD@";
const FILES = "@FILES@".split(" ");
// Several copies of the site may share one origin.
const PREFIX = `graphmoot ${worker.registration.scope} `;

async function keepThisBuild() {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request @returns {Promise<Response>} */
async function respond(request) {
  try {
    // File names carry no version, so the browser's own cache could mix two builds.
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await caches.match(request, { cacheName: PREFIX + BUILD, ignoreSearch: true })) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(keepThisBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});
