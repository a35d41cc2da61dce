"""Past a limit, a quick refusal in little memory. Below it, time and memory that grow in line with the input.

At the limit on nodes, a whole analysis that stays within its own estimate.
"""

import gzip
import json
import os
import random
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import BINARY, SCRATCH, finish, write_csv

USUAL_NODES = 30_000
EDGES_A_NODE = 5
TURNS = 7
MAX_GROWTH = 20
MAX_REFUSAL_MB = 1000
MAX_REFUSAL_SECONDS = 15
MAX_NODES = 2_000_000
# Each agent's probabilities are then over the 10⁹ bytes that SQLite holds in one value.
CLASSES = 130
ANALYSIS_FLAGS = ["--model", "none", "--agents", "gcn,mlp", "--epochs", "3"]
MAX_OVERESTIMATE = 1.5
ESTIMATE = re.compile(r"Training needs about (?P<gigabytes>[\d.]+) GB of memory(, and up to about (?P<time>.+)\.)?")
# Runs its arguments, and prints their processor seconds and peak megabytes. It is a small process of its own, since a
# child's peak starts at its parent's size.
MEASURE = """
import os, sys
child = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:])
used = os.wait4(child, 0)[2]
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
Edges = list[tuple[int, int]]

WRITERS: dict[str, Callable[[int, Edges], str]] = {
    "txt": lambda _, edges: "".join(f"{u} {v}\n" for u, v in edges),
    "dot": lambda _, edges: "graph {" + "".join(f"{u} -- {v};\n" for u, v in edges) + "}",
    "graphml": lambda nodes, edges: (
        "<graphml><graph>"
        + "".join(f'<node id="{node}"/>' for node in range(nodes))
        + "".join(f'<edge source="{u}" target="{v}"/>' for u, v in edges)
        + "</graph></graphml>"
    ),
    "json": lambda nodes, edges: json.dumps(
        {"nodes": [{"id": node} for node in range(nodes)], "links": [{"source": u, "target": v} for u, v in edges]}
    ),
}


def inspect(name: str, contents: bytes) -> tuple[float, float, str]:
    """Processor seconds, peak megabytes, and the error."""
    (SCRATCH / name).write_bytes(contents)
    command = ["python", "-c", MEASURE, str(BINARY), "data", "inspect", str(SCRATCH / name), "--json"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, megabytes = map(float, ran.stdout.splitlines()[-1].split())
    os.remove(SCRATCH / name)
    return seconds, megabytes, ran.stderr.strip().replace(f"{SCRATCH}/", "")


def cost(name: str, contents: bytes) -> tuple[float, float]:
    """The least of several turns: loading libtorch varies by as much as the usual graph takes to read."""
    seconds, megabytes, errors = zip(*(inspect(name, contents) for _ in range(TURNS)), strict=True)
    assert not any(errors), errors
    return min(seconds), min(megabytes)


def growth_misses() -> list[str]:
    """The formats in which ten times the graph costs too much more."""
    missed = []
    idle_seconds, idle_megabytes = cost("one.txt", b"0 1\n")
    print(f"starting takes {idle_seconds:.2f} s and {idle_megabytes:.0f} MB, which the ratios leave out")
    for extension, write in WRITERS.items():
        net_seconds = []
        net_megabytes = []
        for nodes in (USUAL_NODES, 10 * USUAL_NODES):
            edges = [(u, (u * 7919 + step) % nodes) for u in range(nodes) for step in range(EDGES_A_NODE)]
            seconds, megabytes = cost(f"graph.{extension}", write(nodes, edges).encode())
            print(f"{extension}, {nodes:,} nodes: {seconds:.2f} s, {megabytes:.0f} MB")
            net_seconds.append(seconds - idle_seconds)
            net_megabytes.append(megabytes - idle_megabytes)
        slower = net_seconds[1] / net_seconds[0]
        larger = net_megabytes[1] / net_megabytes[0]
        print(f"{extension}: ten times the graph takes {slower:.1f} times as long, and {larger:.1f} times the memory")
        if not (1 < slower <= MAX_GROWTH and 1 < larger <= MAX_GROWTH):
            missed.append(extension)
    return missed


def refusal_misses() -> list[str]:
    """The files past a limit that are not refused quickly and in little memory."""
    missed = []
    too_large = {
        "nodes.mtx": b"%%MatrixMarket matrix coordinate pattern general\n3000000 3000000 1\n1 2\n",
        "nodes.txt": "".join(f"{u} {u + 1}\n" for u in range(2_000_001)).encode(),
        "edges.txt": b"0 1\n" * 21_000_000,
        "nodes.json": WRITERS["json"](2_000_001, []).encode(),
        "cells.csv": b"source,target" + b",c" * 100_000 + b"\n" + b"0,1\n" * 100_000,
        "wide.txt": b"1 " * 100_000 + b"x\n" + b"0 1\n" * 100_000 + b"a b c\n",
        "labels.dot": b"graph {{" + b"".join(b"%d " % u for u in range(4000)) + b"} [label=" + b"n" * 10**6 + b"]}",
        "nested.dot": b"graph " + b"{" * 1_000_000,
        "nested.json": b'{"nodes": ' + b"[" * 1_000_000,
        "bomb.txt.gz": gzip.compress(b"0 1\n" * (16 << 20)) * 40,
    }
    for name, contents in too_large.items():
        seconds, megabytes, error = inspect(name, contents)
        print(f"{seconds:.1f} s, {megabytes:.0f} MB: {error}")
        if not error.startswith("error") or seconds > MAX_REFUSAL_SECONDS or megabytes > MAX_REFUSAL_MB:
            missed.append(name)
    return missed


@dataclass
class Analysis:
    succeeded: bool
    estimate: re.Match[str] | None
    peak_gigabytes: float
    # Until the estimate is shown, and from then on.
    reading_seconds: float
    working_seconds: float


def write_graph(folder: Path, nodes: int) -> None:
    """Each node has two edges to its own class, and a text of its class's word and three random ones."""
    draw = random.Random(0).randrange
    folder.mkdir()
    texts = (f"topic{node % CLASSES} w{draw(5000)} w{draw(5000)} w{draw(5000)}" for node in range(nodes))
    rows = ((node, text, f"class{node % CLASSES}") for node, text in enumerate(texts))
    write_csv(folder / "nodes.csv", ["id", "text", "label"], rows)
    edges = ((node, draw(nodes // CLASSES) * CLASSES + node % CLASSES) for node in range(nodes) for _ in range(2))
    write_csv(folder / "edges.csv", ["source", "target"], edges)


def measure_analysis(data: Path, out: Path) -> Analysis:
    command = ["python", "-c", MEASURE, str(BINARY), "analyze", str(data), "--out", str(out), *ANALYSIS_FLAGS]
    estimate = None
    started = estimated = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout and process.stderr
        for line in process.stderr:
            print(f"{time.monotonic() - started:4.0f} s: {line}", end="", flush=True)
            if found := ESTIMATE.match(line):
                estimate = found
                estimated = time.monotonic()
        output = process.stdout.read()
    mebibytes = float(output.split()[-1])
    return Analysis(
        succeeded="Wrote predictions.csv" in output,
        estimate=estimate,
        peak_gigabytes=mebibytes * 2**20 / 1e9,
        reading_seconds=estimated - started,
        working_seconds=time.monotonic() - estimated,
    )


def analysis_misses(nodes: int) -> list[str]:
    """Whether a whole analysis fails to predict every node, or to keep to its estimate of memory."""
    data = SCRATCH / "largest"
    out = SCRATCH / "largest-out"
    write_graph(data, nodes)
    analysis = measure_analysis(data, out)
    if not analysis.succeeded or analysis.estimate is None:
        return ["analyze"]
    estimated_gigabytes = float(analysis.estimate["gigabytes"])
    database_gigabytes = sum(file.stat().st_size for file in (SCRATCH / "home").glob("graphmoot.db*")) / 1e9
    print(f"analyze, {nodes:,} nodes and {CLASSES} classes, with {' '.join(ANALYSIS_FLAGS)}:")
    print(f"  memory: estimated {estimated_gigabytes} GB, measured {analysis.peak_gigabytes:.1f} GB")
    print(f"  time: estimated {analysis.estimate['time']}, measured {analysis.working_seconds:.0f} s")
    print(f"  before that, reading and storing the data took {analysis.reading_seconds:.0f} s")
    print(f"  the database has {database_gigabytes:.1f} GB")

    missed = []
    with (out / "predictions.csv").open() as predictions:
        if sum(1 for _ in predictions) != nodes + 1:
            missed.append("predictions")
    if not 1 <= estimated_gigabytes / analysis.peak_gigabytes <= MAX_OVERESTIMATE:
        missed.append("estimate")
    return missed


def main() -> None:
    started = time.time()
    missed = growth_misses() + refusal_misses() + analysis_misses(MAX_NODES)
    finish(f"{len(missed)} targets are missed, in {time.time() - started:.0f} s: {missed}", not missed)


if __name__ == "__main__":
    main()
