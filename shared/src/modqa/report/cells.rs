//! The finest table: one line for each model, family, modification, k, encoding, question and prompting.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::filter::Filter;
use super::row::{Row, RunRows};
use super::scope::{Scope, measure, measure_baseline, paid_usage};
use crate::chat::Usage;
use crate::modqa::Outcome;
use crate::names::Named;
use crate::wording::csv_text;

const COLUMNS: &str = "run,model,family,grid_size,grid_density,modification,k,encoding,question,prompting,graded,\
    accuracy,low,high,majority_baseline,copy_baseline,input_tokens,output_tokens,cost";
const ESTIMATE_COLUMNS: [&str; 4] =
    ["unreported_replies", "estimated_input_tokens", "estimated_output_tokens", "estimated_cost"];

pub fn cells_csv(runs: &[RunRows], filter: &Filter) -> String {
    let header = COLUMNS.split(',').chain(Outcome::VARIANTS.iter().map(|outcome| outcome.name()));
    let header = header.chain(["restated_correct", "restated_wrong"]).chain(ESTIMATE_COLUMNS);
    let mut lines: Vec<Vec<String>> = vec![header.map(str::to_owned).collect()];
    for scope in Scope::of_each(runs, filter) {
        let run = scope.run;
        let mut cells: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        for &row in &scope.rows {
            let key =
                (row.family(), row.grid_cell(), row.modification, row.k, row.encoding, row.question, row.prompting);
            cells.entry(key).or_default().push(row);
        }
        for rows in cells.values() {
            let mut line = vec![run.id.clone(), run.model.clone()];
            line.extend(coordinate_columns(rows[0]));
            line.extend(accuracy_columns(&scope, rows));
            let usage = paid_usage(rows);
            line.extend(cost_columns(run, (!usage.is_wholly_unreported()).then_some(usage.reported)));
            for &outcome in Outcome::VARIANTS {
                line.push(rows.iter().filter(|row| row.outcome == outcome).count().to_string());
            }
            for outcome in [Outcome::Correct, Outcome::Wrong] {
                line.push(rows.iter().filter(|row| row.is_restated && row.outcome == outcome).count().to_string());
            }
            line.push(usage.unreported.replies.to_string());
            line.extend(cost_columns(run, usage.is_estimate().then_some(usage.unreported.estimate)));
            lines.push(line);
        }
    }
    csv_text(lines)
}

fn coordinate_columns(row: &Row) -> [String; 8] {
    let grid_cell = row.grid_cell();
    [
        or_blank(row.family()),
        or_blank(grid_cell.map(|(size, _)| size)),
        or_blank(grid_cell.map(|(_, density_percent)| f64::from(density_percent) / 100.0)),
        or_blank(row.modification),
        row.k.to_string(),
        row.encoding.to_string(),
        row.question.to_string(),
        row.prompting.to_string(),
    ]
}

fn accuracy_columns(scope: &Scope, rows: &[&Row]) -> [String; 6] {
    let accuracy = measure(rows.iter().copied(), &Row::is_correct).map(|(estimate, _)| estimate);
    let baseline =
        |is_hit: &dyn Fn(&Row) -> bool| measure_baseline(rows.iter().copied(), is_hit).map(|(estimate, _)| estimate);
    let majority = baseline(&|row| scope.majority_is_right(row));
    let copy = baseline(&|row| row.copy_is_right);
    let column = |share: Option<f64>| or_blank(share.map(|share| format!("{share:.4}")));
    [
        rows.iter().filter(|row| row.is_graded()).count().to_string(),
        column(accuracy.map(|estimate| estimate.value)),
        column(accuracy.map(|estimate| estimate.low)),
        column(accuracy.map(|estimate| estimate.high)),
        column(majority.map(|estimate| estimate.value)),
        column(copy.map(|estimate| estimate.value)),
    ]
}

/// They are blank without a usage.
fn cost_columns(run: &RunRows, usage: Option<Usage>) -> [String; 3] {
    let Some(usage) = usage else { return Default::default() };
    let cost = run.price.map(|price| format!("{:.6}", price.of(usage)));
    [usage.input_tokens.to_string(), usage.output_tokens.to_string(), or_blank(cost)]
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
