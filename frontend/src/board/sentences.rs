//! The graph as editable text. A text area cannot mark its own words, so a copy behind it does.

use graphmoot_core::learn::{Key, Scene, StatedEdge, stated_edges};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlTextAreaElement, MouseEvent};

use super::Board;
use crate::components::{Trouble, button};

/// Text being typed. Each keystroke is read against the scene before the first, so all of it is one step to undo.
#[derive(Clone)]
struct Draft {
    text: String,
    base: Scene,
    /// The draft holds only while the board still shows this.
    result: Scene,
    trouble: Option<String>,
}

pub fn sentences(board: Board) -> AnyView {
    let typed = RwSignal::new(None::<Draft>);
    let draft = move || typed.get().filter(|draft| draft.result == *board.scene.read());
    let text = Memo::new(move |_| draft().map_or_else(|| board.frame.read().text.clone(), |draft| draft.text));
    let stated = Memo::new(move |_| {
        let frame = board.frame.read();
        let encoding = board.scene.read().encoding;
        let keys: std::collections::BTreeMap<&str, Key> =
            frame.present_nodes().map(|node| (node.label.as_str(), node.key)).collect();
        let with_keys = |edge: StatedEdge| {
            let [u, v] = edge.ends.map(|number| keys.get(encoding.label(number).as_str()).copied());
            Some(([u?, v?], edge))
        };
        let is_as_written = *text.read() == frame.text;
        stated_edges(if is_as_written { &frame.text } else { "" }, encoding)
            .into_iter()
            .filter_map(with_keys)
            .collect::<Vec<_>>()
    });
    let marked = move || {
        let text = text.read();
        let mut done = 0;
        let sentences: Vec<_> = board.lit.get().map_or(Vec::new(), |[u, v]| {
            stated
                .read()
                .iter()
                .filter(|(keys, _)| *keys == [u, v] || *keys == [v, u])
                .map(|(_, edge)| edge.sentence.clone())
                .collect()
        });
        let mut part = |end: usize| text.get(std::mem::replace(&mut done, end)..end).unwrap_or_default().to_owned();
        let lit = sentences
            .into_iter()
            .map(|sentence| {
                view! {
                    {part(sentence.start)}
                    <mark>{part(sentence.end)}</mark>
                }
            })
            .collect::<Vec<_>>();
        // The line break gives an empty last line its height.
        (lit, part(text.len()) + "\n")
    };
    // What an encoding writes is ASCII, so the browser's offsets are bytes.
    let light_at = move |offset: Option<u32>| {
        // Anywhere in a sentence lights the edge that it names nearest.
        let distance = |edge: &StatedEdge| {
            let offset = offset.map(|offset| offset as usize).filter(|offset| edge.sentence.contains(offset))?;
            Some(edge.mention.start.saturating_sub(offset) + offset.saturating_sub(edge.mention.end))
        };
        board.light(
            stated.read().iter().filter_map(|(keys, edge)| Some((distance(edge)?, *keys))).min().map(|(_, keys)| keys),
        );
    };
    let hover = move |event: MouseEvent| {
        if js_sys::Reflect::has(&document(), &"caretPositionFromPoint".into()) == Ok(true) {
            light_at(
                document()
                    .caret_position_from_point(event.client_x() as f32, event.client_y() as f32)
                    .map(|caret| caret.offset()),
            );
        }
    };
    let follow_caret = move |event: &web_sys::Event| {
        light_at(event.target().and_then(|area| area.unchecked_into::<HtmlTextAreaElement>().selection_start().ok()?));
    };
    let write = move |text: String| {
        let base = draft().map_or_else(|| board.scene.get(), |draft| draft.base);
        let mut revised = base.clone();
        let notice = base.changes_to(&text).and_then(|changes| revised.insert(&changes));
        if notice.is_ok() {
            if base != *board.scene.read() {
                board.undo();
            }
            board.adopt(revised, notice.clone());
        }
        typed.set(Some(Draft { text, base, result: board.scene.get(), trouble: notice.err() }));
    };
    let trouble = Memo::new(move |_| draft().and_then(|draft| draft.trouble));
    view! {
        <div class="sentences">
            <div>
                <pre aria-hidden="true">{marked}</pre>
                <textarea
                    aria-label="The graph as sentences"
                    readonly=!board.is_editable
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=text
                    on:input=move |event| write(event_target_value(&event))
                    on:blur=move |_| {
                        if trouble.read().is_none() {
                            typed.set(None)
                        }
                    }
                    on:mousemove=hover
                    on:mouseleave=move |_| board.light(None)
                    on:keyup=move |event| follow_caret(&event)
                    on:click=move |event| follow_caret(&event)
                />
            </div>
        </div>
        <Trouble message=trouble />
        {move || {
            trouble
                .read()
                .is_some()
                .then(|| view! { <div>{button("Put the text back", move || typed.set(None))}</div> })
        }}
    }
    .into_any()
}
