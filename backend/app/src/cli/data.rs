//! `graphmoot data inspect`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::Report;
use graphmoot_core::wording::{clipped, thousands};
use serde::Serialize;

use super::terminal::{say, say_table};

/// A file whose `label` is each node's name would otherwise list them all.
const MAX_LISTED_LABELS: usize = 50;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Count a graph's nodes, edges and labels, and say what reading it left out
    Inspect {
        /// A data set's name (debian, cora), a graph file, or a folder with nodes.csv and edges.csv
        data: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Serialize)]
struct Inspection {
    #[serde(flatten)]
    report: Report,
    components: usize,
    labelled_nodes: usize,
    nodes_without_text: usize,
    distinct_labels: usize,
    /// Empty where there are more than [`MAX_LISTED_LABELS`].
    label_counts: BTreeMap<String, usize>,
}

pub fn run(Command::Inspect { data, json }: Command) -> anyhow::Result<ExitCode> {
    let imported = crate::datasets::import(&data)?;
    let (mut report, components) = (imported.report.clone(), imported.graph().component_count());
    // A graph that cannot be analysed can still be counted.
    let nodes = Dataset::from_imported(&data, imported).map(|dataset| dataset.nodes).unwrap_or_else(|cause| {
        report.notes.push(format!("Its labels cannot be used: {cause}."));
        Vec::new()
    });
    let mut label_counts: BTreeMap<String, usize> = BTreeMap::new();
    nodes.iter().filter_map(|node| node.label.clone()).for_each(|label| *label_counts.entry(label).or_default() += 1);
    let inspection = Inspection {
        report,
        components,
        labelled_nodes: label_counts.values().sum(),
        nodes_without_text: nodes.iter().filter(|node| node.text.is_empty()).count(),
        distinct_labels: label_counts.len(),
        label_counts: if label_counts.len() > MAX_LISTED_LABELS { BTreeMap::new() } else { label_counts },
    };
    if json {
        say(&serde_json::to_string(&inspection)?)?;
    } else {
        inspection.say()?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Inspection {
    fn say(&self) -> std::io::Result<()> {
        let counts = [
            ("nodes", self.report.nodes),
            ("edges", self.report.edges),
            ("components", self.components),
            ("nodes without text", self.nodes_without_text),
            ("labelled nodes", self.labelled_nodes),
            ("distinct labels", self.distinct_labels),
        ];
        let labels = self.label_counts.iter().map(|(label, &count)| (format!("  {}", clipped(label, 40)), count));
        let counts = counts.into_iter().map(|(name, count)| (name.to_owned(), count)).chain(labels);
        let rows = counts.map(|(name, count)| vec![name, thousands(count as u64)]);
        say_table(
            &[vec!["format".to_owned(), self.report.format.to_string()]].into_iter().chain(rows).collect::<Vec<_>>(),
        )?;
        self.report.remarks().iter().try_for_each(|remark| say(remark))
    }
}
