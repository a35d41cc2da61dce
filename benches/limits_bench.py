"""Past a limit, a quick refusal in little memory. Below it, time and memory that grow in line with the input."""

import gzip
import json
import os
import subprocess
import time
from collections.abc import Callable

from common import BINARY, SCRATCH, finish

USUAL_NODES = 30_000
EDGES_A_NODE = 5
TURNS = 7
MAX_GROWTH = 20
MAX_REFUSAL_MB = 1000
MAX_REFUSAL_SECONDS = 15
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


def main() -> None:
    started = time.time()
    missed = growth_misses() + refusal_misses()
    finish(f"{len(missed)} targets are missed, in {time.time() - started:.0f} s: {missed}", not missed)


if __name__ == "__main__":
    main()
