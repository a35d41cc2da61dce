//! The graph as a drawing and a matrix, and the ways to edit it.

use graphmoot_core::graph::{Edit, EditKind, NodeId};
use leptos::prelude::*;

use super::Exercise;
use crate::components::{GraphDrawing, MatrixTable, Number, Select, Trouble};

#[component]
pub fn Editor(exercise: Exercise) -> impl IntoView {
    let trouble = RwSignal::new(None);
    let selected = RwSignal::new(None::<NodeId>);
    let ends = [0, 1].map(|id| RwSignal::new(NodeId(id)));
    // A chosen node that has since gone gives way to the first, which is what its list then shows.
    Effect::new(move || {
        let nodes = exercise.state().graph().nodes();
        selected.set(None);
        for choice in ends.into_iter().chain(exercise.asked).filter(|choice| !nodes.contains(&choice.get_untracked())) {
            choice.set(nodes.first().copied().unwrap_or(NodeId(0)));
        }
    });
    let attempt = move |result: Result<(), String>| trouble.set(result.err());
    let on_node = Callback::new(move |node| match selected.get() {
        Some(first) if first != node => attempt(exercise.toggle_edge(first, node)),
        Some(_) => selected.set(None),
        None => {
            selected.set(Some(node));
            ends[0].set(node);
        }
    });
    let on_cell = Callback::new(move |(row, column): (usize, usize)| {
        let nodes = exercise.state().graph().nodes();
        if let (Some(&u), Some(&v)) = (nodes.get(row), nodes.get(column)) {
            attempt(exercise.toggle_edge(u, v));
        }
    });
    let views = move || {
        let problem = exercise.problem.get();
        let trace = problem.solve().ok()?;
        let (start, end, nodes) = (trace.start.graph(), trace.end.graph(), trace.end.graph().nodes());
        let cells = (0..nodes.len()).flat_map(|row| (0..nodes.len()).map(move |column| (row, column)));
        let edited = cells.filter(|&(row, column)| {
            start.has_edge(nodes[row], nodes[column]) != end.has_edge(nodes[row], nodes[column])
        });
        let marks = edited.map(|(row, column)| (row, column, "edited", "Edited".to_owned())).collect();
        let labels = trace.end.numbers().into_iter().map(|number| problem.label(number)).collect();
        let (rows, sentences) = (trace.end.matrix(), problem.operation_sentences(&trace.start));
        Some(view! {
            <div class="views">
                <GraphDrawing problem trace selected on_node />
                <MatrixTable rows caption="After the operations" labels marks on_cell />
            </div>
            <ol class="steps" id="operations">{sentences.into_iter().map(|sentence| view! { <li>{sentence}</li> }).collect_view()}</ol>
        })
    };
    let button = move |text: &'static str, edit: fn(u32, u32) -> Edit| {
        view! { <button on:click=move |_| attempt(exercise.edit(edit(ends[0].get().0, ends[1].get().0)))>{text}</button> }
    };
    let undo = move |_| {
        exercise.undo();
        trouble.set(None);
    };
    view! {
        <section class="card">
            <h2>"1. Edit a graph"</h2>
            <div class="row fields">
                <Number label="Nodes" value=exercise.size min=2 max=20 />
                <Number label="Density" value=exercise.density min=0.0 max=1.0 step="0.05" />
                <Number label="Seed" value=exercise.seed min=0 max=999_999 />
                <button on:click=move |_| *exercise.seed.write() += 1>"New graph"</button>
            </div>
            <div class="row fields">
                <Select label="Node" value=ends[0] options=exercise.node_options() />
                <Select label="Other" value=ends[1] options=exercise.node_options() />
                {button("Add edge", |u, v| Edit::AddEdge { u, v })}
                {button("Remove edge", |u, v| Edit::RemoveEdge { u, v })}
                {button("Add node", |_, _| Edit::AddNode)}
                {button("Remove node", |node, _| Edit::RemoveNode { node })}
            </div>
            <div class="row">
                <button on:click=move |_| attempt(exercise.edit_at_random(EditKind::ALL))>"Random edit"</button>
                <button disabled=move || exercise.problem.read().operations.is_empty() on:click=undo>"Undo"</button>
                <span class="muted small">"Or click a cell, or two nodes, to add or remove an edge."</span>
            </div>
            <Trouble message=trouble />
            {views}
        </section>
    }
}
