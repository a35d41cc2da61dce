//! What one agent is to be trained on.

use std::sync::Arc;

use graphmoot_core::dataset::{Answer, CaseId, FeatureRows, Target};
use graphmoot_core::gmagent::{Agent, EXAMPLES_A_CLASS_NAME, FeatureSource};
use tch::Device;

use super::design::Design;
use super::features::{Features, SparseScaling};
use super::graph::TrainingGraph;
use super::networks::prepare_features;
use crate::files::ModelFiles;

/// Under self-training's strong weight decay, a network on rows as short as TF-IDF's would learn nothing.
const SELF_TRAINING_ROW_LENGTH: f32 = 8.0;

#[derive(Clone)]
pub struct TrainingJob {
    pub agent: Agent,
    pub graph: Arc<TrainingGraph>,
    /// Where the first of `features` comes from. The agent names it only if it differs from the analysis's.
    pub feature_source: FeatureSource,
    /// A network is trained on each, and their logits are averaged. Only TAPE has more than one.
    pub features: Vec<Arc<FeatureRows>>,
    /// A row of features for each class. Each is trained on as further nodes of that class, with no edges.
    pub class_examples: Option<FeatureRows>,
    /// Whether the networks also learn from their own confident predictions.
    pub self_trains: bool,
    /// Whether a further network learns the held-out labels too, and predicts the unlabelled nodes.
    pub refits: bool,
    /// Whether links are learnt while they are hidden, and scored also by the paths between their ends.
    pub reads_paths: bool,
    pub seed: u64,
    pub max_epochs: usize,
    pub revgnn_layers: usize,
    /// Saved weights bring their own.
    pub design: Design,
    /// Only GraphGPT has it.
    pub language: Option<Arc<LanguageInput>>,
    /// The safetensors that the same job gave before, to be used in place of training.
    pub saved: Option<Vec<u8>>,
    /// Set where the graph has changed since. Then `saved` must fit, and nothing is trained or calibrated again.
    pub frozen: Option<Frozen>,
}

/// GraphGPT's language model, and what it reads.
pub struct LanguageInput {
    pub decoder: ModelFiles,
    /// By node.
    pub texts: Vec<String>,
}

/// What a trained agent keeps from its original graph when it predicts a changed one.
#[derive(Clone)]
pub struct Frozen {
    /// The features that it was trained on, which decide how the new ones are scaled.
    pub features: Arc<FeatureRows>,
    /// The slope and the intercept for its logits.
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
        if self.reads_paths {
            // The link decoder keeps the rows as they came, and each epoch's graph needs them prepared anew.
            return self.features.iter().map(|rows| self.convert(rows, None, device)).collect();
        }
        let all_rows = std::mem::take(&mut self.features);
        let converted = all_rows.into_iter().map(|rows| self.convert(&rows, examples.as_ref(), device));
        converted.map(|features| prepare_features(self.agent.kind, &self.graph, features)).collect()
    }

    fn convert(&self, rows: &FeatureRows, class_examples: Option<&FeatureRows>, device: Device) -> Features {
        let trained_on = self.frozen.as_ref().map_or(rows, |frozen| &frozen.features);
        let row_length = self.self_trains.then_some(SELF_TRAINING_ROW_LENGTH);
        let scaling = SparseScaling { row_length, clips_outliers: self.design.clips_outliers };
        let Some(examples) = class_examples else { return Features::new(rows, trained_on, scaling, device) };
        let mut extended = rows.clone();
        for example in examples.rows() {
            for _ in 0..EXAMPLES_A_CLASS_NAME {
                extended.push(example.iter().copied());
            }
        }
        Features::new(&extended, trained_on, scaling, device)
    }

    fn add_example_nodes(&mut self, classes: usize) {
        let graph = Arc::make_mut(&mut self.graph);
        for class in (0..classes).flat_map(|class| [class; EXAMPLES_A_CLASS_NAME]) {
            graph.supervision.train.push((CaseId(graph.node_count as u32), Answer::of([class])));
            graph.node_count += 1;
        }
    }
}
