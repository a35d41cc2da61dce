//! Converts the weights that release 0.1.0 stored, for the store's migration.
//!
//! That release wrote little-endian floats with no names or shapes: the kept epoch, and then each weight in the order
//! in which the networks made them. This file records that order and those sizes. It calls neither the networks, which
//! are free to change, nor libtorch.

use std::collections::HashSet;

use graphmoot_core::dataset::{Dataset, Supervision, Target};
use graphmoot_core::gmagent::{Agent, GnnKind, Settings};

use super::design::Design;
use super::saved_weights::{SavedWeights, WeightSpec};
use crate::error::SavedWeightsError;

const HIDDEN: i64 = 64;
/// The outputs, and HINormer's types, were padded to a multiple of this.
const PADDING: usize = 8;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ConversionError {
    #[error(
        "{}'s weights should have {fixed_bytes} bytes and {bytes_per_input} more for each input, and have {actual}",
        agent.title()
    )]
    Length { agent: Agent, fixed_bytes: usize, bytes_per_input: usize, actual: usize },
    #[error(transparent)]
    Saving(#[from] SavedWeightsError),
}

/// Gives an agent's nameless weights the safetensors form that [`crate::TrainingJob::saved`] takes.
///
/// `dataset`, `supervision` and `settings` are those of the run that trained the agent. The number of its first member's
/// inputs follows from the length of `bytes`. Only TAPE has further members, whose numbers are `further_inputs`.
pub fn convert_nameless_weights(
    agent: Agent,
    dataset: &Dataset,
    supervision: &Supervision,
    settings: &Settings,
    further_inputs: &[usize],
    bytes: &[u8],
) -> Result<Vec<u8>, ConversionError> {
    let network = ReleasedNetwork::new(agent, dataset, supervision, settings, further_inputs);
    let fixed_bytes = network.byte_count(0);
    let bytes_per_input = network.byte_count(1) - fixed_bytes;
    let input_bytes = bytes.len().saturating_sub(fixed_bytes);
    if input_bytes == 0 || !input_bytes.is_multiple_of(bytes_per_input) {
        return Err(ConversionError::Length { agent, fixed_bytes, bytes_per_input, actual: bytes.len() });
    }
    let specs = network.specs((input_bytes / bytes_per_input) as i64);
    let (floats, _) = bytes.as_chunks();
    let mut values: Vec<f32> = floats.iter().copied().map(f32::from_le_bytes).collect();
    let epoch = values.remove(0) as usize;
    Ok(SavedWeights { epoch, values }.to_safetensors(&specs, &Design::ORIGINAL)?)
}

/// All that the shapes depend on, apart from the number of the first member's inputs.
struct ReleasedNetwork {
    agent: Agent,
    fits: usize,
    further_inputs: Vec<usize>,
    predicts_links: bool,
    outputs: i64,
    node_types: usize,
    relations: i64,
    revgnn_layers: usize,
}

impl ReleasedNetwork {
    fn new(
        agent: Agent,
        dataset: &Dataset,
        supervision: &Supervision,
        settings: &Settings,
        further_inputs: &[usize],
    ) -> Self {
        let predicts_links = supervision.question.target == Target::Link;
        let padded_classes = supervision.question.classes.len().next_multiple_of(PADDING) as i64;
        Self {
            agent,
            fits: 1 + supervision.folds.len(),
            further_inputs: further_inputs.to_vec(),
            predicts_links,
            outputs: if predicts_links { HIDDEN } else { padded_classes },
            node_types: dataset.node_types.count(),
            relations: if agent.kind == GnnKind::Hgt { relation_count(dataset, supervision) } else { 0 },
            revgnn_layers: settings.revgnn_layers,
        }
    }

    /// The length of the stored bytes, with the epoch.
    fn byte_count(&self, inputs: i64) -> usize {
        let values: usize = self.specs(inputs).iter().map(WeightSpec::value_count).sum();
        (1 + values) * size_of::<f32>()
    }

    fn specs(&self, inputs: i64) -> Vec<WeightSpec> {
        let mut members = vec![self.member(inputs)];
        members.extend(self.further_inputs.iter().map(|&inputs| self.member(inputs as i64)));
        let mut specs = Vec::new();
        for fit in 0..self.fits {
            for (number, member) in members.iter().enumerate() {
                for WeightSpec { name, shape } in &member.specs {
                    specs.push(WeightSpec { name: format!("fit{fit}.member{number}.{name}"), shape: shape.clone() });
                }
            }
        }
        specs
    }

