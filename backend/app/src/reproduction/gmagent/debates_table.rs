//! How many debates stand behind the differences in the paper's tables. The paper has no such table.

use graphmoot_core::gmagent::Report;
use graphmoot_core::wording::TitledTable;

use super::method::Method;
use super::plan::Plan;
use super::results::Results;
use crate::reproduction::document::{Table, row};

const HEADER: [&str; 8] = ["Data", "Method", "Conflicts", "Asked", "Fixed", "Broken", "Turns", "Abstentions"];
const NOTE: &str = "Sums over the seeds. A conflict is a node on which the GCN and the GAT disagree. Of the nodes that \
    the model was asked about, fixed and broken are the test nodes that it made right and made wrong, against the \
    GNNs' vote. An abstention is an expert's turn with no readable answer.";

pub fn debates_table(plan: &Plan, results: &Results) -> Table {
    let mut shown = TitledTable { note: NOTE.to_owned(), ..TitledTable::new("What the debates changed", &HEADER) };
    for data in &plan.data {
        for method in Method::all().filter(|method| method.asks_the_model()) {
            let reports: Vec<&Report> = results.reports(&data.name, method).collect();
            if reports.is_empty() {
                continue;
            }
            let sum = |count: fn(&Report) -> usize| reports.iter().copied().map(count).sum::<usize>().to_string();
            let abstentions = results.abstentions(&data.name, method);
            shown.rows.push(row([
                &data.name,
                method.title(),
                &sum(|report| report.conflicts),
                &sum(|report| report.debated),
                &sum(|report| report.fixed.len()),
                &sum(|report| report.broken.len()),
                &abstentions.trials.to_string(),
                &abstentions.hits.to_string(),
            ]));
        }
    }
    let mut numbers = shown.rows.clone();
    numbers[0] = HEADER.map(str::to_lowercase).into();
    Table { file_stem: "debates", shown, numbers }
}
