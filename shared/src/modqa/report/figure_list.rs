//! Which figures a report has, and the numbers in them.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::figure::{Figure, FigureKind, Point, Selection, Series};
use super::filter::Filter;
use super::row::Row;
use super::scope::{RowTest, Scope, measure, measure_baseline};
use crate::modqa::Outcome;
use crate::stats::mean_and_deviation;
use crate::wording::spaced;

/// A place along a figure's axis.
struct Category {
    name: String,
    /// The report's filter, narrowed to this place.
    filter: Filter,
}

/// Leaves out any figure that would be empty.
pub(super) fn all(scopes: &[Scope]) -> Vec<Figure> {
    let Some(first) = scopes.first() else { return Vec::new() };
    let runs = Runs { scopes, first };
    let mut figures = runs.accuracy_against_k();
    figures.extend(runs.accuracy_by_coordinate());
    figures.extend(runs.breakdowns());
    figures.push(runs.structure_bias());
    figures.extend(scopes.iter().map(|scope| runs.grid(scope)));
    figures.retain(|figure| figure.series.iter().any(|series| series.points.iter().any(Option::is_some)));
    figures
}

struct Runs<'a> {
    scopes: &'a [Scope<'a>],
    /// The baselines are measured on this one.
    first: &'a Scope<'a>,
}

impl Runs<'_> {
    fn values<T: Ord>(&self, value_of: impl Fn(&Row) -> Option<T>) -> BTreeSet<T> {
        self.scopes.iter().flat_map(|scope| &scope.rows).filter_map(|row| value_of(row)).collect()
    }

    /// A category for each value that some row has.
    fn axis<T: Ord + Display>(
        &self,
        value_of: impl Fn(&Row) -> Option<T>,
        narrow: impl Fn(&mut Filter, T),
    ) -> Vec<Category> {
        let category = |value: T| {
            let name = spaced(&value);
            let mut filter = self.first.filter.clone();
            narrow(&mut filter, value);
            Category { name, filter }
        };
        self.values(value_of).into_iter().map(category).collect()
    }

    fn accuracy_against_k(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for modification in self.values(|row| row.modification) {
            let k_of = |row: &Row| (row.modification == Some(modification)).then_some(row.k);
            let ks = self.axis(k_of, |filter, k| {
                filter.modification = Some(modification);
                filter.k = Some(k);
            });
            let title = format!("Accuracy against k: {}", spaced(modification));
            figures.push(self.accuracy(&format!("k-{modification}"), &title, FigureKind::Lines, &ks));
        }
        figures
    }

    fn accuracy_by_coordinate(&self) -> Vec<Figure> {
        let axes = [
            ("prompting", self.axis(|row| Some(row.prompting), |filter, value| filter.prompting = Some(value))),
            ("encoding", self.axis(|row| Some(row.encoding), |filter, value| filter.encoding = Some(value))),
            ("question", self.axis(|row| Some(row.question), |filter, value| filter.question = Some(value))),
            ("family", self.axis(Row::family, |filter, value| filter.family = Some(value))),
        ];
        let mut figures = Vec::new();
        for (name, axis) in axes {
            if axis.len() > 1 || name == "question" {
                figures.push(self.accuracy(name, &format!("Accuracy by {name}"), FigureKind::Bars, &axis));
            }
        }
        figures
    }

    fn accuracy(&self, id: &str, title: &str, kind: FigureKind, axis: &[Category]) -> Figure {
        let of_run = |scope: &Scope| hit_rates(scope, &scope.label, axis, &Row::is_correct);
        let baseline = |name, is_hit: RowTest| baseline_rates(self.first, name, axis, is_hit);
        let mut series: Vec<Series> = self.scopes.iter().map(of_run).collect();
        series.push(baseline("majority baseline", &|row| self.first.majority_is_right(row)));
        series.push(baseline("copy baseline", &|row| row.copy_is_right));
        figure(id, title, kind, axis, series)
    }

    fn breakdowns(&self) -> [Figure; 4] {
        let outcomes =
            self.axis(|row| row.is_graded().then_some(row.outcome), |filter, value| filter.outcome = Some(value));
        let classes = self.axis(|row| row.error_class, |filter, value| filter.error_class = Some(value));
        let causes = self.axis(|row| row.cause.clone(), |filter, value| filter.cause = Some(value));
        let steps = self.axis(|row| row.first_bad_step, |filter, value| filter.first_bad_step = Some(value));
        let has_class = |row: &Row| row.error_class.is_some();
        let is_wrong = |row: &Row| row.outcome == Outcome::Wrong;
        let has_bad_step = |row: &Row| row.first_bad_step.is_some();
        let has_service_errors = self.values(|row| Some(row.outcome)).contains(&Outcome::ServiceError);
        let outcomes_title = if has_service_errors { "Outcomes, without the service errors" } else { "Outcomes" };
        [
            self.breakdown("outcomes", outcomes_title, &|_| true, &outcomes),
            self.breakdown("error-classes", "Error classes, as shares of the wrong matrices", &has_class, &classes),
            self.breakdown("causes", "Possible causes, as shares of the wrong answers", &is_wrong, &causes),
            self.breakdown("first-bad-step", "The first printed step that went wrong", &has_bad_step, &steps),
        ]
    }

    /// How the rows that `is_counted` accepts divide over the axis.
    fn breakdown(&self, id: &str, title: &str, is_counted: RowTest, axis: &[Category]) -> Figure {
        let of_run = |scope: &Scope| {
            series(&scope.label, axis, |filter| point(scope, is_counted, &|row| filter.matches(row), filter))
        };
        figure(id, title, FigureKind::Bars, axis, self.scopes.iter().map(of_run).collect())
    }

    fn structure_bias(&self) -> Figure {
        let family_of = |row: &Row| row.preserves_structure.and(row.family());
        let families = self.axis(family_of, |filter, family| {
            filter.family = Some(family);
            filter.preserves_structure = Some(true);
        });
        let of_run = |scope: &Scope| {
            series(&scope.label, &families, |filter| {
                let is_counted = |row: &Row| row.preserves_structure.is_some() && row.family() == filter.family;
                point(scope, &is_counted, &|row| filter.matches(row), filter)
            })
        };
        let title = "Wrong matrices whose added node extends the shape";
        figure("structure-bias", title, FigureKind::Bars, &families, self.scopes.iter().map(of_run).collect())
    }

    fn grid(&self, scope: &Scope) -> Figure {
        let mut rows = Vec::new();
        for density_percent in self.values(|row| row.grid_cell().map(|(_, density_percent)| density_percent)) {
            let name = format!("density {}", f64::from(density_percent) / 100.0);
            rows.push(hit_rates(scope, &name, &self.grid_sizes(Some(density_percent)), &Row::is_correct));
        }
        let title = format!("Accuracy by size and density: {}", scope.label);
        figure(&format!("grid-{}", scope.run.id), &title, FigureKind::Grid, &self.grid_sizes(None), rows)
    }

    fn grid_sizes(&self, density_percent: Option<u32>) -> Vec<Category> {
        let size_of = |row: &Row| row.grid_cell().map(|(size, _)| size);
        let mut sizes = self.axis(size_of, |filter, size| {
            filter.grid_size = Some(size);
            filter.grid_density_percent = density_percent;
        });
        for size in &mut sizes {
            size.name += " nodes";
        }
        sizes
    }
}

