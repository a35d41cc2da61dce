//! Users' ids and texts in a form that XML can hold.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use crate::dataset::Node;

/// Unicode's picture of a control character that XML cannot hold in any form, such as ␀.
fn stand_in(letter: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match letter {
        '\t' | '\n' | '\r' => None,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(letter)),
        '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}

/// In an attribute, a parser would turn a tab or a line break into a space.
fn reference(letter: char) -> Option<&'static str> {
    Some(match letter {
        '&' => "&amp;",
        '<' => "&lt;",
        '>' => "&gt;",
        '"' => "&quot;",
        '\t' => "&#9;",
        '\n' => "&#10;",
        '\r' => "&#13;",
        _ => return None,
    })
}

/// Displays text for an element's content, or for an attribute in double quotes.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut written = 0;
        for (position, letter) in self.0.char_indices() {
            let before = || &self.0[written..position];
            match (reference(letter), stand_in(letter)) {
                (Some(reference), _) => write!(formatter, "{}{reference}", before())?,
                (_, Some(stand_in)) => write!(formatter, "{}{stand_in}", before())?,
                (None, None) => continue,
            }
            written = position + letter.len_utf8();
        }
        formatter.write_str(&self.0[written..])
    }
}

/// Each node's id, with stand-ins. They still all differ, so that no two nodes become one.
pub(super) fn distinct_ids(nodes: &[Node]) -> Vec<Cow<'_, str>> {
    let needs_stand_ins = |id: &str| id.chars().any(|letter| stand_in(letter).is_some());
    let mut ids: Vec<Cow<str>> = nodes.iter().map(|node| node.id.as_str().into()).collect();
    if !ids.iter().any(|id| needs_stand_ins(id)) {
        return ids;
    }
    let mut taken: HashSet<Cow<str>> = ids.iter().cloned().collect();
    for id in ids.iter_mut().filter(|id| needs_stand_ins(id)) {
        let mut changed: String = id.chars().map(|letter| stand_in(letter).unwrap_or(letter)).collect();
        while !taken.insert(changed.clone().into()) {
            changed.push('_');
        }
        *id = changed.into();
    }
    ids
}
