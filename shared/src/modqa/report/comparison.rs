//! Paired differences in accuracy: between runs, promptings and encodings.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::row::Row;
use super::scope::Scope;
use crate::stats::{Estimate, Share, clustered_difference};
use crate::wording::{TitledTable, thousands};

/// Two things compared on the items that both have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Comparison {
    pub what: String,
    pub pairs: u64,
    pub difference: Estimate,
}

impl Comparison {
    pub(super) fn all(scopes: &[Scope]) -> Vec<Self> {
        let Some((first, others)) = scopes.split_first() else { return Vec::new() };
        let against_first = |other: &Scope| {
            let what = format!("{} against {}", other.label, first.label);
            Self::paired(what, &other.rows, &first.rows, |row| row.item.clone())
        };
        let mut comparisons: Vec<Self> = others.iter().filter_map(against_first).collect();
        for scope in scopes {
            comparisons.extend(Self::along(scope, |row| row.prompting));
            comparisons.extend(Self::along(scope, |row| row.encoding));
        }
        comparisons
    }

    /// Each value of one coordinate against its first, on items that differ in nothing else.
    fn along<T: Ord + Copy + Display>(scope: &Scope, coordinate: fn(&Row) -> T) -> Vec<Self> {
        let mut groups: BTreeMap<T, Vec<&Row>> = BTreeMap::new();
        for &row in &scope.rows {
            groups.entry(coordinate(row)).or_default().push(row);
        }
        let Some((base, base_rows)) = groups.pop_first() else { return Vec::new() };
        let id_without_coordinate = |row: &Row| row.item.replace(&format!("/{}", coordinate(row)), "");
        let against_base = |(value, rows): (&T, &Vec<&Row>)| {
            let what = format!("{}: {value} against {base}", scope.label);
            Self::paired(what, rows, &base_rows, id_without_coordinate)
        };
        groups.iter().filter_map(against_base).collect()
    }

    /// Pairs each row with the base row that has the same key.
    fn paired(what: String, rows: &[&Row], base: &[&Row], key: impl Fn(&Row) -> String) -> Option<Self> {
        let graded_base = base.iter().filter(|row| row.is_graded());
        let base: BTreeMap<String, bool> = graded_base.map(|row| (key(row), row.is_correct())).collect();
        let mut graphs: BTreeMap<&str, [Share; 2]> = BTreeMap::new();
        for row in rows.iter().filter(|row| row.is_graded()) {
            let Some(&base_is_correct) = base.get(&key(row)) else { continue };
            let [own, other] = graphs.entry(&row.graph).or_default();
            own.record(row.is_correct());
            other.record(base_is_correct);
        }
        let clusters: Vec<[Share; 2]> = graphs.into_values().collect();
        let pairs = clusters.iter().map(|[own, _]| own.trials).sum();
        Some(Self { what, pairs, difference: clustered_difference(&clusters)? })
    }

    pub(super) fn table(comparisons: &[Self]) -> TitledTable {
        let mut table = TitledTable::new("Paired comparisons", &["Comparison", "Pairs", "Difference in points"]);
        for Self { what, pairs, difference } in comparisons {
            table.rows.push(vec![what.clone(), thousands(*pairs), difference.in_points()]);
        }
        table
    }
}
