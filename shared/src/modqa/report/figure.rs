//! A report's figure, as data.

use serde::{Deserialize, Serialize};

use super::filter::Filter;
use crate::stats::{Estimate, Share};
use crate::wording::percent;

/// The items behind a point of a figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Selection {
    pub run: String,
    pub filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FigureKind {
    /// Categories are values of k.
    Lines,
    Bars,
    /// Series are the rows of a heat map.
    Grid,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Point {
    pub estimate: Estimate,
    pub share: Share,
    /// Where repeats are pooled: the standard deviation of their own shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deviation: Option<f64>,
    pub selection: Selection,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Series {
    pub name: String,
    pub is_baseline: bool,
    /// One for each category, where it has items.
    pub points: Vec<Option<Point>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Figure {
    /// Safe as a file's name.
    pub id: String,
    pub title: String,
    pub kind: FigureKind,
    pub categories: Vec<String>,
    pub series: Vec<Series>,
}

impl Point {
    pub fn text(&self) -> String {
        let spread = self.deviation.map(|deviation| format!(", SD {:.1}", 100.0 * deviation)).unwrap_or_default();
        format!("{}, {} of {}{spread}", self.estimate.in_percent(), self.share.hits, self.share.trials)
    }
}

impl Figure {
    /// The figure's numbers for reading, with the header first.
    pub fn table(&self) -> Vec<Vec<String>> {
        let corner = if self.kind == FigureKind::Lines { "k" } else { "" };
        let mut header = vec![corner.to_owned()];
        header.extend(self.series.iter().map(|series| series.name.clone()));
        let mut rows = vec![header];
        for (category, name) in self.categories.iter().enumerate() {
            let mut row = vec![name.clone()];
            row.extend(self.series.iter().map(|series| series.cell(category)));
            rows.push(row);
        }
        rows
    }

    /// The same for a spreadsheet: a row for each point, and one number in a cell. Shares run from 0 to 1.
    pub fn numbers(&self) -> Vec<Vec<String>> {
        let category_name = if self.kind == FigureKind::Lines { "k" } else { "category" };
        let mut header = vec!["series", category_name, "share", "low", "high", "hits", "items"];
        let mut points = self.series.iter().flat_map(|series| &series.points).flatten();
        let has_repeats = points.any(|point| point.deviation.is_some());
        if has_repeats {
            header.push("deviation");
        }
        let mut rows = vec![header.into_iter().map(str::to_owned).collect()];
        for series in &self.series {
            for (category, point) in self.categories.iter().zip(&series.points) {
                let Some(Point { estimate, share, deviation, .. }) = point else { continue };
                let mut row = vec![series.name.clone(), category.clone()];
                row.extend([estimate.value, estimate.low, estimate.high].map(|share| format!("{share:.4}")));
                row.extend([share.hits, share.trials].map(|count| count.to_string()));
                if has_repeats {
                    row.push(deviation.map(|deviation| format!("{deviation:.4}")).unwrap_or_default());
                }
                rows.push(row);
            }
        }
        rows
    }
}

impl Series {
    fn cell(&self, category: usize) -> String {
        match self.points.get(category).and_then(Option::as_ref) {
            Some(point) if self.is_baseline => percent(point.estimate.value),
            Some(point) => point.text(),
            None => "–".to_owned(),
        }
    }
}
