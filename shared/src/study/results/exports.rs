//! A study's labels and payments as files.

use serde_json::{Map, Value, json};

use super::consensus::Consensus;
use super::dashboard::Dashboard;
use super::findings::Findings;
use crate::study::assignment::{Ledger, Visit, Worker};
use crate::study::setup::{Answers, Field, Study};
use crate::wording::csv_text;

const FORMAT: u32 = 1;

/// Beside these there is the archive, `study.jsonl`.
pub const EXPORTS: [&str; 6] = ["labels.csv", "labels.jsonl", "final.csv", "final.jsonl", "tables.csv", "payments.csv"];

/// One line of an export: its plain columns, and then its sets of answers, each with a name.
struct Line {
    columns: Vec<(&'static str, Value)>,
    answers: Vec<(&'static str, Answers)>,
}

/// The file of that name, if it is one of [`EXPORTS`]. `timestamp` writes Unix milliseconds as RFC 3339.
pub fn export(ledger: &Ledger, name: &str, timestamp: fn(i64) -> String) -> Option<String> {
    let fields = &ledger.study.plan.fields;
    Some(match name {
        "labels.csv" => csv(&label_lines(ledger, timestamp), fields),
        "labels.jsonl" => json_lines(label_lines(ledger, timestamp)),
        "final.csv" => csv(&final_lines(ledger), fields),
        "final.jsonl" => json_lines(final_lines(ledger)),
        "tables.csv" => tables_csv(ledger),
        "payments.csv" => csv(&payment_lines(ledger), fields),
        _ => return None,
    })
}

fn item_columns(study: &Study, item: usize) -> Vec<(&'static str, Value)> {
    let origin = &study.items[item].origin;
    vec![
        ("item", json!(item)),
        ("simulated", json!(study.plan.simulated)),
        ("run", json!(origin.run)),
        ("id", json!(origin.id)),
        ("model", json!(origin.model)),
        ("operation", json!(origin.operation)),
        ("outcome", json!(origin.outcome)),
    ]
}

fn label_lines(ledger: &Ledger, timestamp: fn(i64) -> String) -> Vec<Line> {
    let mut lines = Vec::new();
    for item in 0..ledger.study.items.len() {
        for (worker, label) in ledger.labels(item) {
            let mut columns = item_columns(&ledger.study, item);
            columns.extend([
                ("worker", json!(ledger.workers[worker].id)),
                ("status", json!(ledger.label_status(item, worker))),
                ("time", json!(timestamp(label.at))),
                ("seconds", json!((label.seconds * 10.0).round() / 10.0)),
                ("guidelines_version", json!(label.guidelines_version)),
            ]);
            lines.push(Line { columns, answers: vec![("answer", label.answers.clone())] });
        }
    }
    lines
}

fn final_lines(ledger: &Ledger) -> Vec<Line> {
    let line = |task: Consensus| {
        let mut columns = item_columns(&ledger.study, task.item);
        columns.extend([("standing", json!(task.standing)), ("labels", json!(task.labels))]);
        let answers = vec![
            ("final", task.settled.unwrap_or_default()),
            ("majority", task.majority),
            ("dawid_skene", task.dawid_skene),
            ("machine", ledger.study.items[task.item].machine.clone()),
        ];
        Line { columns, answers }
    };
    Consensus::by_task(ledger).into_iter().map(line).collect()
}

fn payment_lines(ledger: &Ledger) -> Vec<Line> {
    ledger.workers.iter().map(|worker| payment_line(worker, &ledger.study)).collect()
}

fn payment_line(worker: &Worker, study: &Study) -> Line {
    let prolific = worker.prolific.as_ref();
    let labels = worker.labelled(study);
    let gold = worker.gold_accuracy(study);
    // The `sum` of no floats is -0.0, which would be printed with its sign.
    let seconds = worker.visits.iter().filter_map(Visit::label).fold(0.0, |sum, label| sum + label.seconds);
    let columns = vec![
        ("prolific_pid", json!(prolific.map(|prolific| &prolific.pid))),
        ("amount", json!(format!("{:.2}", labels as f64 * study.plan.pay_per_label))),
        ("worker", json!(worker.id)),
        ("status", json!(worker.status(study))),
        ("labels", json!(labels)),
        ("minutes", json!(format!("{:.1}", seconds / 60.0))),
        ("gold_right", json!(gold.hits)),
        ("gold_seen", json!(gold.trials)),
        ("code", json!(worker.code(study))),
        ("study_id", json!(prolific.map(|prolific| &prolific.study))),
        ("session_id", json!(prolific.map(|prolific| &prolific.session))),
        ("simulated", json!(study.plan.simulated)),
    ];
    Line { columns, answers: Vec::new() }
}

/// Each table under its title, with an empty row after it.
fn tables_csv(ledger: &Ledger) -> String {
    let mut tables = Findings::of(ledger).tables(|_| true);
    tables.extend(Dashboard::of(ledger, 0).agreement_tables());
    let mut rows = Vec::new();
    for table in tables {
        rows.push(vec![table.title]);
        rows.extend(table.rows);
        rows.push(vec![String::new()]);
    }
    csv_text(rows)
}

fn csv(lines: &[Line], fields: &[Field]) -> String {
    let header = lines.first().map(|line| line.csv_header(fields));
    let rows = lines.iter().map(|line| line.csv_row(fields));
    csv_text(header.into_iter().chain(rows))
}

fn json_lines(lines: Vec<Line>) -> String {
    lines.into_iter().map(|line| format!("{}\n", line.into_json())).collect()
}

impl Line {
    fn csv_header(&self, fields: &[Field]) -> Vec<String> {
        let mut header: Vec<String> = self.columns.iter().map(|&(name, _)| name.to_owned()).collect();
        for (name, _) in &self.answers {
            header.extend(fields.iter().map(|field| format!("{name}.{}", field.id)));
        }
        header
    }

    fn csv_row(&self, fields: &[Field]) -> Vec<String> {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let mut row: Vec<String> = self.columns.iter().map(|(_, value)| cell(value)).collect();
        for (_, answers) in &self.answers {
            row.extend(fields.iter().map(|field| field.cell(answers)));
        }
        row
    }

    fn into_json(self) -> Value {
        let mut object = Map::new();
        for (name, value) in self.columns {
            object.insert(name.to_owned(), value);
        }
        for (name, answers) in self.answers {
            object.insert(name.to_owned(), json!(answers));
        }
        object.insert("format".to_owned(), json!(FORMAT));
        Value::Object(object)
    }
}
