//! Estimates an analysis's peak memory and its time from the size of its graph, before anything is trained.
//!
//! The figures here were measured with those in `network_cost.rs`.

use std::collections::BTreeSet;

use graphmoot_core::api::TrainingEstimate;
use graphmoot_core::gmagent::{Agent, FeatureSource, GnnKind, Settings};

use super::graph_size::GraphSize;
use super::network_cost;

/// For freed memory that the allocator keeps, and for graphs that are unlike the measured ones.
const MARGIN: f64 = 1.1;
/// The allocator keeps only small blocks, and a large graph has few of those.
const MAX_KEPT_BYTES: f64 = 300e6;
const PROGRAM_BYTES: f64 = 170e6;
const ENCODER_BYTES: f64 = 150e6;
/// One epoch on links scores at most this many, and as many pairs that are not links.
const MAX_BATCH_LINKS: f64 = 50_000.0;
/// Where links are hidden in turn, an epoch scores as many pairs as it otherwise would for this many links.
const MAX_HIDDEN_BATCH_LINKS: f64 = 8200.0;
/// Missing links are sought among this many pairs for each node, up to the limit.
const CANDIDATES_A_NODE: f64 = 24.0;
const MAX_CANDIDATES: f64 = 600_000.0;
/// Past this many nodes, less and less of the graph fits in the processor's cache.
const MEASURED_NODES: f64 = 60_000.0;

#[derive(Clone, Copy)]
pub enum Processor {
    Cpu {
        cores: usize,
    },
    /// Its own memory is not estimated. Running out of it fails the run with a reason, and kills nothing.
    Gpu,
}

#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub size: &'a GraphSize,
    pub settings: &'a Settings,
    pub processor: Processor,
    /// The local language models, which stay loaded while the agents are trained.
    pub model_bytes: f64,
}

