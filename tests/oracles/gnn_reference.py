"""Writes the outputs and gradients that the GNN layers are tested against, as PyTorch Geometric computes them.

Each file has the weights in Graphmoot's order and layout: matrices are inputs by outputs, and heads vary fastest.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch_geometric
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu
from torch_geometric import nn as pyg

FIXTURES = Path(__file__).parent.parent / "fixtures" / "gnn"
NODES, INPUTS, HIDDEN, OUTPUTS, HEADS, NARROW = 20, 6, 64, 8, 8, 16
# Gives the weights as Graphmoot holds them, from a function that takes a parameter's value or else its gradient.
Layout = Callable[[Callable[[Tensor], Tensor]], list[Tensor]]

torch.manual_seed(0)
# The last node has no edge.
EDGES = torch.combinations(torch.arange(NODES - 1))[torch.randperm(171)[:40]]
NODE_TYPES, EDGE_TYPES = torch.randint(2, (NODES,)), torch.randint(2, (len(EDGES),))
ARCS = torch.cat([EDGES, EDGES.flip(1)]).T


def heads_fastest(width: int) -> Tensor:
    return torch.arange(width).view(HEADS, -1).T.flatten()


def write(name: str, modules: list[Any], shape: list[int], forward: Callable[[Tensor], Tensor], layout: Layout) -> None:
    # Biases start at zero and norms at one, which would hide a layer that ignores them.
    for weight in nn.ModuleList(modules).parameters():
        nn.init.normal_(weight, std=0.3)
    given = torch.randn(shape, requires_grad=True)
    output = forward(given)
    tensors = {"input": given, "output": output.clone(), "output_gradient": torch.randn(output.shape)}
    output.backward(tensors["output_gradient"])
    tensors |= {"edges": EDGES, "node_types": NODE_TYPES, "edge_types": EDGE_TYPES}
    tensors |= {f"weight.{index}": weight for index, weight in enumerate(layout(lambda weight: weight))}
    gradients = [given.grad, *layout(lambda weight: weight.grad)]
    tensors |= {f"gradient.{index}": gradient for index, gradient in enumerate(gradients)}
    made_with = f"torch_geometric {torch_geometric.__version__}, torch {torch.__version__}"
    copies = {key: tensor.detach().contiguous().clone() for key, tensor in tensors.items()}
    save_file(copies, FIXTURES / f"{name}.safetensors", {"made_with": made_with})


def two_layers(name: str, layers: list[Any], activation: Callable[[Tensor], Tensor], layout: Layout) -> None:
    write(name, layers, [NODES, INPUTS], lambda rows: layers[1](activation(layers[0](rows, ARCS)), ARCS), layout)


def sage_weights(layer: Any, part: Callable[[Tensor], Tensor]) -> list[Tensor]:
    return [part(layer.lin_l.weight).T, part(layer.lin_l.bias), part(layer.lin_r.weight).T]


def gcn_gat_and_graphsage() -> None:
    gcn = [pyg.GCNConv(INPUTS, HIDDEN), pyg.GCNConv(HIDDEN, OUTPUTS)]
    two_layers("gcn", gcn, torch.relu, lambda part: [w for c in gcn for w in (part(c.lin.weight).T, part(c.bias))])
    sage = [pyg.SAGEConv(INPUTS, HIDDEN), pyg.SAGEConv(HIDDEN, OUTPUTS)]
    two_layers("graphsage", sage, torch.relu, lambda part: [w for c in sage for w in sage_weights(c, part)])
    gat, order = [pyg.GATConv(INPUTS, HIDDEN // HEADS, HEADS), pyg.GATConv(HIDDEN, OUTPUTS)], heads_fastest(HIDDEN)

    def layout(part: Callable[[Tensor], Tensor]) -> list[Tensor]:
        first, second = ([part(vector).flatten() for vector in (c.att_src, c.att_dst, c.bias)] for c in gat)
        projections = [part(layer.lin.weight).T for layer in gat]
        return [projections[0][:, order], *(vector[order] for vector in first), projections[1][order], *second]

    two_layers("gat", gat, elu, layout)


def revgnn() -> None:
    def block() -> Any:
        steps = [(nn.LayerNorm(NARROW // 2), "x -> x"), nn.ReLU()]
        return pyg.Sequential("x, arcs", [*steps, (pyg.SAGEConv(NARROW // 2, NARROW // 2), "x, arcs -> x")])

    layers = [pyg.GroupAddRev(nn.ModuleList([block(), block()])) for _ in range(3)]

    def forward(rows: Tensor) -> Tensor:
        # A reversible layer frees its input's memory.
        rows = rows * 1
        for layer in layers:
            rows = layer(rows, ARCS)
        return rows

    def layout(part: Callable[[Tensor], Tensor]) -> list[Tensor]:
        blocks = [block for layer in layers for block in layer.convs]
        return [w for b in blocks for w in (part(b[0].weight), part(b[0].bias), *sage_weights(b[2], part))]

    write("revgnn", layers, [NODES, NARROW], forward, layout)


def hgt() -> None:
    arc_types = torch.stack([NODE_TYPES[ARCS[0]], EDGE_TYPES.repeat(2), NODE_TYPES[ARCS[1]]], 1)
    members = {f"n{kind}": NODE_TYPES.eq(kind).nonzero().flatten() for kind in range(2)}
    place = torch.zeros(NODES, dtype=torch.long)
    for nodes in members.values():
        place[nodes] = torch.arange(len(nodes))
    arcs = {
        (f"n{row[0]}", f"e{row[1]}", f"n{row[2]}"): place[ARCS[:, (arc_types == row).all(1)]]
        for row in arc_types.unique(dim=0)
    }
    layer, order = pyg.HGTConv(NARROW, NARROW, (list(members), list(arcs)), HEADS), heads_fastest(NARROW)

    def forward(rows: Tensor) -> Tensor:
        by_type = layer({kind: rows[nodes] for kind, nodes in members.items()}, arcs)
        return torch.cat([by_type[kind] for kind in members])[torch.cat(list(members.values())).argsort()]

    def layout(part: Callable[[Tensor], Tensor]) -> list[Tensor]:
        def by_type(linear: Any) -> tuple[Tensor, Tensor]:
            weights = torch.stack([part(linear.lins[kind].weight).T for kind in members])
            return weights, torch.stack([part(linear.lins[kind].bias) for kind in members])

        (weights, biases), (output, output_bias) = by_type(layer.kqv_lin), by_type(layer.out_lin)
        projections = [w[..., third * NARROW + order] for third in range(3) for w in (weights, biases)]
        relations = [part(own.weight).unflatten(0, (HEADS, -1)).transpose(0, 1) for own in (layer.k_rel, layer.v_rel)]
        priors = torch.cat([part(layer.p_rel["__".join(relation)]) for relation in arcs])
        skips = torch.cat([part(layer.skip[kind]) for kind in members])
        return [*projections, output[:, order], output_bias, *relations, priors, skips]

    write("hgt", [layer], [NODES, NARROW], forward, layout)


def hinormer() -> None:
    """One transformer layer on a context of five nodes, the last of which is absent.

    PyTorch Geometric has no HINormer. This is the paper's formula, which without its bias must be GATv2Conv.
    """
    heads, types, present = 2, 8, 4
    gatv2 = pyg.GATv2Conv(NARROW, NARROW // heads, heads, add_self_loops=False, bias=False)
    output, norm = nn.Linear(NARROW, NARROW, bias=False), nn.LayerNorm(NARROW)
    queries, keys = (nn.Linear(types, heads * types, bias=False) for _ in range(2))

    def attend(states: Tensor, relations: Tensor, bias_weight: float) -> Tensor:
        asking, asked = (own(states).unflatten(1, (heads, -1)) for own in (gatv2.lin_r, gatv2.lin_l))
        scores = (leaky_relu(asking[:, None] + asked[None], 0.2) * gatv2.att).sum(-1)
        query, key = (own(relations).unflatten(1, (heads, -1)) for own in (queries, keys))
        scores = scores + bias_weight * torch.einsum("ihd,jhd->ijh", query, key)
        return torch.einsum("ijh,jhd->ihd", scores[:, :present].softmax(1), asked[:present]).flatten(1)

    def forward(rows: Tensor) -> Tensor:
        states, relations = rows[0].split([NARROW, types], 1)
        arcs = torch.cartesian_prod(torch.arange(present), torch.arange(present + 1)).T
        torch.testing.assert_close(attend(states, relations, 0.0), gatv2(states, arcs))
        return norm(states + output(attend(states, relations, 0.1)))[None]

    def layout(part: Callable[[Tensor], Tensor]) -> list[Tensor]:
        matrices = [part(own.weight).T for own in (gatv2.lin_r, gatv2.lin_l, output, queries, keys)]
        return [*matrices[:3], part(gatv2.att)[0], *matrices[3:], part(norm.weight), part(norm.bias)]

    write("hinormer", [gatv2, output, norm, queries, keys], [1, present + 1, NARROW + types], forward, layout)


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    gcn_gat_and_graphsage()
    revgnn()
    hgt()
    hinormer()