fn figure(id: &str, title: &str, kind: FigureKind, axis: &[Category], series: Vec<Series>) -> Figure {
    let categories = axis.iter().map(|category| category.name.clone()).collect();
    Figure { id: id.to_owned(), title: title.to_owned(), kind, categories, series }
}

fn series(name: &str, axis: &[Category], point_of: impl Fn(&Filter) -> Option<Point>) -> Series {
    let points = axis.iter().map(|category| point_of(&category.filter)).collect();
    Series { name: name.to_owned(), is_baseline: false, points }
}

/// In each category, the share of its rows that are hits.
fn hit_rates(scope: &Scope, name: &str, axis: &[Category], is_hit: RowTest) -> Series {
    series(name, axis, |filter| point(scope, &|row| filter.matches(row), is_hit, filter))
}

fn baseline_rates(scope: &Scope, name: &str, axis: &[Category], is_hit: RowTest) -> Series {
    let rates = series(name, axis, |filter| {
        let rows = scope.rows.iter().copied().filter(|row| filter.matches(row));
        let (estimate, share) = measure_baseline(rows, is_hit)?;
        Some(Point { estimate, share, deviation: None, selection: selection(scope, filter) })
    });
    Series { is_baseline: true, ..rates }
}

/// The share of hits among the counted rows. A click on the point opens the items that pass `filter`.
pub(super) fn point(scope: &Scope, is_counted: RowTest, is_hit: RowTest, filter: &Filter) -> Option<Point> {
    let (estimate, share) = measure(scope.rows.iter().copied().filter(|row| is_counted(row)), is_hit)?;
    let (_, deviation) = mean_and_deviation(&scope.shares_by_repeat(is_counted, is_hit));
    Some(Point { estimate, share, deviation, selection: selection(scope, filter) })
}

fn selection(scope: &Scope, filter: &Filter) -> Selection {
    Selection { run: scope.run.id.clone(), filter: filter.clone() }
}
