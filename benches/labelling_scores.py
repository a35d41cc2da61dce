"""Hides a graph's labels, and scores what is predicted for them.

Graphmoot's defaults were chosen on the even rows of three of the graphs, so only odd rows are scored.
"""

import csv
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from common import SCRATCH, graphmoot
from labelled_graphs import Graph


def shuffled(nodes: Iterable[int], seed: int) -> list[int]:
    order = list(nodes)
    random.Random(seed).shuffle(order)
    return order


def some_of_each_class(graph: Graph, count: int, seed: int) -> list[int]:
    seen: Counter[str] = Counter()
    known = []
    for node in shuffled(graph.labelled(), seed):
        if any(seen[label] < count for label in graph.labels[node]):
            known.append(node)
            seen.update(graph.labels[node])
    return known


def scored_nodes(graph: Graph, known: Iterable[int]) -> list[int]:
    return sorted({node for node in graph.labelled() if node % 2 == 1} - set(known))


def micro_f1(graph: Graph, nodes: list[int], predicted: list[list[str]]) -> float:
    """In points. With one label a node it is the accuracy."""
    pairs = [(set(graph.labels[node]), set(labels)) for node, labels in zip(nodes, predicted, strict=True)]
    hits = sum(len(truth & labels) for truth, labels in pairs)
    return 200 * hits / sum(len(truth) + len(labels) for truth, labels in pairs)


def read_predictions(folder: Path) -> list[list[str]]:
    with (folder / "predictions.csv").open(newline="", encoding="utf-8") as file:
        return [row["prediction"].split("|") for row in csv.DictReader(file)]


def default_run(graph: Graph, known: list[int], seed: int) -> list[list[str]]:
    """Every node's labels by `graphmoot analyze` with no model."""
    data = graph.write(SCRATCH / "graph", known)
    graphmoot("analyze", data, "--out", SCRATCH / "out", "--model", "none", "--seed", str(seed))
    return read_predictions(SCRATCH / "out")


def score(graph: Graph, predictions: list[list[str]], nodes: list[int]) -> float:
    return micro_f1(graph, nodes, [predictions[node] for node in nodes])
