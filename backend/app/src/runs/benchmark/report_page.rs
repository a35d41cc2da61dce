//! A benchmark report as one HTML file that needs nothing else.

use graphmoot_core::modqa::report::{Filter, METHOD, Report};
use html_escape::encode_text;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#222733;background:#fff;max-width:66rem;margin:2rem auto;\
    padding:0 1rem}table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px}\
    th,td{text-align:left;padding:.25rem 1.2rem .25rem 0;border-bottom:1px solid #dde1e8}\
    main{display:grid;grid-template-columns:repeat(auto-fill,minmax(30rem,1fr));gap:2rem;margin-top:2rem}\
    figure{margin:0;overflow-x:auto}p,summary{color:#566070}";

fn table(rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", encode_text(cell))).collect::<String>()
        )
    };
    format!("<table>\n{}</table>\n", rows.iter().enumerate().map(row).collect::<String>())
}

pub fn html(report: &Report, filter: &Filter) -> String {
    let runs = report.runs.iter().map(|run| format!("run {}", run.run));
    let scope: Vec<String> =
        runs.chain(filter.pairs().into_iter().map(|(name, value)| format!("{name} = {value}"))).collect();
    let tables: String = report
        .summary_tables()
        .iter()
        .map(|(title, rows)| format!("<h2>{}</h2>\n{}", encode_text(title), table(rows)))
        .collect();
    let figures: String = (report.figures.iter())
        .map(|figure| {
            format!(
                "<figure>{}<details><summary>Numbers</summary>{}</details></figure>\n",
                figure.draw().svg,
                table(&figure.table())
            )
        })
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>GraphModQA report</title><style>{STYLE}</style></head>\n<body><h1>GraphModQA report</h1><p>{}</p>\n{tables}\
         <main>\n{figures}</main>\n<h2>Method</h2><p>{}</p></body></html>\n",
        encode_text(&scope.join(", ")),
        encode_text(METHOD),
    )
}
