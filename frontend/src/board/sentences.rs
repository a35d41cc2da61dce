//! The graph as editable text. A text area cannot highlight its own words, so a copy behind it does.

use std::collections::BTreeMap;

use graphmoot_core::learn::{Frame, Key, Scene, SceneError, StatedEdge, TextError, stated_edges};
use graphmoot_core::modqa::Encoding;
use leptos::prelude::*;
use web_sys::{Event, HtmlTextAreaElement, MouseEvent};

use super::state::Board;
use crate::components::{ErrorMessage, button};

#[derive(Clone, Debug, thiserror::Error)]
enum DraftError {
    #[error(transparent)]
    Unreadable(#[from] TextError),
    #[error(transparent)]
    Impossible(#[from] SceneError),
}

/// Text being typed. Each keystroke is read against the scene before the first, so all of it is one step to undo.
#[derive(Clone)]
struct Draft {
    text: String,
    base: Scene,
    /// The draft is valid only while the board still shows this.
    result: Scene,
    error: Option<DraftError>,
}

#[derive(Clone, Copy)]
struct Editor {
    board: Board,
    last_draft: RwSignal<Option<Draft>>,
    text: Memo<String>,
    /// Where the text states each edge. It is empty while the text is not as the encoding wrote it.
    mentions: Memo<Vec<([Key; 2], StatedEdge)>>,
}

fn valid_draft(board: Board, last_draft: RwSignal<Option<Draft>>) -> Option<Draft> {
    last_draft.get().filter(|draft| draft.result == *board.scene.read())
}

fn mentions(frame: &Frame, encoding: Encoding) -> Vec<([Key; 2], StatedEdge)> {
    let keys: BTreeMap<&str, Key> = frame.present_nodes().map(|node| (node.label.as_str(), node.key)).collect();
    let with_keys = |edge: StatedEdge| {
        let [u, v] = edge.ends.map(|number| keys.get(encoding.label(number).as_str()).copied());
        Some(([u?, v?], edge))
    };
    stated_edges(&frame.text, encoding).into_iter().filter_map(with_keys).collect()
}

impl Editor {
    fn new(board: Board) -> Self {
        let last_draft = RwSignal::new(None);
        let text = Memo::new(move |_| match valid_draft(board, last_draft) {
            Some(draft) => draft.text,
            None => board.frame.read().text.clone(),
        });
        let mentions = Memo::new(move |_| {
            let frame = board.frame.read();
            let encoding = board.scene.read().encoding;
            if *text.read() == frame.text { mentions(&frame, encoding) } else { Vec::new() }
        });
        Self { board, last_draft, text, mentions }
    }

    fn draft(self) -> Option<Draft> {
        valid_draft(self.board, self.last_draft)
    }

    fn write(self, text: String) {
        let base = self.draft().map_or_else(|| self.board.scene.get(), |draft| draft.base);
        let error = self.apply(&base, &text).err();
        self.last_draft.set(Some(Draft { text, base, result: self.board.scene.get(), error }));
    }

    /// Shows the scene that `base` becomes if its graph is as `text` says.
    fn apply(self, base: &Scene, text: &str) -> Result<(), DraftError> {
        let changes = base.changes_to(text)?;
        let mut edited = base.clone();
        let note = edited.insert(&changes)?;
        // This keystroke's edit replaces the last one's.
        if *base != *self.board.scene.read() {
            self.board.undo();
        }
        self.board.replace_scene(edited, note);
        Ok(())
    }

    /// The text, with the sentences that state the highlighted edge marked.
    fn marked_text(self) -> impl IntoView {
        let text = self.text.read();
        let part = |start: usize, end: usize| text.get(start..end).unwrap_or_default().to_owned();
        let mut parts = Vec::new();
        let mut done = 0;
        if let Some([u, v]) = self.board.highlighted.get() {
            for (keys, StatedEdge { sentence, .. }) in self.mentions.read().iter() {
                if *keys == [u, v] || *keys == [v, u] {
                    let before = part(done, sentence.start);
                    parts.push((before, view! { <mark>{part(sentence.start, sentence.end)}</mark> }));
                    done = sentence.end;
                }
            }
        }
        // The line break gives an empty last line its height.
        (parts, part(done, text.len()) + "\n")
    }

    /// Of the edges in the sentence at `offset`, the one that is named nearest to it.
    fn edge_at(self, offset: u32) -> Option<[Key; 2]> {
        // What an encoding writes is ASCII, so the browser's offsets are bytes.
        let offset = offset as usize;
        let distance =
            |edge: &StatedEdge| edge.mention.start.saturating_sub(offset) + offset.saturating_sub(edge.mention.end);
        let mentions = self.mentions.read();
        let in_sentence = mentions.iter().filter(|(_, edge)| edge.sentence.contains(&offset));
        in_sentence.min_by_key(|(keys, edge)| (distance(edge), *keys)).map(|(keys, _)| *keys)
    }

    fn highlight_under_pointer(self, event: MouseEvent) {
        let is_supported = js_sys::Reflect::has(&document(), &"caretPositionFromPoint".into()) == Ok(true);
        if is_supported {
            let caret = document().caret_position_from_point(event.client_x() as f32, event.client_y() as f32);
            self.board.highlight(caret.and_then(|caret| self.edge_at(caret.offset())));
        }
    }

    fn highlight_at_caret(self, event: &Event) {
        let caret = event_target::<HtmlTextAreaElement>(event).selection_start().ok().flatten();
        self.board.highlight(caret.and_then(|offset| self.edge_at(offset)));
    }
}

pub fn sentences(board: Board) -> AnyView {
    let editor = Editor::new(board);
    let error = Memo::new(move |_| editor.draft()?.error.map(|error| error.to_string()));
    let discard_draft = move || editor.last_draft.set(None);
    let on_blur = move |_| {
        if error.read().is_none() {
            discard_draft();
        }
    };
    let discard_button = move || view! { <div>{button("Discard this text", discard_draft)}</div> };
    view! {
        <div class="sentences">
            <div>
                <pre aria-hidden="true">{move || editor.marked_text()}</pre>
                <textarea
                    aria-label="The graph as sentences"
                    readonly=!board.is_editable
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=editor.text
                    on:input=move |event| editor.write(event_target_value(&event))
                    on:blur=on_blur
                    on:mousemove=move |event| editor.highlight_under_pointer(event)
                    on:mouseleave=move |_| board.highlight(None)
                    on:keyup=move |event| editor.highlight_at_caret(&event)
                    on:click=move |event| editor.highlight_at_caret(&event)
                />
            </div>
        </div>
        <ErrorMessage message=error />
        {move || error.read().is_some().then(discard_button)}
    }
    .into_any()
}
