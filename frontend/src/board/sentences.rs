//! The graph as editable text. A text area cannot highlight its own words, so a copy behind it does.

use graphmoot_core::learn::{Key, Scene, StatedEdge, TextError};
use graphmoot_core::modqa::Encoding;
use leptos::prelude::*;
use web_sys::{Event, HtmlTextAreaElement, MouseEvent};

use super::state::Board;
use crate::components::{ErrorMessage, button};

/// Text being typed. Each keystroke is read against the scene before the first, so all of it is one step to undo.
#[derive(Clone)]
struct Draft {
    text: String,
    base: Scene,
    /// The draft is valid only while the board still shows this.
    result: Scene,
    error: Option<TextError>,
}

#[derive(Clone, Copy)]
struct Editor {
    board: Board,
    last_draft: RwSignal<Option<Draft>>,
    text: Memo<String>,
    /// Where the text states each edge. It is empty while the text is not as the encoding wrote it.
    mentions: Memo<Vec<StatedEdge>>,
}

fn valid_draft(board: Board, last_draft: RwSignal<Option<Draft>>) -> Option<Draft> {
    last_draft.get().filter(|draft| draft.result == *board.scene.read())
}

/// The browser counts UTF-16 units, and a name may have any letter in it.
fn byte_offset(text: &str, units: usize) -> usize {
    let mut counted = 0;
    let past = text.char_indices().find(|(_, letter)| {
        counted += letter.len_utf16();
        counted > units
    });
    past.map_or(text.len(), |(offset, _)| offset)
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
            if *text.read() == frame.text { frame.stated_edges() } else { Vec::new() }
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
    fn apply(self, base: &Scene, text: &str) -> Result<(), TextError> {
        let mut edited = base.clone();
        let note = edited.apply_text(text)?;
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
        if let Some(highlighted) = self.board.highlighted.get() {
            let kind = self.board.frame.read().kind;
            for StatedEdge { ends, sentence, .. } in self.mentions.read().iter() {
                if kind.edge(*ends) == kind.edge(highlighted) {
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
        let offset = byte_offset(&self.text.read(), offset as usize);
        let distance =
            |edge: &StatedEdge| edge.mention.start.saturating_sub(offset) + offset.saturating_sub(edge.mention.end);
        let mentions = self.mentions.read();
        let in_sentence = mentions.iter().filter(|edge| edge.sentence.contains(&offset));
        in_sentence.min_by_key(|edge| (distance(edge), edge.ends)).map(|edge| edge.ends)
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
    let label = move || match board.scene.read().text_encoding() {
        Encoding::NeighbourLists => "The graph as an adjacency list",
        _ => "The graph as sentences",
    };
    let discard_button = move || view! { <div>{button("Discard this text", discard_draft)}</div> };
    view! {
        <div class="sentences">
            <div>
                <pre aria-hidden="true">{move || editor.marked_text()}</pre>
                <textarea
                    aria-label=label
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
