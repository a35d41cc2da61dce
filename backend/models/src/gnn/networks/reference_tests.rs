//! The reference values come from PyTorch Geometric, by `tests/oracles/gnn_reference.py`.

use std::collections::HashMap;

use graphmoot_core::dataset::{Supervision, Types};
use graphmoot_core::graph::NodeId;
use tch::{Kind, Tensor};

use super::gat::Gat;
use super::gcn::Gcn;
use super::graphsage::GraphSage;
use super::hgt::{HgtLayer, TypedGraph};
use super::hinormer::TransformerLayer;
use super::network::{Network, Widths};
use super::revgnn::ReversibleStack;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::tests::lock_libtorch_seed;
use crate::gnn::weights::{Scope, Weights};
use crate::testing::{device, fixture, gap, kernel_choices, tolerance};

const TOLERANCE: f64 = 1e-4;
const WIDTHS: Widths = Widths { inputs: 6, outputs: 8 };
const NARROW: i64 = 16;

type Forward = Box<dyn Fn(&Pass, Value) -> Value>;

fn graph_of(reference: &HashMap<String, Tensor>) -> TrainingGraph {
    let types = |name: &str| Types {
        names: vec![String::new(); 2],
        members: Vec::try_from(reference[name].to_kind(Kind::Uint8)).unwrap(),
    };
    let edges = Vec::<Vec<i64>>::try_from(&reference["edges"]).unwrap();
    let edges = edges.iter().map(|ends| [NodeId(ends[0] as u32), NodeId(ends[1] as u32)]).collect();
    let supervision = Supervision { edges, edge_types: types("edge_types"), ..Supervision::default() };
    TrainingGraph { node_count: reference["node_types"].numel(), node_types: types("node_types"), supervision }
}

/// Compares the output, and the gradients of the input and of every weight, on the kernels' path and on libtorch's.
fn assert_matches(name: &str, build: impl Fn(Scope, &TrainingGraph) -> Forward) {
    let _lock = lock_libtorch_seed();
    let path = fixture(&format!("gnn/{name}.safetensors"));
    let reference = crate::files::read_tensors(&path).unwrap();
    let graph = graph_of(&reference);
    for &uses_kernels in kernel_choices() {
        let mut weights = Weights::new(device());
        let forward = build(weights.scope(name), &graph);
        for (index, weight) in weights.all.iter_mut().enumerate() {
            let expected = &reference[&format!("weight.{index}")];
            assert_eq!(weight.tensor.size(), expected.size(), "{}", weights.specs[index].name);
            weight.tensor.copy_(expected);
        }
        assert!(!reference.contains_key(&format!("weight.{}", weights.all.len())), "{name} has too few weights");

        let pass = Pass::recording(uses_kernels, None);
        let input = Value::variable(reference["input"].copy().to(device()));
        let output = forward(&pass, input.clone());
        let mut found = vec![("output".to_owned(), output.tensor.copy())];
        pass.backward(output, reference["output_gradient"].copy().to(device()));
        for (index, value) in std::iter::once(&input).chain(&weights.all).enumerate() {
            found.push((format!("gradient.{index}"), value.gradient.take().unwrap()));
        }
        for (what, tensor) in found {
            let gap = gap(&tensor, &reference[&what]);
            println!("{name} {what}: {gap:e}");
            assert!(gap < tolerance(TOLERANCE), "{name}'s {what} is off by {gap}; kernels: {uses_kernels}");
        }
    }
}

fn whole(network: impl Network + 'static) -> Forward {
    Box::new(move |pass, input| network.encode(pass, &Features::Dense(input)))
}

#[test]
fn gcn_gat_and_graphsage_are_pytorch_geometrics() {
    assert_matches("gcn", |mut weights, graph| whole(Gcn::new(&mut weights, graph, WIDTHS)));
    assert_matches("gat", |mut weights, graph| whole(Gat::new(&mut weights, graph, WIDTHS)));
    assert_matches("graphsage", |mut weights, graph| whole(GraphSage::new(&mut weights, graph, WIDTHS)));
}

#[test]
fn the_reversible_stack_is_group_add_rev() {
    assert_matches("revgnn", |weights, graph| {
        let stack = ReversibleStack::new(weights, graph, NARROW, 3);
        Box::new(move |pass, input| stack.apply(pass, input))
    });
}

#[test]
fn the_hgt_layer_is_hgt_conv() {
    assert_matches("hgt", |weights, graph| {
        let graph = TypedGraph::new(graph, device());
        let layer = HgtLayer::new(weights, &graph, NARROW);
        Box::new(move |pass, input| layer.apply(pass, &graph, &input))
    });
}

#[test]
fn hinormers_attention_is_gatv2_with_a_relational_bias() {
    assert_matches("hinormer", |weights, _| {
        let layer = TransformerLayer::new(weights, NARROW, 8);
        Box::new(move |pass, input| {
            let states = pass.libtorch([&input], |[rows]| rows.narrow(2, 0, NARROW));
            let relations = pass.libtorch([&input], |[rows]| rows.narrow(2, NARROW, 8));
            let absent = Tensor::from_slice2(&[[false, false, false, false, true]]).to(device());
            layer.apply(pass, &states, &relations, &absent, 5)
        })
    });
}
