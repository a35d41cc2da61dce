"""Checks the benchmark's answers against NetworkX, and that graphs which NetworkX writes are read with its counts."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

import networkx as nx
from common import BINARY, SCRATCH, finish, graphmoot

QUESTIONS = "node_count,edge_count,node_degree,connected_nodes,print_graph,edge_existence,cycle"
# Prompting does not change an answer, so one prompting covers the whole set.
SLICES = [
    ["--prompting", "zero_shot"],
    ["--family", "static"],
    ["--family", "star,path,complete,empty,grid", "--graphs", "10", "--k", "1,3,9", "--question", QUESTIONS],
]


def answer(item: Any) -> Any:
    graph = nx.empty_graph(item["graph"]["nodes"])
    graph.add_edges_from(item["graph"]["edges"])
    renumbers = item["encoding"] == "adjacency_matrix"
    issued = len(graph)
    for operation in item["operations"]:
        match operation:
            case {"op": "add_edge", "u": u, "v": v} if u in graph and v in graph and not graph.has_edge(u, v):
                graph.add_edge(u, v)
            case {"op": "remove_edge", "u": u, "v": v}:
                graph.remove_edge(u, v)
            case {"op": "add_node"}:
                graph.add_node(len(graph) if renumbers else issued)
                issued += 1
            case {"op": "remove_node", "node": node}:
                graph.remove_node(node)
                if renumbers:
                    graph = nx.convert_node_labels_to_integers(graph, ordering="sorted")
            case _:
                raise ValueError(f"{item['id']} has the impossible operation {operation}")
    match item["question"]:
        case {"kind": "node_count"}:
            return len(graph)
        case {"kind": "edge_count"}:
            return graph.number_of_edges()
        case {"kind": "node_degree", "node": node}:
            return graph.degree[node]
        case {"kind": "connected_nodes", "node": node}:
            return sorted(graph[node])
        case {"kind": "edge_existence", "u": u, "v": v}:
            return graph.has_edge(u, v)
        case {"kind": "cycle"}:
            return not nx.is_forest(graph)
    return {"nodes": sorted(graph), "edges": sorted(sorted(edge) for edge in graph.edges)}


def answer_checks() -> Iterator[tuple[str, bool]]:
    for flags in SLICES:
        with subprocess.Popen([BINARY, "modqa", "generate", *flags], stdout=subprocess.PIPE) as process:
            for item in map(json.loads, process.stdout or []):
                yield item["id"], answer(item) == item["answer"]
        yield f"the exit status of {flags}", process.returncode == 0


def file_checks() -> Iterator[tuple[str, bool]]:
    writers = {
        "graphml": nx.write_graphml,
        "gexf": nx.write_gexf,
        "gml": nx.write_gml,
        "net": nx.write_pajek,
        "json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    }
    names = {0: "a b", 1: "é & <ü>", 2: "007", 3: "7", 4: "x,y"}
    for kind in (nx.Graph, nx.DiGraph, nx.MultiDiGraph):
        graph = kind(nx.relabel_nodes(nx.gnm_random_graph(40, 45, seed=1, directed=True), names))
        graph.add_edges_from([(5, 5), ("007", "7"), ("7", "007")], weight=0.5)
        pairs = {frozenset(edge) for edge in graph.edges() if edge[0] != edge[1]}
        for extension, write in writers.items():
            path = SCRATCH / f"{kind.__name__}.{extension}"
            write(nx.relabel_nodes(graph, {7: "seven"}), path)
            found = json.loads(graphmoot("data", "inspect", path, "--json"))
            yield path.name, found["nodes"] == len(graph) and found["edges"] == len(pairs)


def main() -> None:
    answers = list(answer_checks())
    files = list(file_checks())
    differing = [name for name, agrees in answers + files if not agrees]
    print(*differing[:20], sep="\n")
    checked = f"{len(answers) - len(SLICES):,} answers and {len(files)} files"
    finish(f"{len(differing)} of {checked} differ from NetworkX {nx.__version__} (target 0)", not differing)


if __name__ == "__main__":
    main()
