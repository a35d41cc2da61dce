//! The learner's answer, typed or clicked into a matrix, and what is wrong with it.

use graphmoot_core::graph::Matrix;
use graphmoot_core::learn::{Fate, FrameNode, MAX_CHANGES, MAX_NODES, diagnose};
use graphmoot_core::modqa::{Encoding, Outcome, Problem, Question, Response, Verdict, grade, write_matrix};
use leptos::prelude::*;

use crate::board::{Cell, Cells, Grid};
use crate::components::{Bound, Select, badge, button, button_if, checkbox, primary_button};

const MAX_SIDE: usize = MAX_NODES as usize + MAX_CHANGES;

pub struct Answering {
    pub problem: Problem,
    /// `None` until the learner touches it.
    pub answer: Bound<Option<String>>,
    /// Told whether each checked answer was right. Without it, nothing can be checked.
    pub on_checked: Option<Callback<bool>>,
}

#[derive(Clone, Copy)]
struct Sheet {
    problem: StoredValue<Problem>,
    answer: Bound<Option<String>>,
    text: Memo<String>,
    verdict: Memo<Option<Verdict>>,
    /// The text that was last checked.
    checked: RwSignal<Option<String>>,
}

impl Answering {
    pub fn view(self) -> AnyView {
        let Self { problem, answer, on_checked } = self;
        let question = problem.question;
        let is_matrix = problem.encoding == Encoding::AdjacencyMatrix;
        let start = problem
            .solve()
            .ok()
            .filter(|_| question == Question::PrintGraph)
            .map(|trace| problem.write_graph(&trace.start));
        let problem = StoredValue::new(problem);
        let text = Memo::new(move |_| answer.get().or_else(|| start.clone()).unwrap_or_default());
        let verdict = Memo::new(move |_| grade(&problem.read_value(), &Response::of(text.get())).ok());
        let sheet = Sheet { problem, answer, text, verdict, checked: RwSignal::new(None) };
        let check = move || {
            let Some(on_checked) = on_checked else { return };
            sheet.checked.set(Some(text.get()));
            on_checked.run(verdict.read().as_ref().is_some_and(|verdict| verdict.outcome == Outcome::Correct));
        };
        let typing = move |label: &'static str| {
            let rows = move || text.read().lines().count().clamp(3, 16);
            view! {
                <label class="field typed">
                    <span>{label}</span>
                    <textarea
                        rows=rows
                        spellcheck="false"
                        autocapitalize="off"
                        prop:value=text
                        on:input=move |event| answer.set(Some(event_target_value(&event)))
                    />
                </label>
            }
        };
        let fields = match question {
            Question::PrintGraph if is_matrix => view! {
                <div class="answer-matrix">{sheet.matrix()}{typing("Or type the matrix")}</div>
                {sheet.matrix_tools()}
            }
            .into_any(),
            Question::PrintGraph => typing("Change the text into your answer").into_any(),
            _ => view! {
                <label class="field">
                    <span>
                        {match question {
                            Question::ConnectedNodes { .. } => {
                                "Your answer: nodes with commas between them, or “none”"
                            }
                            Question::EdgeExistence { .. } | Question::Cycle => "Your answer: yes or no",
                            _ => "Your answer: a number",
                        }}
                    </span>
                    <input
                        class="wide"
                        autocomplete="off"
                        prop:value=text
                        on:input=move |event| answer.set(Some(event_target_value(&event)))
                        on:keydown=move |event| {
                            if event.key() == "Enter" {
                                check()
                            }
                        }
                    />
                </label>
            }
            .into_any(),
        };
        view! {
            {fields}
            <div class="row">
                {on_checked.map(|_| primary_button("Check", check))}
                {(question == Question::PrintGraph)
                    .then(|| button_if("Start again", move || answer.get().is_some(), move || answer.set(None)))}
            </div>
            <div class="feedback stack" role="status">
                {move || sheet.feedback()}
            </div>
        }
        .into_any()
    }
}

impl Sheet {
    fn checked_verdict(self) -> Option<Verdict> {
        self.verdict.get().filter(|_| self.checked.read().as_ref() == Some(&*self.text.read()))
    }

