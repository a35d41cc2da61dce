//! One end of an edge such as `A -> B (5)`: a node's name, and what is written beside it.

use super::marks::split_at_marks;
use crate::import::cells::{is_number, unquoted};

/// Words that may follow a weight with no colon before it. Any other could be part of a name, as in "Route 66 West".
const UNITS: &[&str] =
    &["km", "m", "mi", "mile", "miles", "ms", "s", "min", "mins", "minutes", "h", "hours", "kg", "Mbps", "Gbps"];

pub struct End<'a> {
    /// With its quotes, if it has any.
    pub name: &'a str,
    /// What follows a colon or stands in brackets, such as `5`, `5 km` or `weight=5`.
    pub annotation: Option<&'a str>,
    /// A number that merely follows the name.
    pub bare_weight: Option<&'a str>,
}

impl<'a> End<'a> {
    pub fn of(text: &'a str, takes_bare_weight: bool) -> Self {
        let (name, annotation) =
            split_annotation(text).map_or((text, None), |(name, annotation)| (name, Some(annotation)));
        let name = name.trim_end_matches([' ', '\t', ',']);
        let bare = split_bare_weight(name).filter(|_| takes_bare_weight && annotation.is_none());
        Self { name: bare.map_or(name, |(name, _)| name), annotation, bare_weight: bare.map(|(_, weight)| weight) }
    }

    /// The names and values that it gives to the edge that leads to it.
    pub fn attributes(&self) -> Vec<(&'a str, &'a str)> {
        let Some(annotation) = self.annotation.or(self.bare_weight) else { return Vec::new() };
        if let Some(weight) = weight_in(annotation) {
            return vec![("weight", weight)];
        }
        let attribute = |part: &'a str| match part
            .split_once(['=', ':'])
            .or_else(|| part.trim().strip_prefix("weight ").map(|value| ("weight", value)))
        {
            Some((name, value)) => (unquoted(name.trim()), unquoted(value.trim())),
            None => ("label", part),
        };
        split_at_marks(annotation, ",;").into_iter().map(attribute).collect()
    }
}

/// A number, which may have a unit after it.
fn weight_in(annotation: &str) -> Option<&str> {
    let number = unquoted(annotation.trim()).trim_end_matches(char::is_alphabetic).trim_end();
    is_number(&number.replace('−', "-")).then_some(number)
}

fn split_annotation(text: &str) -> Option<(&str, &str)> {
    // Mermaid puts an edge's label between bars, before the target.
    if let Some((label, name)) = text.strip_prefix('|').and_then(|rest| rest.split_once('|')) {
        let name = name.trim();
        return Some((split_trailing_annotation(name).map_or(name, |(name, _)| name), label));
    }
    split_trailing_annotation(text)
}

fn split_trailing_annotation(text: &str) -> Option<(&str, &str)> {
    let before_mark = split_at_marks(text, ":=")[0];
    if before_mark.len() < text.len() {
        let name = before_mark.trim_end();
        let name = [" weight", " cost", " w"].iter().find_map(|word| name.strip_suffix(word)).unwrap_or(name);
        return Some((name, &text[before_mark.len() + 1..]));
    }
    let quoted_length = text.strip_prefix('"').and_then(|rest| rest.find('"')).map_or(0, |length| length + 2);
    let (name, bracketed) = text.split_at(quoted_length + text[quoted_length..].find(['(', '[', '{'])?);
    let inside = bracketed.strip_suffix([')', ']', '}'])?.trim_matches(['(', '[', '{', ')', ']', '}']);
    // "Paris (Nord)" is one name.
    let is_in_name = bracketed.starts_with('(')
        && name.ends_with(' ')
        && weight_in(inside).is_none()
        && !inside.contains(['=', ':'])
        && !inside.starts_with("weight ");
    (!name.is_empty() && !is_in_name).then_some((name, inside))
}

/// `B 5`, `B 5 km` or `B, 5`. In `B 2,5` the comma is a decimal one.
fn split_bare_weight(text: &str) -> Option<(&str, &str)> {
    let text = without_unit(text);
    let is_weight = |(_, weight): &(&str, &str)| is_number(&weight.replace('−', "-"));
    let (name, weight) =
        text.rsplit_once([' ', '\t']).filter(is_weight).or(text.rsplit_once([',', ';']).filter(is_weight))?;
    let name = name.trim_end_matches([' ', '\t', ',', ';']);
    Some((name.strip_suffix(" weight").unwrap_or(name), weight))
}

fn without_unit(text: &str) -> &str {
    let rest = text.trim_end_matches(char::is_alphabetic);
    if UNITS.contains(&&text[rest.len()..]) { rest.trim_end() } else { text }
}
