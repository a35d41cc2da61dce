//! Draws boxes and text on a grid's canvas, in the colours of the style sheet.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// In the order of `--palette` in board.css.
#[derive(Clone, Copy, PartialEq)]
pub enum Colour {
    Ink,
    Muted,
    Rule,
    Surface,
    Sunken,
    Accent,
    Good,
    Bad,
    Lit,
    AccentTint,
    GoodTint,
}

/// Left, top, width and height.
pub type Rectangle = [f64; 4];

#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
    pub colour: Colour,
    pub is_struck: bool,
}

pub struct Pen {
    pub context: CanvasRenderingContext2d,
    palette: Vec<String>,
    font_family: String,
    /// The browser parses a colour or a font each time that it is set, so each is set only when it changes.
    colour: Option<Colour>,
    font: Option<(f64, bool)>,
}

impl Pen {
    /// Empties the canvas, and gives it `side` pixels each way.
    pub fn new(canvas: &HtmlCanvasElement, side: f64) -> Option<Self> {
        canvas.set_width(side as u32);
        canvas.set_height(side as u32);
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.set_text_align("center");
        let style = window().get_computed_style(canvas).ok()??;
        let palette = style.get_property_value("--palette").ok()?.split_inclusive(')').map(str::to_owned).collect();
        let font_family = style.get_property_value("font-family").ok()?;
        Some(Self { context, palette, font_family, colour: None, font: None })
    }

    fn css(&self, colour: Colour) -> &str {
        self.palette.get(colour as usize).map_or("gray", |css| css.trim())
    }

    fn set_colour(&mut self, colour: Colour) {
        if self.colour.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(self.css(colour));
        }
    }

    pub fn clear(&self, [left, top, width, height]: Rectangle) {
        self.context.clear_rect(left, top, width, height);
    }

    pub fn fill(&mut self, [left, top, width, height]: Rectangle, colour: Colour) {
        self.set_colour(colour);
        self.context.fill_rect(left, top, width, height);
    }

    /// A line just inside the rectangle.
    pub fn outline(&self, [left, top, width, height]: Rectangle, colour: Colour, line_width: f64, is_dashed: bool) {
        let dashes = js_sys::Array::new();
        if is_dashed {
            dashes.push(&(line_width * 2.0).into());
        }
        let _ = self.context.set_line_dash(&dashes);
        self.context.set_stroke_style_str(self.css(colour));
        self.context.set_line_width(line_width);
        let inset = line_width / 2.0;
        self.context.stroke_rect(left + inset, top + inset, width - line_width, height - line_width);
    }

    /// Centres the text on a point, and squeezes it if it is wider than `width`.
    pub fn write(&mut self, text: &str, [x, y]: [f64; 2], width: f64, font: Font) {
        if self.font.replace((font.size, font.is_bold)) != Some((font.size, font.is_bold)) {
            let weight = if font.is_bold { 700 } else { 400 };
            self.context.set_font(&format!("{weight} {}px {}", font.size as u32, self.font_family));
        }
        self.set_colour(font.colour);
        let _ = self.context.fill_text_with_max_width(text, x, (y + font.size * 0.36).round(), width);
        if font.is_struck {
            let length = (text.chars().count() as f64 * font.size * 0.7).min(width);
            self.context.fill_rect(x - length / 2.0, y.floor(), length, (font.size / 12.0).round().max(1.0));
        }
    }
}
