"""GraphModQA's speed and memory, each as a ratio from this one run. Needs 8 GB of free disk."""

import json
import os
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import Any

from common import BINARY, SCRATCH, finish, graphmoot, json_lines

# Texts that a careless reader would take quadratic time over.
HARD_TEXTS = [
    "[[0 1 0]\n [1 0 1]]\n\n",
    "[(",
    "0 ",
    "Node 1 is connected to nodes 2, 3. ",
    "- 1\n",
    "(1, 2) ",
    "<think></think>",
]


def timed(command: list[str | Path], output: Path) -> float:
    output.unlink(missing_ok=True)
    os.sync()
    with output.open("wb") as file:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=file)
        return time.perf_counter() - started


def peak_megabytes(graphs: int) -> float:
    """Reads the peak while the process still waits to write its last lines."""
    command: list[str | Path] = [BINARY, "modqa", "generate", "--graphs", str(graphs)]
    peak_kilobytes = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.stdout and process.stdout.read(1 << 24):
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon"):
                    peak_kilobytes = max(peak_kilobytes, int(line.split()[1]))
    return peak_kilobytes / 1000


def writing_against_copying() -> float:
    full = SCRATCH / "full.jsonl"
    copy = SCRATCH / "copy.jsonl"
    writing_times = []
    copying_times = []
    for _ in range(3):
        writing_times.append(timed([BINARY, "modqa", "generate"], full))
        copying_times.append(timed(["cat", full], copy))
    writing = median(writing_times)
    copying = median(copying_times)
    print(f"the full set, {full.stat().st_size / 1e9:.2f} GB: written in {writing:.1f} s, copied in {copying:.1f} s")
    full.unlink()
    copy.unlink()
    return writing / copying


def grading_seconds(lines: list[str]) -> float:
    (SCRATCH / "responses.jsonl").write_text("\n".join(lines))
    return timed([BINARY, "modqa", "grade", SCRATCH / "responses.jsonl"], SCRATCH / "verdicts.jsonl")


def repeated_text_seconds(items: list[Any], text: str, size: int) -> float:
    """The time to grade all items, when each response is `text` repeated to `size` bytes."""
    response = text * (size // len(text))
    return grading_seconds([json.dumps({**item, "response": response}) for item in items])


def responses_a_second() -> float:
    """Each response is a worked example, which is as long as a model's reasoned answer and mostly wrong."""
    items = json_lines(graphmoot("modqa", "generate", "--graphs", "20", "--prompting", "cot_1"))
    lines = [json.dumps({**item, "response": item["prompt"].split("\n\nA: ")[1]}) for item in items]
    return len(lines) / grading_seconds(lines)


def worst_growth() -> float:
    """How much longer a response of 10 MB takes than one of 1 MB, over all questions, for the worst of the texts."""
    flags = ["--graphs", "1", "--k", "2", "--modification", "mix", "--prompting", "map"]
    questions = "node_degree,connected_nodes,print_graph,edge_existence"
    lines = graphmoot("modqa", "generate", *flags, "--encoding", "adjacency_matrix,incident", "--question", questions)
    items = json_lines(lines)
    growths = []
    for text in HARD_TEXTS:
        small = repeated_text_seconds(items, text, 1_000_000)
        large = repeated_text_seconds(items, text, 10_000_000)
        print(f"{text!r} repeated: {large / len(items):.2f} s for 10 MB, {large / small:.1f} times the time for 1 MB")
        growths.append(large / small)
    return max(growths)


def main() -> None:
    writing = writing_against_copying()
    usual = peak_megabytes(250)
    tenfold = peak_megabytes(2500)
    print(f"peak heap: {usual:.1f} MB for 250 graphs, {tenfold:.1f} MB for 2,500")
    growth = worst_growth()
    finish(
        f"writing takes {writing:.2f} times as long as copying (target 5); memory at ten times the size is "
        f"{tenfold / usual:.2f} times as much (target 1.1); a response ten times as long takes at most "
        f"{growth:.1f} times as long (target 15); {responses_a_second():,.0f} responses are graded a second",
        writing <= 5 and tenfold / usual <= 1.1 and growth <= 15,
    )


if __name__ == "__main__":
    main()
