//! Keeps many small elements up to date by touching only those that changed. Leptos sets every attribute of a list
//! anew, after which the browser restyles all 200 nodes of a drawing for an edit of one.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::Element;

/// The description of an element that holds either text or other elements.
#[derive(PartialEq)]
pub struct VirtualElement {
    tag: &'static str,
    /// Elements with one tag have the same names in the same order. An empty value is left out of the DOM.
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<VirtualElement>,
}

impl VirtualElement {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::with_capacity(8), text: String::new(), children: Vec::new() }
    }

    pub fn attribute(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn attribute_if(self, applies: bool, name: &'static str, value: &str) -> Self {
        self.attribute(name, if applies { value } else { "" })
    }

    pub fn aria_hidden(self, is_hidden: bool) -> Self {
        self.attribute_if(is_hidden, "aria-hidden", "true")
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn children(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    fn update(&self, element: &Element, before: &Self) {
        for (index, (name, value)) in self.attributes.iter().enumerate() {
            let old_value = before.attributes.get(index).map_or("", |(_, value)| value);
            if value == old_value {
                continue;
            }
            let _ = if value.is_empty() { element.remove_attribute(name) } else { element.set_attribute(name, value) };
        }
        if self.text != before.text {
            // Changing a text node is cheaper for the browser than replacing it.
            match element.first_child().filter(|_| !before.text.is_empty() && !self.text.is_empty()) {
                Some(text_node) => text_node.set_node_value(Some(&self.text)),
                None => element.set_text_content(Some(&self.text)),
            }
        }
        patch(element, &before.children, &self.children);
    }
}

fn patch(parent: &Element, before: &[VirtualElement], now: &[VirtualElement]) -> Option<()> {
    for _ in now.len()..before.len() {
        parent.last_element_child()?.remove();
    }
    if now.is_empty() {
        return Some(());
    }
    let elements = parent.children();
    for (index, child) in now.iter().enumerate() {
        match before.get(index) {
            Some(old) if old == child => {}
            Some(old) if old.tag == child.tag => child.update(&elements.item(index as u32)?, old),
            _ => {
                let element = document().create_element_ns(parent.namespace_uri().as_deref(), child.tag).ok()?;
                child.update(&element, &VirtualElement::new(child.tag));
                match elements.item(index as u32) {
                    Some(replaced) => parent.replace_child(&element, &replaced).ok()?,
                    None => parent.append_child(&element).ok()?,
                };
            }
        }
    }
    Some(())
}

/// Makes `children` the content of an element that Leptos has left empty, and keeps it up to date.
pub fn render_children(
    parent: impl Fn() -> Option<Element> + 'static,
    children: impl Fn() -> Vec<VirtualElement> + Send + Sync + 'static,
) {
    render_children_then(Box::new(parent), Box::new(children), Box::new(|| ()));
}

/// `after_change` runs after each update. The closures are boxed so that the wasm holds this code once.
pub fn render_children_then(
    parent: Box<dyn Fn() -> Option<Element>>,
    children: Box<dyn Fn() -> Vec<VirtualElement> + Send + Sync>,
    after_change: Box<dyn Fn()>,
) {
    // Unlike an effect, a memo misses no change whatever the order in which `children` reads other memos.
    let children = Memo::new_with_compare(move |_| Arc::new(children()), |_, _| true);
    Effect::new(move |last_render: Option<Option<(Element, Arc<Vec<VirtualElement>>)>>| {
        let parent = parent()?;
        let now = children.get();
        let before = match last_render.flatten() {
            Some((last_parent, before)) if last_parent == parent => before,
            _ => {
                parent.set_text_content(None);
                Arc::default()
            }
        };
        patch(&parent, &before, &now);
        after_change();
        Some((parent, now))
    });
}
