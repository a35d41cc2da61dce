//! Splits lines into cells, and leaves out the comments.

use crate::import::builder::Builder;
use crate::import::cells::{is_number, unquoted};
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::import::scan::{content_lines, quoted_words};
use crate::import::table::{Row, Rows, is_blank_or_rule, records};

pub const COMMENT_MARKS: &[&str] = &["#", "%", "//"];
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
const ARROWS: [&str; 3] = ["->", "--", "→"];
/// What may stand between two names that have spaces in them.
const LINKS: [&str; 7] = [" - ", " – ", " — ", " -- ", " -> ", " <-> ", " → "];
/// How many lines decide the separator.
const SAMPLE_LINES: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Delimiter(char),
    Spaces,
    /// A dash or an arrow, as in `New York - Boston`.
    Link(&'static str),
    /// A node, a `mark`, and a list of its neighbours, as in `a: b, c`.
    AfterHead {
        mark: &'static str,
        has_commas: bool,
    },
}

pub struct Lines {
    pub rows: Rows,
    pub separator: Separator,
}

impl Lines {
    pub fn split(text: &str, builder: &mut Builder) -> Result<Self, Fault> {
        let comments = Comments::of(text);
        let data_lines = content_lines(text, &[]).filter(|(_, line)| !comments.is_comment(line));
        let sample: Vec<_> = data_lines.take(SAMPLE_LINES).map(|(number, line)| (number, without_data(line))).collect();
        let separator = separator_of(&longest_paragraph(&sample));

        let mut rows = Rows::new();
        let mut has_data = false;
        let mut comment_lines = LineTally::default();
        for (number, line) in content_lines(text, &[]) {
            if comments.is_comment(line) {
                comment_lines.add(number, line);
                continue;
            }
            let line = comments.without_trailing(line, separator);
            has_data = has_data || line.contains("{'");
            // Trimming a line must not move its cells to the left.
            let indent = if separator == Separator::Delimiter('\t') { tabs_before(text, line) } else { 0 };
            add_row(&mut rows, number, indent, without_data(line), separator)?;
        }
        builder.notes.extend(comment_lines.left_out_as("a comment"));
        if has_data {
            builder.notes.push("Left out the edges' data in braces.".to_owned());
        }
        if let Separator::Link(link) = separator {
            builder.notes.push(format!("Read all that is on each side of {:?} as one node's name.", link.trim()));
        }
        Ok(Self { rows, separator })
    }

    /// Drops the columns on the left that hold nothing, as when a table starts in a sheet's second column.
    pub fn remove_margin(&mut self) {
        let indent = |row: Row| row.cells().take_while(|cell| cell.is_empty()).count();
        let margin = self.rows.iter().map(indent).min().unwrap_or(0);
        self.rows.remove_columns(margin);
    }
}

/// Tells comments from ids that start with `#`, as hashtags and channels do.
struct Comments {
    has_hash_ids: bool,
}

impl Comments {
    fn of(text: &str) -> Self {
        if !text.contains('#') {
            return Self { has_hash_ids: false };
        }
        let lines = || content_lines(text, &["# ", "%", "//"]);
        let has_hash_target = |line: &str| {
            let mut words = line.split([' ', '\t', ';', ',', '|']).filter(|word| !word.is_empty());
            words.nth(1).is_some_and(is_hash_id)
        };
        let is_edge = |line: &str| has_hash_target(line) || is_hash_id(line) && line.ends_with('}');
        let has_hash_ids = lines().any(|(_, line)| is_edge(line)) || lines().all(|(_, line)| is_hash_id(line));
        Self { has_hash_ids }
    }

    fn is_comment(&self, line: &str) -> bool {
        COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)) && !(self.has_hash_ids && is_hash_id(line))
    }

    fn without_trailing<'a>(&self, line: &'a str, separator: Separator) -> &'a str {
        if !line.contains('#') {
            return line;
        }
        // Between delimiters, "Item #3" is one id.
        let mark = if self.has_hash_ids || separator != Separator::Spaces { " # " } else { " #" };
        line.split_once(mark).map_or(line, |(before, _)| before.trim_end())
    }
}

fn is_hash_id(word: &str) -> bool {
    word.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// How many tabs stand just before `line`, which is a part of `text`.
fn tabs_before(text: &str, line: &str) -> usize {
    let start = line.as_ptr().addr() - text.as_ptr().addr();
    text[..start].bytes().rev().take_while(|&byte| byte == b'\t').count()
}

/// Python prints an edge in parentheses, and NetworkX follows it with its data as a dictionary.
fn without_data(line: &str) -> &str {
    let inside = line.strip_prefix('(').and_then(|rest| rest.trim_end_matches(',').strip_suffix(')'));
    let line = inside.filter(|inside| !inside.contains(')')).unwrap_or(line);
    if !line.ends_with('}') {
        return line;
    }
    let start = ["{}", "{'", "{\""].iter().filter_map(|opening| line.find(opening)).min();
    start.map_or(line, |start| line[..start].trim_end_matches([' ', '\t', ';', ',', '|']))
}

/// The most lines that follow each other without a gap. A title or a footnote is set apart from them.
fn longest_paragraph<'a>(lines: &[(usize, &'a str)]) -> Vec<&'a str> {
    let paragraphs = lines.chunk_by(|(above, _), (below, _)| above + 1 == *below);
    let longest = paragraphs.max_by_key(|paragraph| paragraph.len()).filter(|paragraph| paragraph.len() > 1);
    longest.unwrap_or(lines).iter().map(|&(_, line)| line).collect()
}

