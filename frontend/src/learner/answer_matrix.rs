//! Lets the learner click an answer into a matrix.

use graphmoot_core::graph::{GraphKind, Weight};
use graphmoot_core::learn::{Diff, FrameNode};
use leptos::html::{Div, Input};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::matrix_draft::MatrixDraft;
use crate::board::{Cell, CellMark, Cells, Grid, GridEdits};
use crate::components::{Binding, Select, button, checkbox, hint};

#[derive(Clone, Copy)]
struct Editor {
    draft: MatrixDraft,
    kind: GraphKind,
    changes_both: RwSignal<bool>,
    /// In a weighted graph, the cell whose number is being typed.
    chosen: RwSignal<Option<[usize; 2]>>,
    pane: NodeRef<Div>,
    input: NodeRef<Input>,
}

impl Editor {
    fn set(self, [row, column]: [usize; 2], value: Weight) {
        let mirrored = if self.changes_both.get() { [column, row] } else { [row, column] };
        self.draft.set_cells(&[[row, column], mirrored], value);
    }

    fn pick(self, cell: [usize; 2]) {
        let Some(value) = self.draft.cell(cell) else { return };
        let Some(input) = self.input.get() else {
            return self.set(cell, if value.is_zero() { Weight::ONE } else { Weight::ZERO });
        };
        self.chosen.set(Some(cell));
        input.set_disabled(false);
        input.set_value(&value.to_string());
        let _ = input.focus();
        input.select();
    }

    fn return_to_grid(self) -> Option<()> {
        let grid = self.pane.get()?.query_selector("[role=grid]").ok()??;
        grid.dyn_into::<HtmlElement>().ok()?.focus().ok()
    }

    fn cells(self) -> Cells {
        let plain_row = |row: &Vec<Weight>| row.iter().map(|&value| Cell { value, mark: None }).collect();
        let mut rows: Vec<Vec<Cell>> = self.draft.rows.read().iter().map(plain_row).collect();
        let mut marks: Vec<_> = self.chosen.get().map(|cell| (cell, CellMark::Edited)).into_iter().collect();
        let true_size = self.draft.answer.trace.read_value().as_ref().map(|trace| trace.end.graph().node_count());
        // In a matrix of the wrong size, cells are not worth comparing.
        if let Some(verdict) = self.draft.answer.checked_verdict().filter(|_| true_size == Some(rows.len())) {
            marks = verdict.wrong_cells.iter().map(|wrong| ([wrong.row, wrong.column], CellMark::Wrong)).collect();
        }
        for ([row, column], mark) in marks {
            if let Some(cell) = rows.get_mut(row).and_then(|cells| cells.get_mut(column)) {
                cell.mark = Some(mark);
            }
        }
        let heading = |(key, label)| FrameNode { key, label, was: None, diff: Diff::Kept };
        Cells {
            headings: (0..).zip(self.draft.headings()).map(heading).collect(),
            rows,
            is_mirrored: !self.kind.directed,
        }
    }

    /// The field in which the chosen cell's number is typed.
    fn weight_field(self) -> AnyView {
        let error = RwSignal::new(None);
        let chosen = Memo::new(move |_| self.chosen.get().filter(|&cell| self.draft.cell(cell).is_some()));
        let label = move || match chosen.get() {
            Some([row, column]) => {
                let headings = self.draft.headings();
                format!("Cell ({}, {})", headings[row], headings[column])
            }
            None => "Cell".to_owned(),
        };
        let write = move |event| {
            let text = event_target_value(&event);
            // An empty field, or a sign alone, is a number on its way.
            let number = if matches!(text.trim(), "" | "-" | ".") { Ok(Weight::ZERO) } else { text.parse() };
            error.set(number.as_ref().err().map(|error| format!("{error}.")));
            if let (Some(cell), Ok(number)) = (chosen.get(), number) {
                self.set(cell, number);
            }
        };
        let on_key = move |event: KeyboardEvent| {
            if matches!(event.key().as_str(), "Enter" | "Escape") {
                self.return_to_grid();
            }
        };
        view! {
            <label class="field">
                <span>{label}</span>
                <input
                    node_ref=self.input
                    autocomplete="off"
                    disabled=move || chosen.get().is_none()
                    on:input=write
                    on:focus=move |_| error.set(None)
                    on:keydown=on_key
                />
            </label>
            {move || {
                error
                    .get()
                    .map(|error| {
                        view! {
                            <p class="problem" role="alert">
                                {error}
                            </p>
                        }
                    })
            }}
        }
        .into_any()
    }
}

pub fn matrix_editor(draft: MatrixDraft) -> AnyView {
    let editor = Editor {
        draft,
        kind: draft.answer.problem.read_value().kind(),
        changes_both: RwSignal::new(false),
        chosen: RwSignal::new(None),
        pane: NodeRef::new(),
        input: NodeRef::new(),
    };
    let pointed_at = RwSignal::new(None);
    let edits = GridEdits {
        on_flip: Callback::new(move |cell| editor.pick(cell)),
        on_delete: Callback::new(move |row| draft.delete_row_and_column(row)),
    };
    let grid = Grid {
        name: "Your matrix",
        cells: Memo::new(move |_| editor.cells()),
        highlighted: Signal::derive(move || pointed_at.get().filter(|_| editor.changes_both.get())),
        on_point: Callback::new(move |cell| pointed_at.set(cell)),
        edits: Some(edits),
    };
    let (instruction, mirror_label) = if editor.kind.weighted {
        ("Click a cell, and type its number", "Set both of an edge's cells")
    } else {
        ("Click cells to flip them", "Flip both of an edge's cells")
    };
    view! {
        <div class="pane" node_ref=editor.pane>
            {hint(instruction)}
            {editor.kind.weighted.then(|| editor.weight_field())}
            {grid.view()}
            {(!editor.kind.directed).then(|| checkbox(mirror_label, editor.changes_both.into()))}
        </div>
    }
    .into_any()
}

pub fn matrix_tools(draft: MatrixDraft) -> AnyView {
    let options = Memo::new(move |_| draft.headings().into_iter().enumerate().collect::<Vec<_>>());
    let chosen = RwSignal::new(0);
    let last = move || options.read().len().saturating_sub(1);
    let row = Binding::new(move || chosen.get().min(last()), move |row| chosen.set(row));
    view! {
        <div class="row fields tight">
            <Select label="Row" value=row options />
            {button("Delete row and column", move || draft.delete_row_and_column(row.get()))}
            {button("Add row and column", move || draft.add_row_and_column())}
        </div>
    }
    .into_any()
}
