//! Refuses a sentence that has been read as a row of a table, because it has a comma.

use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::scan::content_lines;
use crate::wording::clipped;

/// How many phrases are looked for elsewhere in the text.
const MAX_PHRASES: usize = 20;
/// The small words inside names, as in "Newcastle upon Tyne".
const PARTICLES: &[&str] =
    &["of", "the", "and", "on", "upon", "in", "de", "del", "da", "la", "le", "sur", "van", "von", "am", "an", "der"];

/// The `builder` has the nodes that were read from the text. A phrase that is used twice is a name.
pub fn check_for_prose(text: &str, builder: &Builder) -> Result<(), Fault> {
    let is_odd_node = |part: &&str| is_phrase(part) && builder.find(part).is_some();
    let lines = content_lines(text, &[]).filter(|(_, line)| !line.contains(['"', '\t']) && line.contains(", "));
    let phrases =
        lines.flat_map(|(number, line)| line.split(", ").filter(is_odd_node).map(move |part| (number, line, part)));
    let phrases: Vec<_> = phrases.take(MAX_PHRASES).collect();
    let has_name = phrases.iter().any(|&(_, _, phrase)| text.matches(phrase).nth(1).is_some());
    let Some(&(number, line, _)) = phrases.first().filter(|_| !has_name) else { return Ok(()) };
    let advice = "write an edge as in \"A - B\" or \"A -> B: 5\", and put quotes around a name of several words";
    Err(Fault::on_line(number, format!("{:?} reads as a sentence, and not as an edge; {advice}", clipped(line, 40))))
}

fn is_phrase(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_common_word = |word: &&str| word.starts_with(char::is_lowercase) && !PARTICLES.contains(word);
    let is_long = words.len() > 2 || words.len() == 2 && text.ends_with(['.', '!', '?']);
    is_long && words.iter().any(is_common_word)
}
