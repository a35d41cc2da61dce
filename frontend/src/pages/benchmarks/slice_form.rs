//! The part of the form that chooses a benchmark run's items.

use graphmoot_core::modqa::generate::{Family, Modification, Slice, SliceError};
use graphmoot_core::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::log_file::{LogError, LogFile};
use crate::browser::TaskSlot;
use crate::components::{Chips, Choice, FieldError, FormMemory, Number, Text, file_field, hint, joined};
use crate::io::{FileError, ServerError, as_sentence, bytes_of, import_graph};

const FILE_LABEL: &str = "Edge list, matrix, GraphML, GEXF, GML, DOT, Pajek, SIF, GDF or JSON";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FormError {
    #[error("Choose a graph file.")]
    NoGraphFile,
    #[error("k is a list of whole numbers, such as 1, 2, 3.")]
    InvalidKs,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Log(#[from] LogError),
    #[error("{}", as_sentence(.0))]
    Slice(#[from] SliceError),
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error(transparent)]
    Server(#[from] ServerError),
}

#[derive(Clone, Serialize, Deserialize)]
struct OwnGraph {
    file_name: String,
    graph: GraphSpec,
}

/// The fields that choose the items.
#[derive(Clone, Copy)]
pub struct SliceForm {
    family: RwSignal<Family>,
    own_graph: RwSignal<Option<OwnGraph>>,
    /// Why the last file could not be read.
    file_error: RwSignal<Option<FormError>>,
    log: LogFile,
    graphs: RwSignal<u32>,
    max_nodes: RwSignal<u32>,
    ks: RwSignal<String>,
    seed: RwSignal<u64>,
    modifications: RwSignal<Vec<Modification>>,
    questions: RwSignal<Vec<QuestionKind>>,
    encodings: RwSignal<Vec<Encoding>>,
    promptings: RwSignal<Vec<Prompting>>,
}

impl SliceForm {
    pub fn new() -> Self {
        let family = RwSignal::new(Family::Random);
        Self {
            family,
            own_graph: RwSignal::new(None),
            file_error: RwSignal::new(None),
            log: LogFile::new(family),
            graphs: RwSignal::new(2),
            max_nodes: RwSignal::new(Slice::LARGEST_GRAPH),
            ks: RwSignal::new("1, 2, 3".to_owned()),
            seed: RwSignal::new(0),
            modifications: RwSignal::new(Modification::PAPER.to_vec()),
            questions: RwSignal::new(vec![QuestionKind::PrintGraph]),
            encodings: RwSignal::new(vec![Encoding::AdjacencyMatrix]),
            promptings: RwSignal::new(vec![Prompting::ZeroShot]),
        }
    }

    pub fn keep_in(self, memory: FormMemory) {
        memory.keep("family", self.family);
        memory.keep("own_graph", self.own_graph);
        memory.keep("graphs", self.graphs);
        memory.keep("max_nodes", self.max_nodes);
        memory.keep("ks", self.ks);
        memory.keep("seed", self.seed);
        memory.keep("modifications", self.modifications);
        memory.keep("questions", self.questions);
        memory.keep("encodings", self.encodings);
        memory.keep("promptings", self.promptings);
    }

    fn read_own_graph(self) -> Result<GraphSpec, FormError> {
        let own = self.own_graph.get().ok_or_else(|| self.file_error.get().unwrap_or(FormError::NoGraphFile))?;
        Ok(own.graph)
    }

    fn has_own_graph(self) -> bool {
        self.family.get() == Family::Own
    }

    fn has_log(self) -> bool {
        self.family.get().is_temporal()
    }

    fn fill_in_as_in_the_paper(self) {
        let paper = Slice { families: vec![self.family.get()], ..Slice::default() }.resolved();
        self.graphs.set(paper.graphs.unwrap_or(1));
        self.max_nodes.set(Slice::LARGEST_GRAPH);
        self.ks.set(joined(paper.ks, ", "));
        self.modifications.set(paper.modifications);
        self.questions.set(paper.questions);
        self.encodings.set(paper.encodings);
        self.promptings.set(paper.promptings);
    }

    pub fn read(self) -> Result<Slice, FormError> {
        let graph = if self.has_own_graph() { Some(self.read_own_graph()?) } else { None };
        let limits_nodes = graph.is_none() && self.max_nodes.get() < Slice::LARGEST_GRAPH;
        let ks: Result<_, _> = self.ks.read().split([',', ' ']).filter(|k| !k.is_empty()).map(str::parse).collect();
        let slice = Slice {
            seed: self.seed.get(),
            families: vec![self.family.get()],
            graphs: Some(self.graphs.get()),
            max_nodes: limits_nodes.then(|| self.max_nodes.get()),
            graph,
            modifications: self.modifications.get(),
            ks: ks.map_err(|_| FormError::InvalidKs)?,
            questions: self.questions.get(),
            encodings: self.encodings.get(),
            promptings: self.promptings.get(),
            ..Slice::default()
        };
        if !self.has_log() {
            return Ok(slice);
        }
        let log = self.log.read()?;
        Ok(Slice { modifications: Vec::new(), ..slice }.with_log(&log.file_name, &log.edges)?)
    }
}

async fn read_graph(file: web_sys::File) -> Result<OwnGraph, FormError> {
    let bytes = bytes_of(&file).await?;
    let file_name = file.name();
    let graph = import_graph(&file_name, &bytes).await?;
    Ok(OwnGraph { file_name, graph })
}

#[component]
pub fn SliceFields(form: SliceForm) -> impl IntoView {
    let reading = TaskSlot::default();
    let choose_file = Callback::new(move |mut files: Vec<web_sys::File>| {
        let Some(file) = files.pop() else { return };
        reading.run(async move {
            let read = read_graph(file).await;
            form.file_error.set(read.as_ref().err().cloned());
            form.own_graph.set(read.ok());
        });
    });
    let graph_in_use = move || {
        let OwnGraph { file_name, graph } = form.own_graph.get().filter(|_| form.has_own_graph())?;
        let size = [counted(graph.nodes as usize, "node"), counted(graph.edges.len(), "edge")].join(" and ");
        Some(hint(format!("The graph is {file_name}, with {size}.")))
    };
    view! {
        <div class="row fields">
            <Choice label="Family of graphs" value=form.family all=Family::VARIANTS />
            <Show when=move || form.has_own_graph()>{file_field(FILE_LABEL, false, choose_file)}</Show>
            <Show when=move || form.has_log()>{form.log.field()}</Show>
            <Number label="Graphs" value=form.graphs min=1 max=100_000 />
            <Show when=move || !form.has_own_graph()>
                <Number label="Nodes, at most" value=form.max_nodes min=5 max=Slice::LARGEST_GRAPH />
            </Show>
            <Text label="Operations (k)" value=form.ks />
            <Number label="Seed" value=form.seed min=0 max=999_999 />
            <button on:click=move |_| form.fill_in_as_in_the_paper()>"Fill in the paper's experiment"</button>
        </div>
        {graph_in_use}
        {move || form.log.notes()}
        <Show when=move || !form.has_log()>
            <Chips label="Modifications" chosen=form.modifications all=Modification::VARIANTS />
        </Show>
        <Chips label="Questions" chosen=form.questions all=QuestionKind::VARIANTS />
        <Chips label="Encodings" chosen=form.encodings all=Encoding::VARIANTS />
        <Chips label="Prompting" chosen=form.promptings all=Prompting::VARIANTS />
    }
}
