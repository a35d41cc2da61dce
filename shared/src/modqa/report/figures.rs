//! Which figures a report has, and the numbers in them.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::{Filter, Row, Scope, Selection, measure};
use crate::chart::{Figure, FigureKind, Point, Series};
use crate::modqa::Outcome;
use crate::modqa::generate::Family;

/// The places along a figure's axis: each one's name, and how it narrows a filter.
type Axis<'a> = Vec<(String, Box<dyn Fn(&Filter) -> Filter + 'a>)>;

fn values<T: Ord>(scopes: &[Scope], value: impl Fn(&Row) -> Option<T>) -> BTreeSet<T> {
    scopes.iter().flat_map(|scope| &scope.rows).filter_map(|row| value(row)).collect()
}

fn axis<'a, T: Ord + Clone + Display + 'a>(
    values: BTreeSet<T>,
    narrow: impl Fn(&mut Filter, T) + Copy + 'a,
) -> Axis<'a> {
    let place = |value: T| {
        let name = value.to_string();
        let narrowed = move |filter: &Filter| {
            let mut filter = filter.clone();
            narrow(&mut filter, value.clone());
            filter
        };
        (name, Box::new(narrowed) as Box<dyn Fn(&Filter) -> Filter>)
    };
    values.into_iter().map(place).collect()
}

pub(super) fn all(scopes: &[Scope]) -> Vec<Figure> {
    let mut figures = Vec::new();
    for modification in values(scopes, |row| row.modification) {
        let ks = values(scopes, |row| (row.modification == Some(modification)).then_some(row.k));
        let ks = axis(ks, move |filter, k| (filter.modification, filter.k) = (Some(modification), Some(k)));
        let title = format!("Accuracy against k: {modification}");
        figures.push(accuracy(scopes, &format!("k-{modification}"), &title, FigureKind::Lines, &ks));
    }
    let coordinates = [
        ("prompting", axis(values(scopes, |row| Some(row.prompting)), |filter, value| filter.prompting = Some(value))),
        ("encoding", axis(values(scopes, |row| Some(row.encoding)), |filter, value| filter.encoding = Some(value))),
        ("question", axis(values(scopes, |row| Some(row.question)), |filter, value| filter.question = Some(value))),
        ("family", axis(values(scopes, Row::family), |filter, value| filter.family = Some(value))),
    ];
    for (name, axis) in coordinates.iter().filter(|(name, axis)| axis.len() > 1 || *name == "question") {
        figures.push(accuracy(scopes, name, &format!("Accuracy by {name}"), FigureKind::Bars, axis));
    }
    let outcomes = values(scopes, |row| Some(row.outcome).filter(|&outcome| outcome != Outcome::ServiceError));
    figures.extend([
        breakdown(
            scopes,
            "outcomes",
            "Outcomes",
            |_| true,
            &axis(outcomes, |filter, value| filter.outcome = Some(value)),
        ),
        breakdown(
            scopes,
            "error-classes",
            "Error classes, as shares of the wrong matrices",
            |row| row.error_class.is_some(),
            &axis(values(scopes, |row| row.error_class), |filter, value| filter.error_class = Some(value)),
        ),
        breakdown(
            scopes,
            "causes",
            "Causes found, as shares of the wrong answers",
            |row| row.outcome == Outcome::Wrong,
            &axis(values(scopes, |row| row.cause.clone()), |filter, value| filter.cause = Some(value)),
        ),
        breakdown(
            scopes,
            "first-bad-step",
            "The first printed step that went wrong",
            |row| row.first_bad_step.is_some(),
            &axis(values(scopes, |row| row.first_bad_step), |filter, value| filter.first_bad_step = Some(value)),
        ),
        structure_bias(scopes),
    ]);
    figures.extend(scopes.iter().map(|scope| grid(scopes, scope)));
    figures.retain(|figure| figure.series.iter().any(|series| series.points.iter().any(Option::is_some)));
    figures
}

