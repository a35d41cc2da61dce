//! The finest table: one line for each model, family, modification, k, encoding, question and prompting.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::{Filter, Row, RunRows, Scope, measure};
use crate::chat::Usage;
use crate::modqa::Outcome;
use crate::names::Named;
use crate::wording::csv_text;

const COLUMNS: &str = "run,model,family,grid_size,grid_density,modification,k,encoding,question,prompting,graded,\
    accuracy,low,high,majority_baseline,copy_baseline,input_tokens,output_tokens,cost";

pub fn cells_csv(runs: &[RunRows], filter: &Filter) -> String {
    let header = COLUMNS.split(',').chain(Outcome::VARIANTS.iter().map(|outcome| outcome.name()));
    let mut lines: Vec<Vec<String>> = vec![header.map(str::to_owned).collect()];
    for run in runs {
        let scope = Scope::of(run, runs, filter);
        let mut cells: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        for &row in &scope.rows {
            let key =
                (row.family(), row.grid_cell(), row.modification, row.k, row.encoding, row.question, row.prompting);
            cells.entry(key).or_default().push(row);
        }
        for ((family, cell, modification, k, encoding, question, prompting), rows) in cells {
            let share = |is_hit: &dyn Fn(&Row) -> bool| measure(rows.iter().copied(), is_hit);
            let accuracy = share(&Row::is_correct);
            let mut usage = Usage::default();
            rows.iter().filter(|row| !row.cached).for_each(|row| usage += row.usage.unwrap_or_default());
            let mut line = vec![run.id.clone(), run.model.clone(), or_blank(family), or_blank(cell.map(|cell| cell.0))];
            line.extend([or_blank(cell.map(|cell| f64::from(cell.1) / 100.0)), or_blank(modification), k.to_string()]);
            line.extend([encoding.name(), question.name(), prompting.name()].map(str::to_owned));
            line.push(accuracy.map_or(0, |(_, share)| share.trials).to_string());
            let shares = [
                accuracy.map(|(estimate, _)| estimate.value),
                accuracy.map(|(estimate, _)| estimate.low),
                accuracy.map(|(estimate, _)| estimate.high),
                share(&|row| scope.majority.is_right(row)).map(|(estimate, _)| estimate.value),
                share(&|row| row.copy_is_right).map(|(estimate, _)| estimate.value),
            ];
            line.extend(shares.map(|share| or_blank(share.map(|share| format!("{share:.4}")))));
            line.extend([usage.input_tokens, usage.output_tokens].map(|tokens| tokens.to_string()));
            line.push(or_blank(run.price.map(|price| format!("{:.6}", price.of(usage)))));
            line.extend(
                Outcome::VARIANTS
                    .iter()
                    .map(|&outcome| rows.iter().filter(|row| row.outcome == outcome).count().to_string()),
            );
            lines.push(line);
        }
    }
    csv_text(lines)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
