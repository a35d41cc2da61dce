"""The default analysis beside three simple baselines, and the loop of correcting and updating.

All graphs but the sample come from GRAPHMOOT_DATA_MIRROR. It takes about half an hour on 2 cores.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

import labelled_graphs
from common import MIRROR, finish, graphmoot_server
from labelled_graphs import Graph
from labelling_loop import measure_loop
from labelling_peers import PEERS, Peers
from labelling_scores import default_run, micro_f1, score, scored_nodes, shuffled, some_of_each_class

LABELS_PER_CLASS = [3, 5, 20]
LABELLED_PERCENT = 60
FEW_LABELS_SEEDS = 3
# A graph with more nodes gets one seed at 60%, where training takes minutes and scores vary little.
MAX_NODES_FOR_ALL_SEEDS = 5000
MAX_SHORTFALL = 1
NO_LABELS_TARGET = 72
MAX_UPDATE_SECONDS = 5


def label_sets(graph: Graph) -> Iterator[tuple[str, list[list[int]]]]:
    """Each amount of labels, with the known nodes for each seed."""
    for count in LABELS_PER_CLASS:
        yield f"{count} a class", [some_of_each_class(graph, count, seed) for seed in range(FEW_LABELS_SEEDS)]
    labelled = graph.labelled()
    seeds = FEW_LABELS_SEEDS if len(graph.texts) <= MAX_NODES_FOR_ALL_SEEDS else 1
    count = len(labelled) * LABELLED_PERCENT // 100
    yield f"{LABELLED_PERCENT}%", [shuffled(labelled, seed)[:count] for seed in range(seeds)]


def best_scores(graph: Graph, peers: Peers, known_by_seed: list[list[int]]) -> list[float]:
    """Each peer's mean score at its best setting. That is chosen on the scored nodes, which favours the peers."""
    scores = defaultdict(list)
    for known in known_by_seed:
        nodes = scored_nodes(graph, known)
        for method, predicted in peers.predict(known, nodes).items():
            scores[method].append(micro_f1(graph, nodes, predicted))
    return [max(mean(by_seed) for (name, _), by_seed in scores.items() if name == peer) for peer in PEERS]


def leads_over_peers(graph: Graph) -> dict[str, float]:
    """Graphmoot's lead over the best peer, in points, for each amount of labels."""
    leads = {}
    peers = None
    for amount, known_by_seed in label_sets(graph):
        runs = [(default_run(graph, known, seed), known) for seed, known in enumerate(known_by_seed)]
        ours = mean(score(graph, predictions, scored_nodes(graph, known)) for predictions, known in runs)
        peers = peers or Peers(graph)
        theirs = best_scores(graph, peers, known_by_seed)
        lead = ours - max(theirs)
        cells = " | ".join(f"{value:.1f}" for value in [ours, *theirs])
        print(f"| {graph.name} | {amount} | {cells} | {lead:+.1f} |", flush=True)
        leads[f"{graph.name} at {amount}"] = lead
    return leads


def score_without_labels(graph: Graph) -> float:
    points = score(graph, default_run(graph, known=[], seed=0), scored_nodes(graph, known=[]))
    print(f"{graph.name} from the classes' names alone: {points:.1f}", flush=True)
    return points


def graphs() -> Iterator[Graph]:
    yield labelled_graphs.debian()
    yield labelled_graphs.rewired_debian()
    if MIRROR:
        yield labelled_graphs.cora(MIRROR)
        yield labelled_graphs.arxiv_subset(MIRROR)
        yield labelled_graphs.arxiv_2023(MIRROR)
        yield labelled_graphs.imdb(MIRROR)
        yield labelled_graphs.pubmed(MIRROR)


def misses_in_the_loop() -> list[str]:
    sample = labelled_graphs.debian()
    missed = ["no labels"] if score_without_labels(sample) < NO_LABELS_TARGET else []
    with graphmoot_server() as server:
        results = {sample.name: measure_loop(server, sample)}
        if MIRROR:
            results["cora"] = measure_loop(server, labelled_graphs.cora(MIRROR))
    missed += [f"the queue on {name}" for name, result in results.items() if result.by_queue < result.at_random]
    if max(results[sample.name].update_seconds) >= MAX_UPDATE_SECONDS:
        missed.append("Update's time")
    return missed


def main() -> None:
    missed = misses_in_the_loop()
    print(f"| graph | labels | Graphmoot | {' | '.join(PEERS)} | lead |")
    leads: dict[str, float] = {}
    for graph in graphs():
        leads |= leads_over_peers(graph)
    missed += [f"{name} {lead:+.1f}" for name, lead in leads.items() if lead < -MAX_SHORTFALL]
    mean_lead = mean(leads.values())
    figure = f"Graphmoot leads the best peer by {mean_lead:+.1f} points on average; short of a target: {missed}"
    finish(figure, mean_lead > 0 and not missed, skipped="" if MIRROR else "all graphs but the sample")


if __name__ == "__main__":
    main()
