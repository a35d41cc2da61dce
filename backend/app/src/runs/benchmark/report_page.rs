//! A benchmark report as one HTML file that needs nothing else.

use graphmoot_core::modqa::report::{Filter, METHOD, Report};

use crate::html;

pub fn html(report: &Report, filter: &Filter) -> String {
    let mut scope: Vec<String> = report.runs.iter().map(|run| format!("run {}", run.run)).collect();
    scope.extend(filter.pairs().into_iter().map(|(name, value)| format!("{name} = {value}")));
    let mut body = html::paragraph(&scope.join(", "));
    body.extend(report.summary_tables().iter().map(html::titled_table));
    body += &html::figures(report.figures.iter().map(|figure| (figure.draw().svg, figure.table())));
    body += &html::heading("Method");
    body += &html::paragraph(METHOD);
    html::page("GraphModQA report", &body)
}
