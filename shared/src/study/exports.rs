//! A study's labels and payments as files.

use std::cell::LazyCell;

use serde_json::{Value, json};

use super::{Answers, Consensus, Ledger, Origin, Worker};
use crate::wording::csv_text;

const FORMAT: u32 = 1;

/// Beside these there is the archive, `study.jsonl`.
pub const EXPORTS: [&str; 6] = ["labels.csv", "labels.jsonl", "final.csv", "final.jsonl", "tables.csv", "payments.csv"];

/// One line of an export: its plain columns, and then its sets of answers, each with a name.
struct Line<'a> {
    columns: Vec<(&'static str, Value)>,
    answers: Vec<(&'static str, &'a Answers)>,
}

impl Ledger {
    /// `timestamp` writes Unix milliseconds as RFC 3339.
    pub fn export(&self, name: &str, timestamp: fn(i64) -> String) -> Option<String> {
        let findings = LazyCell::new(|| self.findings());
        let nothing = Answers::new();
        let lines = match name.split_once('.')? {
            ("labels", "csv" | "jsonl") => self.raw_lines(timestamp),
            ("final", "csv" | "jsonl") => findings.consensus.iter().map(|own| self.final_line(own, &nothing)).collect(),
            ("payments", "csv") => self.workers.iter().map(|worker| self.payment(worker)).collect(),
            ("tables", "csv") => {
                let tables = findings.tables(|_| true).into_iter().chain(self.dashboard(0).agreement_tables());
                return Some(csv_text(
                    tables.flat_map(|it| [vec![vec![it.title]], it.rows, vec![vec![String::new()]]].concat()),
                ));
            }
            _ => return None,
        };
        Some(if name.ends_with("csv") { self.csv(&lines) } else { lines.iter().map(json_line).collect() })
    }

    fn item_columns(&self, item: usize) -> Vec<(&'static str, Value)> {
        let Origin { run, id, model, operation, outcome } = &self.study.items[item].origin;
        let origin = [("run", run), ("id", id), ("model", model), ("operation", operation), ("outcome", outcome)];
        let own = [("item", json!(item)), ("simulated", json!(self.study.plan.simulated))];
        own.into_iter().chain(origin.map(|(name, value)| (name, json!(value)))).collect()
    }

    fn final_line<'a>(&'a self, own: &'a Consensus, nothing: &'a Answers) -> Line<'a> {
        let columns = [("standing", json!(own.standing)), ("labels", json!(own.labels))];
        let answers = vec![
            ("final", own.settled.as_ref().unwrap_or(nothing)),
            ("majority", &own.majority),
            ("dawid_skene", &own.dawid_skene),
            ("machine", &self.study.items[own.item].machine),
        ];
        Line { columns: self.item_columns(own.item).into_iter().chain(columns).collect(), answers }
    }

    fn raw_lines(&self, timestamp: fn(i64) -> String) -> Vec<Line<'_>> {
        let labels =
            (0..self.study.items.len()).flat_map(|item| self.labels(item).into_iter().map(move |it| (item, it)));
        let lines = labels.map(|(item, (worker, label))| {
            let columns = [
                ("worker", json!(self.workers[worker].id)),
                ("status", json!(self.use_of(item, worker))),
                ("time", json!(timestamp(label.at))),
                ("seconds", json!((label.seconds * 10.0).round() / 10.0)),
                ("guidelines_version", json!(label.guidelines_version)),
            ];
            Line {
                columns: self.item_columns(item).into_iter().chain(columns).collect(),
                answers: vec![("answer", &label.answers)],
            }
        });
        lines.collect()
    }

    fn payment(&self, worker: &Worker) -> Line<'_> {
        let study = &self.study;
        let prolific = worker.prolific.as_ref();
        let seconds =
            worker.visits.iter().filter_map(|visit| visit.label()).fold(0.0, |sum, label| sum + label.seconds);
        let columns = vec![
            ("prolific_pid", json!(prolific.map(|it| &it.pid))),
            ("amount", json!(format!("{:.2}", worker.labelled(study) as f64 * study.plan.pay_per_label))),
            ("worker", json!(worker.id)),
            ("status", json!(worker.status(study))),
            ("labels", json!(worker.labelled(study))),
            ("minutes", json!(format!("{:.1}", seconds / 60.0))),
            ("gold_right", json!(worker.gold(study).hits)),
            ("gold_seen", json!(worker.gold(study).trials)),
            ("code", json!(worker.code(study))),
            ("study_id", json!(prolific.map(|it| &it.study))),
            ("session_id", json!(prolific.map(|it| &it.session))),
            ("simulated", json!(study.plan.simulated)),
        ];
        Line { columns, answers: Vec::new() }
    }

    fn csv(&self, lines: &[Line]) -> String {
        let fields = &self.study.plan.fields;
        let header = lines.first().map(|Line { columns, answers }| {
            let of_answers =
                answers.iter().flat_map(|(set, _)| fields.iter().map(move |it| format!("{set}.{}", it.id)));
            columns.iter().map(|(name, _)| (*name).to_owned()).chain(of_answers).collect()
        });
        let row = |Line { columns, answers }: &Line| {
            let text = |(_, value): &(_, Value)| match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            columns
                .iter()
                .map(text)
                .chain(answers.iter().flat_map(|(_, set)| fields.iter().map(|it| it.cell(set))))
                .collect()
        };
        csv_text(header.into_iter().chain(lines.iter().map(row)))
    }
}

fn json_line(Line { columns, answers }: &Line) -> String {
    let all = columns.iter().cloned().chain(answers.iter().map(|(name, set)| (*name, json!(set))));
    format!("{}\n", Value::from_iter(all.chain([("format", json!(FORMAT))])))
}
