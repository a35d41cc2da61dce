//! The fields that choose the item's encoding and question.

use graphmoot_core::modqa::{Encoding, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use crate::board::Board;
use crate::components::{Binding, Select};

const NODE_LABELS: [&str; 2] = ["About node", "and node"];

fn encoding_option(&encoding: &Encoding) -> (Encoding, String) {
    let remark = if encoding == Encoding::AdjacencyList { " (the paper's adjacency_list)" } else { "" };
    (encoding, format!("{}{remark}", encoding.title()))
}

pub fn item_fields(board: Board) -> AnyView {
    let scene = board.scene;
    let set_encoding = move |encoding| {
        scene.update(|scene| {
            scene.encoding = encoding;
            // The user who picks an encoding wants to see the graph in it.
            scene.text_view = None;
        });
    };
    let encoding = Binding::new(move || scene.read().encoding, set_encoding);
    let encodings: Vec<_> = Encoding::VARIANTS.iter().map(encoding_option).collect();
    let question = Memo::new(move |_| scene.read().question);
    let questions = Memo::new(move |_| {
        let kind = board.kind.get();
        let offered = QuestionKind::VARIANTS.iter().filter(|&&other| other.suits(kind) || other == question.get());
        offered.map(|&question| (question, question.title(kind).to_owned())).collect::<Vec<_>>()
    });
    let question_value = Binding::new(move || question.get(), move |question| scene.write().question = question);
    let options = Memo::new(move |_| board.playback.read().last_nodes.clone());
    let node_field = move |which: usize| {
        let value =
            Binding::new(move || board.playback.read().asked[which], move |key| scene.write().asked[which] = key);
        view! { <Select label=NODE_LABELS[which] value options /> }
    };
    let asked_node_count = Memo::new(move |_| question.get().nodes_named());
    view! {
        <Select label="Encoding" value=encoding options=encodings />
        <Select label="Question" value=question_value options=questions />
        {move || (0..asked_node_count.get()).map(node_field).collect_view()}
    }
    .into_any()
}
