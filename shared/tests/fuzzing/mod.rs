//! Quick, seeded mutation of untrusted input. `./dev fuzz` drives the same parsers by coverage, for as long as you like.

mod parsers;

use graphmoot_core::random::{Purpose, Stream};
use parsers::PARSERS;

const MUTATED_BYTES: usize = 2_000_000;

const PIECES: [&str; 30] = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "1e999",
    "NaN",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    ",",
    ":",
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "é",
    "İ",
    "…",
    "\\",
    "null",
];

fn mutated(text: &str, others: &[String], random: &mut Stream) -> String {
    let mut text = text.to_owned();
    for _ in 0..=random.below(3) {
        let start = text.floor_char_boundary(random.below(text.len() + 1));
        let end = text.ceil_char_boundary(start + random.below(12));
        let other = &others[random.below(others.len())];
        let piece = PIECES[random.below(PIECES.len())];
        let from = other.floor_char_boundary(random.below(other.len() + 1));
        match random.below(6) {
            0 => text.insert_str(start, piece),
            1 => text.replace_range(start..end, piece),
            2 => text.insert_str(start, &text[start..end].repeat(1 + random.below(150))),
            3 => text.replace_range(start..end, &other[from..other.ceil_char_boundary(from + random.below(60))]),
            // A whole number for another, which leaves the text well formed.
            _ => {
                let is_digit = |letter: char| letter.is_ascii_digit();
                let start = text[start..].find(is_digit).map_or(start, |offset| start + offset);
                let end = text.len() - text[start..].trim_start_matches(is_digit).len();
                text.replace_range(start..end, PIECES[1 + random.below(7)]);
            }
        }
    }
    text
}

/// Some must be accepted and some not, or the mutations miss the parser.
#[test]
fn no_parser_panics_on_mutations_of_its_seeds() {
    for parser in PARSERS {
        let seeds = (parser.seeds)();
        let mut random = Stream::new(0, Purpose::Sample, [0, 0]);
        let rounds = (MUTATED_BYTES * seeds.len() / seeds.concat().len()).clamp(500, 5000);
        let mut accepted = 0;
        for seed in seeds.iter().cycle().take(rounds) {
            let text = mutated(seed, &seeds, &mut random);
            let read = std::panic::catch_unwind(|| (parser.read)(&text));
            if read.unwrap_or_else(|_| panic!("{} on {text:?}", parser.name)) {
                accepted += 1;
            }
        }
        let refused = rounds - accepted;
        assert!(accepted.min(refused) > rounds / 50, "{}: {accepted} accepted, {refused} refused", parser.name);
    }
}
