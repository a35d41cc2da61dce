// The static site's service worker: the network first, and without it a copy of one whole build.
// The replays' files are large, so they join the copy only once a replay has been opened.
// The teacher's pages are in the same files, so opening one of those counts too.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// `./dev site` fills in these three. Each of the replays' files is given as NAME=SHA256.
const BUILD = "@BUILD@";
const FILES = "@FILES@".split(" ");
const REPLAY_FILES = "@REPLAY_FILES@".split(" ").map((file) => file.split("="));
// Several copies of the site may share one origin.
const PREFIX = `graphmoot ${worker.registration.scope} `;

/** Whether the page that was last opened is of another build than the copy. */
let isOutdated = false;

/** @returns {Promise<string[]>} The names of the site's copies, of this build and of others. */
async function copies() {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

/** @param {string} cacheName @returns {Promise<boolean>} */
async function hasReplays(cacheName) {
  return (await caches.match("workbench.js", { cacheName })) !== undefined;
}

/** @param {string} sha256 In hexadecimal. @returns {string} */
function integrity(sha256) {
  const bytes = sha256.replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16)));
  return `sha256-${btoa(bytes)}`;
}

/** Keeps all of them or none. The site may have a newer build by now, whose files the checksums refuse. */
async function keepReplays() {
  if (await hasReplays(PREFIX + BUILD)) return;
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(
    REPLAY_FILES.map(([name, sha256]) => new Request(name, { cache: "no-cache", integrity: integrity(sha256) })),
  );
}

async function keepThisBuild() {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })));
  const hadReplays = await Promise.all((await copies()).map(hasReplays));
  if (hadReplays.includes(true)) await keepReplays();
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  const stale = (await copies()).filter((name) => name !== PREFIX + BUILD);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request @returns {Promise<Response>} */
async function respond(request) {
  const isPage = request.mode === "navigate";
  try {
    // File names carry no version, so the browser's own cache could mix two builds.
    const response = await fetch(request, { cache: "no-cache" });
    const isHtml = response.ok && response.headers.get("content-type")?.startsWith("text/html");
    if (isPage && isHtml) isOutdated = !(await response.clone().text()).includes(BUILD);
    return response;
  } catch {
    if (isPage) isOutdated = false;
    if (isOutdated) return Response.error();
    return (await caches.match(request, { cacheName: PREFIX + BUILD, ignoreSearch: true })) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(keepThisBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
// The only message is that a replay has been opened.
worker.addEventListener("message", (event) => event.waitUntil(keepReplays()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});
