"""What teaching adds on Cora with 5 labels a class, with GPT-3.5's recorded answers replayed as the experts."""

import csv
import gzip
from statistics import mean
from typing import Any

from common import MIRROR, analyze, finish
from scripted_expert import MODEL, replaying, stored_nodes

SEEDS = range(5)


def run(model: str, seed: int) -> Any:
    return analyze("cora", "--labels-per-class", "5", "--model", model, "--seed", str(seed))


def points(report: Any) -> list[float]:
    """The GNN vote's accuracy, what the debates add to it, and what teaching adds to that."""
    teaching = report["teaching"]["gain"]["value"] if "teaching" in report else 0
    return [100 * report["scores"]["gnn_vote"]["micro_f1"], 100 * report["effect"]["gain"]["value"], 100 * teaching]


def main() -> None:
    if not MIRROR:
        finish("Nothing was measured", True, skipped="Cora")
    with gzip.open(MIRROR / "gpt35_opinions" / "cora.csv.gz", "rt", newline="") as file:
        answers = {row["id"]: row["prediction"] for row in csv.DictReader(file)}
    with replaying(stored_nodes(run("none", SEEDS[0])), answers):
        reports = [run(MODEL, seed) for seed in SEEDS]
    for seed, report in zip(SEEDS, reports, strict=True):
        print(f"seed {seed}: check passed {report['check']['passed']}, {[round(part, 2) for part in points(report)]}")
    vote, debates, teaching = (mean(parts) for parts in zip(*map(points, reports), strict=True))
    finish(f"the GNN vote {vote:.2f}, the debates {debates:+.2f}, teaching {teaching:+.2f}", teaching >= 0)


if __name__ == "__main__":
    main()
