// Shows Sign in or Sign out in the masthead, whichever wasm entry has the page.

import { currentEntry, hasServer } from "./start.js";

const slot = /** @type {HTMLElement} */ (document.getElementById("session"));
const signInLink = Object.assign(document.createElement("a"), { textContent: "Sign in", className: "button chip" });
const signOutButton = Object.assign(document.createElement("button"), { textContent: "Sign out", className: "chip" });
/** The server accepts its cookie only from its own pages, which this header marks. */
const OWN_PAGE = { "x-graphmoot-page": "1" };

/** Makes the sign-in page lead back to the address as it is now. */
function rememberPlace() {
  const place = location.hash.replace(/^[#/]+(stale-link|sign-in\/?)?/, "");
  signInLink.href = `#/sign-in/${place}`;
}

async function signOut() {
  const response = await fetch("api/sign-out", { method: "POST", headers: OWN_PAGE }).catch(() => null);
  // 403 means that the session had ended already.
  if (response?.ok || response?.status === 403) {
    location.reload();
  } else {
    signOutButton.textContent = "Still signed in: try again";
  }
}

async function showSession() {
  if (currentEntry() === "annotator") {
    slot.replaceChildren();
    return;
  }
  rememberPlace();
  /** @type {{ is_owner?: boolean } | null} */
  const access = await fetch("api/session", { headers: OWN_PAGE })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  const control = access?.is_owner ? signOutButton : signInLink;
  if (access && !control.isConnected) slot.replaceChildren(control);
}

if (hasServer()) {
  // A page may rewrite its address without an event.
  for (const kind of ["pointerdown", "click"]) signInLink.addEventListener(kind, rememberPlace);
  signOutButton.addEventListener("click", signOut);
  for (const kind of ["hashchange", "signedin"]) addEventListener(kind, showSession);
  void showSession();
}
