//! A reproduction's report, before it is written as HTML, CSV and LaTeX.

use graphmoot_core::wording::TitledTable;

/// Stands in a table where there is no number.
pub const NO_VALUE: &str = "–";

pub struct Document {
    pub title: String,
    /// What was run, and how far it compares with the paper.
    pub introduction: Vec<String>,
    pub tables: Vec<Table>,
    pub figure_groups: Vec<FigureGroup>,
    pub omissions: Vec<Omission>,
    pub method: Vec<String>,
    /// A row for each run, under a header.
    pub runs: Vec<Vec<String>>,
}

impl Document {
    /// Says it at the top, and under each table, which may be pasted elsewhere without the rest.
    pub(super) fn add_caveat(&mut self, caveat: &str) {
        self.introduction.push(caveat.to_owned());
        for table in &mut self.tables {
            table.shown.note += &format!(" {caveat}");
        }
    }
}

pub struct Table {
    /// Its files' name, without the extension.
    pub file_stem: &'static str,
    pub shown: TitledTable,
    /// For the CSV file: a header, and one number in a cell.
    pub numbers: Vec<Vec<String>>,
}

/// Our version of one or more of the paper's figures.
pub struct FigureGroup {
    pub title: &'static str,
    /// What the paper's own figure shows.
    pub in_the_paper: &'static str,
    pub figures: Vec<Figure>,
}

pub struct Figure {
    pub file_stem: String,
    /// `None` if it has nothing to show.
    pub drawn: Option<DrawnFigure>,
}

pub struct DrawnFigure {
    pub svg: String,
    /// The numbers for reading, and for the CSV file. Each has its header first.
    pub shown: Vec<Vec<String>>,
    pub numbers: Vec<Vec<String>>,
}

/// A part of the paper that was not run, or not to its end.
#[derive(Clone)]
pub struct Omission {
    pub what: String,
    pub reason: String,
}

impl Omission {
    pub fn new(what: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { what: what.into(), reason: reason.into() }
    }

    pub fn sentence(&self) -> String {
        format!("{}: {}.", self.what, self.reason.trim_end_matches('.'))
    }
}

pub fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

/// For a CSV file, in which a missing number is an empty cell.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.4}")).unwrap_or_default()
}
