//! Who a student says they are.

use serde::{Deserialize, Serialize};

/// The page puts both fields in Unicode's form NFKC. It has the browser do that, since the tables are large.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    /// The number that their institution gave them. It may be empty.
    #[serde(rename = "student_id", default, skip_serializing_if = "String::is_empty")]
    pub id: String,
}

impl Student {
    pub fn has_name_of(&self, other: &Self) -> bool {
        comparable(&self.name) == comparable(&other.name)
    }

    pub fn has_id_of(&self, other: &Self) -> bool {
        !self.id.is_empty() && comparable(&self.id) == comparable(&other.id)
    }

    /// The same for each way of typing this name and ID.
    pub fn key(&self) -> String {
        format!("{} {}", comparable(&self.name), comparable(&self.id))
    }

    /// "Ada Lovelace", or "Ada Lovelace (s1815)".
    pub fn label(&self) -> String {
        if self.id.is_empty() { self.name.clone() } else { format!("{} ({})", self.name, self.id) }
    }
}

/// The text without what differs between keyboards: letter case, spaces, and the shapes of apostrophes and hyphens.
pub(super) fn comparable(text: &str) -> String {
    let plain = |letter: char| match letter {
        '‘' | '’' | 'ʼ' => Some('\''),
        '\u{2010}'..='\u{2014}' => Some('-'),
        // These are invisible, and come along when a name is pasted.
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => None,
        _ if letter.is_whitespace() => None,
        _ => Some(letter),
    };
    text.chars().filter_map(plain).flat_map(char::to_lowercase).collect()
}