fn figure(id: &str, title: &str, kind: FigureKind, axis: &Axis, series: Vec<Series>) -> Figure {
    let categories = axis.iter().map(|(name, _)| name.clone()).collect();
    Figure { id: id.to_owned(), title: title.to_owned(), kind, categories, series }
}

impl Scope<'_> {
    fn point(&self, among: &dyn Fn(&Row) -> bool, is_hit: &dyn Fn(&Row) -> bool, opens: Filter) -> Option<Point> {
        let (estimate, share) = measure(self.rows.iter().copied().filter(|row| among(row)), is_hit)?;
        Some(Point { estimate, share, selection: Selection { run: self.id.to_owned(), filter: opens } })
    }

    fn series(&self, name: &str, axis: &Axis, point: impl Fn(Filter) -> Option<Point>) -> Series {
        let points = axis.iter().map(|(_, narrow)| point(narrow(self.filter))).collect();
        Series { name: name.to_owned(), is_baseline: false, points }
    }

    fn hits(&self, name: &str, axis: &Axis, is_hit: &dyn Fn(&Row) -> bool) -> Series {
        self.series(name, axis, |filter| self.point(&|row| filter.matches(row), is_hit, filter.clone()))
    }
}

fn accuracy(scopes: &[Scope], id: &str, title: &str, kind: FigureKind, axis: &Axis) -> Figure {
    let mut series: Vec<Series> = scopes.iter().map(|scope| scope.hits(&scope.label, axis, &Row::is_correct)).collect();
    if let Some(first) = scopes.first() {
        let majority = first.hits("majority baseline", axis, &|row| first.majority.is_right(row));
        let copy = first.hits("copy baseline", axis, &|row| row.copy_is_right);
        series.extend([majority, copy].map(|series| Series { is_baseline: true, ..series }));
    }
    figure(id, title, kind, axis, series)
}

/// How the rows that are `among` divide over the axis.
fn breakdown(scopes: &[Scope], id: &str, title: &str, among: fn(&Row) -> bool, axis: &Axis) -> Figure {
    let series = |scope: &Scope| {
        scope.series(&scope.label, axis, |filter| scope.point(&among, &|row| filter.matches(row), filter.clone()))
    };
    figure(id, title, FigureKind::Bars, axis, scopes.iter().map(series).collect())
}

fn structure_bias(scopes: &[Scope]) -> Figure {
    let families = values(scopes, |row| row.preserves_structure.and(row.family()));
    let families = axis(families, |filter, family: Family| {
        (filter.family, filter.preserves_structure) = (Some(family), Some(true))
    });
    let series = |scope: &Scope| {
        scope.series(&scope.label, &families, |filter| {
            let among = |row: &Row| row.preserves_structure.is_some() && row.family() == filter.family;
            scope.point(&among, &|row| filter.matches(row), filter.clone())
        })
    };
    let title = "Wrong add_node matrices that extend the graph's shape";
    figure("structure-bias", title, FigureKind::Bars, &families, scopes.iter().map(series).collect())
}

fn grid(scopes: &[Scope], scope: &Scope) -> Figure {
    let sizes = |density: Option<u32>| {
        let sizes = values(scopes, |row| Some(row.grid_cell()?.0));
        let sizes =
            axis(sizes, move |filter, size| (filter.grid_size, filter.grid_density_percent) = (Some(size), density));
        sizes.into_iter().map(|(size, narrow)| (format!("{size} nodes"), narrow)).collect::<Axis>()
    };
    let row_of = |density: u32| {
        scope.hits(&format!("density {}", f64::from(density) / 100.0), &sizes(Some(density)), &Row::is_correct)
    };
    let rows = values(scopes, |row| Some(row.grid_cell()?.1)).into_iter().map(row_of).collect();
    let title = format!("Accuracy by size and density: {}", scope.label);
    figure(&format!("grid-{}", scope.id), &title, FigureKind::Grid, &sizes(None), rows)
}
