//! Names: the fixed ones that enum variants have in JSON, on the command line and in ids, and comparing free ones.

use std::cmp::Ordering;

use strum::VariantArray;

/// Any enum that derives strum's `IntoStaticStr` and `VariantArray`.
///
/// ```
/// use graphmoot_core::{modqa::Encoding, names::Named};
///
/// assert_eq!(Encoding::SouthPark.name(), "south_park");
/// assert_eq!(Encoding::from_name("south_park"), Ok(Encoding::SouthPark));
/// ```
pub trait Named: VariantArray + Copy + Into<&'static str> {
    fn name(self) -> &'static str {
        self.into()
    }

    /// The error lists the names that there are, which strum's `FromStr` does not.
    fn from_name(text: &str) -> Result<Self, UnknownName> {
        let variants = || Self::VARIANTS.iter().copied();
        let found = variants().find(|variant| variant.name() == text);
        found.ok_or_else(|| UnknownName { given: text.to_owned(), known: variants().map(Self::name).collect() })
    }
}

impl<T: VariantArray + Copy + Into<&'static str>> Named for T {}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{given:?} is not one of {}", known.join(", "))]
pub struct UnknownName {
    given: String,
    known: Vec<&'static str>,
}

/// Orders names as people do, with the numbers in them by value.
///
/// ```
/// let mut ids = ["g-10/k1", "g-2/k10", "g-2/k9", "10", "9"];
/// ids.sort_by(|a, b| graphmoot_core::names::natural_order(a, b));
/// assert_eq!(ids, ["9", "10", "g-2/k9", "g-2/k10", "g-10/k1"]);
/// ```
pub fn natural_order(a: &str, b: &str) -> Ordering {
    /// Each run of digits or of other bytes. Numbers come first, and the shorter of two numbers is the smaller.
    fn runs(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run))
    }
    runs(a).cmp(runs(b))
}

/// Lower-case words with single spaces between them, so that "Neural_Networks" is "neural networks".
pub(crate) fn normalised_words(text: &str) -> String {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter));
    let words: Vec<&str> = parts.filter(|word| word.contains(char::is_alphanumeric)).collect();
    words.join(" ").to_lowercase()
}
