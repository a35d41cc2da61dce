// Loads the wasm entry that the address needs, and what that entry asks for later.

/** @typedef {{ default: () => Promise<unknown>, read_graph: (name: string, bytes: Uint8Array, isForPlayground: boolean) => string }} Entry */

const page = document.documentElement;
/** @type {Map<string, Promise<unknown>>} */
const started = new Map();

/** Read once, so that no later change of the address can end it. */
const embedded = new URLSearchParams(location.search).has("embed");

/** @returns {boolean} Whether this is the embed view, the only one that another site may show in a frame. */
export function isEmbedded() {
  return embedded;
}

/**
 * The embed view acts as the static site does, so a page that frames it cannot have the owner press anything of theirs.
 * @returns {boolean} Whether the pages come from `graphmoot serve` and may call it.
 */
export function hasServer() {
  return page.dataset.server === "yes" && !embedded;
}

/**
 * Runs `start` once for a name, and again only if it failed.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} start
 * @returns {Promise<T>}
 */
function once(name, start) {
  const result = /** @type {Promise<T>} */ (started.get(name) ?? start());
  started.set(name, result);
  result.catch(() => started.delete(name));
  return result;
}

/** @param {string} name @returns {Promise<Entry>} */
function entry(name) {
  return once(name, async () => {
    /** @type {Entry} */
    const module = await import(`./${name}.js`);
    await module.default();
    return module;
  });
}

/** @param {string} name @returns {Promise<string>} */
export function fetchAsset(name) {
  return once(name, async () => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    return response.text();
  });
}

/** @param {string} name @param {Uint8Array} bytes @param {boolean} isForPlayground @returns {Promise<string>} */
export async function readGraph(name, bytes, isForPlayground) {
  return (await entry("importer")).read_graph(name, bytes, isForPlayground);
}

/** @returns {string} A secret of 128 bits. `randomUUID` would need HTTPS. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Element} element */
export function scrollIntoView(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @returns {string} The entry whose page the address names. */
export function currentEntry() {
  const [section] = location.hash.replace(/^[#/]+/, "").split("/");
  if (["lessons", "exercises"].includes(section)) return "course";
  if (embedded) return "playground";
  if (["replay", "teach", "sheets", "key", "class"].includes(section)) return "workbench";
  if (!hasServer()) return "playground";
  if (["analyses", "benchmarks", "runs", "studies", "models", "sign-in", "stale-link"].includes(section)) return "workbench";
  return section === "work" ? "annotator" : "playground";
}

/** @returns {Promise<boolean>} Whether the static site now gives out files of another build than this page. */
async function hasAnotherBuild() {
  try {
    const html = await (await fetch("./", { cache: "no-cache" })).text();
    const build = /data-build="([^"]+)"/.exec(html)?.[1];
    return build !== undefined && build !== page.dataset.build;
  } catch {
    return false;
  }
}

/** Has the static site's service worker keep the files of the replays and the teacher's pages, once they are needed. */
function keepReplaysOffline() {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A worker's postMessage takes no origin.
  if (started.has("workbench")) navigator.serviceWorker?.controller?.postMessage("keep replays");
}

async function followAddress() {
  const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
  page.classList.toggle("working", currentEntry() === "annotator");
  loading.hidden = false;
  loading.textContent = "Loading Graphmoot…";
  try {
    // A page that has been open since before a release must not load the new release's files.
    const loadsLate = !hasServer() && started.size > 0 && !started.has(currentEntry());
    if (loadsLate && (await hasAnotherBuild())) return location.reload();
    await entry(currentEntry());
    loading.hidden = true;
    keepReplaysOffline();
  } catch (error) {
    loading.textContent = `This page cannot be loaded. Check the connection, and reload. (${error})`;
  }
}

/** Presentation mode is in the query, so that it lasts from page to page. @param {boolean} isOn */
function present(isOn) {
  const address = new URL(location.href);
  if (isOn !== address.searchParams.has("present")) {
    address.search = isOn ? "present" : "";
    history.replaceState(null, "", address);
  }
  page.classList.toggle("presenting", isOn);
  document.getElementById("present")?.setAttribute("aria-pressed", String(isOn));
  dispatchEvent(new Event("presentchange"));
}

/** Fetches the rest, so that every page goes on working when the connection drops. */
async function prepareForOffline() {
  if (embedded || currentEntry() === "annotator") return;
  const assets = ["lessons.json-seq", "recordings.jsonl"].map(fetchAsset);
  const studentsEntries = currentEntry() === "workbench" ? [] : ["playground", "course"];
  const entries = [...studentsEntries, "importer"].map(entry);
  await Promise.allSettled([...assets, ...entries]);
  // With a service worker, a reload works offline too. Only a page with HTTPS can have one.
  if (!hasServer()) await navigator.serviceWorker?.register("offline.js").catch(() => {});
}

page.classList.toggle("embedded", embedded);
document.getElementById("present")?.addEventListener("click", () => present(!page.classList.contains("presenting")));
present(new URLSearchParams(location.search).has("present"));
navigator.serviceWorker?.addEventListener("controllerchange", keepReplaysOffline);
addEventListener("hashchange", followAddress);
void followAddress().then(prepareForOffline);
