//! Finds which of the edges' attributes holds their weights, and reads it.

use super::names::NodeOrder;
use crate::graph::Weight;
use crate::import::cells::{is_missing_mark, number_in};
use crate::import::columns::normalised;
use crate::import::edge_details::{EdgeAttribute, EdgeDetails};
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::wording::counted;

/// An attribute whose name starts with one of these holds weights, as `Distance (km)` does. The likeliest is first.
const WEIGHT_NAMES: &[&str] = &["weight", "gewicht", "cost", "distance", "length", "capacity"];
/// These do if all their values are numbers.
const LESSER_NAMES: &[&str] = &["w", "value", "label", "dist", "len"];
/// Numbers that are no weights: ids, dates, and what a drawing program adds. A name may end in one of these.
const OTHER_NUMBERS: &[&str] = &[
    "id",
    "key",
    "index",
    "unnamed0",
    "type",
    "kind",
    "timestamp",
    "date",
    "year",
    "since",
    "width",
    "size",
    "len",
    "color",
    "alpha",
    "opacity",
    "angle",
    "directed",
];

pub struct Weights<'a> {
    /// The attribute's.
    pub name: &'a str,
    /// By the edge's position in the file.
    pub by_position: Vec<Weight>,
}

fn number_of(value: &str) -> Option<f64> {
    number_in(&value.replace('−', "-"))
}

fn given_values(attribute: &EdgeAttribute) -> impl Iterator<Item = &str> {
    attribute.values().filter(|value| !is_missing_mark(value))
}

fn weight_attribute(details: &EdgeDetails) -> Option<&EdgeAttribute> {
    // A graph without edges is weighted if it declares weights.
    let used = || details.attributes.iter().filter(|it| details.ends.is_empty() || given_values(it).next().is_some());
    let are_weights = |it: &&EdgeAttribute| {
        !details.ends.is_empty()
            && given_values(it)
                .all(|value| number_of(value).is_some_and(|number| number.abs() <= Weight::MAX_EDGE.to_f64()))
    };
    let named = |name: &&str| used().filter(|it| normalised(&it.name).starts_with(name)).min_by_key(|it| it.name.len());
    let lesser = |name: &&str| used().filter(are_weights).find(|it| normalised(&it.name) == *name);
    let is_other = |it: &&EdgeAttribute| OTHER_NUMBERS.iter().any(|name| normalised(&it.name).ends_with(name));
    let unnamed = || used().filter(are_weights).find(|it| !is_other(it));
    WEIGHT_NAMES.iter().find_map(named).or_else(|| LESSER_NAMES.iter().find_map(lesser)).or_else(unnamed)
}

impl<'a> Weights<'a> {
    /// `None` for an unweighted graph.
    pub fn of(
        details: &'a EdgeDetails,
        format: Format,
        order: &NodeOrder,
        remarks: &mut Vec<String>,
    ) -> Result<Option<Self>, Fault> {
        let Some(attribute) = weight_attribute(details) else { return Ok(None) };
        // Pajek and Gephi give each edge of an unweighted graph the weight 1.
        let always_has_weights = matches!(format, Format::Pajek | Format::MatrixMarket | Format::Gexf | Format::Gdf);
        if always_has_weights && attribute.values().all(|value| number_of(value) == Some(1.0)) {
            return Ok(None);
        }
        check_commas(attribute)?;
        let mut by_position = Vec::new();
        let mut unweighted = 0;
        let mut first_rounded = None;
        for (position, &[u, v]) in details.ends.iter().enumerate() {
            let Some(value) = attribute.value(position).filter(|value| !is_missing_mark(value) && u != v) else {
                unweighted += usize::from(u != v);
                by_position.push(Weight::ONE);
                continue;
            };
            let weight = weight_in(value).map_err(|cause| {
                let [u, v] = [u, v].map(|node| &order.labels[order.row(node) as usize]);
                Fault::new(format!("the edge between {u} and {v} has the {} {value:?}, {cause}", in_words(attribute)))
            })?;
            if number_of(value) != Some(weight.to_f64()) {
                first_rounded.get_or_insert((value, weight));
            }
            by_position.push(weight);
        }
        if normalised(&attribute.name) != "weight" {
            remarks.push(format!("Read the edges' {:?} as their weights.", attribute.name));
        }
        if unweighted > 0 {
            remarks.push(format!("Gave the weight 1 to {} without a weight.", counted(unweighted, "edge")));
        }
        remarks.extend(first_rounded.map(|(value, weight)| format!("Rounded weights such as {value} to {weight}.")));
        Ok(Some(Self { name: &attribute.name, by_position }))
    }
}

fn in_words(attribute: &EdgeAttribute) -> String {
    if normalised(&attribute.name) == "weight" { "weight".to_owned() } else { format!("weight ({})", attribute.name) }
}

/// The error completes "The edge has the weight x, …".
fn weight_in(value: &str) -> Result<Weight, String> {
    let number = number_of(value).ok_or("which is not a number")?;
    let weight = Weight::nearest(number).filter(|weight| weight.abs() <= Weight::MAX_EDGE);
    match weight {
        None => Err(format!("and the limit is {}", Weight::MAX_EDGE)),
        Some(Weight::ZERO) if number == 0.0 => {
            Err("but 0 in a matrix means that there is no edge; give it another weight, or delete it".to_owned())
        }
        Some(Weight::ZERO) => {
            Err("which is 0 at six decimal places; multiply all weights by a power of ten".to_owned())
        }
        Some(weight) => Ok(weight),
    }
}

/// Refuses weights such as `1,200`, unless another shows that the comma is a decimal one.
fn check_commas(attribute: &EdgeAttribute) -> Result<(), Fault> {
    let could_be_thousands = |value: &&str| {
        let (whole, rest) = value.trim_start_matches('-').split_once(',').unwrap_or_default();
        rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    };
    let with_commas: Vec<&str> = attribute.values().filter(|value| value.contains(',')).collect();
    match with_commas.first() {
        Some(value) if with_commas.iter().all(could_be_thousands) => {
            let [whole, decimal] = [value.replace(',', ""), value.replace(',', ".")];
            Err(Fault::new(format!("the weight {value:?} may mean {whole} or {decimal}; write it without the comma")))
        }
        _ => Ok(()),
    }
}