    fn member(&self, inputs: i64) -> SpecList {
        let mut list = SpecList::default();
        let outputs = self.outputs;
        match self.agent.kind {
            GnnKind::Gcn | GnnKind::Mlp | GnnKind::Appnp | GnnKind::Tape => {
                list.linear("layer1", inputs, HIDDEN);
                list.linear("layer2", HIDDEN, outputs);
            }
            GnnKind::Gat => {
                list.gat_layer("layer1", inputs, HIDDEN);
                list.gat_layer("layer2", HIDDEN, outputs);
            }
            GnnKind::GraphSage => {
                list.sage_layer("layer1", inputs, HIDDEN);
                list.sage_layer("layer2", HIDDEN, outputs);
            }
            GnnKind::Sgc | GnnKind::Logreg => list.linear("output", inputs, outputs),
            // The last two are newer than nameless weights.
            GnnKind::Lp | GnnKind::Sehgnn | GnnKind::GraphGpt => {}
            GnnKind::RevGnn => {
                list.linear("input", inputs, HIDDEN);
                list.reversible_stack(self.revgnn_layers);
                list.layer_norm("norm", HIDDEN);
                list.linear("output", HIDDEN, outputs);
            }
            GnnKind::Hgt => {
                list.linear("input", inputs, HIDDEN);
                list.hgt_layer("layer1", self.node_types as i64, self.relations);
                list.layer_norm("norm1", HIDDEN);
                list.hgt_layer("layer2", self.node_types as i64, self.relations);
                list.layer_norm("norm2", HIDDEN);
                list.linear("output", HIDDEN, outputs);
            }
            GnnKind::Hinormer => {
                let type_width = self.node_types.next_multiple_of(PADDING) as i64;
                list.linear("input", inputs, HIDDEN);
                list.relation_layer("relation1", type_width);
                list.relation_layer("relation2", type_width);
                list.transformer_layer("transformer1", type_width);
                list.transformer_layer("transformer2", type_width);
                list.linear("output", HIDDEN, outputs);
            }
        }
        if self.predicts_links {
            list.linear("link_head", HIDDEN, 1);
        }
        list
    }
}

/// HGT had weights for each source type, edge type and target type that occur together, and for one at least.
fn relation_count(dataset: &Dataset, supervision: &Supervision) -> i64 {
    let mut relations = HashSet::new();
    for (edge, ends) in supervision.edges.iter().enumerate() {
        let edge_type = supervision.edge_types.index(edge);
        let [first_type, second_type] = ends.map(|node| dataset.node_types.index(node.index()));
        relations.insert((first_type, edge_type, second_type));
        relations.insert((second_type, edge_type, first_type));
    }
    relations.len().max(1) as i64
}

#[derive(Default)]
struct SpecList {
    specs: Vec<WeightSpec>,
}

impl SpecList {
    fn add(&mut self, layer: &str, name: &str, shape: &[i64]) {
        self.specs.push(WeightSpec { name: format!("{layer}.{name}"), shape: shape.to_vec() });
    }

    fn linear(&mut self, layer: &str, inputs: i64, outputs: i64) {
        self.add(layer, "weight", &[inputs, outputs]);
        self.add(layer, "bias", &[outputs]);
    }

    fn layer_norm(&mut self, layer: &str, width: i64) {
        self.add(layer, "scale", &[width]);
        self.add(layer, "shift", &[width]);
    }

    fn gat_layer(&mut self, layer: &str, inputs: i64, outputs: i64) {
        self.add(layer, "weight", &[inputs, outputs]);
        self.add(layer, "source_attention", &[outputs]);
        self.add(layer, "target_attention", &[outputs]);
        self.add(layer, "bias", &[outputs]);
    }

    fn sage_layer(&mut self, layer: &str, inputs: i64, outputs: i64) {
        self.linear(&format!("{layer}.neighbours"), inputs, outputs);
        self.add(layer, "own.weight", &[inputs, outputs]);
    }

    fn reversible_stack(&mut self, layers: usize) {
        let half = HIDDEN / 2;
        for block in 1..=2 * layers {
            self.layer_norm(&format!("stack.block{block}.norm"), half);
            self.sage_layer(&format!("stack.block{block}.convolution"), half, half);
        }
    }

    fn hgt_layer(&mut self, layer: &str, node_types: i64, relations: i64) {
        const HEADS: i64 = 8;
        for projection in ["key", "query", "value", "output"] {
            self.add(layer, &format!("{projection}.weight"), &[node_types, HIDDEN, HIDDEN]);
            self.add(layer, &format!("{projection}.bias"), &[node_types, HIDDEN]);
        }
        let by_relation = [relations, HEADS, HIDDEN / HEADS, HIDDEN / HEADS];
        self.add(layer, "key_relations", &by_relation);
        self.add(layer, "value_relations", &by_relation);
        self.add(layer, "priors", &[relations, HEADS]);
        self.add(layer, "skips", &[node_types]);
    }

    fn relation_layer(&mut self, layer: &str, type_width: i64) {
        self.linear(&format!("{layer}.linear"), type_width, type_width);
        self.add(layer, "type_scales", &[type_width, 1]);
    }

    fn transformer_layer(&mut self, layer: &str, type_width: i64) {
        const HEADS: i64 = 2;
        self.add(layer, "target.weight", &[HIDDEN, HIDDEN]);
        self.add(layer, "source.weight", &[HIDDEN, HIDDEN]);
        self.add(layer, "output.weight", &[HIDDEN, HIDDEN]);
        self.add(layer, "attention", &[HEADS, HIDDEN / HEADS]);
        self.add(layer, "relation_query.weight", &[type_width, HEADS * type_width]);
        self.add(layer, "relation_key.weight", &[type_width, HEADS * type_width]);
        self.layer_norm(&format!("{layer}.norm"), HIDDEN);
    }
}
