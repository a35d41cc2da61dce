//! Finds the cells that are not simply one node's id: a missing end, a list of ids, or an id that two kinds of node use.

use std::collections::{HashMap, HashSet};

use super::lines::listed_names;
use crate::import::builder::Builder;
use crate::import::cells::whole_number_in;
use crate::import::columns::normalised;
use crate::import::error::Fault;
use crate::import::notes::quoted_list;
use crate::import::table::{Row, Rows, SOURCE, TARGET};
use crate::wording::{clipped, counted};

/// What programs write for a missing value. In other letter cases these may be names, as Nan is.
const MISSING_IDS: &[&str] = &["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"];
/// Columns from two of these lists hold different kinds of node.
#[rustfmt::skip]
const KINDS: &[&[&str]] = &[
    &[
        "user", "customer", "client", "buyer", "person", "member", "author", "actor", "director", "student", "employee",
        "patient", "reviewer", "player",
    ],
    &[
        "item", "product", "movie", "film", "book", "paper", "article", "song", "track", "video", "game", "post",
        "document", "doc", "recipe",
    ],
    &["group", "team", "club", "company", "business", "course", "project", "event", "venue", "store", "shop"],
    &["tag", "topic", "genre", "keyword", "word", "category"],
    &["artist"],
    &["drug", "compound"],
    &["gene", "protein"],
    &["disease"],
];

/// Tells the marks for a missing value from ids.
pub struct MissingIds {
    /// Among `DE` and `FR`, `NA` is Namibia.
    has_codes: bool,
}

impl MissingIds {
    pub fn among<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        let is_code = |id: &str| id.len() == 2 && id.bytes().all(|byte| byte.is_ascii_uppercase());
        Self { has_codes: ids.filter(|id| !id.is_empty() && !MISSING_IDS.contains(id)).all(is_code) }
    }

    pub fn is_mark(&self, cell: &str) -> bool {
        MISSING_IDS.contains(&cell) && !(self.has_codes && cell == "NA")
    }
}

/// What to put before the ids of each end, if the header names two kinds of node and they have numbers in common.
pub fn kinds_of_ends(rows: &Rows, header: &[String], ends: [usize; 2], notes: &mut Vec<String>) -> Option<[String; 2]> {
    let names = [header.get(ends[0])?, header.get(ends[1])?];
    let stems = names.map(|name| stem_of(name));
    let is_usual = |name: &&String| [SOURCE, TARGET].iter().any(|usual| usual.contains(&normalised(name).as_str()));
    if names.iter().any(is_usual) || stems[0] == stems[1] || stems.iter().any(|stem| stem.chars().count() < 3) {
        return None;
    }
    let sources: HashSet<&str> = rows.iter().map(|row| row.cell(ends[0])).collect();
    // A name in both columns is one thing, as a category is that has a category of its own.
    let is_shared = |id: &&str| whole_number_in(id).is_some() && sources.contains(id);
    let shared = clipped(rows.iter().map(|row| row.cell(ends[1])).find(is_shared)?, 40);
    let columns = quoted_list(names);
    match stems.each_ref().map(|stem| KINDS.iter().position(|kind| kind.contains(&stem.as_str()))) {
        [Some(first), Some(second)] if first != second => {
            let examples = quoted_list(stems.iter().map(|stem| format!("{stem} {shared}")));
            notes.push(format!(
                "Read {columns} as two kinds of node, so {examples} are different nodes. If they are one kind, call \
                the columns `source` and `target`."
            ));
            return Some(stems);
        }
        [Some(_), Some(_)] => {}
        _ if names.iter().all(|name| normalised(name).ends_with("id")) => notes.push(format!(
            "Read {columns} as one kind of node, so {shared:?} is the same node in both. If they are two kinds, put \
            a letter before the ids of one."
        )),
        _ => {}
    }
    None
}

/// "user" for `user_id`, `userId` or `user1`.
fn stem_of(name: &str) -> String {
    let name = normalised(name);
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    ["id", "idx", "index", "name"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name).to_owned()
}

/// Refuses ends that list several nodes, as `"Bob, Cy"` does. The parts of `"Smith, John"` are not nodes elsewhere.
pub fn check_for_lists(rows: &Rows, ends: [usize; 2], notes: &mut Vec<String>) -> Result<(), Fault> {
    let cells = || rows.iter().flat_map(|row: Row| ends.map(|column| (row.line, row.cell(column))));
    let has_separator = |cell: &str| cell.bytes().any(|byte| b",;|".contains(&byte));
    let mut lists = cells().filter(|(_, cell)| has_separator(cell)).peekable();
    if lists.peek().is_none() {
        return Ok(());
    }
    let ids: HashSet<&str> = cells().map(|(_, cell)| cell).collect();
    let mut seen = HashSet::new();
    let mut part_count = 0;
    let mut node_count = 0;
    let mut first_list = None;
    for (line, cell) in lists.filter(|&(_, cell)| seen.insert(cell)) {
        let parts: HashSet<&str> = listed_names(cell, true).into_iter().collect();
        let nodes = if parts.len() > 1 { parts.intersection(&ids).count() } else { 0 };
        part_count += parts.len();
        node_count += nodes;
        if nodes > 0 {
            first_list.get_or_insert((line, cell));
        }
    }
    let Some((line, cell)) = first_list else { return Ok(()) };
    let cell = clipped(cell, 50);
    let advice = "give each edge a line, or use two columns with the header `node,neighbours`";
    if 2 * node_count > part_count {
        let cause = format!("{cell:?} seems to list several nodes; {advice}; if it is one name, join its parts with _");
        return Err(Fault::on_line(line, cause));
    }
    notes.push(format!("Read {cell:?} on line {line} as one node. If it lists several, {advice}."));
    Ok(())
}

/// Points out ids that differ only in letter case. Where no list of nodes declares them, they may be typing errors.
pub fn note_on_letter_case(builder: &Builder) -> Option<String> {
    let mut by_lower_case: HashMap<String, &str> = HashMap::new();
    let mut pairs = builder.ids().filter(|id| id.contains(char::is_uppercase)).filter_map(|id| {
        let lower = id.to_lowercase();
        if lower != id && builder.find(&lower).is_some() {
            return Some([id.to_owned(), lower]);
        }
        Some([by_lower_case.insert(lower, id)?.to_owned(), id.to_owned()])
    });
    let first = quoted_list(pairs.next()?);
    let others = match pairs.count() {
        0 => String::new(),
        count => format!(", and likewise {}", counted(count, "other pair")),
    };
    Some(format!("Read {first} as two nodes{others}. If they are one, spell them alike."))
}
