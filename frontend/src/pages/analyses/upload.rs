//! The user's own graph: its files, the top of each table, which column is which, and the import report.

use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload, UploadId, UploadedFile};
use graphmoot_core::dataset::Summary;
use graphmoot_core::import::{Columns, Sample};
use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::{Bound, Select, Table, Trouble, button, file_field, take_dropped_files};
use crate::server::{self, Fetched, as_sentence};

type Field = fn(&mut Columns) -> &mut Option<String>;

#[derive(Clone, Copy)]
pub(super) struct OwnData {
    pub upload: RwSignal<Upload>,
    preview: RwSignal<Option<Preview>>,
    trouble: RwSignal<Option<String>>,
    activity: RwSignal<Option<String>>,
    task: TaskSlot,
}

impl OwnData {
    /// `on_drop` is called when files are dropped on the page.
    pub fn new(on_drop: impl Fn() + Send + Sync + 'static) -> Self {
        let own = Self {
            upload: RwSignal::default(),
            preview: RwSignal::default(),
            trouble: RwSignal::default(),
            activity: RwSignal::default(),
            task: TaskSlot::default(),
        };
        take_dropped_files(Callback::new(move |files| {
            on_drop();
            own.read(files);
        }));
        own
    }

    pub fn is_ready(self) -> bool {
        self.activity.read().is_none() && self.preview.read().as_ref().is_some_and(|preview| preview.summary.is_some())
    }

    async fn send(self, file: web_sys::File) -> Fetched<()> {
        let name = file.name();
        if file.size() > MAX_UPLOAD_BYTES as f64 {
            return Err(format!(
                "{name} is over {} MB. Give its path to graphmoot analyze instead.",
                MAX_UPLOAD_BYTES >> 20
            ));
        }
        self.activity.set(Some(format!("Uploading {name}…")));
        let UploadId { id } = server::post_file("api/uploads", file).await?;
        // A file that was mended takes the place of its earlier self.
        self.upload.write().files.retain(|earlier| earlier.name != name);
        self.upload.write().files.push(UploadedFile { name, id });
        Ok(())
    }

    /// Uploads any new files, and has the server read them all.
    fn read(self, new_files: Vec<web_sys::File>) {
        self.task.run(async move {
            let mut trouble = None;
            for file in new_files {
                trouble = trouble.or(self.send(file).await.err());
            }
            self.activity.set(Some("Reading…".to_owned()));
            let upload = self.upload.get_untracked();
            let preview =
                if upload.files.is_empty() { Ok(None) } else { server::post("api/uploads/preview", &upload).await };
            let problem = preview.as_ref().map_or_else(
                |cause| Some(cause.clone()),
                |preview: &Option<Preview>| preview.as_ref()?.problem.as_deref().map(as_sentence),
            );
            self.trouble.set(trouble.or(problem));
            self.preview.set(preview.ok().flatten());
            self.activity.set(None);
        });
    }

    fn choose(self, change: impl FnOnce(&mut Columns)) {
        change(&mut self.upload.write().columns);
        self.read(Vec::new());
    }

    /// The user's choices, and the server's for the rest.
    fn column<T>(self, part: impl Fn(&mut Columns) -> Option<T>) -> Option<T> {
        let told = || self.preview.read().as_ref()?.summary.as_ref().map(|summary| summary.columns.clone());
        part(&mut self.upload.read().columns.clone()).or_else(|| part(&mut told()?))
    }

    fn select(self, label: &'static str, field: Field, header: &[String]) -> impl IntoView + use<> {
        let value = Bound::new(
            move || self.column(|columns| field(columns).take()).unwrap_or_default(),
            move |name: String| {
                self.choose(|columns| {
                    columns.text.iter_mut().for_each(|text| text.retain(|own| *own != name || label != "Label"));
                    *field(columns) = Some(name);
                });
            },
        );
        let named = header.iter().filter(|name| !name.is_empty()).map(|name| (name.clone(), name.clone()));
        let options: Vec<_> = [(String::new(), "none".to_owned())].into_iter().chain(named).collect();
        view! { <Select label value options /> }
    }