fn separator_of(sample: &[&str]) -> Separator {
    let has_commas = sample.iter().any(|line| line.contains([',', ';']));
    let all_have = |mark: &str| sample.iter().all(|line| split_head(line, mark).is_some());
    if all_have(":") {
        return Separator::AfterHead { mark: ":", has_commas };
    }
    if has_commas && all_have("->") {
        return Separator::AfterHead { mark: "->", has_commas };
    }
    if let Some(link) = LINKS.into_iter().find(|link| joins_two_names(sample, link)) {
        return Separator::Link(link);
    }
    // A line of one word says nothing about the separator.
    let split: Vec<&&str> = sample.iter().filter(|line| line.contains(DELIMITERS) || line.contains(' ')).collect();
    let is_common = |delimiter: char| {
        let count = split.iter().filter(|line| line.contains(delimiter)).count();
        count > 0 && 2 * count >= split.len()
    };
    let is_numbers = |line: &&str| line.split_whitespace().all(is_number);
    match DELIMITERS.into_iter().find(|&delimiter| is_common(delimiter)) {
        Some('\t') if sample.iter().all(is_numbers) && sample.iter().any(|line| line.contains(' ')) => {
            Separator::Spaces
        }
        Some(',') if sample.iter().all(|line| has_only_decimal_commas(line)) => Separator::Spaces,
        Some(delimiter) => Separator::Delimiter(delimiter),
        None => Separator::Spaces,
    }
}

/// Whether every line is two names around the `link`, and some names have spaces in them. In `a - b 0.5`, only the
/// right side has a space, and what follows it is a weight.
fn joins_two_names<'a>(sample: &[&'a str], link: &str) -> bool {
    let is_plain = |line: &str| !line.contains(DELIMITERS) && !line.contains('"') && line.matches(link).count() == 1;
    let sides = |line: &&'a str| line.split_once(link).filter(|_| is_plain(line));
    let Some(pairs) = sample.iter().map(sides).collect::<Option<Vec<_>>>() else { return false };
    let ends_in_number = |name: &str| name.rsplit_once(' ').is_some_and(|(_, last)| is_number(last));
    let has_weights = pairs.iter().all(|(_, right)| ends_in_number(right));
    pairs.iter().any(|(left, _)| left.trim().contains(' ')) && !has_weights
}

/// As in `a b 0,5`.
fn has_only_decimal_commas(line: &str) -> bool {
    let is_weight = |position: usize, word: &str| position >= 2 && is_number(word) && !word.ends_with(',');
    line.split_whitespace().enumerate().all(|(position, word)| !word.contains(',') || is_weight(position, word))
}

/// The node before the `mark`, and the list after it. The colon in a time or an address is not such a mark.
fn split_head<'a>(line: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let (head, list) = line.split_once(mark)?;
    let is_set_apart = mark != ":" || list.is_empty() || list.starts_with([' ', '\t', '[']);
    (is_set_apart && !head.is_empty() && !head.contains(DELIMITERS)).then_some((head.trim(), list))
}

/// The names in a list such as `b, c`, `[b, c]` or `b c`.
pub fn listed_names(list: &str, has_commas: bool) -> Vec<&str> {
    let list = list.trim().trim_end_matches(',').trim_start_matches(['[', '{']).trim_end_matches([']', '}']);
    let names = if has_commas { list.split([',', ';', '|']).collect() } else { quoted_words(list) };
    names.into_iter().map(|name| unquoted(name.trim())).filter(|name| !name.is_empty()).collect()
}

fn add_row(rows: &mut Rows, number: usize, indent: usize, line: &str, separator: Separator) -> Result<(), Fault> {
    let mut add = |cells: &[&str]| {
        if !is_blank_or_rule(cells) {
            rows.push(number, std::iter::repeat_n("", indent).chain(cells.iter().map(|cell| unquoted(cell.trim()))));
        }
    };
    match separator {
        Separator::Delimiter('\t') if indent == 0 && !line.contains('\t') => add(&words_of(number, line)?),
        Separator::Delimiter(delimiter) if line.contains('"') => {
            let (_, cells) = records(line, delimiter as u8).next().unwrap_or_default();
            add(&cells.iter().map(String::as_str).collect::<Vec<_>>());
        }
        Separator::Delimiter(delimiter) => add(&line.split(delimiter).collect::<Vec<_>>()),
        Separator::Link(link) => add(&line.split(link).collect::<Vec<_>>()),
        Separator::Spaces if line.contains("->") => add(&words_of(number, &line.replace("->", " -> "))?),
        Separator::Spaces => add(&words_of(number, line)?),
        Separator::AfterHead { mark, has_commas } => {
            let (head, list) = split_head(line, mark).unwrap_or((line, ""));
            add(&[vec![head], listed_names(list, has_commas)].concat());
        }
    }
    Ok(())
}

/// The words of a line, without an arrow between the first two.
fn words_of(number: usize, line: &str) -> Result<Vec<&str>, Fault> {
    let mut words = quoted_words(line);
    if words.get(1).is_some_and(|word| ARROWS.contains(word)) {
        words.remove(1);
    }
    if words.iter().skip(1).any(|word| ARROWS.contains(word)) {
        let cause = "expected one id on each side of one arrow; give each edge a line, and put quotes around an id \
            with spaces";
        return Err(Fault::on_line(number, cause));
    }
    Ok(words)
}
