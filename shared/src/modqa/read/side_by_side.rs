//! Two matrices on the same lines show a graph before and after an edit.

use std::ops::Range;

use super::sentence::is_one_of;

/// A line of numbers with one gap that is wider than the others.
struct Split {
    /// In bytes of the line.
    gap: Range<usize>,
    /// The cells to its left and to its right.
    widths: [usize; 2],
}

/// The text with the earlier matrix of each such pair replaced by spaces. That is the left one, unless the line above
/// says otherwise.
pub(super) fn without_earlier_halves(text: &str) -> String {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let mut first = 0;
    while first < lines.len() {
        let splits: Vec<Split> = lines[first..].iter().map_while(|line| split(line)).collect();
        if splits.first().is_some_and(|split| splits.len() == split.widths[0].min(split.widths[1])) {
            blank_earlier_half(&mut lines, first, &splits);
        }
        first += splits.len().max(1);
    }
    lines.join("\n")
}

fn blank_earlier_half(lines: &mut [String], first: usize, splits: &[Split]) {
    let titles = first.checked_sub(1).and_then(|above| Some((above, lines[above].trim_end().rfind("  ")?)));
    let right_title = titles.map_or("", |(above, gap)| &lines[above][gap..]);
    let has_word = |words| right_title.split(|letter: char| !letter.is_alphabetic()).any(|word| is_one_of(word, words));
    if has_word("or option alternative") {
        return;
    }
    let earlier = usize::from(has_word("before original initial input old"));
    let mut blank_side = |line: usize, gap: Range<usize>| {
        let side = if earlier == 0 { 0..gap.end } else { gap.start..lines[line].len() };
        lines[line].replace_range(side.clone(), &" ".repeat(side.len()));
    };
    if let Some((above, gap)) = titles {
        blank_side(above, gap..gap);
    }
    for (line, split) in (first..).zip(splits) {
        blank_side(line, split.gap.clone());
    }
    // The larger matrix goes on alone.
    let further_rows = splits[0].widths[earlier].saturating_sub(splits.len());
    for line in lines.iter_mut().skip(first + splits.len()).take(further_rows) {
        if !line.contains(char::is_alphabetic) {
            *line = " ".repeat(line.len());
        }
    }
}

fn split(line: &str) -> Option<Split> {
    // Most rows of a matrix have single spaces only, and a large one has many rows.
    let is_sign = |byte: u8| matches!(byte, b'0' | b'1' | b'[' | b']');
    let has_wide_gap =
        line.as_bytes().windows(2).any(|pair| pair[0] == b'\t' || !(is_sign(pair[0]) || is_sign(pair[1])));
    if !has_wide_gap || line.contains(|letter: char| letter.is_alphabetic() || matches!(letter, '2'..='9')) {
        return None;
    }
    let signs: Vec<usize> = line.match_indices(['0', '1', '[', ']']).map(|(at, _)| at).collect();
    let gaps = || signs.windows(2).map(|pair| pair[0] + 1..pair[1]);
    let width = |gap: &Range<usize>| gap.len() + line[gap.clone()].matches('\t').count();
    let gap = gaps().max_by_key(width)?;
    let widths = [&line[..gap.start], &line[gap.end..]].map(|half| half.matches(['0', '1']).count());
    let is_widest_alone = gaps().filter(|other| width(other) == width(&gap)).count() == 1;
    (is_widest_alone && width(&gap) > 1 && widths.iter().all(|&width| width >= 3)).then_some(Split { gap, widths })
}
