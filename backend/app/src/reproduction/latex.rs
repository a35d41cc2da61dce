//! A table as LaTeX, for `\input` into a document that loads the package booktabs.

use graphmoot_core::wording::TitledTable;

/// More rows fit on a page only in smaller type.
const MAX_ROWS_IN_SMALL_TYPE: usize = 40;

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
    cells.join(" & ") + " \\\\\n"
}

pub fn table(TitledTable { title, rows, note }: &TitledTable) -> String {
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let size = if body.len() > MAX_ROWS_IN_SMALL_TYPE { "scriptsize" } else { "footnotesize" };
    let caption = escaped(format!("{title}. {note}").trim_end());
    let columns = "l".repeat(header.len());
    let header = line(header);
    let body: String = body.iter().map(|cells| line(cells)).collect();
    format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{table*}}\n\\centering\\{size}\\setlength{{\\tabcolsep}}{{4pt}}\n\
         \\caption{{{caption}}}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\
         \\end{{tabular}}\n\\end{{table*}}\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let cells = ["[a]_b & 5%", "\\input{x}\n", "1.0* ± 2"].map(str::to_owned);
        assert_eq!(line(&cells), "{[}a]\\_b \\& 5\\% & \\textbackslash{}input\\{x\\}  & 1.0{*} $\\pm$ 2 \\\\\n");
    }
}
