"""PyTorch Geometric's side of `./dev bench gnn`: the same models as Graphmoot's, in several forms that may be fastest.

Arguments: the .npz file, the agent, the epochs to time, and forms as ADJACENCY/FEATURES. Prints JSON for each form.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric import EdgeIndex
from torch_geometric import nn as pyg

HIDDEN = 64
HEADS = 8
WARM_UP_EPOCHS = 2


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    kilobytes = status.split("VmHWM:")[1].split()[0]
    return int(kilobytes) / 1000


def adjacency(arrays: Any, form: str, with_loops: bool) -> Any:
    """Loops are added here, once, and not by the layer at every step."""
    count = len(arrays["labels"])
    edges = torch.from_numpy(arrays["edges"])
    loops = torch.arange(count if with_loops else 0).repeat(2, 1).T
    arcs = torch.cat([edges, edges.flip(1), loops]).T
    matrix = torch.sparse_coo_tensor(arcs, torch.ones(arcs.shape[1]), (count, count)).coalesce()
    if form == "cached_transpose":
        return EdgeIndex(
            matrix.indices(), sparse_size=(count, count), sort_order="row", is_undirected=True
        ).fill_cache_()
    return matrix.to_sparse_csr() if form == "csr" else matrix.indices().flip(0)


def features(arrays: Any, form: str) -> tuple[int, Callable[[], Callable[[Tensor], Tensor]]]:
    """Their width, and a function that applies dropout to words and returns one that multiplies by a weight."""
    starts, columns, values = (torch.from_numpy(arrays[name]) for name in ("starts", "columns", "values"))
    shape = (len(starts) - 1, int(columns.max()) + 1)
    if form == "dense":
        rows = values.view(shape)
        return shape[1], lambda: rows.mm

    def thinned() -> Callable[[Tensor], Tensor]:
        kept = functional.dropout(values, 0.5)
        if form == "csr":
            matrix = torch.sparse_csr_tensor(starts, columns, kept, shape)
            return lambda weight: matrix @ weight
        return lambda weight: functional.embedding_bag(
            columns, weight, starts, mode="sum", per_sample_weights=kept, include_last_offset=True
        )

    return shape[1], thinned


def layer(agent: str, inputs: int, outputs: int, heads: int, graph: Any) -> tuple[list[Any], Callable[[Any], Tensor]]:
    """Its parameters, and its forward pass. It projects first and outside PyG's layer, so the input may be sparse."""
    weights = [nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs))) for _ in range(2)]
    bias = nn.Parameter(torch.zeros(outputs))
    if isinstance(graph, EdgeIndex):
        # PyG's layers do not use this product, whose backward pass sorts nothing, so it is called directly.
        rows, columns = graph.as_tensor()
        scale = rows.bincount(minlength=graph.num_rows) ** -0.5
        values = scale[rows] * scale[columns if agent == "gcn" else rows]
        if agent == "gcn":
            return [weights[0], bias], lambda times: graph.matmul(times(weights[0]), values) + bias
        return [*weights, bias], lambda times: graph.matmul(times(weights[0]), values) + times(weights[1]) + bias
    if agent == "graphsage":
        mean = pyg.SimpleConv("mean")
        return [*weights, bias], lambda times: mean(times(weights[0]), graph) + times(weights[1]) + bias
    if agent == "gcn":
        conv = pyg.GCNConv(outputs, outputs, cached=True)
    else:
        conv = pyg.GATConv(outputs, outputs // heads, heads, dropout=0.5, add_self_loops=False)
    conv.lin = nn.Identity()
    return [weights[0], *conv.parameters()], lambda times: conv(times(weights[0]), graph)


def time_epochs(arrays: Any, agent: str, epochs: int, form: str) -> tuple[list[float], float]:
    edge_form, feature_form = form.split("/")
    with_loops = agent == "gat" or (agent == "gcn" and edge_form == "cached_transpose")
    graph = adjacency(arrays, edge_form, with_loops)
    width, thinned = features(arrays, feature_form)
    train = torch.from_numpy(arrays["train"])
    labels = torch.from_numpy(arrays["labels"])[train]
    first_weights, first = layer(agent, width, HIDDEN, HEADS, graph)
    second_weights, second = layer(agent, HIDDEN, int(arrays["labels"].max()) + 1, 1, graph)
    optimizer = torch.optim.Adam(first_weights + second_weights, 0.01, weight_decay=5e-4, fused=True)
    activation = functional.elu if agent == "gat" else functional.relu

    # A function, so that its tensors are freed before the backward pass, and do not add to PyG's peak memory.
    def training_loss() -> Tensor:
        hidden = functional.dropout(activation(first(thinned())), 0.5)
        return functional.cross_entropy(second(hidden.mm)[train], labels)

    seconds = []
    loss = torch.zeros(())
    for epoch in range(WARM_UP_EPOCHS + epochs):
        if epoch == 1:
            # Forgets the peak of reading the file and of normalising the adjacency.
            Path("/proc/self/clear_refs").write_text("5")
        started = time.perf_counter()
        optimizer.zero_grad()
        loss = training_loss()
        loss.backward()
        optimizer.step()
        seconds.append(time.perf_counter() - started)
    return seconds[WARM_UP_EPOCHS:], loss.item()


def main() -> None:
    warnings.simplefilter("ignore")
    path, agent, epochs, *forms = sys.argv[1:]
    # The optimiser's first use imports a compiler, which is no part of training's memory.
    torch.optim.Adam([nn.Parameter(torch.zeros(1))]).zero_grad()
    before = peak_megabytes()
    for form in forms:
        seconds, loss = time_epochs(numpy.load(path), agent, int(epochs), form)
        print(json.dumps({"form": form, "seconds": seconds, "megabytes": peak_megabytes() - before, "loss": loss}))


if __name__ == "__main__":
    main()
