"""The loop of correcting and updating, through the server's routes, with the true labels in place of a user."""

import json
import time
from dataclasses import dataclass
from statistics import mean
from typing import Any

from common import SCRATCH, as_owner, call, graphmoot
from labelled_graphs import Graph
from labelling_scores import default_run, read_predictions, score, scored_nodes, shuffled

FIRST_LABELS = 20
UPDATES = 4
LABELS_AN_UPDATE = 20
RANDOM_LABELS = 160
SEEDS = 5
POLL_SECONDS = 0.05


@dataclass
class LoopResult:
    by_queue: float
    at_random: float
    # The last Update's own estimate of its accuracy, in points.
    estimate: float
    update_seconds: list[float]


def ask(server: str, route: str, body: object = None) -> Any:
    return json.loads(call(as_owner(f"{server.rstrip('/')}/api/{route}", body)))


def update(server: str, run_id: str) -> str:
    """Waits for the Update, and gives its run."""
    run = ask(server, f"analyses/{run_id}/update", {})
    while run["status"] in ["queued", "running"]:
        time.sleep(POLL_SECONDS)
        run = ask(server, f"runs/{run['id']}")
    assert run["status"] == "finished", run
    return str(run["id"])


def run_loop(server: str, graph: Graph, seed: int) -> LoopResult:
    """The queue's labels against twice as many random ones. Both are scored on the nodes that neither has labelled."""
    order = shuffled(graph.labelled(), seed)
    random_labels = order[: FIRST_LABELS + RANDOM_LABELS]
    at_random = default_run(graph, random_labels, seed)

    queue_labels = order[:FIRST_LABELS]
    default_run(graph, queue_labels, seed)
    run_id = json.loads((SCRATCH / "out" / "report.json").read_text())["run"]
    update_seconds = []
    for _ in range(UPDATES):
        nodes = [int(node["id"]) for node in ask(server, f"analyses/{run_id}/queue?count={LABELS_AN_UPDATE}")]
        ask(server, f"analyses/{run_id}/corrections", {str(node): graph.labels[node] for node in nodes})
        queue_labels += nodes
        started = time.perf_counter()
        run_id = update(server, run_id)
        update_seconds.append(time.perf_counter() - started)
    graphmoot("analyze", "--resume", run_id, "--out", SCRATCH / "out")
    by_queue = read_predictions(SCRATCH / "out")

    estimate = 100 * ask(server, f"analyses/{run_id}/labelling")["accuracy"]["estimated"]["value"]
    scored = scored_nodes(graph, queue_labels + random_labels)
    return LoopResult(score(graph, by_queue, scored), score(graph, at_random, scored), estimate, update_seconds)


def measure_loop(server: str, graph: Graph) -> LoopResult:
    """The means over the seeds, with every Update's time."""
    results = [run_loop(server, graph, seed) for seed in range(SEEDS)]
    overall = LoopResult(
        by_queue=mean(result.by_queue for result in results),
        at_random=mean(result.at_random for result in results),
        estimate=mean(result.estimate for result in results),
        update_seconds=[seconds for result in results for seconds in result.update_seconds],
    )
    print(
        f"{graph.name}: {UPDATES * LABELS_AN_UPDATE} labels by the queue give {overall.by_queue:.1f}",
        f"(its own estimate is {overall.estimate:.1f}), and {RANDOM_LABELS} at random {overall.at_random:.1f}.",
        f"An Update takes {mean(overall.update_seconds):.1f} s, and at most {max(overall.update_seconds):.1f} s.",
        flush=True,
    )
    return overall
