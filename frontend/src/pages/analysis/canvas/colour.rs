//! Colours, in the form that WebGL takes.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub const GREY: Colour = grey(255);
/// For nodes that are filtered out or removed.
pub const FADED: Colour = grey(36);

pub const fn grey(opacity: u8) -> Colour {
    [0x8a, 0x93, 0xa3, opacity]
}

pub fn is_opaque([.., opacity]: Colour) -> bool {
    opacity == 255
}

pub fn css([red, green, blue, opacity]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}{opacity:02x}")
}
