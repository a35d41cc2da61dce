//! The tokens of Graphviz's DOT language.

use crate::import::scan::string_length;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// A name or a number, which may be a keyword.
    Bare(String),
    /// A quoted or HTML string, which never is.
    Quoted(String),
    EdgeOperator {
        is_arrow: bool,
    },
    Mark(char),
    End,
}

pub(super) fn after_comments(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start();
        let ending = if rest.starts_with("//") || rest.starts_with('#') {
            "\n"
        } else if rest.starts_with("/*") {
            "*/"
        } else {
            return rest;
        };
        rest = rest.split_once(ending).map_or("", |(_, after)| after);
    }
}

/// The token that `rest` starts with, and its length. `None` for a string that is never closed.
pub(super) fn token_at(rest: &str) -> Option<(Token, usize)> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter) || !letter.is_ascii();
    Some(match rest.chars().next() {
        None => (Token::End, 0),
        Some(_) if rest.starts_with("->") || rest.starts_with("--") => {
            (Token::EdgeOperator { is_arrow: rest.starts_with("->") }, 2)
        }
        Some('"') => {
            let close = string_length(rest)? - 1;
            (Token::Quoted(rest[1..close].replace("\\\n", "").replace("\\\"", "\"")), close + 1)
        }
        Some('<') => {
            let mut depth = 0;
            let close = rest.find(|letter| {
                match letter {
                    '<' => depth += 1,
                    '>' => depth -= 1,
                    _ => {}
                }
                depth == 0
            })?;
            (Token::Quoted(rest[1..close].to_owned()), close + 1)
        }
        Some(first) if is_in_name(first) || first == '-' => {
            let tail = &rest[first.len_utf8()..];
            let length = first.len_utf8() + tail.find(|letter| !is_in_name(letter)).unwrap_or(tail.len());
            (Token::Bare(rest[..length].to_owned()), length)
        }
        Some(mark) => (Token::Mark(mark), 1),
    })
}
