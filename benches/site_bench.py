"""The static site in Chromium: what its first page weighs, and how long an edit keeps the page busy."""

import gzip
import mimetypes
import statistics
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browser import chromium
from common import finish
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

SITE = Path(__file__).parent.parent / "site"
MAX_BYTES = 700_000
# Nodes, density, and the milliseconds within which 95% of edits must be drawn.
CASES = [(20, 0.5, 16), (200, 0.05, 100)]
EDITS = 100
sent: dict[str, int] = {}

# Each edit is made as a frame begins, and timed until that frame's script, style, layout and paint are done.
TIME_EDITS = """
const [count, done] = arguments;
const button = text => [...document.querySelectorAll("button")].find(button => button.textContent == text);
const cell = turn => document.querySelector(`[data-cell="${1 + turn % 4},${6 + turn % 5}"]`);
const frame = action => new Promise(resolve => requestAnimationFrame(() => {
    const start = performance.now();
    const channel = new MessageChannel();
    action();
    channel.port1.onmessage = () => resolve(performance.now() - start);
    channel.port2.postMessage(0);
}));
(async () => {
    const times = [];
    for (let turn = 0; turn < count; turn++) {
        // Of every five edits, three change an edge, one adds a node and one removes a node.
        const isAddition = turn % 5 == 3;
        const isRemoval = turn % 5 == 4;
        const target = isAddition ? button("Add node") : isRemoval ? button("Remove node") : cell(turn);
        times.push(await frame(() => target.click()));
        const steps = document.querySelectorAll(".timeline li").length - 1;
        const isGraded = document.querySelector(".verdict .badge");
        if (steps != turn % 10 + 1 || !isGraded) return done(`edit ${turn} was not made and graded`);
        // Waits for a removal's animation, as someone who is watching would.
        await new Promise(resolve => setTimeout(resolve, isRemoval ? 1600 : 250));
        if (steps == 10) {
            for (let undone = 0; undone < 10; undone++) await frame(() => button("Undo").click());
        }
    }
    done(times);
})();
"""


class Compressing(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = SITE / (self.path.rsplit("/", 1)[1] or "index.html")
        if not path.is_file():
            return self.send_error(404)
        body = gzip.compress(path.read_bytes(), 6)
        sent[path.name] = len(body)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def edit_times(browser: webdriver.Chrome, nodes: int, density: float) -> list[float]:
    for label, value in [("Density", density), ("Nodes", nodes)]:
        field = browser.find_element(By.XPATH, f"//label[span='{label}']/input")
        field.send_keys(Keys.CONTROL, "a", Keys.NULL, str(value), Keys.TAB)
    browser.find_element(By.XPATH, f"//p[contains(., 'At the start: {nodes} nodes')]")
    # With a response on the page, each edit also grades it again.
    browser.find_element(By.XPATH, "//button[.='Start from the unedited graph']").click()
    browser.execute_script("scrollTo(0, 0)")
    times = browser.execute_async_script(TIME_EDITS, EDITS)
    if isinstance(times, str):
        raise RuntimeError(times)
    return list(times)


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Compressing)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with chromium("disable-gpu") as browser:
        browser.get(f"http://127.0.0.1:{server.server_port}/course/#/playground")
        browser.find_element(By.CSS_SELECTOR, ".drawing")
        browser.execute_async_script("navigator.serviceWorker.ready.then(() => arguments[0]())")
        fetched_later = ("course", "importer", "lessons", "recordings", "offline")
        first = sum(size for name, size in sent.items() if not name.startswith(fetched_later))
        whole = sum(sent.values())
        figures = [f"first page {first / 1000:.0f} KB, with the offline copy {whole / 1000:.0f} KB"]
        is_met = first <= MAX_BYTES
        for nodes, density, budget in CASES:
            times = edit_times(browser, nodes, density)
            kinds = {"edges": times[0::5] + times[1::5] + times[2::5], "added": times[3::5], "removed": times[4::5]}
            medians = ", ".join(f"{kind} {statistics.median(own):.1f}" for kind, own in kinds.items())
            slow = statistics.quantiles(times, n=20)[-1]
            spread = f"median {statistics.median(times):.1f} ms ({medians}), 95% {slow:.1f} ms"
            figures.append(f"{nodes} nodes: {spread} ({slow / budget:.2f} of {budget} ms)")
            if slow > budget:
                is_met = False
    finish("; ".join(figures), is_met)


if __name__ == "__main__":
    main()
