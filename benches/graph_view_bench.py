"""The explorer beside sigma.js, in main-thread time: to the first picture, and for each panned frame."""

import os
import random
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from browser import chromium
from common import MIRROR, SCRATCH, analyze, as_owner, call, finish, graphmoot_server, owners_token, write_csv
from selenium import webdriver

NODES = 170_000
EDGES = 1_160_000
CLASSES = 10
COMMUNITY = 100
# The explorer draws this many edges a frame, so on larger graphs sigma.js may hide its edges while it moves.
EDGES_A_FRAME = 40_000
PANNED_FRAMES = 20
MAX_TASK_MS = 200
MAX_REVISION_MS = 200
# A first WebGL context makes any page wait. Ours may be this many times the empty page's wait, which is noisy.
WAIT_TOLERANCE = 1.2

WATCH_TASKS = """
window.tasks = [];
window.calls = [];
new PerformanceObserver(list => tasks.push(...list.getEntries())).observe({type: "longtask"});
// The calls that can make the page wait for the GPU process.
for (const [owner, names] of [
    [HTMLCanvasElement, ["getContext"]],
    [WebGL2RenderingContext, ["getUniformLocation", "getProgramParameter", "getShaderParameter", "bufferData"]],
]) for (const name of names) {
    const original = owner.prototype[name];
    owner.prototype[name] = function (...given) {
        const start = performance.now();
        const result = original.apply(this, given);
        calls.push({name, start, duration: performance.now() - start});
        return result;
    };
}
"""
LONGEST_TASK = """
const longer = (one, other) => other.duration > one.duration ? other : one;
const task = tasks.reduce(longer, {startTime: 0, duration: 0});
const isInTask = call => call.start >= task.startTime && call.start < task.startTime + task.duration;
const call = calls.filter(isInTask).reduce(longer, {name: "WebGL calls", duration: 0});
return [task.duration, `${Math.round(task.duration)} ms, of which ${Math.round(call.duration)} in ${call.name}`];
"""
# The wait is longer while the browser's GPU process is starting, so this page begins as late as the explorer did.
EMPTY_PAGE = """<!doctype html><canvas width="740" height="480"></canvas><script>
setTimeout(() => {
    const canvas = document.querySelector("canvas");
    const gl = canvas.getContext("webgl2", {preserveDrawingBuffer: true, antialias: false, depth: false});
    gl.clear(gl.COLOR_BUFFER_BIT);
    requestAnimationFrame(() => setTimeout(() => canvas.dataset.drawn = "webgl", 500));
}, Number(location.hash.slice(1)) - performance.now());
</script>"""
SIGMA_PAGE = """<!doctype html><div id="graph" style="width: 740px; height: 480px"></div>
<script src="graphology.js"></script><script src="sigma.js"></script><script type="module">
const {dataset: {nodes, edges}, layout} = await (await fetch("graph.json")).json();
const graph = new graphology.UndirectedGraph();
nodes.forEach((node, at) => graph.addNode(at, {x: layout[at][0], y: layout[at][1], size: 1.5, color: "#0072b2"}));
edges.forEach(([u, v]) => graph.addEdge(u, v));
new Sigma(graph, document.getElementById("graph"), {hideEdgesOnMove: edges.length > %d, renderLabels: false});
requestAnimationFrame(() => document.querySelector(".sigma-mouse").dataset.drawn = "webgl");
</script>"""
WAIT = """
const [selector, done] = arguments;
const look = () => document.querySelector(selector) ? done() : setTimeout(look, 50);
look();
"""


class Turn(NamedTuple):
    figures: dict[str, float]
    # When the page first asked for a context, counted from the start of its loading.
    context_start_ms: float


def generated() -> Path:
    """Of ogbn-arxiv's size: nine edges in ten stay within a community of 100 nodes."""
    dice = random.Random(0)
    nodes = []
    for node in range(NODES):
        label = node // COMMUNITY % CLASSES
        text = f"w{label + dice.randrange(4)} w{dice.randrange(99)}"
        nodes.append((node, text, label))
    edges = []
    for _ in range(EDGES):
        source = dice.randrange(NODES)
        first_of_community = source - source % COMMUNITY
        stays_within = dice.random() < 0.9
        target = first_of_community + dice.randrange(COMMUNITY) if stays_within else dice.randrange(NODES)
        edges.append((source, target))

    folder = SCRATCH / "generated"
    folder.mkdir()
    write_csv(folder / "nodes.csv", ["id", "text", "label"], nodes)
    write_csv(folder / "edges.csv", ["source", "target"], edges)
    return folder


def busy_ms(browser: webdriver.Chrome) -> float:
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return 1000 * float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))


def longest_task_ms(browser: webdriver.Chrome, page_name: str) -> float:
    duration, description = browser.execute_script(LONGEST_TASK)
    print(f"    the longest task of {page_name}: {description}", flush=True)
    return float(duration)


@contextmanager
def watched_page(url: str) -> Iterator[webdriver.Chrome]:
    """A new browser, once the page has its first picture."""
    with chromium("use-angle=swiftshader", "enable-unsafe-swiftshader") as browser:
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH_TASKS})
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        browser.get(url)
        browser.execute_async_script(WAIT, "[data-drawn=webgl]")
        yield browser


