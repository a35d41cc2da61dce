//! The fields that choose the item's encoding and question.

use graphmoot_core::modqa::{Encoding, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use crate::board::Board;
use crate::components::{Binding, Choice, Select};

const NODE_LABELS: [&str; 2] = ["About node", "and node"];

pub fn item_fields(board: Board) -> AnyView {
    let scene = board.scene;
    let encoding = Binding::new(move || scene.read().encoding, move |encoding| scene.write().encoding = encoding);
    let question = Binding::new(move || scene.read().question, move |question| scene.write().question = question);
    // The question is about the graph after the last operation.
    let options = Memo::new(move |_| {
        let last_frame = scene.with(|scene| scene.frame(scene.changes.len()));
        last_frame.present_nodes().map(|node| (node.key, node.label.clone())).collect::<Vec<_>>()
    });
    let asked_node_count = Memo::new(move |_| question.get().nodes_named());
    let node_field = move |which: usize| {
        let value = Binding::new(move || scene.read().asked_keys()[which], move |key| scene.write().asked[which] = key);
        view! { <Select label=NODE_LABELS[which] value options /> }
    };
    view! {
        <Choice label="Encoding" value=encoding all=Encoding::VARIANTS />
        <Choice label="Question" value=question all=QuestionKind::VARIANTS />
        {move || (0..asked_node_count.get()).map(node_field).collect_view()}
    }
    .into_any()
}
