//! Wording that the readers' notes share.

use crate::wording::{clipped, counted, listed};

const MAX_LISTED_NAMES: usize = 12;

/// The names in quotes, as a list. Of many names it gives the first.
pub(super) fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let quote = |name: &str| format!("{:?}", clipped(name, 40));
    let mut quoted: Vec<String> = names.by_ref().take(MAX_LISTED_NAMES).map(|name| quote(name.as_ref())).collect();
    let others = names.count();
    if others > 0 {
        quoted.push(counted(others, "other"));
    }
    listed(&quoted)
}

/// Counts the lines of one kind, and keeps the first as an example.
#[derive(Default)]
pub(super) struct LineTally {
    count: usize,
    first: String,
}

impl LineTally {
    pub fn add(&mut self, line: usize, text: &str) {
        if self.count == 0 {
            self.first = format!("line {line} ({:?})", clipped(text, 50));
        }
        self.count += 1;
    }

    /// `line 3 ("…")`, or `5 lines, the first being line 3 ("…"),`. `None` if there are no lines.
    pub fn in_words(&self) -> Option<String> {
        match self.count {
            0 => None,
            1 => Some(self.first.clone()),
            count => Some(format!("{}, the first being {},", counted(count, "line"), self.first)),
        }
    }

    /// Says that the lines were left out, and as what.
    pub fn left_out_as(&self, kind: &str) -> Option<String> {
        Some(format!("Left out {} as {kind}.", self.in_words()?))
    }
}
