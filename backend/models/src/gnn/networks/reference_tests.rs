//! The reference values come from PyTorch Geometric, by `tests/oracles/gnn_reference.py`.

use std::collections::HashMap;
use std::path::Path;

use graphmoot_core::dataset::{Supervision, Types};
use graphmoot_core::graph::NodeId;
use tch::{Device, Kind};

use super::*;
use crate::gnn::TrainingGraph;

const TOLERANCE: f64 = 1e-4;
const SIZES: [i64; 2] = [6, 8];
const NARROW: i64 = 16;

type Forward = Box<dyn Fn(&Pass, Value) -> Value>;

/// Compares the output, and the gradients of the input and of every weight, on the kernels' path and on libtorch's.
fn assert_matches(name: &str, build: impl Fn(&mut Weights, &TrainingGraph) -> Forward) {
    let _turn = crate::gnn::tests::alone();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/fixtures/gnn/{name}.safetensors"));
    let reference: HashMap<String, Tensor> = Tensor::read_safetensors(path).unwrap().into_iter().collect();
    let types = |name: &str| Types {
        names: vec![String::new(); 2],
        members: Vec::try_from(reference[name].to_kind(Kind::Uint8)).unwrap(),
    };
    let edges = Vec::<Vec<i64>>::try_from(&reference["edges"])
        .unwrap()
        .iter()
        .map(|ends| [0, 1].map(|end| NodeId(ends[end] as u32)))
        .collect();
    let supervision = Supervision { edges, edge_types: types("edge_types"), ..Supervision::default() };
    let graph =
        TrainingGraph { node_count: reference["node_types"].numel(), node_types: types("node_types"), supervision };
    for uses_kernels in [true, false] {
        let mut weights = Weights::new(Device::Cpu);
        let forward = build(&mut weights, &graph);
        for (index, weight) in weights.all.iter_mut().enumerate() {
            assert_eq!(weight.tensor.size(), reference[&format!("weight.{index}")].size());
            weight.tensor.copy_(&reference[&format!("weight.{index}")]);
        }
        let pass = Pass::recording(uses_kernels, None);
        let input = Value::variable(reference["input"].copy());
        let output = forward(&pass, input.clone());
        let mut found = vec![("output".to_owned(), output.tensor.copy())];
        pass.backward(output, reference["output_gradient"].copy());
        let gradients = [&input].into_iter().chain(&weights.all).map(|value| value.gradient.take().unwrap());
        found.extend(gradients.enumerate().map(|(index, gradient)| (format!("gradient.{index}"), gradient)));
        assert!(!reference.contains_key(&format!("weight.{}", weights.all.len())));
        for (what, tensor) in found {
            let gap = (tensor - &reference[&what]).abs().max().double_value(&[]);
            println!("{name} {what}: {gap:e}");
            assert!(gap < TOLERANCE, "{name}'s {what} is off by {gap}; kernels: {uses_kernels}");
        }
    }
}

fn whole(network: impl Network + 'static) -> Forward {
    Box::new(move |pass, input| network.encode(pass, &Features::Dense(input)))
}

#[test]
fn gcn_gat_and_graphsage_are_pytorch_geometrics() {
    assert_matches("gcn", |weights, graph| whole(gcn::Gcn::new(weights, graph, SIZES)));
    assert_matches("gat", |weights, graph| whole(gat::Gat::new(weights, graph, SIZES)));
    assert_matches("graphsage", |weights, graph| whole(graphsage::GraphSage::new(weights, graph, SIZES)));
}

#[test]
fn the_reversible_stack_is_group_add_rev() {
    assert_matches("revgnn", |weights, graph| {
        let stack = revgnn::ReversibleStack::new(weights, graph, NARROW, 3);
        Box::new(move |pass, input| stack.apply(pass, input))
    });
}

#[test]
fn the_hgt_layer_is_hgt_conv() {
    assert_matches("hgt", |weights, graph| {
        let graph = hgt::TypedGraph::new(graph, Device::Cpu);
        let layer = hgt::HgtLayer::new(weights, &graph, NARROW);
        Box::new(move |pass, input| layer.apply(pass, &graph, &input))
    });
}

#[test]
fn hinormers_attention_is_gatv2_with_a_relational_bias() {
    assert_matches("hinormer", |weights, _| {
        let layer = hinormer::TransformerLayer::new(weights, NARROW, 8);
        Box::new(move |pass, input| {
            let [states, relations] = [(0, NARROW), (NARROW, 8)]
                .map(|(start, width)| pass.libtorch([&input], |[rows]| rows.narrow(2, start, width)));
            layer.apply(pass, [&states, &relations], &Tensor::from_slice2(&[[false, false, false, false, true]]), 5)
        })
    });
}
