//! Fits text into a figure. The reader's font is not known, so widths are those of a wide one, DejaVu Sans.

/// About how many pixels the text takes at a size of plotters', which is a line's height.
pub fn text_width(text: &str, size: u32) -> i32 {
    let share_of_size = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '/' => 0.28,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.34,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.81,
        'A'..='Z' => 0.62,
        _ if letter.is_ascii() => 0.52,
        _ => 0.81,
    };
    (size as f32 * text.chars().map(share_of_size).sum::<f32>()).ceil() as i32
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>, size: u32) -> i32 {
    texts.into_iter().map(|text| text_width(text, size)).max().unwrap_or(0)
}

/// The text in lines of at most `width` pixels. A line ends at a space, unless it has none.
pub fn wrapped(text: &str, size: u32, width: i32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for letter in text.chars() {
        line.push(letter);
        if text_width(line.trim_end(), size) > width {
            let cut = line.rfind(' ').map_or(line.len() - letter.len_utf8(), |space| space + 1);
            let rest = line.split_off(cut);
            lines.push(line.trim_end().to_owned());
            line = rest;
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_letter_and_stays_within_the_width() {
        assert_eq!(wrapped("one two three", 14, 60), ["one two", "three"]);
        let name = "local/組織/a-very-long-model-name-with-no-space-in-it";
        let lines = wrapped(name, 14, 100);
        assert_eq!(lines.concat(), name);
        assert!(lines.iter().all(|line| text_width(line, 14) <= 100), "{lines:?}");
    }
}