def empty_page_wait_ms(peer: str, start_ms: float) -> float:
    """The longest task of a page that only makes a WebGL context and clears it."""
    with watched_page(f"{peer}empty.html#{start_ms:.0f}") as browser:
        return longest_task_ms(browser, "an empty WebGL page")


def measure(page_name: str, url: str, whole: str) -> Turn:
    """`whole` finds what is on the page once all of it is loaded."""
    with watched_page(url) as browser:
        figures = {"first picture": busy_ms(browser)}
        browser.execute_async_script(WAIT, whole)
        figures["whole page"] = busy_ms(browser)
        box = browser.execute_script("return document.querySelector('[data-drawn]').getBoundingClientRect()")
        mouse = {"y": box["top"] + 200, "button": "left", "buttons": 1}
        browser.execute_cdp_cmd("Input.dispatchMouseEvent", {**mouse, "type": "mousePressed", "x": box["left"] + 200})
        before = busy_ms(browser)
        for frame in range(1, PANNED_FRAMES + 1):
            move = {**mouse, "type": "mouseMoved", "x": box["left"] + 200 + 5 * frame}
            browser.execute_cdp_cmd("Input.dispatchMouseEvent", move)
            browser.execute_async_script("requestAnimationFrame(arguments[0])")
        figures["panned frame"] = (busy_ms(browser) - before) / PANNED_FRAMES
        figures["longest task"] = longest_task_ms(browser, page_name)
        return Turn(figures, browser.execute_script("return calls.find(call => call.name == 'getContext').start"))


def revision_ms(server: str) -> float:
    """The median time for Cora's default agents to predict again, after a new edge and a new text."""
    run = analyze("cora", "--model", "none")["run"]
    times = []
    for turn in range(11):
        revisions = [
            {"edit": {"op": "add_edge", "u": turn, "v": 2000}},
            {"text": {"node": turn, "text": f"On {turn} genetic algorithms"}},
        ]
        started = time.time()
        call(as_owner(f"{server}api/analyses/{run}/revisions", {"revisions": revisions}))
        times.append(1000 * (time.time() - started))
    print(f"the first revision, which gathers the agents, took {times[0]:.0f} ms")
    return median(times[1:])


def medians(turns: list[Turn]) -> dict[str, float]:
    return {name: median(turn.figures[name] for turn in turns) for name in turns[0].figures}


def compare(server: str, peer: str, data: str | Path) -> list[str]:
    """The targets that are missed."""
    report: Any = analyze(data, "--model", "none", "--agents", "gcn,gat", "--epochs", "20")
    started = time.time()
    (SCRATCH / "peer" / "graph.json").write_bytes(call(as_owner(f"{server}api/datasets/{report['dataset_id']}")))
    print(f"{Path(data).name} was laid out in {time.time() - started:.0f} s")
    explorer = f"{server}api/sign-in?token={owners_token()}#/analyses/{report['run']}"
    own_turns = []
    peer_turns = []
    empty_waits = []
    # In turns, each in a new browser. The generated graph has one: it takes minutes, and its figures are far apart.
    for _ in range(1 if isinstance(data, Path) else 3):
        own_turns.append(measure("the explorer", explorer, "main:has(#effect):has(.key) [data-drawn]"))
        peer_turns.append(measure("sigma.js", peer, "[data-drawn]"))
        empty_waits.append(empty_page_wait_ms(peer, own_turns[-1].context_start_ms))
    ours = medians(own_turns)
    theirs = medians(peer_turns)
    for name in ours:
        print(f"  {name}: {ours[name]:.1f} ms against {theirs[name]:.1f}", flush=True)
    print(f"  longest task of an empty WebGL page: {median(empty_waits):.1f} ms", flush=True)
    limits = theirs | {"longest task": max(MAX_TASK_MS, WAIT_TOLERANCE * median(empty_waits))}
    return [f"{Path(data).name}'s {name}" for name in ours if name != "whole page" and ours[name] > limits[name]]


def serve_sigma() -> str:
    """The address of a page on which sigma.js draws graph.json. The empty WebGL page is beside it."""
    folder = SCRATCH / "peer"
    modules = Path(os.environ["NODE_MODULES"])
    folder.mkdir()
    (folder / "index.html").write_text(SIGMA_PAGE % EDGES_A_FRAME)
    (folder / "empty.html").write_text(EMPTY_PAGE)
    shutil.copy(modules / "graphology/dist/graphology.umd.min.js", folder / "graphology.js")
    shutil.copy(modules / "sigma/dist/sigma.min.js", folder / "sigma.js")
    peer = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=peer.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{peer.server_port}/"


def main() -> None:
    peer = serve_sigma()
    missed = []
    with graphmoot_server() as server:
        if MIRROR:
            revision = revision_ms(server)
            print(f"Cora is predicted again in {revision:.0f} ms", flush=True)
            if revision > MAX_REVISION_MS:
                missed.append("predicting again")
            missed += compare(server, peer, "cora")
            missed += compare(server, peer, "arxiv_2023")
        missed += compare(server, peer, generated())
    finish(f"{len(missed)} targets are missed: {missed}", not missed, skipped="" if MIRROR else "Cora and arxiv_2023")


if __name__ == "__main__":
    main()
