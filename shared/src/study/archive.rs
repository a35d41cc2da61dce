//! A whole study as JSON Lines: a head, then its items, then its entries.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Entry, Ledger, Plan, Role, Study};
use crate::modqa::parse_line;

const KIND: &str = "graphmoot_study";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Head {
    kind: String,
    format: u64,
    id: String,
    invitation: String,
    created: String,
    plan: Plan,
    items: usize,
    entries: usize,
}

pub fn write_archive(study: &Study, entries: &[Entry]) -> String {
    let Study { id, invitation, created, plan, items } = study.clone();
    let kind = KIND.to_owned();
    let format = FORMAT;
    let head = json!(Head { kind, format, id, invitation, created, plan, items: items.len(), entries: entries.len() });
    let lines = [head].into_iter().chain(items.iter().map(|it| json!(it))).chain(entries.iter().map(|it| json!(it)));
    lines.map(|line| format!("{line}\n")).collect()
}

fn parsed<T: DeserializeOwned>((number, line): (usize, &str)) -> Result<T, String> {
    let value = parse_line(line).and_then(|it| serde_path_to_error::deserialize(it).map_err(|error| error.to_string()));
    value.map_err(|cause| format!("line {number}: {cause}"))
}

/// Only a file that is whole, and in which every entry fits.
pub fn read_archive(text: &str) -> Result<(Study, Vec<Entry>), String> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    match parse_line(first.1).ok().filter(|head| head["kind"] == KIND).map(|head| head["format"].as_u64()) {
        Some(Some(FORMAT)) => {}
        Some(_) => return Err("a newer Graphmoot wrote this study".to_owned()),
        None => return Err("this is not a study's whole export, study.jsonl".to_owned()),
    }
    let Head { id, invitation, created, plan, items, entries, .. } = parsed(first)?;
    plan.check()?;
    let is_id =
        |id: &String| (8..=64).contains(&id.len()) && id.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    if !is_id(&id) || !is_id(&invitation) {
        return Err("its id and its invitation must each have 8 to 64 letters, digits and dashes".to_owned());
    }
    let lines: Vec<_> = lines.collect();
    if Some(lines.len()) != items.checked_add(entries) {
        return Err(format!(
            "it is not whole: {} lines follow the first, which promises {items} and {entries}",
            lines.len()
        ));
    }
    let (item_lines, entry_lines) = lines.split_at(items);
    let study = Study {
        id,
        invitation,
        created,
        plan,
        items: item_lines.iter().copied().map(parsed).collect::<Result<_, _>>()?,
    };
    let checks = study.items.iter().map(|item| item.role).filter(|role| *role != Role::Task);
    if !checks.eq(study.plan.checks()) || !study.items.iter().all(|item| item.exhibit.is_readable()) {
        return Err("its items are not those of its plan".to_owned());
    }
    let mut ledger = Ledger::new(Arc::new(study.clone()));
    let checked = |&line: &(usize, &str)| {
        let entry = parsed(line)?;
        ledger.apply(&entry).map(|()| entry).map_err(|cause| format!("line {}: {cause}", line.0))
    };
    Ok((study, entry_lines.iter().map(checked).collect::<Result<_, _>>()?))
}
