//! The parts of a report that is one HTML file and needs nothing else. All text is escaped here.

use graphmoot_core::wording::TitledTable;
use html_escape::encode_text;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#222733;background:#fff;max-width:66rem;margin:2rem auto;\
    padding:0 1rem}table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px;display:block;\
    overflow-x:auto}th,td{text-align:left;padding:.25rem 1.2rem .25rem 0;border-bottom:1px solid #dde1e8}\
    .figures{display:flex;flex-wrap:wrap;gap:2rem;margin-top:2rem}h2{margin-top:2.5rem}\
    figure{margin:0;max-width:100%}figure details{width:0;min-width:100%}svg{max-width:100%;height:auto}\
    p,li{max-width:48rem}p,summary{color:#566070}";

pub fn page(title: &str, body: &str) -> String {
    let title = encode_text(title);
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>{title}</title><style>{STYLE}</style></head>\n<body><main><h1>{title}</h1>\n{body}</main></body></html>\n"
    )
}

pub fn heading(text: &str) -> String {
    format!("<h2>{}</h2>\n", encode_text(text))
}

/// Nothing, for an empty text.
pub fn paragraph(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<p>{}</p>\n", encode_text(text)) }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!("<li>{}</li>\n", encode_text(&item))).collect();
    format!("<ul>\n{items}</ul>\n")
}

/// The first row is the header.
fn table(rows: &[Vec<String>]) -> String {
    let mut html = String::from("<table>\n");
    for (index, cells) in rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        html += "<tr>";
        for cell in cells {
            html += &format!("<{tag}>{}</{tag}>", encode_text(cell));
        }
        html += "</tr>\n";
    }
    html + "</table>\n"
}

pub fn titled_table(TitledTable { title, rows, note }: &TitledTable) -> String {
    heading(title) + &table(rows) + &paragraph(note)
}

/// A table that is hidden until its `summary` is clicked.
pub fn folded_table(summary: &str, rows: &[Vec<String>]) -> String {
    format!("<details><summary>{}</summary>{}</details>", encode_text(summary), table(rows))
}

/// Each figure is an SVG that Graphmoot drew, and the table of its numbers.
pub fn figures(figures: impl IntoIterator<Item = (String, Vec<Vec<String>>)>) -> String {
    let mut html = String::from("<div class=\"figures\">\n");
    for (svg, numbers) in figures {
        html += &format!("<figure>{svg}{}</figure>\n", folded_table("Numbers", &numbers));
    }
    html + "</div>\n"
}
