//! Keeps many small elements up to date by touching only those that changed. Leptos sets every attribute of a list
//! anew, after which the browser restyles all 400 cells of a matrix for an edit of two.

use leptos::prelude::*;
use web_sys::Element;

/// An element that holds either text or other elements.
#[derive(PartialEq)]
pub struct Piece {
    tag: &'static str,
    /// Pieces with one tag have the same names in the same order. An empty value is left out.
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<Piece>,
}

impl Piece {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), text: String::new(), children: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn hidden_if(self, is_hidden: bool) -> Self {
        self.with("aria-hidden", if is_hidden { "true" } else { "" })
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn holding(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    fn update(&self, element: &Element, before: &Self) {
        for (index, (name, value)) in self.attributes.iter().enumerate() {
            if *value != before.attributes.get(index).map_or("", |(_, value)| value) {
                let _ =
                    if value.is_empty() { element.remove_attribute(name) } else { element.set_attribute(name, value) };
            }
        }
        if self.text != before.text {
            element.set_text_content(Some(&self.text));
        }
        patch(element, &before.children, &self.children);
    }
}

/// The tag at a position must not change.
fn patch(parent: &Element, before: &[Piece], now: &[Piece]) -> Option<()> {
    for _ in now.len()..before.len() {
        parent.last_element_child()?.remove();
    }
    for (index, piece) in now.iter().enumerate() {
        match before.get(index) {
            Some(same) if same == piece => {}
            Some(other) => piece.update(&parent.children().item(index as u32)?, other),
            None => {
                let element = document().create_element_ns(parent.namespace_uri().as_deref(), piece.tag).ok()?;
                piece.update(&element, &Piece::new(piece.tag));
                parent.append_child(&element).ok()?;
            }
        }
    }
    Some(())
}

/// Makes `pieces` the children of an element that Leptos has left empty.
pub fn keep_filled(parent: impl Fn() -> Option<Element> + 'static, pieces: impl Fn() -> Vec<Piece> + 'static) {
    keep_filled_then(Box::new(parent), Box::new(pieces), Box::new(|| ()));
}

/// `then` runs after each change.
pub fn keep_filled_then(
    parent: Box<dyn Fn() -> Option<Element>>,
    pieces: Box<dyn Fn() -> Vec<Piece>>,
    then: Box<dyn Fn()>,
) {
    Effect::new(move |before: Option<Option<(Element, Vec<Piece>)>>| {
        let parent = parent()?;
        let now = pieces();
        let before = before.flatten().filter(|(earlier, _)| *earlier == parent).map(|(_, pieces)| pieces);
        if before.is_none() {
            parent.set_text_content(None);
        }
        patch(&parent, &before.unwrap_or_default(), &now);
        then();
        Some((parent, now))
    });
}
