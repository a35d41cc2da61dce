"""Real debates on a random sample of each task's conflicts, and TAPE on a part of Cora, with a small local model."""

import csv
from pathlib import Path
from statistics import mean

from common import MIRROR, SCRATCH, SMALL_MODEL, analyze, finish, hit_rate, write_csv

MODEL = f"local/{SMALL_MODEL}"
SAMPLES = {"cora": 2, "imdb": 2, "pubmed": 2}
TAPE_NODES = 150
TAPE_SEEDS = range(10)


def debate(data: str, sample: int) -> str:
    report = analyze(data, "--model", MODEL, "--preset", "paper", "--sample", str(sample))
    agreed = hit_rate(report["right_where_agreed"])
    disputed = hit_rate(report["right_where_in_conflict"])
    gnn_microseconds = 1e6 * report["gnn_seconds_per_case"]
    llm_seconds = report["llm_seconds_per_case"]
    print(f"{data}: the vote is right on {agreed:.1%} where the GNNs agree and on {disputed:.1%} where they conflict;")
    print(f"  a case takes the GNNs {gnn_microseconds:.1f} µs and the panel {llm_seconds:.1f} s", flush=True)
    effect = f"fixed {len(report['fixed'])} and broke {len(report['broken'])}"
    return f"{data}: {effect} of {report['debated']} drawn from {report['conflicts']}"


def cora_subset(folder: Path) -> Path:
    """The papers nearest to the first, with their titles."""

    def rows(name: str) -> list[list[str]]:
        with (folder / name).open(newline="") as file:
            return list(csv.reader(file))[1:]

    titles = {row[0]: row[1] for row in rows("node_info.csv")}
    labels = rows("data.csv")
    edges = rows("graph.csv")
    # Breadth first, with up to four new neighbours of each paper.
    nearest = [labels[0][0]]
    for paper in nearest:
        if len(nearest) >= TAPE_NODES:
            break
        neighbours = {end for edge in edges if paper in edge for end in edge}
        nearest += sorted(neighbours - set(nearest))[:4]
    kept = set(nearest[:TAPE_NODES])

    subset = SCRATCH / "cora_subset"
    subset.mkdir()
    nodes = [[paper, titles[paper], label] for paper, label in labels if paper in kept]
    write_csv(subset / "nodes.csv", ["id", "title", "label"], nodes)
    write_csv(subset / "edges.csv", ["source", "target"], [edge for edge in edges if kept.issuperset(edge)])
    return subset


def tape(subset: Path) -> str:
    flags = ["--model", "none", "--tape-model", MODEL, "--agents", "gcn:minilm,tape"]
    reports = [analyze(subset, *flags, "--seed", str(seed)) for seed in TAPE_SEEDS]
    gcn_score = mean(report["scores"]["gcn:minilm"]["micro_f1"] for report in reports)
    tape_score = mean(report["scores"]["tape"]["micro_f1"] for report in reports)
    first = reports[0]["explaining"]
    later_calls = sum(report["explaining"]["llm_calls"] for report in reports[1:])
    cost = f"{first['seconds'] / first['llm_calls']:.1f} s a node, and {later_calls} calls for nine more seeds"
    return f"TAPE on {TAPE_NODES} of Cora's papers: {tape_score:.1%} against GCN's {gcn_score:.1%}, at {cost}"


def main() -> None:
    if not MIRROR:
        finish("nothing was measured", True, skipped="Cora, IMDB and PubMed")
    figures = [debate(data, sample) for data, sample in SAMPLES.items()]
    figures.append(tape(cora_subset(MIRROR / "cora/text")))
    finish("; ".join(figures), True)


if __name__ == "__main__":
    main()
