"""The default link prediction beside two simple scores, on the same pairs and the same visible edges.

Adamic-Adar sums 1 / log(degree) over a pair's common neighbours, and the path count sums over its paths of three steps,
each divided by the root of its inner nodes' degrees. Cora and PubMed come from GRAPHMOOT_DATA_MIRROR.
"""

import csv
import random
import shutil
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from common import MIRROR, SCRATCH, analyze, finish, graphmoot, json_lines, write_csv
from scipy.sparse import coo_array, diags_array
from sklearn.metrics import roc_auc_score

Pair = frozenset[str]

SAMPLE = Path(__file__).parent.parent / "static" / "data" / "debian"
FLAGS = ["--task", "link", "--model", "none"]
MIN_PUBMED_AUC = 82
MIN_PUBMED_ACCURACY = 72
# How far the agents may be behind the better peer, in points.
MAX_SHORTFALL = 1
SUGGESTIONS = 5


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def pair_of(row: dict[str, str]) -> Pair:
    return frozenset([row["source"], row["target"]])


class Peers:
    def __init__(self, ids: list[str], edges: set[Pair]) -> None:
        self.position = {node: position for position, node in enumerate(ids)}
        sources, targets = self.ends(list(edges))
        one_way = coo_array((np.ones(len(edges)), (sources, targets)), shape=(len(ids), len(ids)))
        self.adjacency = (one_way + one_way.T).tocsr()
        degrees = self.adjacency.sum(axis=1)
        self.weighted = self.adjacency @ diags_array(1 / np.log(np.maximum(degrees, 2)))
        self.step = self.adjacency @ diags_array(1 / np.sqrt(np.maximum(degrees, 1)))

    def ends(self, pairs: list[Pair]) -> Any:
        return np.array([[self.position[node] for node in pair] for pair in pairs]).T

    def scores(self, pairs: list[Pair]) -> dict[str, Any]:
        sources, targets = self.ends(pairs)
        around_targets = self.adjacency[targets]
        return {
            "Adamic-Adar": (self.weighted[sources] * around_targets).sum(axis=1),
            "paths": ((self.step[sources] @ self.step) * around_targets).sum(axis=1),
        }

    def ranks_among_first(self, source: str, target: str) -> dict[str, float]:
        """The chance that `target` is among the suggestions for `source`, with ties broken at random."""
        start = self.position[source]
        around = self.adjacency[[start]]
        rows = {
            "Adamic-Adar": self.weighted[[start]] @ self.adjacency,
            "paths": self.step[[start]] @ self.step @ self.adjacency,
        }
        chances = {}
        for name, row in rows.items():
            scores = row.toarray()[0]
            scores[[start, *around.indices]] = -1
            own = scores[self.position[target]]
            chances[name] = float(np.clip((SUGGESTIONS - (scores > own).sum()) / (scores == own).sum(), 0, 1))
        return chances


def graph_of(run: str) -> tuple[list[str], set[Pair], set[Pair]]:
    """The run's node ids, its edges, and the links among the data's own test pairs."""
    lines = json_lines(graphmoot("export", run))
    ids = [node["id"] for line in lines for node in line.get("nodes", [])]
    edges = {frozenset([ids[u], ids[v]]) for line in lines for u, v in line.get("edges", [])}
    test_pairs = lines[0]["graphmoot_run"]["dataset"]["links"]["test_pairs"]
    return ids, edges, {frozenset([ids[u], ids[v]]) for (u, v), is_link in test_pairs if is_link}


def scores_on_test_pairs(data: str) -> dict[str, float]:
    """The peers' figures are AUCs."""
    started = time.monotonic()
    report = analyze(data, *FLAGS)
    scores = report["scores"]["final"]
    figures = {"seconds": time.monotonic() - started, "AUC": 100 * scores["auc"], "accuracy": 100 * scores["accuracy"]}

    ids, edges, test_links = graph_of(report["run"])
    rows = read_rows(SCRATCH / "out" / "predictions.csv")
    peers = Peers(ids, edges - {pair_of(row) for row in rows})
    pairs = [pair_of(row) for row in rows if row["split"] == "test"]
    are_links = [pair in edges or pair in test_links for pair in pairs]
    return figures | {name: 100 * roc_auc_score(are_links, own) for name, own in peers.scores(pairs).items()}


def removed_links_found() -> dict[str, float]:
    """Removes a tenth of the sample's edges. How often is one end then among the other's suggestions?"""
    edges = read_rows(SAMPLE / "edges.csv")
    random.Random(0).shuffle(edges)
    removed, kept = edges[: len(edges) // 10], edges[len(edges) // 10 :]
    folder = shutil.copytree(SAMPLE, SCRATCH / "thinned")
    write_csv(folder / "edges.csv", ["source", "target"], (row.values() for row in kept))
    analyze(folder, *FLAGS)
    suggested = {(row["source"], row["target"]) for row in read_rows(SCRATCH / "out" / "missing_links.csv")}
    peers = Peers([row["id"] for row in read_rows(SAMPLE / "nodes.csv")], {pair_of(row) for row in kept})
    found = defaultdict(list)
    for row in removed:
        for ends in [(row["source"], row["target"]), (row["target"], row["source"])]:
            for name, chance in {"ours": float(ends in suggested), **peers.ranks_among_first(*ends)}.items():
                found[name].append(chance)
    return {name: 100 * float(np.mean(chances)) for name, chances in found.items()}


def show(title: str, figures: dict[str, float]) -> dict[str, float]:
    print(f"{title}: " + ", ".join(f"{name} {value:.1f}" for name, value in figures.items()), flush=True)
    return figures


def lead(ours: float, figures: dict[str, float]) -> float:
    return ours - max(figures["Adamic-Adar"], figures["paths"])


def main() -> None:
    found = show(f"removed links among a node's {SUGGESTIONS} suggestions, %", removed_links_found())
    names = ["debian", "cora", "pubmed"] if MIRROR else ["debian"]
    results = {data: show(data, scores_on_test_pairs(data)) for data in names}
    least_lead = min(lead(found["ours"], found), *(lead(figures["AUC"], figures) for figures in results.values()))
    figure = f"the least lead over the better peer is {least_lead:+.1f} points"
    keeps_up = least_lead >= -MAX_SHORTFALL
    if not MIRROR:
        finish(figure, keeps_up, skipped="Cora and PubMed")
    auc, accuracy = results["pubmed"]["AUC"], results["pubmed"]["accuracy"]
    meets_targets = keeps_up and auc >= MIN_PUBMED_AUC and accuracy > MIN_PUBMED_ACCURACY
    finish(f"PubMed has AUC {auc:.1f} and accuracy {accuracy:.1f}; {figure}", meets_targets)


if __name__ == "__main__":
    main()
