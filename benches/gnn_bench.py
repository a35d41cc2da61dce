"""An epoch's time and memory beside PyTorch Geometric's. Cora and arxiv_2023 come from GRAPHMOOT_DATA_MIRROR."""

import csv
import gzip
import subprocess
import sys
import timeit
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numpy
import torch
from common import BINARY, MIRROR, SCRATCH, finish, json_lines
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

AGENTS = ["gcn", "gat", "graphsage"]
HIDDEN = 64
MAX_TIME_RATIO = 0.5
# At four times the size, the time and the memory that an edge takes may grow by this factor: caches hold less of it.
MAX_GROWTH = 1.5
MAX_DEPTH_GROWTH = 1.1


@dataclass
class Graph:
    name: str
    path: Path
    nodes: int
    classes: int
    # None where the features are sparse.
    dense_width: int | None
    epochs: int


def save(name: str, rows: Any, edges: Any, labels: Any, epochs: int) -> Graph:
    edges = numpy.unique(numpy.sort(numpy.array(edges, dtype=numpy.int64), axis=1), axis=0)
    classes, labels = numpy.unique(labels, return_inverse=True)
    train = numpy.sort(numpy.random.default_rng(0).permutation(len(labels))[: len(labels) * 6 // 10])
    rows = csr_matrix(rows, dtype=numpy.float32)
    path = SCRATCH / f"{name}.npz"
    sparse = {"starts": rows.indptr, "columns": rows.indices, "values": rows.data}
    without_loops = edges[edges[:, 0] != edges[:, 1]]
    numpy.savez(path, edges=without_loops, labels=labels, train=train, **sparse)
    dense_width = rows.shape[1] if rows.nnz == rows.shape[0] * rows.shape[1] else None
    return Graph(name, path, len(labels), len(classes), dense_width, epochs)


def cora(folder: Path) -> Graph:
    papers = [line.split() for line in (folder / "cora.content").read_text().splitlines()]
    row_of = {paper[0]: row for row, paper in enumerate(papers)}
    edges = [[row_of[end] for end in line.split()] for line in (folder / "cora.cites").read_text().splitlines()]
    words = numpy.array([paper[1:-1] for paper in papers], dtype=numpy.float32)
    return save("cora", words, edges, [paper[-1] for paper in papers], epochs=50)


def arxiv_2023(folder: Path) -> Graph:
    def table(name: str) -> list[list[str]]:
        with gzip.open(folder / f"{name}.csv.gz", "rt") as text:
            return list(csv.reader(text))[1:]

    titles = [row[0] for row in table("titles")]
    words = TfidfVectorizer(min_df=2, max_features=10_000, sublinear_tf=True).fit_transform(titles)
    return save("arxiv_2023", words, table("edges"), [row[0] for row in table("labels")], epochs=12)


def generated(share: int) -> Graph:
    """Of ogbn-arxiv's size, over `share`. A few nodes are cited far more than the rest, and no order is local."""
    random = numpy.random.default_rng(0)
    nodes = 169_343 // share
    edges = 1_166_243 // share
    weights = random.permutation(numpy.arange(1, nodes + 1) ** -0.6)
    ends = [random.integers(nodes, size=edges), random.choice(nodes, edges, p=weights / weights.sum())]
    rows = random.standard_normal((nodes, 128), dtype=numpy.float32)
    rows[rows == 0] = 1
    name = "generated" if share == 1 else f"generated_over_{share}"
    return save(name, rows, numpy.stack(ends, axis=1), random.integers(40, size=nodes), epochs=5)


def measure(*command: Any) -> list[Any]:
    ran = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True)
    return [result | {"milliseconds": 1000 * median(result["seconds"])} for result in json_lines(ran.stdout)]


def ours(graph: Graph, agent: str, layers: int = 1) -> Any:
    return measure(BINARY.parent / "examples" / "time_epochs", graph.path, agent, graph.epochs, layers)[0]


def pyg_at_its_best(graph: Graph, agent: str) -> Any:
    """Every form is tried briefly, and the fastest is then measured in a process of its own."""
    script = [sys.executable, Path(__file__).parent / "pyg_epochs.py", graph.path, agent]
    features = ["dense"] if graph.dense_width else ["csr", "embedding_bag"]
    adjacencies = ["csr", "edge_index"]
    if agent != "gat":
        adjacencies.append("cached_transpose")
    forms = [f"{adjacency}/{rows}" for adjacency in adjacencies for rows in features]
    trials = measure(*script, graph.epochs // 4, *forms)
    fastest = min(trials, key=lambda trial: trial["milliseconds"])
    return measure(*script, graph.epochs, fastest["form"])[0]


def dense_milliseconds(graph: Graph, agent: str) -> float:
    """An epoch's dense products alone, forward and backward, into memory that is already mapped."""

    def product(rows: int, inner: int, columns: int, is_transposed: bool = False) -> float:
        left = torch.randn(inner, rows).T if is_transposed else torch.randn(rows, inner)
        right = torch.randn(inner, columns)
        result = torch.zeros(rows, columns)
        return float(min(timeit.repeat(lambda: torch.mm(left, right, out=result), number=1, repeat=5)))

    layers = [(HIDDEN, graph.classes)]
    if graph.dense_width:
        layers.append((graph.dense_width, HIDDEN))
    seconds = product(graph.nodes, graph.classes, HIDDEN)
    for inputs, outputs in layers:
        seconds += product(graph.nodes, inputs, outputs) + product(inputs, graph.nodes, outputs, is_transposed=True)
    weights_a_layer = 2 if agent == "graphsage" else 1
    return 1000 * seconds * weights_a_layer


def compare(graph: Graph, agent: str) -> tuple[Any, Any]:
    own = ours(graph, agent)
    peer = pyg_at_its_best(graph, agent)
    times = f"{own['milliseconds']:.1f} ms against {peer['milliseconds']:.1f} ({peer['form']})"
    memory = f"{own['megabytes']:.0f} MB against {peer['megabytes']:.0f}"
    dense = f"{dense_milliseconds(graph, agent) / own['milliseconds']:.0%} dense products"
    losses = f"last loss {own['loss']:.2f} against {peer['loss']:.2f}"
    ratio = own["milliseconds"] / peer["milliseconds"]
    print(f"{graph.name} {agent}: {ratio:.2f} of PyG's time, {times}; {memory}; {dense}; {losses}", flush=True)
    return own, peer


def growth(name: str, quarter: Any, full: Any) -> float:
    """How much more time or memory an edge takes in the full graph, whichever is worse."""
    time = full["milliseconds"] / quarter["milliseconds"]
    memory = full["megabytes"] / quarter["megabytes"]
    print(f"{name}: 4 times the graph takes {time:.1f} times as long and {memory:.1f} the memory")
    return float(max(time, memory) / 4)


def main() -> None:
    large = generated(1)
    quarter = generated(4)
    graphs = [large]
    if MIRROR:
        graphs = [cora(MIRROR / "cora/linqs"), arxiv_2023(MIRROR / "arxiv_2023/raw"), large]
    results = {(graph.name, agent): compare(graph, agent) for graph in graphs for agent in AGENTS}

    growths = []
    for agent in AGENTS:
        own_full, peer_full = results[large.name, agent]
        own_quarter, peer_quarter = compare(quarter, agent)
        growths.append(growth(f"{agent}, ours", own_quarter, own_full))
        growth(f"{agent}, PyG", peer_quarter, peer_full)
    shallow = ours(quarter, "revgnn", layers=2)["megabytes"]
    deep = ours(quarter, "revgnn", layers=32)["megabytes"]
    print(f"revgnn: {shallow:.0f} MB with 2 layers and {deep:.0f} MB with 32")

    times = [own["milliseconds"] / peer["milliseconds"] for own, peer in results.values()]
    memories = [own["megabytes"] / peer["megabytes"] for own, peer in results.values()]
    is_fast = geometric_mean(times) <= MAX_TIME_RATIO and max(times) <= 1
    is_lean = max(memories) <= 1 and max(growths) <= MAX_GROWTH and deep <= MAX_DEPTH_GROWTH * shallow
    finish(
        f"{geometric_mean(times):.2f} of PyG's time over {len(times)} pairs (target {MAX_TIME_RATIO}), "
        f"at worst {max(times):.2f}; at worst {max(memories):.2f} of its memory",
        is_fast and is_lean,
        skipped="" if MIRROR else "Cora and arxiv_2023",
    )


if __name__ == "__main__":
    main()
