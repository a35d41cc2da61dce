//! Rewrites mathematical notation, JSON's keys and idioms as the plain words that the readers know.

use super::sentence::{Kind, Sentence, Token, is_one_of};

const PHRASES: [(&[&str], &str); 4] = [
    (&["as", "well", "as"], "and"),
    (&["along", "with"], "and"),
    (&["in", "addition", "to"], "and"),
    (&["with", "the", "exception", "of"], "except"),
];

/// So many tokens stand for these words, followed by the token at `kept`.
struct Rewrite {
    length: usize,
    words: &'static str,
    kept: Option<usize>,
}

pub(super) fn in_plain_words(sentence: &mut Sentence) {
    let mut tokens = Vec::with_capacity(sentence.len());
    let mut at = 0;
    while at < sentence.len() {
        let rewrite = size_at(sentence, at).or_else(|| function_at(sentence, at)).or_else(|| filler_at(sentence, at));
        let Some(Rewrite { length, words, kept }) = rewrite else {
            tokens.push(sentence.tokens[at]);
            at += 1;
            continue;
        };
        let span = sentence.tokens[at].span;
        tokens.extend(words.split_whitespace().map(|text| Token::new(Kind::Word, text, span)));
        tokens.extend(kept.map(|kept| sentence.tokens[kept]));
        at += length;
    }
    if !tokens.is_empty() {
        sentence.tokens = tokens;
    }
}

/// `|V|`, `|E(G)|` or `|N(3)|`.
fn size_at(sentence: &Sentence, at: usize) -> Option<Rewrite> {
    if !sentence.mark_is(at, "|") {
        return None;
    }
    let close = (at + 2..at + 8).find(|&close| sentence.mark_is(close, "|"))?;
    // A table's cell is not followed by "=".
    if !sentence.mark_is(close + 1, "=") && !sentence.word_is(close + 1, "is") {
        return None;
    }
    let (words, kept) = match sentence.tokens[at + 1].text {
        "V" => ("number of nodes", None),
        "E" => ("number of edges", None),
        _ => ("degree of node", function_at(sentence, at + 1)?.kept),
    };
    Some(Rewrite { length: close + 1 - at, words, kept })
}

/// `N(3)`, `N_G(3)`, `adj[3]` or `deg(v_3)`.
fn function_at(sentence: &Sentence, at: usize) -> Option<Rewrite> {
    let text_at = |position: usize| sentence.tokens.get(position).map_or("", |token| token.text);
    let open = if text_at(at + 1) == "G" { at + 2 } else { at + 1 };
    if !sentence.mark_is(open, "([") {
        return None;
    }
    let argument = sentence.skip_word(open + 1, "v node");
    let is_node = matches!(sentence.kind(argument)?, Kind::Number(_) | Kind::Name(_));
    if !is_node || !sentence.mark_is(argument + 1, ")]") {
        return None;
    }
    // "Its degree (3) is odd" gives a value.
    let is_attached = sentence.tokens[open].span[0] - sentence.tokens[open - 1].span[1] < 2
        && (text_at(at).len() <= 3 || sentence.mark_is(argument + 2, "=:"));
    let words = match text_at(at) {
        name if is_attached && is_one_of(name, "n Γ adj neighbors neighbours") => "neighbors of node",
        name if is_attached && is_one_of(name, "d deg degree") => "degree of node",
        _ => return None,
    };
    Some(Rewrite { length: argument + 2 - at, words, kept: Some(argument) })
}

/// Words that would mislead: the keys in `{"source": 0, "target": 1}`, and the "no" of "no doubt".
fn filler_at(sentence: &Sentence, at: usize) -> Option<Rewrite> {
    let replaced_by = |length, words| Some(Rewrite { length, words, kept: None });
    if sentence.mark_is(at + 1, ":") && matches!(sentence.kind(at + 2), Some(Kind::Number(_) | Kind::Name(_))) {
        if sentence.word_is(at, "node vertex") {
            return replaced_by(2, "node");
        }
        if sentence.word_is(at, "source target from to id") && sentence.mark_is(at.wrapping_sub(1), "{,") {
            return replaced_by(2, "");
        }
    }
    if sentence.word_is(at, "no not without") {
        let noun = sentence.skip_word(at + 1, "a any");
        if sentence.word_is(noun, "doubt denying question wonder problem matter")
            || sentence.word_is(at + 1, "only just")
        {
            return replaced_by(noun + 1 - at, "");
        }
    }
    // Without the comma, it is "wrote together with".
    if sentence.mark_is(at.wrapping_sub(1), ",") && sentence.word_is(at, "together") && sentence.word_is(at + 1, "with")
    {
        return replaced_by(2, "and");
    }
    let is_phrase = |words: &[&str]| words.iter().zip(at..).all(|(word, position)| sentence.word_is(position, word));
    let (phrase, word) = PHRASES.into_iter().find(|(phrase, _)| at > 0 && is_phrase(phrase))?;
    replaced_by(phrase.len(), word)
}
