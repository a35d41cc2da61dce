//! Graphmoot's side of `./dev bench gnn`: times training steps on a graph that the benchmark has written as arrays.
//!
//! Arguments: the .npz file, the agent, the epochs to time, and RevGNN's layers. Prints the figures as JSON.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use graphmoot_core::dataset::{Answer, CaseId, FeatureRows, Question, Split, Supervision, Types};
use graphmoot_core::gmagent::FeatureSource;
use graphmoot_core::graph::NodeId;
use graphmoot_models::{Design, Trainer, TrainingGraph, TrainingJob, device_name};
use tch::Tensor;

const WARM_UP_EPOCHS: usize = 2;

fn read_graph(path: &str) -> Result<(TrainingGraph, FeatureRows), Box<dyn Error>> {
    let arrays: HashMap<String, Tensor> = Tensor::read_npz(path)?.into_iter().collect();
    let integers = |name: &str| Vec::<i64>::try_from(arrays[name].to_kind(tch::Kind::Int64).view(-1));
    let labels = integers("labels")?;
    let columns = integers("columns")?;
    let values = Vec::<f32>::try_from(&arrays["values"])?;
    let row = |ends: &[i64]| (ends[0] as usize..ends[1] as usize).map(|entry| (columns[entry] as u32, values[entry]));
    let class_count = labels.iter().max().map_or(0, |last| last + 1);
    let question = Question {
        classes: (0..class_count).map(|class| class.to_string()).collect(),
        splits: vec![Split::Train; labels.len()],
        ..Question::default()
    };
    let labelled = |node: i64| (CaseId(node as u32), Answer::of([labels[node as usize] as usize]));
    let train = integers("train")?.into_iter().map(labelled).collect();
    let edges = integers("edges")?.as_chunks().0.iter().map(|ends| ends.map(|node| NodeId(node as u32))).collect();
    let supervision = Supervision { question, train, edges, ..Supervision::default() };
    let graph = TrainingGraph { node_count: labels.len(), node_types: Types::default(), supervision };
    Ok((graph, integers("starts")?.windows(2).map(row).collect()))
}

fn peak_megabytes() -> Result<f64, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak in the status")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? / 1000.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, agent, epochs, layers] = arguments.as_slice() else { return Err("expected four arguments".into()) };
    let before = peak_megabytes()?;
    let (graph, features) = read_graph(path)?;
    let mut trainer = Trainer::new(TrainingJob {
        agent: agent.parse()?,
        graph: Arc::new(graph),
        feature_source: FeatureSource::Data,
        features: vec![Arc::new(features)],
        class_examples: None,
        self_trains: false,
        refits: false,
        reads_paths: false,
        seed: 0,
        max_epochs: usize::MAX,
        revgnn_layers: layers.parse()?,
        design: Design::default(),
        language: None,
        saved: None,
        frozen: None,
    })?;
    // Forgets the peak of reading the file.
    std::fs::write("/proc/self/clear_refs", "5")?;
    let mut seconds = Vec::new();
    let mut loss = 0.0;
    for _ in 0..WARM_UP_EPOCHS + epochs.parse::<usize>()? {
        let started = Instant::now();
        loss = trainer.train_epoch()?;
        seconds.push(started.elapsed().as_secs_f64());
    }
    let megabytes = peak_megabytes()? - before;
    let figures = serde_json::json!({
        "device": device_name(), "seconds": seconds[WARM_UP_EPOCHS..], "megabytes": megabytes, "loss": loss,
    });
    println!("{figures}");
    Ok(())
}
