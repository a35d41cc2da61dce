//! The colour of each class, which is the same on a page and in a file.

/// Paul Tol's and Okabe and Ito's colours, which stay apart for colour-blind readers and on both backgrounds.
const PALETTE: [u32; 10] =
    [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x999933, 0x7b61d6, 0xaa4499, 0x44aa99];

/// Red, green and blue. Past the end of the palette its colours come again, in ever other shades.
pub fn class_colour(class: usize) -> [u8; 3] {
    /// What is added to half of each channel, for as many rounds of the palette as there can be classes.
    const SHADES: [u8; 20] = [120, 20, 70, 0, 95, 45, 108, 10, 82, 32, 58, 126, 5, 101, 26, 76, 51, 114, 15, 89];
    let [_, red, green, blue] = PALETTE[class % PALETTE.len()].to_be_bytes();
    let Some(round) = (class / PALETTE.len()).checked_sub(1) else { return [red, green, blue] };
    [red, green, blue].map(|channel| channel / 2 + SHADES[round % SHADES.len()])
}
