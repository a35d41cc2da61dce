"""The short scripts that one might write in place of using Graphmoot, each at a few settings."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from labelled_graphs import Graph
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_WIDTH = 384
INVERSE_PENALTIES = [1, 10, 100]
PROPAGATION_TELEPORTS = [0.1, 0.5]
PROPAGATION_STEPS = 30
PEERS = ["TF-IDF", "smoothed embeddings", "label propagation"]


def cached_embeddings(texts: list[str]) -> Any:
    """From Graphmoot's database, once it has analysed the graph: embedding them again would double the time."""
    embeddings = np.zeros((len(texts), EMBEDDING_WIDTH), dtype=np.float32)
    with closing(sqlite3.connect(Path(os.environ["GRAPHMOOT_HOME"]) / "graphmoot.db")) as database:
        for node, text in enumerate(texts):
            key = json.dumps([ENCODER, text], separators=(",", ":"), ensure_ascii=False)
            query = "SELECT body FROM blobs WHERE kind = 'embedding' AND id = ?"
            row = database.execute(query, [hashlib.sha256(key.encode()).hexdigest()]).fetchone()
            assert row, f"Graphmoot has not embedded {text!r}"
            embeddings[node] = np.frombuffer(row[0], dtype="<f4")
    return embeddings


def normalised_adjacency(graph: Graph) -> Any:
    size = len(graph.texts)
    one_way = sparse.coo_matrix((np.ones(len(graph.edges)), np.array(graph.edges).T), shape=(size, size))
    adjacency = one_way + one_way.T + sparse.eye(size)
    scales = sparse.diags(np.asarray(adjacency.sum(axis=1)).ravel() ** -0.5)
    return (scales @ adjacency @ scales).tocsr().astype(np.float32)


def page_rank(adjacency: Any, rows: Any, teleport: float, steps: int) -> Any:
    spread = rows
    for _ in range(steps):
        spread = (1 - teleport) * (adjacency @ spread) + teleport * rows
    return spread


class Peers:
    def __init__(self, graph: Graph) -> None:
        self.classes = np.array(graph.classes())
        self.marks = MultiLabelBinarizer(classes=self.classes).fit_transform(graph.labels)
        self.has_several_labels = self.marks.sum(axis=1).max() > 1
        self.adjacency = normalised_adjacency(graph)
        self.tf_idf = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(graph.texts)
        embeddings = cached_embeddings(graph.texts)
        self.smoothed = {
            "two steps": normalize(page_rank(self.adjacency, embeddings, teleport=0, steps=2)),
            "PageRank": normalize(page_rank(self.adjacency, embeddings, teleport=0.1, steps=10)),
        }

    def predict(self, known: list[int], asked: list[int]) -> dict[tuple[str, str], list[list[str]]]:
        """The labels of the `asked` nodes, by peer and setting."""
        tf_idf, smoothed_embeddings, propagation = PEERS
        shares = {}
        for inverse_penalty in INVERSE_PENALTIES:
            setting = f"C={inverse_penalty}"
            shares[tf_idf, setting] = self.regress(self.tf_idf, inverse_penalty, known, asked)
            for smoothing, rows in self.smoothed.items():
                shares[smoothed_embeddings, f"{smoothing}, {setting}"] = self.regress(
                    rows, inverse_penalty, known, asked
                )
        for teleport in PROPAGATION_TELEPORTS:
            shares[propagation, f"teleport {teleport}"] = self.propagate(teleport, known)[asked]
        return {method: [self.labels_of(row) for row in rows] for method, rows in shares.items()}

    def regress(self, rows: Any, inverse_penalty: float, known: list[int], asked: list[int]) -> Any:
        model = LogisticRegression(C=inverse_penalty, max_iter=300)
        if self.has_several_labels:
            return OneVsRestClassifier(model).fit(rows[known], self.marks[known]).predict_proba(rows[asked])
        model.fit(rows[known], self.marks[known].argmax(axis=1))
        shares = np.zeros((len(asked), len(self.classes)))
        shares[:, model.classes_] = model.predict_proba(rows[asked])
        return shares

    def propagate(self, teleport: float, known: list[int]) -> Any:
        """The last column carries a 1 from each known node, to turn the others into shares."""
        marks = np.zeros((len(self.marks), len(self.classes) + 1), dtype=np.float32)
        marks[known, :-1] = self.marks[known]
        marks[known, -1] = 1
        spread = page_rank(self.adjacency, marks, teleport, PROPAGATION_STEPS)
        commonest = self.marks[known].mean(axis=0)
        return (spread[:, :-1] + 1e-20 * commonest) / (spread[:, -1:] + 1e-20)

    def labels_of(self, shares: Any) -> list[str]:
        if self.has_several_labels and shares.max() > 0.5:
            return list(self.classes[shares > 0.5])
        return [self.classes[shares.argmax()]]