    fn feedback(self) -> Option<AnyView> {
        let problem = self.problem.read_value();
        let verdict = self.checked_verdict()?;
        let trace = problem.solve().ok()?;
        let findings = diagnose(&problem, &trace, &verdict, "You");
        Some(if findings.is_empty() {
            view! { <p>{badge("✓ Right", "good")}</p> }.into_any()
        } else {
            view! {
                <p>
                    {badge("✗ Not yet", "bad")} " "
                    {findings.into_iter().map(|found| found.sentence).collect::<Vec<_>>().join(" ")}
                </p>
                <details>
                    <summary>"Show the solution"</summary>
                    <pre tabindex="0">{problem.worked_answer(&trace)}</pre>
                </details>
            }
            .into_any()
        })
    }

    fn rows(self) -> Matrix {
        let verdict = self.verdict.read();
        let rows = verdict.as_ref().and_then(|verdict| verdict.read.as_ref()?.value.as_matrix());
        rows.into_iter().flatten().take(MAX_SIDE).map(|row| row.iter().copied().take(MAX_SIDE).collect()).collect()
    }

    fn change_rows(self, change: impl FnOnce(&mut Matrix)) {
        let mut rows = self.rows();
        change(&mut rows);
        if !rows.is_empty() {
            self.answer.set(Some(write_matrix(&rows)));
        }
    }

    fn delete(self, index: usize) {
        self.change_rows(|rows| {
            rows.iter_mut().filter(|row| index < row.len()).for_each(|row| _ = row.remove(index));
            if index < rows.len() {
                rows.remove(index);
            }
        });
    }

    fn matrix(self) -> AnyView {
        let cells = Memo::new(move |_| {
            let mut rows: Vec<Vec<Cell>> =
                self.rows().iter().map(|row| row.iter().map(|&value| Cell { value, mark: "" }).collect()).collect();
            let true_size = self.problem.read_value().solve().map_or(0, |trace| trace.end.graph().node_count());
            // In a matrix of the wrong size, cells are not worth comparing.
            for wrong in self
                .checked_verdict()
                .filter(|_| rows.len() == true_size)
                .into_iter()
                .flat_map(|verdict| verdict.wrong_cells)
            {
                rows.get_mut(wrong.row)
                    .and_then(|row| row.get_mut(wrong.column))
                    .into_iter()
                    .for_each(|cell| cell.mark = "wrong");
            }
            let heading = |index: u32| FrameNode { key: index, label: index.to_string(), was: None, fate: Fate::Kept };
            let side = rows.iter().map(Vec::len).fold(rows.len(), usize::max);
            Cells { headings: (0..side as u32).map(heading).collect(), rows, is_odd_step: false }
        });
        let mirrors = RwSignal::new(false);
        let pointed = RwSignal::new(None);
        let flip = Callback::new(move |[row, column]: [usize; 2]| {
            self.change_rows(|rows| {
                let value = u32::from(rows.get(row).and_then(|cells| cells.get(column)) == Some(&0));
                for [row, column] in [[row, column], [column, row]].into_iter().take(1 + usize::from(mirrors.get())) {
                    rows.get_mut(row)
                        .and_then(|cells| cells.get_mut(column))
                        .into_iter()
                        .for_each(|cell| *cell = value);
                }
            });
        });
        let edits = Some((flip, Callback::new(move |row| self.delete(row))));
        let lit = Signal::derive(move || pointed.get().filter(|_| mirrors.get()));
        let grid =
            Grid { name: "Your matrix", cells, lit, on_point: Callback::new(move |cell| pointed.set(cell)), edits };
        view! {
            <div class="pane">
                <p class="muted small">"Click cells to flip them"</p>
                {grid.view()}
                {checkbox("Flip both of an edge's cells", mirrors.into())}
            </div>
        }
        .into_any()
    }

    fn matrix_tools(self) -> AnyView {
        let chosen = RwSignal::new(0);
        let row = move || chosen.get().min(self.rows().len().saturating_sub(1));
        let options = Memo::new(move |_| (0..self.rows().len()).map(|row| (row, row.to_string())).collect::<Vec<_>>());
        let grow = move || {
            self.change_rows(|rows| {
                rows.iter_mut().for_each(|row| row.push(0));
                rows.push(vec![0; rows.len() + 1]);
            });
        };
        view! {
            <div class="row fields tight">
                <Select label="Row" value=Bound::new(row, move |row| chosen.set(row)) options />
                {button("Delete row and column", move || self.delete(row()))}
                {button("Add row and column", grow)}
            </div>
        }
        .into_any()
    }
}
