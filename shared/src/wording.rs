//! Small pieces of English, and tables of text, that prompts, pages and the command line share.

use std::borrow::Cow;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TitledTable {
    pub title: String,
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
    /// How to read it, if that needs saying.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

impl TitledTable {
    /// A table that has only its header so far.
    pub fn new(title: impl Into<String>, header: &[&str]) -> Self {
        let header = header.iter().map(|&name| name.to_owned()).collect();
        Self { title: title.into(), rows: vec![header], note: String::new() }
    }
}

/// "1 node", "2 nodes", "3,784 nodes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
}

pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// An enum value's name for display: `add_edge` becomes "add edge".
pub fn spaced(name: impl Display) -> String {
    name.to_string().replace('_', " ")
}

/// A model's name without its provider and owner: `local/Acme/Tiny-2b` becomes "Tiny-2b".
pub fn short_model_name(model: &str) -> &str {
    model.rsplit('/').next().unwrap_or(model)
}

/// "a", "a and b", "a, b, and c".
pub fn listed<T: AsRef<str>>(items: &[T]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first, second] => format!("{first} and {second}"),
        [most @ .., last] => format!("{}, and {last}", most.join(", ")),
    }
}

/// "45 s", "12 min", "2.5 h".
pub fn duration(seconds: f64) -> String {
    if seconds < 90.0 {
        format!("{seconds:.0} s")
    } else if seconds < 5400.0 {
        format!("{:.0} min", seconds / 60.0)
    } else {
        format!("{:.1} h", seconds / 3600.0)
    }
}

/// "4.5 GB".
pub fn gigabytes(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / 1e9)
}

/// "3.1 µs", "42 ms", "9.0 s".
pub fn short_duration(seconds: f64) -> String {
    let (unit, name) = if seconds >= 1.0 {
        (1.0, "s")
    } else if seconds >= 1e-3 {
        (1e-3, "ms")
    } else {
        (1e-6, "µs")
    };
    let decimals = if seconds < 10.0 * unit { 1 } else { 0 };
    format!("{:.decimals$} {name}", seconds / unit)
}

/// The text on one line, cut to about `max_chars` at a word's end, with an ellipsis where it was cut.
pub fn clipped(text: &str, max_chars: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((cut, _)) = line.char_indices().nth(max_chars) else { return line };
    let word_end = line[..cut].rfind(' ').filter(|&space| space >= cut / 2).unwrap_or(cut);
    format!("{}…", &line[..word_end])
}

/// "87.5%".
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Text that a spreadsheet will show, and not run: a leading `'` where it could be taken for a formula.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_plain_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_plain_number {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Rows as CSV that is safe to open in a spreadsheet.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing flexible rows to memory cannot fail.
        let _ = writer.write_record(row.iter().map(|cell| spreadsheet_text(cell).into_owned()));
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_as_english() {
        assert_eq!(counted(1, "node"), "1 node");
        assert_eq!(counted(1_003_784, "node"), "1,003,784 nodes");
        assert_eq!(listed(&["a", "b", "c"]), "a, b, and c");
    }

    #[test]
    fn a_formula_stays_text_and_a_number_stays_a_number() {
        let row = ["=1+1", "@a", "-3", "+x", "a,b"].map(str::to_owned).to_vec();
        assert_eq!(csv_text([row]), "'=1+1,'@a,-3,'+x,\"a,b\"\n");
    }

    #[test]
    fn clipping_ends_at_a_word_and_never_inside_a_character() {
        assert_eq!(clipped("one  two\nthree four", 15), "one two three…");
        assert_eq!(clipped("日本語のテキスト", 3), "日本語…");
        assert_eq!(clipped("short", 5), "short");
    }
}
