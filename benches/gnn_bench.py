"""The GNN agents' test accuracy over five seeds. Cora comes from GRAPHMOOT_DATA_MIRROR."""

import os
from statistics import mean, stdev

from common import analyze, finish

AGENTS = ["gcn", "gat", "gnn_vote"]


def mean_accuracies(data: str) -> dict[str, float]:
    reports = [analyze(data, "--model", "none", "--seed", str(seed)) for seed in range(5)]
    accuracies = {agent: [100 * report["scores"][agent]["micro_f1"] for report in reports] for agent in AGENTS}
    figures = [f"{agent} {mean(values):.1f} ± {stdev(values):.1f}" for agent, values in accuracies.items()]
    conflicts = mean(100 * report["conflicts"] / report["splits"]["test"] for report in reports)
    seconds = mean(report["training_seconds"] for report in reports)
    print(f"{data}: {', '.join(figures)}; {conflicts:.1f}% of test nodes in conflict; {seconds:.1f} s of training")
    return {agent: mean(values) for agent, values in accuracies.items()}


def main() -> None:
    mean_accuracies("debian")
    if not os.environ.get("GRAPHMOOT_DATA_MIRROR"):
        finish("skipped: cora needs GRAPHMOOT_DATA_MIRROR", True)
    cora = mean_accuracies("cora")
    finish(f"Cora: GCN {cora['gcn']:.1f}%, GAT {cora['gat']:.1f}% (target 86)", min(cora["gcn"], cora["gat"]) >= 86)


if __name__ == "__main__":
    main()
