//! What one agent is to be trained on.

use std::sync::Arc;

use graphmoot_core::dataset::{Answer, CaseId, FeatureRows, Target};
use graphmoot_core::gmagent::Agent;
use tch::Device;

use super::TrainingGraph;
use super::inputs::Features;

/// Under self-training's strong weight decay, a network on rows as short as TF-IDF's would learn nothing.
const SELF_TRAINING_ROW_LENGTH: f32 = 8.0;

#[derive(Clone)]
pub struct TrainingJob {
    pub agent: Agent,
    pub graph: Arc<TrainingGraph>,
    /// A network is trained on each, and their logits are averaged. Only TAPE has more than one.
    pub features: Vec<Arc<FeatureRows>>,
    /// A row of features for each class. Each is trained on as one more node of that class, with no edges.
    pub class_examples: Option<FeatureRows>,
    /// Whether the networks also learn from their own confident predictions.
    pub self_trains: bool,
    pub seed: u64,
    pub max_epochs: usize,
    pub revgnn_layers: usize,
    /// What [`super::Trainer::finish`] gave for the same job, to be used in place of training.
    pub saved: Option<Vec<u8>>,
    /// Where the graph was changed since: then `saved` must fit, and nothing is trained or fitted again.
    pub frozen: Option<Frozen>,
}

#[derive(Clone)]
pub struct Frozen {
    /// Those that the agent was trained on.
    pub features: Arc<FeatureRows>,
    pub scaling: Option<[f64; 2]>,
}

impl TrainingJob {
    /// Takes the features out, in the form that networks read. Any class examples become the graph's last nodes.
    pub(super) fn take_features(&mut self, device: Device) -> Vec<Features> {
        let has_one_label = self.graph.supervision.question.target == Target::OneLabel;
        let examples = self.class_examples.take().filter(|_| has_one_label);
        if let Some(examples) = &examples {
            self.add_example_nodes(examples.row_count());
        }
        let sparse_length = self.self_trains.then_some(SELF_TRAINING_ROW_LENGTH);
        let convert = |rows: Arc<FeatureRows>| {
            let trained_on = self.frozen.as_ref().map_or(&rows, |frozen| &frozen.features);
            let Some(examples) = &examples else { return Features::new(&rows, trained_on, sparse_length, device) };
            let mut extended = FeatureRows::clone(&rows);
            examples.rows().for_each(|row| extended.push(row.iter().copied()));
            Features::new(&extended, trained_on, sparse_length, device)
        };
        std::mem::take(&mut self.features).into_iter().map(convert).collect()
    }

    fn add_example_nodes(&mut self, classes: usize) {
        let graph = Arc::make_mut(&mut self.graph);
        for class in 0..classes {
            graph.supervision.train.push((CaseId(graph.node_count as u32), Answer::of([class])));
            graph.node_count += 1;
        }
    }
}