impl Estimator<'_> {
    /// `trained` is how many of the agents the run has already.
    pub fn estimate(&self, trained: usize) -> TrainingEstimate {
        let memory_bytes = self.peak_bytes(&self.settings.agents, trained) as u64;
        let seconds = match self.processor {
            Processor::Cpu { cores } => Some(self.seconds(self.settings.agents.iter().skip(trained).copied(), cores)),
            Processor::Gpu => None,
        };
        TrainingEstimate { memory_bytes, model_bytes: self.model_bytes as u64, seconds }
    }

    /// Agents are trained one after another, and each leaves its predictions and its features behind.
    pub fn peak_bytes(&self, agents: &[Agent], trained: usize) -> f64 {
        let mut sources = BTreeSet::new();
        let mut peak = self.held_bytes(agents);
        for (number, &agent) in agents.iter().enumerate().skip(trained) {
            sources.insert(self.settings.features_of(agent));
            let features: f64 = sources.iter().map(|&source| self.feature_bytes(source)).sum();
            peak = peak
                .max(self.held_bytes(&agents[..number]) + features + self.training_bytes(agent) + self.ranking_bytes());
        }
        self.model_bytes + MARGIN * peak
    }

    /// What the process holds between two agents, without features and language models.
    pub fn held_bytes(&self, trained: &[Agent]) -> f64 {
        let GraphSize { nodes, edges, text_bytes, cases, classes, .. } = *self.size;
        let data = 800.0 * nodes + 30.0 * edges + 4.0 * text_bytes + 200.0 * cases;
        let predictions = |agent: &Agent| {
            let attention = if agent.kind == GnnKind::Gat { 8.0 * edges } else { 0.0 };
            cases * (48.0 + 4.0 * classes) + attention
        };
        PROGRAM_BYTES + data + trained.iter().map(predictions).sum::<f64>()
    }

    fn feature_bytes(&self, source: FeatureSource) -> f64 {
        let entries = self.size.features(source).entries;
        match source {
            // Also as they were read from the files, or from the cache.
            FeatureSource::Data => 16.0 * entries,
            FeatureSource::MiniLm => ENCODER_BYTES + 12.5 * entries,
            FeatureSource::TfIdf => 8.0 * entries,
        }
    }

    fn training_bytes(&self, agent: Agent) -> f64 {
        let size = self.size;
        // The copies on the way from logits to stored probabilities.
        let predicting = 19.0 * size.cases * size.classes;
        let features = size.features(self.settings.features_of(agent));
        let input =
            if features.is_dense(size.nodes) { 8.0 * size.nodes * features.columns } else { 26.0 * features.entries };
        if matches!(self.processor, Processor::Gpu) {
            return input + predicting;
        }
        let network = network_cost::bytes(agent.kind).on(size) + 3000.0 * self.batch_links();
        let relations = if agent.kind == GnnKind::Hgt { 3000.0 * size.further_relations } else { 0.0 };
        // Each fit has its own copy of the graph, and each weight a gradient, Adam's moments and a snapshot.
        let further_fits = (size.fits - 1.0) * (100.0 * size.nodes + 32.0 * size.edges);
        let weights = 22.0 * self.weight_count(agent) * size.fits;
        // Training ends before predicting starts, but not all that it frees goes back to the system.
        let training = network + relations + self.hiding_bytes(agent);
        let kept = training.min(predicting).min(MAX_KEPT_BYTES);
        input + further_fits + weights + training.max(predicting) + kept
    }

    /// Each epoch has a copy of the graph without its hidden links.
    fn hiding_bytes(&self, agent: Agent) -> f64 {
        let by_edge = if agent.kind == GnnKind::Hgt { 200.0 } else { 100.0 };
        let features = self.size.features(self.settings.features_of(agent));
        let words = if features.is_dense(self.size.nodes) { 0.0 } else { 16.0 * features.entries };
        if self.settings.reads_paths { 60.0 * self.size.nodes + by_edge * self.size.edges + words } else { 0.0 }
    }

    /// Scoring the candidates for missing links, and keeping every agent's scores.
    fn ranking_bytes(&self) -> f64 {
        (300.0 + 56.0 * self.settings.agents.len() as f64) * self.candidates()
    }

    fn candidates(&self) -> f64 {
        if self.size.training_links > 0.0 { (CANDIDATES_A_NODE * self.size.nodes).min(MAX_CANDIDATES) } else { 0.0 }
    }

    fn weight_count(&self, agent: Agent) -> f64 {
        let columns = self.size.features(self.settings.features_of(agent)).columns;
        columns * network_cost::weights_a_column(agent.kind, self.size)
    }

    fn batch_links(&self) -> f64 {
        self.size.training_links.min(if self.settings.reads_paths { MAX_HIDDEN_BATCH_LINKS } else { MAX_BATCH_LINKS })
    }

    /// If no agent stops early, and nothing is cached.
    fn seconds(&self, agents: impl Iterator<Item = Agent>, cores: usize) -> f64 {
        let size = self.size;
        let cache_slowdown = (size.nodes / MEASURED_NODES).max(1.0).powf(0.2);
        let epochs = self.settings.max_epochs as f64 * size.fits;
        let mut parallel = 0.0;
        let mut serial = 0.0;
        let mut embeds_texts = false;
        for agent in agents {
            parallel += epochs * cache_slowdown * self.epoch_nanoseconds(agent);
            // Preparing the graph, storing the predictions, and reporting on them.
            serial += size.cases * (10_000.0 + 100.0 * size.classes) + 700.0 * size.edges;
            serial += 5000.0 * self.candidates();
            if self.settings.reads_paths {
                // Each epoch builds its graph, and counts its pairs' paths.
                serial += epochs * (200.0 * size.edges + 4000.0 * self.batch_links());
            }
            embeds_texts |= self.settings.features_of(agent) == FeatureSource::MiniLm;
        }
        if embeds_texts {
            parallel += 100_000.0 * size.embedded_bytes;
        }
        // The cores share one memory, so each adds less than the one before.
        let speedup = (cores as f64).powf(0.7);
        (serial + parallel / speedup) / 1e9
    }

    fn epoch_nanoseconds(&self, agent: Agent) -> f64 {
        let size = self.size;
        let features = size.features(self.settings.features_of(agent));
        let input =
            if features.is_dense(size.nodes) { 10.0 * size.nodes * features.columns } else { 48.0 * features.entries };
        let network = network_cost::nanoseconds(agent.kind, self.settings.revgnn_layers).on(size);
        input + network + 16.0 * self.weight_count(agent) + 5400.0 * self.batch_links()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use graphmoot_core::dataset::Dataset;
    use graphmoot_core::gmagent::Options;

    use super::*;
    use crate::runs::analysis::graph_size::FeatureSize;

    /// As the measured graphs were: each node has a label, and eight words out of 5,000.
    pub fn size(nodes: f64, edges: f64, classes: f64) -> GraphSize {
        let tf_idf = FeatureSize { entries: 8.0 * nodes, columns: 5000.0 };
        let text_bytes = 46.0 * nodes;
        let outputs = classes;
        GraphSize { nodes, edges, text_bytes, cases: nodes, classes, outputs, fits: 1.0, tf_idf, ..Default::default() }
    }

    pub fn settings(agents: &str) -> Settings {
        let agents = agents.split(',').map(|agent| agent.parse().unwrap()).collect();
        Options { agents, ..Options::default() }.settings(&Dataset::default()).unwrap()
    }

    fn estimate(size: &GraphSize, agents: &str, trained: usize) -> TrainingEstimate {
        let processor = Processor::Cpu { cores: 2 };
        Estimator { size, settings: &settings(agents), processor, model_bytes: 0.0 }.estimate(trained)
    }

    #[test]
    fn the_estimate_is_a_little_above_the_measured_peaks() {
        let up_to_hgt = "mlp,gcn,gat,graphsage,appnp,sgc,revgnn,hgt";
        let measured = [
            (size(60e3, 180e3, 8.0), "mlp,gcn", 329e6),
            (size(60e3, 180e3, 8.0), up_to_hgt, 856e6),
            (size(60e3, 1080e3, 8.0), "mlp,gcn,gat", 999e6),
            (size(60e3, 180e3, 104.0), "mlp,gcn,gat,graphsage,appnp", 1064e6),
            (size(640e3, 1920e3, 8.0), "gcn", 2077e6),
            (size(640e3, 1920e3, 8.0), "gcn,gat,mlp", 3204e6),
        ];
        for (size, agents, peak) in measured {
            let ratio = estimate(&size, agents, 0).memory_bytes as f64 / peak;
            assert!((1.0..1.3).contains(&ratio), "{agents} on {} nodes: {ratio}", size.nodes);
        }
    }

    #[test]
    fn a_resumed_run_needs_nothing_for_training_the_agents_that_it_has() {
        let size = size(640e3, 1920e3, 8.0);
        let whole = estimate(&size, "hgt,mlp", 0);
        let rest = estimate(&size, "hgt,mlp", 1);
        assert!(rest.memory_bytes < whole.memory_bytes / 2);
        assert_eq!(rest.seconds, estimate(&size, "mlp", 0).seconds);
    }
}
