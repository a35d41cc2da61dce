//! What prompts call nodes.

use std::fmt::{self, Display};

use super::Encoding;
use crate::graph::NodeNumber;

// None of these is also an everyday word, so that the answer reader cannot mistake prose for a node.
const FIRST_NAMES: &[&str] = &[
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
const POLITICIANS: &[&str] = &[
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
const GAME_OF_THRONES: &[&str] = &[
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
const SOUTH_PARK: &[&str] = &[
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
    Given(&'a [String]),
}

impl<'a> Labels<'a> {
    pub fn new(encoding: Encoding, given: Option<&'a [String]>) -> Self {
        match (encoding, given) {
            (Encoding::AdjacencyMatrix | Encoding::AdjacencyList | Encoding::Incident, _) => Self::Numbers,
            (_, Some(names)) => Self::Given(names),
            (Encoding::Expert, None) => Self::Letters,
            (Encoding::Politician, None) => Self::Cycle(POLITICIANS),
            (Encoding::Got, None) => Self::Cycle(GAME_OF_THRONES),
            (Encoding::SouthPark, None) => Self::Cycle(SOUTH_PARK),
            (Encoding::Coauthorship | Encoding::Friendship | Encoding::SocialNetwork, None) => Self::Cycle(FIRST_NAMES),
        }
    }

    /// "3" or "James".
    pub fn bare(self, number: NodeNumber) -> impl Display + 'a {
        fmt::from_fn(move |out| match self {
            Self::Numbers => number.fmt(out),
            Self::Letters => write_letters(number, out),
            Self::Cycle(names) => {
                out.write_str(names[number as usize % names.len()])?;
                match number as usize / names.len() {
                    0 => Ok(()),
                    lap => (lap + 1).fmt(out),
                }
            }
            Self::Given(names) => match names.get(number as usize) {
                Some(name) => out.write_str(name),
                None => number.fmt(out),
            },
        })
    }

    /// "node 3" or "James".
    pub fn in_prose(self, number: NodeNumber) -> impl Display + 'a {
        let noun = if matches!(self, Self::Numbers) { "node " } else { "" };
        fmt::from_fn(move |out| write!(out, "{noun}{}", self.bare(number)))
    }

    pub fn all(self, numbers: impl IntoIterator<Item = NodeNumber>) -> Vec<String> {
        numbers.into_iter().map(|number| self.bare(number).to_string()).collect()
    }
}

fn write_letters(number: u32, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    if number >= 26 {
        write_letters(number / 26 - 1, out)?;
    }
    char::from(b'A' + (number % 26) as u8).fmt(out)
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn names_are_unique_and_never_run_out() {
        for &encoding in Encoding::VARIANTS {
            let names = Labels::new(encoding, None).all(0..3000);
            assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), 3000, "{encoding}");
        }
        assert_eq!(Labels::Letters.all([25, 26, 702]), ["Z", "AA", "AAA"]);
    }
}
