"""The fully labelled graphs that the labelling benchmark hides labels in. They are read here, so that Graphmoot and its
peers get the same plain tables."""

import csv
import gzip
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from common import write_csv

STATIC = Path(__file__).parent.parent / "static" / "data"
IMDB_GENRES = ["Romance", "Thriller", "Comedy", "Action", "Drama"]


@dataclass(frozen=True)
class Graph:
    """Nodes are numbered by their rows."""

    name: str
    texts: list[str]
    labels: list[list[str]]
    edges: list[tuple[int, int]]
    class_descriptions: Path | None = None
    node_types: list[str] | None = None

    def labelled(self) -> list[int]:
        return [node for node, labels in enumerate(self.labels) if labels]

    def classes(self) -> list[str]:
        return sorted({label for labels in self.labels for label in labels})

    def write(self, folder: Path, known: Iterable[int]) -> Path:
        """Writes it as a user's folder, in which only the `known` nodes have labels."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        labels = {node: "|".join(self.labels[node]) for node in known}
        header = ["id", "text", "label"]
        rows = [[str(node), text, labels.get(node, "")] for node, text in enumerate(self.texts)]
        if self.node_types:
            header.append("node_type")
            rows = [[*row, node_type] for row, node_type in zip(rows, self.node_types, strict=True)]
        write_csv(folder / "nodes.csv", header, rows)
        write_csv(folder / "edges.csv", ["source", "target"], self.edges)
        if self.class_descriptions:
            shutil.copy(self.class_descriptions, folder / "labels.csv")
        return folder


def read_rows(path: Path) -> list[list[str]]:
    is_csv = ".csv" in path.suffixes
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8") as file:
        return list(csv.reader(file)) if is_csv else [line.rstrip("\r\n").split("\t") for line in file]


def one_line(text: str) -> str:
    return " ".join(text.split())


def numbered_edges(rows: list[list[str]], ids: list[str] | None = None) -> list[tuple[int, int]]:
    """Each edge once. Without `ids`, the ends are row numbers already."""
    number = {own_id: node for node, own_id in enumerate(ids)}.__getitem__ if ids else int
    pairs = [(number(row[0]), number(row[1])) for row in rows]
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def debian() -> Graph:
    folder = STATIC / "debian"
    nodes = read_rows(folder / "nodes.csv")[1:]
    edges = numbered_edges(read_rows(folder / "edges.csv")[1:], [row[0] for row in nodes])
    texts = [one_line(row[1]) for row in nodes]
    return Graph("debian", texts, [[row[2]] for row in nodes], edges, folder / "labels.csv")


def rewired_debian() -> Graph:
    """The sample's texts with as many random edges, most of which join different classes."""
    graph = debian()
    ends = np.random.default_rng(1).integers(len(graph.texts), size=(len(graph.edges), 2))
    return replace(graph, name="debian, rewired", edges=numbered_edges(ends.tolist()))


def cora(mirror: Path) -> Graph:
    folder = mirror / "cora" / "text"
    nodes = read_rows(folder / "node_info.csv")[1:]
    labels = {row[0]: row[1] for row in read_rows(folder / "data.csv")}
    ids = [row[0] for row in nodes]
    texts = [one_line(" ".join(row[1:])) for row in nodes]
    edges = numbered_edges(read_rows(folder / "graph.csv")[1:], ids)
    return Graph("cora", texts, [[labels[own_id]] for own_id in ids], edges, STATIC / "classes" / "cora.csv")


def arxiv_subset(mirror: Path) -> Graph:
    folder = mirror / "ogbn_arxiv_subset"
    titles = {row[0]: one_line(row[1]) for row in read_rows(folder / "titleabs.tsv.gz")}
    texts = [titles[row[1]] for row in read_rows(folder / "mapping" / "nodeidx2paperid.csv.gz")[1:]]
    categories = read_rows(folder / "mapping" / "labelidx2arxivcategeory.csv.gz")[1:]
    names = {row[0]: f"cs.{row[1].split()[-1].upper()}" for row in categories}
    labels = [[names[row[0]]] for row in read_rows(folder / "raw" / "node-label.csv.gz")]
    edges = numbered_edges(read_rows(folder / "raw" / "edge.csv.gz"))
    return Graph("arxiv subset", texts, labels, edges, STATIC / "classes" / "arxiv.csv")


def arxiv_2023(mirror: Path) -> Graph:
    folder = mirror / "arxiv_2023" / "raw"
    texts = [one_line(row[0]) for row in read_rows(folder / "titles.csv.gz")[1:]]
    labels = read_rows(folder / "labels.csv.gz")[1:]
    edges = numbered_edges(read_rows(folder / "edges.csv.gz")[1:])
    return Graph("arxiv_2023", texts, labels, edges, STATIC / "classes" / "arxiv.csv")


def heterogeneous(name: str, folder: Path, class_names: list[str] | None = None) -> Graph:
    nodes = read_rows(folder / "node.dat")
    labels: list[list[str]] = [[] for _ in nodes]
    for row in read_rows(folder / "label.dat") + read_rows(folder / "label.dat.test"):
        numbers = row[3].split(",")
        labels[int(row[0])] = [class_names[int(number)] for number in numbers] if class_names else numbers
    texts = [one_line(row[1].replace("_", " ")) for row in nodes]
    edges = numbered_edges(read_rows(folder / "link.dat"))
    return Graph(name, texts, labels, edges, node_types=[f"type {row[2]}" for row in nodes])


def imdb(mirror: Path) -> Graph:
    graph = heterogeneous("imdb", mirror / "imdb_hgb" / "IMDB", IMDB_GENRES)
    return replace(graph, class_descriptions=STATIC / "classes" / "imdb.csv")


def pubmed(mirror: Path) -> Graph:
    return heterogeneous("pubmed", mirror / "pubmed_hne")
