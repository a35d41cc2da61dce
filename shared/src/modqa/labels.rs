//! What prompts call nodes.

use std::fmt::{self, Display};

use crate::graph::{Edit, NodeNumber};

// None of these is also an everyday word, so that the answer reader cannot mistake prose for a node.
pub(super) const FIRST_NAMES: &[&str] = &[
    "James",
    "Robert",
    "John",
    "Michael",
    "David",
    "Mary",
    "Patricia",
    "Jennifer",
    "Linda",
    "Elizabeth",
    "William",
    "Richard",
    "Joseph",
    "Thomas",
    "Christopher",
    "Barbara",
    "Susan",
    "Jessica",
    "Sarah",
    "Karen",
    "Daniel",
    "Lisa",
    "Matthew",
    "Nancy",
    "Anthony",
    "Betty",
    "Steven",
    "Margaret",
    "Andrew",
    "Sandra",
];
pub(super) const POLITICIANS: &[&str] = &[
    "Barack",
    "Jimmy",
    "Arnold",
    "Bernie",
    "Kamala",
    "Hillary",
    "Elizabeth",
    "John",
    "Ben",
    "Joe",
    "Alexandria",
    "George",
    "Nancy",
    "Pete",
    "Madeleine",
    "Elijah",
    "Gabrielle",
    "Ronald",
    "Abraham",
    "Condoleezza",
    "Mitt",
    "Franklin",
    "Theodore",
    "Dwight",
    "Harry",
    "Lyndon",
    "Gerald",
    "Woodrow",
    "Calvin",
    "Shirley",
];
pub(super) const GAME_OF_THRONES: &[&str] = &[
    "Ned",
    "Catelyn",
    "Daenerys",
    "Jon",
    "Bran",
    "Sansa",
    "Arya",
    "Cersei",
    "Jaime",
    "Petyr",
    "Robert",
    "Jorah",
    "Viserys",
    "Joffrey",
    "Theon",
    "Rodrik",
    "Lysa",
    "Stannis",
    "Osha",
    "Tyrion",
    "Tywin",
    "Brienne",
    "Samwell",
    "Davos",
    "Varys",
    "Margaery",
    "Robb",
    "Sandor",
    "Gendry",
    "Missandei",
];
pub(super) const SOUTH_PARK: &[&str] = &[
    "Eric", "Kenny", "Kyle", "Stan", "Tolkien", "Heidi", "Bebe", "Liane", "Sharon", "Linda", "Gerald", "Veronica",
    "Michael", "Jimbo", "Herbert", "Malcolm", "Gary", "Steve", "Chris", "Wendy", "Butters", "Randy", "Sheila", "Ike",
    "Craig", "Tweek", "Clyde", "Timmy", "Jimmy", "Shelley",
];

#[derive(Clone, Copy)]
pub(super) enum Labels<'a> {
    Numbers,
    /// A to Z, then AA, AB and so on.
    Letters,
    /// The list, then the list again with a 2 after each name, and so on.
    Cycle(&'static [&'static str]),
    /// `names` go by the numbers at the start, and `row_edits` are the edits since then that may have moved rows.
    Given {
        names: &'a [String],
        row_edits: &'a [Edit],
    },
}

impl<'a> Labels<'a> {
    /// "3" or "James".
    pub fn bare(self, number: NodeNumber) -> impl Display + 'a {
        fmt::from_fn(move |out| match self {
            Self::Numbers => number.fmt(out),
            Self::Letters => write_letters(number, out),
            Self::Cycle(names) => {
                out.write_str(names[number as usize % names.len()])?;
                match number as usize / names.len() {
                    0 => Ok(()),
                    repeat => (repeat + 1).fmt(out),
                }
            }
            Self::Given { names, row_edits } => match names.get(first_number(number, row_edits) as usize) {
                Some(name) => out.write_str(name),
                None => number.fmt(out),
            },
        })
    }

    /// "node 3" or "James". A given name that starts with a digit is called a node too.
    pub fn in_prose(self, number: NodeNumber) -> impl Display + 'a {
        let is_number = match self {
            Self::Given { .. } => self.bare(number).to_string().starts_with(|first: char| first.is_ascii_digit()),
            _ => self.are_numbers(),
        };
        let noun = if is_number { "node " } else { "" };
        fmt::from_fn(move |out| write!(out, "{noun}{}", self.bare(number)))
    }

    pub fn are_numbers(self) -> bool {
        matches!(self, Self::Numbers)
    }

    pub fn all(self, numbers: impl IntoIterator<Item = NodeNumber>) -> Vec<String> {
        numbers.into_iter().map(|number| self.bare(number).to_string()).collect()
    }
}

/// The number that a row would have if none of the edits had removed one above it.
fn first_number(row: NodeNumber, edits: &[Edit]) -> NodeNumber {
    let removed_rows = edits.iter().rev().filter_map(|edit| edit.removed_node());
    removed_rows.fold(row, |row, removed| row.saturating_add(u32::from(row >= removed)))
}

fn write_letters(number: u32, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    if number >= 26 {
        write_letters(number / 26 - 1, out)?;
    }
    char::from(b'A' + (number % 26) as u8).fmt(out)
}
