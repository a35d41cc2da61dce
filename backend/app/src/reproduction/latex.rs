//! A table as LaTeX, for `\input` into a document that loads the packages booktabs and graphicx.

use graphmoot_core::wording::TitledTable;

/// More rows fit on a page only in smaller type, set closer.
const MAX_ROWS_IN_USUAL_TYPE: usize = 40;

fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => latex.extend(['\\', letter]),
            // At the start of a row, these would be read as options of the line break before it.
            '[' | '*' => latex.extend(['{', letter, '}']),
            '\\' => latex += "\\textbackslash{}",
            '~' => latex += "\\textasciitilde{}",
            '^' => latex += "\\textasciicircum{}",
            '<' | '>' | '|' => latex.extend(['$', letter, '$']),
            '±' => latex += "$\\pm$",
            '–' => latex += "--",
            _ if letter.is_control() => latex.push(' '),
            _ => latex.push(letter),
        }
    }
    latex
}

fn line(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| escaped(cell)).collect();
    cells.join(" & ") + r" \\"
}

/// LaTeX numbers its tables itself, so the paper's number goes to the end.
fn caption(title: &str, note: &str) -> String {
    let title = match title.split_once(": ") {
        Some((number, subject)) => format!("{subject} (the paper's {number})"),
        None => title.to_owned(),
    };
    escaped(format!("{title}. {note}").trim_end())
}

pub fn table(label: &str, TitledTable { title, rows, note }: &TitledTable) -> String {
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let is_long = body.len() > MAX_ROWS_IN_USUAL_TYPE;
    let size = if is_long { r"\scriptsize\renewcommand{\arraystretch}{0.9}" } else { r"\footnotesize" };
    let mut lines = vec![
        r"% Needs \usepackage{booktabs,graphicx}.".to_owned(),
        r"\begin{table*}".to_owned(),
        format!(r"\centering{size}"),
        format!(r"\caption{{{}}}", caption(title, note)),
        format!(r"\label{{tab:{label}}}"),
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%".to_owned(),
        format!(r"\begin{{tabular}}{{{}}}", "l".repeat(header.len())),
        r"\toprule".to_owned(),
        line(header),
        r"\midrule".to_owned(),
    ];
    lines.extend(body.iter().map(|cells| line(cells)));
    lines.extend([r"\bottomrule", r"\end{tabular}}", r"\end{table*}", ""].map(str::to_owned));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let cells = ["[a]_b & 5%", "\\input{x}\n", "1.0* ± 2"].map(str::to_owned);
        assert_eq!(line(&cells), "{[}a]\\_b \\& 5\\% & \\textbackslash{}input\\{x\\}  & 1.0{*} $\\pm$ 2 \\\\");
    }
}
