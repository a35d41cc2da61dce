//! Paired differences in accuracy: between runs, promptings and encodings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::row::Row;
use super::scope::Scope;
use crate::stats::{Estimate, Share, clustered_difference};
use crate::wording::{TitledTable, spaced, thousands};

const NO_PAIRS: &str = "none: no problem has a response in both runs, whose graphs or questions may differ";

/// Two things compared on the items that both have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Comparison {
    pub what: String,
    pub pairs: u64,
    pub difference: Estimate,
}

/// Says which row of one side belongs with which of the other.
struct Pairing<'a> {
    key: &'a dyn Fn(&Row) -> String,
    /// Whether two rows with the same key are a pair.
    confirms: fn(&Row, &Row) -> bool,
}

impl Comparison {
    /// The comparisons, and the names of those between runs that have no pairs.
    pub(super) fn all(scopes: &[Scope]) -> (Vec<Self>, Vec<String>) {
        let mut comparisons = Vec::new();
        let mut unpaired = Vec::new();
        let Some((first, others)) = scopes.split_first() else { return (comparisons, unpaired) };
        let same_item = Pairing { key: &|row| row.item.clone(), confirms: Row::is_same_problem };
        for other in others {
            let what = format!("{} against {}", other.label, first.label);
            match Self::paired(what.clone(), &other.rows, &first.rows, &same_item) {
                Some(comparison) => comparisons.push(comparison),
                None => unpaired.push(what),
            }
        }
        for scope in scopes {
            comparisons.extend(Self::along(scope, |row| row.prompting, Row::is_same_problem));
            // The encoding is a part of the problem, and changes the numbers in its operations.
            comparisons.extend(Self::along(scope, |row| row.encoding, |row, base| row.graph == base.graph));
        }
        (comparisons, unpaired)
    }

    /// Each value of one coordinate against its first, on items that differ in nothing else.
    fn along<T: Ord + Copy + Display>(
        scope: &Scope,
        coordinate: fn(&Row) -> T,
        confirms: fn(&Row, &Row) -> bool,
    ) -> Vec<Self> {
        let mut groups: BTreeMap<T, Vec<&Row>> = BTreeMap::new();
        for &row in &scope.rows {
            groups.entry(coordinate(row)).or_default().push(row);
        }
        let Some((base, base_rows)) = groups.pop_first() else { return Vec::new() };
        let id_without_coordinate = |row: &Row| row.item.replace(&format!("/{}", coordinate(row)), "");
        let pairing = Pairing { key: &id_without_coordinate, confirms };
        let against_base = |(value, rows): (&T, &Vec<&Row>)| {
            let what = format!("{}: {} against {}", scope.label, spaced(value), spaced(base));
            Self::paired(what, rows, &base_rows, &pairing)
        };
        groups.iter().filter_map(against_base).collect()
    }

    /// `None` if there is no pair of which both rows are graded. Each repeat of an item is compared with each repeat of
    /// its partner, and together they count as one pair.
    fn paired(what: String, rows: &[&Row], base: &[&Row], Pairing { key, confirms }: &Pairing) -> Option<Self> {
        let mut base_by_key: BTreeMap<String, Vec<&Row>> = BTreeMap::new();
        for &row in base.iter().filter(|row| row.is_graded()) {
            base_by_key.entry(key(row)).or_default().push(row);
        }
        let mut graphs: BTreeMap<&str, [Share; 2]> = BTreeMap::new();
        let mut paired_items = BTreeSet::new();
        for row in rows.iter().filter(|row| row.is_graded()) {
            let partners = base_by_key.get(&key(row)).into_iter().flatten();
            for base_row in partners.filter(|base_row| confirms(row, base_row)) {
                let [own, other] = graphs.entry(&row.graph).or_default();
                own.record(row.is_correct());
                other.record(base_row.is_correct());
                paired_items.insert(&row.item);
            }
        }
        let clusters: Vec<[Share; 2]> = graphs.into_values().collect();
        let pairs = paired_items.len() as u64;
        Some(Self { what, pairs, difference: clustered_difference(&clusters)? })
    }

    pub(super) fn table(comparisons: &[Self], unpaired: &[String]) -> TitledTable {
        let mut table = TitledTable::new("Paired comparisons", &["Comparison", "Pairs", "Difference in points"]);
        for Self { what, pairs, difference } in comparisons {
            table.rows.push(vec![what.clone(), thousands(*pairs), difference.in_points()]);
        }
        for what in unpaired {
            table.rows.push(vec![what.clone(), "0".to_owned(), NO_PAIRS.to_owned()]);
        }
        table
    }
}
