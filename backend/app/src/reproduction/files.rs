//! Writes a reproduction's report into its folder.

use std::path::Path;

use anyhow::Context;
use graphmoot_core::wording::csv_text;

use super::document::{Document, Figure, FigureGroup, Omission};
use super::latex;
use crate::files::{create_folder, write_file};
use crate::html;

pub const REPORT_FILE: &str = "report.html";

pub fn write_files(document: &Document, folder: &Path) -> anyhow::Result<()> {
    create_folder(folder)?;
    write_file(&folder.join(REPORT_FILE), &page(document))?;
    write_file(&folder.join("runs.csv"), &csv_text(document.runs.clone()))?;
    for table in &document.tables {
        let stem = folder.join(table.file_stem);
        write_file(&stem.with_extension("csv"), &csv_text(table.numbers.clone()))?;
        write_file(&stem.with_extension("tex"), &latex::table(table.file_stem, &table.shown))?;
    }
    let mut figures = document.figure_groups.iter().flat_map(|group| &group.figures);
    figures.try_for_each(|figure| write_figure(figure, folder))
}

fn write_figure(figure: &Figure, folder: &Path) -> anyhow::Result<()> {
    let stem = folder.join(&figure.file_stem);
    let svg = stem.with_extension("svg");
    let csv = stem.with_extension("csv");
    if let Some(drawn) = &figure.drawn {
        write_file(&svg, &drawn.svg)?;
        return write_file(&csv, &csv_text(drawn.numbers.clone()));
    }
    // An earlier report's figure would pass for this one's.
    for path in [svg, csv].into_iter().filter(|path| path.is_file()) {
        std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}

fn page(document: &Document) -> String {
    let mut body: String = document.introduction.iter().map(|text| html::paragraph(text)).collect();
    if !document.omissions.is_empty() {
        body += &html::heading("What was not run");
        body += &html::list(document.omissions.iter().map(Omission::sentence));
    }
    body.extend(document.tables.iter().map(|table| html::titled_table(&table.shown)));
    body.extend(document.figure_groups.iter().map(figure_group));
    body += &html::heading("Method");
    body.extend(document.method.iter().map(|text| html::paragraph(text)));
    body += &html::folded_table("The runs", &document.runs);
    html::page(&document.title, &body)
}

fn figure_group(group: &FigureGroup) -> String {
    let opening = html::heading(group.title) + &html::paragraph(&format!("In the paper: {}", group.in_the_paper));
    let drawn: Vec<_> = group.figures.iter().filter_map(|figure| figure.drawn.as_ref()).collect();
    if drawn.is_empty() {
        return opening + &html::paragraph("These runs have no result to draw here.");
    }
    opening + &html::figures(drawn.into_iter().map(|drawn| (drawn.svg.clone(), drawn.shown.clone())))
}