    fn text_chip(self, name: String) -> impl IntoView {
        let text = move || self.column(|columns| columns.text.take()).unwrap_or_default();
        let own = StoredValue::new(name.clone());
        let toggle = move |_| {
            let mut text = text();
            let name = own.get_value();
            if text.contains(&name) {
                text.retain(|other| *other != name)
            } else {
                text.push(name)
            }
            self.choose(|columns| columns.text = Some(text));
        };
        view! {
            <button
                type="button"
                class="chip"
                aria-pressed=move || text().contains(&own.read_value()).to_string()
                on:click=toggle
            >
                {name}
            </button>
        }
    }

    fn columns(self, nodes: Sample, edges: Option<Sample>) -> impl IntoView {
        let table = |title: &str, sample: &Sample| {
            let title =
                if sample.file.is_empty() { title.to_owned() } else { format!("{title}, from {}", sample.file) };
            view! {
                <h3>{title}</h3>
                <Table rows=[sample.header.clone()].into_iter().chain(sample.rows.clone()).collect() />
            }
        };
        let node_fields: [(&str, Field); 5] = [
            ("Id", |columns| &mut columns.id),
            ("Label", |columns| &mut columns.label),
            ("Split", |columns| &mut columns.split),
            ("Node type", |columns| &mut columns.node_type),
            ("Feature list", |columns| &mut columns.features),
        ];
        let edge_fields: [(&str, Field); 3] = [
            ("Source", |columns| &mut columns.source),
            ("Target", |columns| &mut columns.target),
            ("Edge type", |columns| &mut columns.edge_type),
        ];
        // A graph file has ids of its own.
        let skipped = usize::from(edges.is_none());
        let selects = |fields: &[(&'static str, Field)], header: &[String]| {
            view! {
                <div class="row fields">
                    {fields.iter().map(|&(label, field)| self.select(label, field, header)).collect::<Vec<_>>()}
                </div>
            }
        };
        let names = nodes.header.iter().skip(skipped).filter(|name| !name.is_empty()).cloned();
        view! {
            {table("Nodes", &nodes)}
            {selects(&node_fields[skipped..], &nodes.header[skipped..])}
            <fieldset>
                <legend>"Text"</legend>
                <div class="row">{names.map(|name| self.text_chip(name)).collect::<Vec<_>>()}</div>
            </fieldset>
            {edges.map(|edges| (table("Edges", &edges), selects(&edge_fields, &edges.header)))}
        }
    }
}

pub(super) fn report(summary: Summary) -> impl IntoView {
    let table = summary.table();
    let count = |row: &Vec<String>| format!("{}: {}", row[0].trim(), row[1]);
    let groups = || table[1..].chunk_by(|_, next| next[0].starts_with(' '));
    let totals: Vec<String> = groups().map(|group| count(&group[0])).collect();
    let parts = groups().filter(|group| group.len() > 1).map(|group| {
        let counts: Vec<String> = group[1..].iter().map(count).collect();
        view! { <p class="muted small">{format!("Of the {}, {}", group[0][0], counts.join(" · "))}</p> }
    });
    view! {
        <div id="import-report" class="note stack">
            <p>
                <strong>{totals.join(" · ")}</strong>
            </p>
            {parts.collect::<Vec<_>>()}
            {summary.remarks().into_iter().map(|remark| view! { <p>{remark}</p> }).collect::<Vec<_>>()}
        </div>
    }
}

#[component]
pub(super) fn OwnDataFields(own: OwnData) -> impl IntoView {
    // The fields are drawn anew only for other tables, so that a choice does not take the focus away.
    let samples = Memo::new(move |_| own.preview.get().and_then(|preview| Some((preview.nodes?, preview.edges))));
    let names =
        Memo::new(move |_| own.upload.read().files.iter().map(|file| file.name.clone()).collect::<Vec<_>>().join(", "));
    let clear = move || {
        own.upload.set(Upload::default());
        own.read(Vec::new());
    };
    view! {
        <div class="upload stack">
            <div class="row fields">
                {file_field(
                    "Drop or choose a table of nodes and one of edges (CSV, TSV, xlsx, JSON Lines), a graph file, or a zip",
                    true,
                    Callback::new(move |files| own.read(files)),
                )}
                {move || {
                    (!names.read().is_empty())
                        .then(|| view! { <span class="row">{names.get()}{button("Remove the files", clear)}</span> })
                }} <span class="muted small" role="status">
                    {move || own.activity.get()}
                </span>
            </div>
            {move || samples.get().map(|(nodes, edges)| own.columns(nodes, edges))}
            <Trouble message=own.trouble />
            {move || own.preview.get().and_then(|preview| preview.summary).map(report)}
        </div>
    }
}
