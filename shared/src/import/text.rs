//! Turns a file's bytes into text, from the encodings that Excel and Notepad save.

use charset_normalizer_rs::entity::NormalizerSettings;

const ENCODINGS: [&str; 4] = ["utf-8", "utf-16le", "utf-16be", "windows-1252"];
/// The first bytes of each kind of archive.
const ARCHIVES: [(&[u8], &str); 3] = [(b"\x1f\x8b", "gzip"), (b"PK\x03\x04", "zip or xlsx"), (b"\xfd7zXZ", "xz")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("this is a {kind} file; unpack it, or save it as text")]
    Archive { kind: &'static str },
    #[error("this is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8 text")]
    Binary,
}

/// Reads UTF-8, UTF-16 with a byte-order mark, or Windows-1252, and turns every kind of line ending into `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    if let Some((_, kind)) = ARCHIVES.into_iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(DecodeError::Archive { kind });
    }
    let mut text = bytes_to_text(bytes).ok_or(DecodeError::Binary)?;
    if text.contains('\0') {
        return Err(DecodeError::Binary);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(inside_code_fence(&text).map(str::to_owned).unwrap_or(text))
}

fn bytes_to_text(bytes: &[u8]) -> Option<String> {
    let settings = NormalizerSettings {
        include_encodings: ENCODINGS.map(str::to_owned).to_vec(),
        // One empty sample turns off the library's statistics, so that a short table is never guessed at. It goes by
        // the byte-order mark, or else takes UTF-8 if that is valid, or else Windows-1252.
        steps: 1,
        chunk_size: 0,
        // A cell that says "encoding: …" is data.
        preemptive_behaviour: false,
        ..NormalizerSettings::default()
    };
    let matches = charset_normalizer_rs::from_bytes(bytes, Some(settings)).ok()?;
    Some(matches.get_best()?.decoded_payload().unwrap_or_default().to_owned())
}

/// Text copied from a chat comes in a Markdown fence. Its first line is left empty, so that lines keep their numbers.
fn inside_code_fence(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(&inside[inside.find('\n')?..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_utf8_is_read_as_windows_saves_it() {
        assert_eq!(decode(b"\x80 \x93caf\xe9\x94 \x9f\xa0\xff").unwrap(), "€ “café” Ÿ\u{a0}ÿ");
    }

    #[test]
    fn a_table_with_one_accent_reads_the_same_in_every_encoding() {
        let names: [(&str, &[u8]); 6] = [
            ("Zoë", b"Zo\xeb"),
            ("José", b"Jos\xe9"),
            ("Müller", b"M\xfcller"),
            ("Ångström", b"\xc5ngstr\xf6m"),
            ("“quotes”", b"\x93quotes\x94"),
            ("€", b"\x80"),
        ];
        for (name, windows_1252) in names {
            for header in ["", "id\n", "id,encoding: koi8-r\n"] {
                let text = format!("{header}{name}");
                let marked = format!("\u{feff}{text}");
                let saved = [
                    [header.as_bytes(), windows_1252].concat(),
                    text.clone().into_bytes(),
                    marked.clone().into_bytes(),
                    marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                    marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                ];
                for bytes in saved {
                    assert_eq!(decode(&bytes).unwrap(), text, "{bytes:x?}");
                }
            }
        }
    }

    /// The library decodes files of more than a megabyte in another way.
    #[test]
    fn an_accent_at_the_end_of_a_large_file_is_read() {
        let rows = "1,a\n".repeat(300_000);
        for name in [&b"Zo\xeb"[..], "Zoë".as_bytes()] {
            let text = decode(&[rows.as_bytes(), name].concat()).unwrap();
            assert_eq!(text.strip_prefix(&rows), Some("Zoë"));
        }
    }

    #[test]
    fn an_empty_file_is_empty_text() {
        for bytes in [&b""[..], b"\xef\xbb\xbf", b"\xff\xfe"] {
            assert_eq!(decode(bytes).unwrap(), "", "{bytes:x?}");
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        let without_mark: Vec<u8> = "id\nZoë".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&without_mark), Err(DecodeError::Binary));
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Err(DecodeError::Binary));
        assert_eq!(decode(b"\x1f\x8b\x08"), Err(DecodeError::Archive { kind: "gzip" }));
    }
}
