"""What teaching adds with 5 labels a class, where recorded or scripted answers stand in for the experts."""

import csv
import gzip
from pathlib import Path
from statistics import mean
from typing import Any

from common import MIRROR, analyze, finish
from scripted_expert import MODEL, replaying, serving, stored_nodes

SEEDS = range(3)
RECORDINGS = {"cora": "cora.csv.gz", "arxiv": "ogbn_arxiv_subset.csv.gz"}
SCRIPTED_RIGHT_SHARE = 0.95


def run(data: str, model: str, seed: int) -> Any:
    return analyze(data, "--labels-per-class", "5", "--model", model, "--seed", str(seed))


def nodes_of(data: str) -> Any:
    return stored_nodes(run(data, "none", SEEDS[0]))


def recorded_answers(path: Path) -> dict[str, str]:
    """In the data's own spelling: OGB writes cs.LG as "arxiv cs lg"."""
    with gzip.open(path, "rt", newline="") as file:
        return {row["id"]: row["prediction"].lower().replace("cs.", "arxiv cs ") for row in csv.DictReader(file)}


def measure(data: str, experts: str) -> float:
    """Prints a row of the table, and gives the points of accuracy that teaching adds."""
    reports = [run(data, MODEL, seed) for seed in SEEDS]
    taught = [report["teaching"] for report in reports if "teaching" in report]
    vote = 100 * mean(report["scores"]["gnn_vote"]["micro_f1"] for report in reports)
    debates = 100 * mean(report["effect"]["gain"]["value"] for report in reports)
    labels = sum(teaching["labels"] for teaching in taught) / len(reports)
    gain: float = 100 * sum(teaching["gain"]["value"] for teaching in taught) / len(reports)
    print(f"| {data} | {experts} | {vote:.1f} | {debates:+.1f} | {labels:.0f} | {gain:+.1f} |", flush=True)
    return gain


def main() -> None:
    print("| data | experts | the GNN vote | the debates add | answers that teach | teaching adds |")
    with serving(nodes_of("debian"), SCRIPTED_RIGHT_SHARE):
        gains = [measure("debian", "a script")]
    if MIRROR:
        for data, file in RECORDINGS.items():
            with replaying(nodes_of(data), recorded_answers(MIRROR / "gpt35_opinions" / file)):
                gains.append(measure(data, "GPT-3.5"))
    figure = f"teaching adds {min(gains):+.1f} to {max(gains):+.1f} points"
    finish(figure, min(gains) >= 0 and max(gains) > 0, skipped="" if MIRROR else "Cora and arXiv")


if __name__ == "__main__":
    main()
