//! Reads a number that is written in digits or in words.

use super::sentence::{Kind, Sentence};
use crate::graph::Weight;

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// A number, and the positions of its first and last tokens.
#[derive(Clone, Copy)]
pub(super) struct Quantity {
    pub value: i64,
    pub first: usize,
    pub last: usize,
}

pub(super) fn number_at(sentence: &Sentence, first: usize) -> Option<Quantity> {
    match sentence.kind(first)? {
        Kind::Number(value) => Some(Quantity { value: value.into(), first, last: first }),
        Kind::Mark('-' | '−') => negative_at(sentence, first),
        Kind::Word => in_words_at(sentence, first),
        _ => None,
    }
}

/// A number in digits that may have a sign and a fraction, and the position of its last token.
pub(super) fn decimal_at(sentence: &Sentence, first: usize) -> Option<(Weight, usize)> {
    let unsigned = |at: usize| {
        let token = sentence.tokens.get(at).filter(|token| matches!(token.kind, Kind::Number(_) | Kind::Word))?;
        token
            .text
            .starts_with(|first: char| first.is_ascii_digit() || first == '.')
            .then(|| token.text.parse::<Weight>().ok())?
    };
    if !sentence.mark_is(first, "-−") {
        return Some((unsigned(first)?, first));
    }
    let size = unsigned(first + 1)?;
    let touches_digits = sentence.tokens[first].span[1] == sentence.tokens[first + 1].span[0];
    let follows_operand = sentence.is_node(first.wrapping_sub(1)) || unsigned(first.wrapping_sub(1)).is_some();
    (touches_digits && !follows_operand).then_some((-size, first + 1))
}

/// In "is -2" the sign belongs to the number, but not in "5 -2", "a-2" or "is - 2".
fn negative_at(sentence: &Sentence, first: usize) -> Option<Quantity> {
    let [before, sign, digits] = sentence.tokens.get(first.checked_sub(1)?..first + 2)? else { return None };
    let Kind::Number(value) = digits.kind else { return None };
    let follows_operand = matches!(before.kind, Kind::Number(_) | Kind::Mark(')')) || before.span[1] == sign.span[0];
    let touches_digits = sign.span[1] == digits.span[0];
    (touches_digits && !follows_operand).then_some(Quantity { value: -i64::from(value), first, last: first + 1 })
}

fn in_words_at(sentence: &Sentence, first: usize) -> Option<Quantity> {
    let leading = below_hundred_at(sentence, first)?;
    let hundred_at = leading.last + 1;
    if !sentence.word_is(hundred_at, "hundred") {
        return Some(leading);
    }
    let hundreds = 100 * leading.value;
    Some(match below_hundred_at(sentence, sentence.skip_word(hundred_at + 1, "and")) {
        Some(rest) => Quantity { value: hundreds + rest.value, first, last: rest.last },
        None => Quantity { value: hundreds, first, last: hundred_at },
    })
}

fn below_hundred_at(sentence: &Sentence, first: usize) -> Option<Quantity> {
    let index_in = |words: &str, at: usize| {
        let index = words.split(' ').position(|word| sentence.word_is(at, word))?;
        Some(index as i64)
    };
    let Some(index) = index_in(TENS, first) else {
        return Some(Quantity { value: index_in(UNITS, first)?, first, last: first });
    };
    let tens = 20 + 10 * index;
    let unit_at = sentence.skip_mark(first + 1, "-");
    Some(match index_in(UNITS, unit_at) {
        Some(unit @ 1..10) => Quantity { value: tens + unit, first, last: unit_at },
        _ => Quantity { value: tens, first, last: first },
    })
}
