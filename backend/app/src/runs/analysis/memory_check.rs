//! Refuses an analysis that cannot fit in memory, which the kernel would otherwise kill without a word.

use std::collections::BTreeSet;
use std::num::NonZero;

use graphmoot_core::api::TrainingEstimate;
use graphmoot_core::gmagent::{Agent, AnalysisSpec, GnnKind};
use graphmoot_core::wording::{gigabytes, listed};

use super::estimate::{Estimator, Processor};
use super::graph_size::GraphSize;
use crate::memory;
use crate::models::{built_in, torch};
use crate::refusal::Refusal;

/// The networks that need the least memory.
const LIGHT_AGENTS: [Agent; 2] = [Agent::plain(GnnKind::Gcn), Agent::plain(GnnKind::Mlp)];

fn estimator<'a>(size: &'a GraphSize, spec: &'a AnalysisSpec) -> Estimator<'a> {
    let settings = &spec.settings;
    if torch::device().is_some_and(|device| device != "cpu") {
        return Estimator { size, settings, processor: Processor::Gpu, model_bytes: 0.0 };
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let models: BTreeSet<&str> = spec.models().filter(|_| settings.asks_a_model()).collect();
    let model_bytes = models.into_iter().filter_map(built_in::cpu_bytes).sum();
    Estimator { size, settings, processor: Processor::Cpu { cores }, model_bytes }
}

/// For training all of the agents on a machine like this one.
pub fn estimate(size: &GraphSize, spec: &AnalysisSpec) -> TrainingEstimate {
    estimator(size, spec).estimate(0)
}

/// The estimate for the agents after the first `trained`, provided that this process can get that much memory.
pub fn check_fits(size: &GraphSize, spec: &AnalysisSpec, trained: usize) -> Result<TrainingEstimate, Refusal> {
    let estimator = estimator(size, spec);
    let estimate = estimator.estimate(trained);
    let Some(memory) = memory::measure() else { return Ok(estimate) };
    // The estimate includes what the process holds for this run already. A server may hold much else.
    let agents = &spec.settings.agents;
    let held_for_run = estimator.held_bytes(agents.get(..trained).unwrap_or(agents)) + estimator.model_bytes;
    let available = memory.free + memory.resident.min(held_for_run as u64);
    if estimate.memory_bytes <= available {
        return Ok(estimate);
    }
    Err(Refusal::Invalid(format!(
        "{}: the analysis needs about {} of memory, and {} is available. {}",
        spec.dataset_name,
        gigabytes(estimate.memory_bytes),
        gigabytes(available),
        advice(estimator, available as f64)
    )))
}

/// What to do instead, with the least loss first.
fn advice(estimator: Estimator, available: f64) -> String {
    let without_model = Estimator { model_bytes: 0.0, ..estimator };
    let agents = &estimator.settings.agents;
    let smaller_model = format!(
        "The local model takes {} of that, so choose a smaller one, a service or none (--model).",
        gigabytes(estimator.model_bytes as u64)
    );
    if without_model.peak_bytes(agents, 0) <= available {
        return smaller_model;
    }
    if let Some(fewer_agents) = fewer_agents(estimator, available) {
        return fewer_agents;
    }
    match fewer_agents(without_model, available) {
        Some(fewer_agents) => format!("{smaller_model} {fewer_agents}"),
        None => {
            "No agent would fit. Use a part of the graph or fewer classes, or give Graphmoot more memory.".to_owned()
        }
    }
}

/// Names those of the chosen agents that fit together, or else light ones. `None` if not even one fits.
fn fewer_agents(estimator: Estimator, available: f64) -> Option<String> {
    let fitting = |candidates: &[Agent]| {
        let mut kept = Vec::new();
        for &agent in candidates {
            kept.push(agent);
            if estimator.peak_bytes(&kept, 0) > available {
                kept.pop();
            }
        }
        Some(kept).filter(|kept| !kept.is_empty())
    };
    let agents = fitting(&estimator.settings.agents).or_else(|| fitting(&LIGHT_AGENTS))?;
    let titles: Vec<String> = agents.iter().map(|agent| agent.title()).collect();
    let names: Vec<String> = agents.iter().map(Agent::to_string).collect();
    Some(format!(
        "Train only {} (--agents {}), in about {}, or give Graphmoot more memory.",
        listed(&titles),
        names.join(","),
        gigabytes(estimator.peak_bytes(&agents, 0) as u64)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runs::analysis::estimate::tests::{settings, size};

    fn advice_for(agents: &str, model_bytes: f64, available: f64) -> String {
        let size = size(640e3, 1920e3, 8.0);
        let processor = Processor::Cpu { cores: 2 };
        advice(Estimator { size: &size, settings: &settings(agents), processor, model_bytes }, available)
    }

    #[test]
    fn the_advice_names_what_would_fit() {
        assert!(advice_for("gcn,gat,mlp", 0.0, 3e9).starts_with("Train only GCN and MLP (--agents gcn,mlp)"));
        assert!(advice_for("hgt", 0.0, 3e9).contains("(--agents gcn,mlp)"));
        assert!(advice_for("gcn,gat", 0.0, 1e9).starts_with("No agent would fit"));

        let model_alone = advice_for("gcn,gat", 4e9, 5e9);
        assert!(model_alone.starts_with("The local model takes 4.0 GB"), "{model_alone}");
        assert!(!model_alone.contains("--agents"), "{model_alone}");
        let both = advice_for("gcn,gat", 4e9, 3e9);
        assert!(both.contains("(--model). Train only GCN (--agents gcn)"), "{both}");
    }
}
