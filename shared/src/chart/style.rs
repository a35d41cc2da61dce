//! Colours, text and the drawing surface.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

// The style sheet restyles INK, RULE and MUTED for dark pages by these very values.
pub const INK: RGBColor = RGBColor(0x22, 0x27, 0x33);
pub const RULE: RGBColor = RGBColor(0xDD, 0xE1, 0xE8);
pub const MUTED: RGBColor = RGBColor(0x66, 0x6F, 0x80);
/// Okabe and Ito's palette, which colour-blind readers can tell apart.
pub const PALETTE: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
];

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// The SVG of what `draw` puts on a white page of that size, and what `draw` returns.
pub fn draw_svg<T: Default>((width, height): (i32, i32), draw: impl FnOnce(&Area) -> Drawn<T>) -> (String, T) {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    // Drawing into a string has no error to give.
    let result = page.fill(&WHITE).and_then(|()| draw(&page)).unwrap_or_default();
    // The page writes its closing tag when it is dropped.
    drop(page);
    // One such character in a user's text would make the whole file invalid XML.
    svg.retain(|letter| !matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'));
    (svg, result)
}

pub fn text(size: u32, colour: RGBColor, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour).pos(Pos::new(anchor, VPos::Center))
}

/// For the numbers along an axis.
pub fn tick_text() -> TextStyle<'static> {
    ("sans-serif", 14).into_font().color(&MUTED)
}

pub fn whole_percent(share: &f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
