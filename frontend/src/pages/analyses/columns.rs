//! The top of each uploaded table, and the fields that say which column is which.

use graphmoot_core::import::{Columns, Sample};
use leptos::prelude::*;

use super::own_data::OwnData;
use crate::components::{Binding, Select, Table, toggle, toggle_button};

/// A field's label, and the part of the choice of columns that it sets.
type ColumnField = (&'static str, fn(&mut Columns) -> &mut Option<String>);

const LABEL: &str = "Label";
/// A table cannot do without these, so with no choice they are found by their names.
const REQUIRED: [&str; 3] = ["Id", "Source", "Target"];
const NODE_FIELDS: [ColumnField; 5] = [
    ("Id", |columns| &mut columns.id),
    (LABEL, |columns| &mut columns.label),
    ("Split", |columns| &mut columns.split),
    ("Node type", |columns| &mut columns.node_type),
    ("Feature list", |columns| &mut columns.features),
];
const EDGE_FIELDS: [ColumnField; 3] = [
    ("Source", |columns| &mut columns.source),
    ("Target", |columns| &mut columns.target),
    ("Edge type", |columns| &mut columns.edge_type),
];

/// `edges` is `None` for a graph file.
pub fn column_fields(own_data: OwnData, nodes: &Sample, edges: Option<&Sample>) -> AnyView {
    // A graph file has ids of its own, which are the sample's first column.
    let first = if edges.is_none() { 1 } else { 0 };
    let node_columns = nodes.header.get(first..).unwrap_or_default();
    let text_chips = node_columns.iter().filter(|name| !name.is_empty()).map(|name| text_chip(own_data, name));
    let edge_part = edges.map(|edges| (sample_table("Edges", edges), selects(own_data, &EDGE_FIELDS, &edges.header)));
    view! {
        {sample_table("Nodes", nodes)}
        {selects(own_data, &NODE_FIELDS[first..], node_columns)}
        <fieldset>
            <legend>"Text"</legend>
            <div class="row">{text_chips.collect_view()}</div>
        </fieldset>
        {edge_part}
    }
    .into_any()
}

fn sample_table(title: &str, sample: &Sample) -> AnyView {
    let title = if sample.file.is_empty() { title.to_owned() } else { format!("{title}, from {}", sample.file) };
    let mut rows = sample.rows.clone();
    rows.insert(0, sample.header.clone());
    view! {
        <h3>{title}</h3>
        <Table rows />
    }
    .into_any()
}

fn selects(own_data: OwnData, fields: &[ColumnField], header: &[String]) -> AnyView {
    let select = |&field: &ColumnField| {
        let unchosen = if REQUIRED.contains(&field.0) { "automatic" } else { "none" };
        let mut options = vec![(String::new(), unchosen.to_owned())];
        options.extend(header.iter().filter(|name| !name.is_empty()).map(|name| (name.clone(), name.clone())));
        view! { <Select label=field.0 value=column_binding(own_data, field) options /> }
    };
    view! { <div class="row fields">{fields.iter().map(select).collect_view()}</div> }.into_any()
}

fn column_binding(own_data: OwnData, (label, part): ColumnField) -> Binding<String> {
    let get = move || own_data.column(|mut columns| part(&mut columns).take()).unwrap_or_default();
    let set = move |name: String| {
        own_data.choose_columns(|columns| {
            // A label in the text would give the answer away.
            if label == LABEL
                && let Some(text_columns) = &mut columns.text
            {
                text_columns.retain(|column| *column != name);
            }
            *part(columns) = Some(name);
        });
    };
    Binding::new(get, set)
}

fn text_chip(own_data: OwnData, name: &str) -> AnyView {
    let column = StoredValue::new(name.to_owned());
    let text_columns = move || own_data.column(|columns| columns.text).unwrap_or_default();
    let press = move || {
        let mut chosen = text_columns();
        toggle(&mut chosen, column.get_value());
        own_data.choose_columns(|columns| columns.text = Some(chosen));
    };
    toggle_button("chip", name, move || text_columns().contains(&column.read_value()), press)
}
