//! Fuzzes the parser that `FUZZ_PARSER` names, after putting its seeds into the working folder. With none it lists them.

#![no_main]

#[path = "../../shared/tests/fuzzing/parsers.rs"]
mod parsers;
#[path = "../../shared/tests/samples.rs"]
mod samples;

use std::sync::LazyLock;

use parsers::{PARSERS, Parser};

static CHOSEN: LazyLock<&Parser> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_PARSER").unwrap_or_default();
    PARSERS.iter().find(|parser| parser.name == name).unwrap_or_else(|| {
        println!("{}", PARSERS.map(|parser| parser.name).join(" "));
        std::process::exit((!name.is_empty()).into())
    })
});

libfuzzer_sys::fuzz_target!(
    init: for (number, seed) in (CHOSEN.seeds)().into_iter().enumerate() {
        std::fs::write(format!("seed-{number}"), seed).expect("the working folder cannot be written");
    },
    |bytes: &[u8]| {
        // Valid UTF-8 reaches the parser as it is, line endings included. Other bytes are decoded as a file's are.
        match std::str::from_utf8(bytes) {
            Ok(text) => (CHOSEN.read)(text),
            Err(_) => (CHOSEN.read)(&graphmoot_core::import::decode(bytes).unwrap_or_default()),
        };
    }
);
