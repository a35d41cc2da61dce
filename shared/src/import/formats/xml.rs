//! A streaming walk over XML, for GraphML and GEXF. Entities that a document defines itself are never expanded.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use crate::import::builder::Builder;
use crate::import::error::Fault;

/// Names are local: `y:NodeLabel` is `NodeLabel`.
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
}

/// A format's reader, which meets each element in turn.
pub(super) trait Visitor: Default {
    fn open(&mut self, element: &Element, builder: &mut Builder) -> Result<(), Fault>;
    /// `content` is the element's own text, without that of its children.
    fn close(&mut self, element: &Element, content: &str, builder: &mut Builder) -> Result<(), Fault>;
}

impl Element {
    fn of(tag: &BytesStart) -> Result<Self, AttrError> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes.push((text(attribute.key.local_name().as_ref()), unescaped(&text(&attribute.value))));
        }
        Ok(Self { name: text(tag.local_name().as_ref()), attributes })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn require(&self, name: &str) -> Result<&str, Fault> {
        self.get(name).ok_or_else(|| Fault::new(format!("<{}> has no `{name}`", self.name)))
    }

    fn source_and_target(&self) -> Result<[String; 2], Fault> {
        Ok([self.require("source")?.to_owned(), self.require("target")?.to_owned()])
    }
}

/// Text with a stray ampersand is kept as it stands.
pub(super) fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), |text| text.into_owned())
}

pub(super) fn root_name(text: &str) -> Result<String, Fault> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return Ok(String::from_utf8_lossy(tag.local_name().as_ref()).to_lowercase());
            }
            Ok(Event::Eof) => return Err(Fault::new("the XML has no elements")),
            Ok(_) => {}
            Err(error) => return Err(Fault::at_offset(text, reader.error_position() as usize, error.to_string())),
        }
    }
}

/// Shows each element to a `V`, and then adds the `<edge>` elements, which may stand before their nodes.
pub(super) fn read<V: Visitor>(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut visitor = V::default();
    let mut edges = Vec::new();
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    // Each open element, with the text that its parent had before it.
    let mut open: Vec<(Element, String)> = Vec::new();
    let mut content = String::new();
    loop {
        let event = reader
            .read_event()
            .map_err(|error| Fault::at_offset(text, reader.error_position() as usize, error.to_string()))?;
        let here = |cause: String| Fault::at_offset(text, reader.buffer_position() as usize, cause);
        match event {
            Event::Start(tag) => {
                let element = Element::of(&tag).map_err(|error| here(error.to_string()))?;
                if element.name == "edge" {
                    edges.push(element.source_and_target().map_err(|fault| here(fault.cause))?);
                }
                visitor.open(&element, builder).map_err(|fault| here(fault.cause))?;
                open.push((element, std::mem::take(&mut content)));
            }
            Event::End(_) => {
                if let Some((element, before)) = open.pop() {
                    visitor.close(&element, content.trim(), builder).map_err(|fault| here(fault.cause))?;
                    content = before;
                }
            }
            // The indentation between elements would otherwise pile up in their parent.
            Event::Text(part) if content.is_empty() && part.iter().all(u8::is_ascii_whitespace) => {}
            Event::Text(part) => content.push_str(&String::from_utf8_lossy(&part)),
            Event::CData(part) => content.push_str(&String::from_utf8_lossy(&part)),
            Event::GeneralRef(name) => content.push_str(&unescaped(&format!("&{};", String::from_utf8_lossy(&name)))),
            Event::Eof => {
                return match open.last() {
                    Some((element, _)) => Err(here(format!("the file ends inside <{}>", element.name))),
                    None => builder.edges_between(&edges),
                };
            }
            _ => {}
        }
    }
}
