//! Bytes to text, in the encodings that people's tools save.

use std::borrow::Cow;

/// What Windows puts at 0x80 to 0x9f, where Latin-1 has control codes. encoding_rs would double the site's importer.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("this is a {kind} file; unpack it, or save it as text")]
    Archive { kind: &'static str },
    #[error("this is a binary file, and not text")]
    Binary,
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
}

fn from_latin1(bytes: &[u8]) -> Cow<'static, str> {
    let letter = |&byte: &u8| {
        byte.checked_sub(0x80).and_then(|high| WINDOWS_1252.chars().nth(high.into())).unwrap_or(byte.into())
    };
    bytes.iter().map(letter).collect()
}

/// Reads UTF-8, UTF-16 or Latin-1, and turns every kind of line ending into `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    for (magic, kind) in [(&b"\x1f\x8b"[..], "gzip"), (b"PK\x03\x04", "zip or xlsx"), (b"\xfd7zXZ", "xz")] {
        if bytes.starts_with(magic) {
            return Err(DecodeError::Archive { kind });
        }
    }
    let zeros_at = |parity| bytes.iter().take(400).skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let quarter = bytes.len().min(400) / 4;
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ if zeros_at(1) > quarter && zeros_at(0) == 0 => from_utf16(bytes, u16::from_le_bytes),
        _ if zeros_at(0) > quarter && zeros_at(1) == 0 => from_utf16(bytes, u16::from_be_bytes),
        _ => std::str::from_utf8(bytes).map_or_else(|_| from_latin1(bytes), Cow::from),
    };
    if text.contains('\0') {
        return Err(DecodeError::Binary);
    }
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    Ok(unfenced(&text).unwrap_or_else(|| text.into_owned()))
}

/// What stands in a Markdown fence, as text copied from a chat does, with its lines keeping their numbers.
fn unfenced(text: &str) -> Option<String> {
    let inside = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(inside[inside.find('\n')?..].to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_not_utf8_is_read_as_windows_saves_it() {
        assert_eq!(super::decode(b"\x80 \x93caf\xe9\x94 \x9f\xa0\xff").unwrap(), "€ “café” Ÿ\u{a0}ÿ");
    }
}
