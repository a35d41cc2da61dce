//! The counts that decide how much memory and time an analysis takes. They are floats, since they are only multiplied.

use graphmoot_core::dataset::{Dataset, FeatureRows, Split, Supervision, Target, TfIdf};
use graphmoot_core::gmagent::{FeatureSource, NetworkSize, Settings};

use crate::models::built_in;

/// TF-IDF is estimated from this many texts.
const SAMPLED_TEXTS: usize = 5000;
/// With more values than this share, networks take the features as a dense matrix.
const DENSE_SHARE: f64 = 0.25;
const EMBEDDING_WIDTH: f64 = 384.0;
/// The sentence encoder reads about this much of a text.
const EMBEDDED_BYTES: usize = 1200;
/// A network's outputs are padded to a multiple of this.
const LANES: usize = 8;
/// For links, a network gives each node this many outputs.
const LINK_OUTPUTS: usize = 64;

#[derive(Default)]
pub struct GraphSize {
    pub nodes: f64,
    pub edges: f64,
    pub text_bytes: f64,
    pub embedded_bytes: f64,
    pub cases: f64,
    /// The cases that are not only context.
    pub predicted_cases: f64,
    pub classes: f64,
    pub node_types: f64,
    /// A network's, for each node.
    pub outputs: f64,
    /// How many copies of each network are trained: more than one under cross-validation.
    pub fits: f64,
    pub max_epochs: f64,
    /// Whether HGT and HINormer are trained at several sizes.
    pub tries_sizes: bool,
    /// GraphGPT's language model, as a multiple of the default one.
    pub decoder_scale: f64,
    /// 0 where nodes are classified.
    pub training_links: f64,
    /// The kinds of edge and of neighbour that nodes have, past each node's first. HGT keeps a row for each.
    pub further_relations: f64,
    pub data_features: FeatureSize,
    pub tf_idf: FeatureSize,
}

#[derive(Clone, Copy, Default)]
pub struct FeatureSize {
    /// The values that are not zero.
    pub entries: f64,
    /// A node without features adds a column of its own.
    pub columns: f64,
}

impl FeatureSize {
    pub fn is_dense(&self, nodes: f64) -> bool {
        self.entries > DENSE_SHARE * nodes * self.columns
    }

    /// Of `nodes` rows like these.
    fn of(rows: &FeatureRows, nodes: usize) -> Self {
        let scale = nodes as f64 / rows.row_count().max(1) as f64;
        let empty_rows = rows.rows().filter(|row| row.is_empty()).count();
        Self { entries: scale * rows.entry_count() as f64, columns: rows.width() as f64 + scale * empty_rows as f64 }
    }

    fn of_tf_idf(dataset: &Dataset) -> Self {
        let step = dataset.nodes.len().div_ceil(SAMPLED_TEXTS).max(1);
        let texts: Vec<&str> = dataset.nodes.iter().step_by(step).map(|node| node.text.as_str()).collect();
        Self::of(&TfIdf::of(&texts).rows(&texts), dataset.nodes.len())
    }
}

/// Each node's relations are bits of one word, so with many types two may be counted as one.
fn further_relations(dataset: &Dataset) -> usize {
    let Dataset { nodes, edges, node_types, edge_types, .. } = dataset;
    let mut relations = vec![0_u64; nodes.len()];
    for (edge, &[u, v]) in edges.iter().enumerate() {
        for (node, neighbour) in [(u, v), (v, u)] {
            let relation = edge_types.index(edge) * node_types.count() + node_types.index(neighbour.index());
            relations[node.index()] |= 1 << (relation % 64);
        }
    }
    relations.iter().map(|bits| bits.count_ones().saturating_sub(1) as usize).sum()
}

/// `None` unless the model is built in, since another's size is not known before it is loaded.
fn decoder_scale(settings: &Settings) -> Option<f64> {
    Some(built_in::cpu_bytes(settings.graphgpt_decoder())? / built_in::cpu_bytes(built_in::SMALLEST)?)
}

impl GraphSize {
    /// `features` are the data's own, which a stored data set does not carry.
    pub fn of(
        dataset: &Dataset,
        features: Option<&FeatureRows>,
        supervision: &Supervision,
        settings: &Settings,
    ) -> Self {
        let nodes = dataset.nodes.len();
        let question = &supervision.question;
        let classes = question.classes.len();
        let outputs = if question.target == Target::Link { LINK_OUTPUTS } else { classes.next_multiple_of(LANES) };
        let text_lengths = || dataset.nodes.iter().map(|node| node.text.len());
        let mut sources = settings.agents.iter().map(|&agent| settings.features_of(agent)).chain([settings.features]);
        let uses_tf_idf = sources.any(|source| source == FeatureSource::TfIdf);
        Self {
            nodes: nodes as f64,
            edges: dataset.edges.len() as f64,
            text_bytes: text_lengths().sum::<usize>() as f64,
            embedded_bytes: text_lengths().map(|length| length.min(EMBEDDED_BYTES)).sum::<usize>() as f64,
            cases: question.splits.len() as f64,
            predicted_cases: question.splits.iter().filter(|split| **split != Split::Context).count() as f64,
            classes: classes as f64,
            node_types: dataset.node_types.count() as f64,
            outputs: outputs as f64,
            fits: 1.0 + supervision.folds.len() as f64 + f64::from(settings.refits),
            max_epochs: settings.max_epochs as f64,
            tries_sizes: NetworkSize::is_chosen_on(nodes, supervision),
            decoder_scale: decoder_scale(settings).unwrap_or(1.0),
            training_links: supervision.training_links.len() as f64,
            further_relations: further_relations(dataset) as f64,
            data_features: features.map(|rows| FeatureSize::of(rows, nodes)).unwrap_or_default(),
            tf_idf: if uses_tf_idf { FeatureSize::of_tf_idf(dataset) } else { FeatureSize::default() },
        }
    }

    pub fn features(&self, source: FeatureSource) -> FeatureSize {
        match source {
            FeatureSource::Data => self.data_features,
            FeatureSource::TfIdf => self.tf_idf,
            FeatureSource::MiniLm => FeatureSize { entries: self.nodes * EMBEDDING_WIDTH, columns: EMBEDDING_WIDTH },
        }
    }
}
