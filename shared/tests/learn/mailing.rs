//! A hand-in code survives what mail programs do to it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use graphmoot_core::learn::{ExerciseSet, HandIn};

use super::teaching::hand_in;
use crate::modqa::asserts::assert_starts_with;

fn wrapped(text: &str, width: usize, between: &str) -> String {
    let lines: Vec<_> = text.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
    lines.join(between)
}

#[test]
fn a_code_is_found_after_mail_programs_have_wrapped_quoted_encoded_or_corrected_it() {
    let named = |number| hand_in(&ExerciseSet::default(), &format!("Student {number}"), 3);
    let sent = (0..).map(named).find(|sent| sent.to_text().contains("--") && sent.to_text().contains('_')).unwrap();
    let code = sent.to_text();
    let line = format!("Here is my work: {code} Thanks.");
    let breaks = [
        "\n",
        " \r\n",
        "\r\n> ",
        "\n>> > ",
        "\n| ",
        "\n  AL> ",
        "\n\t",
        "!\n ",
        "=\r\n",
        "=20\r\n",
        "=\n=3E ",
        "=E2=80=8B",
        "\u{200b}",
        "\u{ad}",
        "<br>\n&gt; ",
        "<wbr>",
        "&#8203;",
        "&nbsp;",
        "<o:p></o:p></p>\n<p class=3D\"Mso\">",
    ];
    // The first width breaks the word that opens the code.
    let mut mails: Vec<_> =
        breaks.iter().flat_map(|between| [21, 76].map(|width| wrapped(&line, width, between))).collect();
    let attachment = wrapped(&STANDARD.encode(&code), 76, "\r\n");
    mails.extend([
        wrapped(&line, 72, "\n: "),
        format!("Content-Transfer-Encoding: base64\r\nContent-Type: text/plain\r\n\r\n{attachment}\r\n--boundary--"),
        line.replace("--", "—"),
        line.replace('-', "\u{2011}"),
        line.replace('_', "\\_"),
        line.replace("graphmoot", "Graphmoot"),
        line.replace(':', "%3A").replace(';', "%3B"),
        format!("Graphmoot: week 3\nAda <ada@example.org> wrote <{code}>"),
        format!("{}\n\nKind regards. Ada", code.trim_end_matches(';')),
    ]);
    for mail in mails {
        assert_eq!(HandIn::find_all(&mail), [Ok(sent.clone())], "{mail}");
    }
}

#[test]
fn a_code_that_was_cut_is_named_and_hides_no_other() {
    let sent = hand_in(&ExerciseSet::default(), "Ada", 3);
    let code = sent.to_text();
    for cut in [12, 100, code.len() - 6] {
        let found = HandIn::find_all(&format!("Hello; half of one: {} and {code}", &code[..cut]));
        assert_starts_with(found[0].as_ref().unwrap_err(), "is damaged");
        assert_eq!(found[1..], [Ok(sent.clone())]);
    }
}
