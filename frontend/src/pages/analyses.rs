//! Starts a GMAgent run, and lists the earlier ones.

use graphmoot_core::api::{Catalogue, StartAnalysis};
use graphmoot_core::panel::Preset;
use leptos::prelude::*;

use crate::components::{Choice, ModelField, Number, RunList, Select, Starter, Trouble, loaded};
use crate::route::Route;
use crate::server;

#[component]
pub fn Analyses() -> impl IntoView {
    let catalogue = server::catalogue();
    view! {
        <h1>"Debates"</h1>
        <p class="muted">"GMAgent trains a GCN and a GAT to label a graph's nodes, and has LLM experts debate those on which the two conflict."</p>
        <section class="card">
            <h2>"A new run"</h2>
            {move || loaded(catalogue.get(), |catalogue| view! { <Form catalogue /> })}
        </section>
        <RunList section=Route::Analyses />
    }
}

#[component]
fn Form(catalogue: Catalogue) -> impl IntoView {
    let (dataset, model) = (RwSignal::new("debian".to_owned()), RwSignal::new(String::new()));
    let (preset, seed, max_conflicts) = (RwSignal::new(Preset::Default), RwSignal::new(0_u64), RwSignal::new(None));
    let datasets: Vec<(String, String)> = catalogue.datasets.iter().map(|name| (name.clone(), name.clone())).collect();
    let counts = [
        (None, "all"),
        (Some(0), "none: GNNs only"),
        (Some(1), "the closest one"),
        (Some(5), "the closest 5"),
        (Some(20), "the closest 20"),
    ];
    let starter = Starter::default();
    let start = move |_| {
        let (dataset, model, preset) = (dataset.get(), Some(model.get()), Some(preset.get()));
        starter.start(
            "api/analyses",
            StartAnalysis {
                dataset,
                model,
                preset,
                seed: seed.get(),
                max_conflicts: max_conflicts.get(),
                summary_model: None,
            },
            Route::Analysis,
        );
    };
    view! {
        <div class="row fields">
            <Select label="Data" value=dataset options=datasets />
            <Choice label="Preset" value=preset all=Preset::ALL />
            <Select label="Conflicts to debate" value=max_conflicts options=counts.map(|(count, text)| (count, text.to_owned())).to_vec() />
            <Number label="Seed" value=seed min=0 max=999_999 />
        </div>
        <ModelField value=model offers=catalogue.models />
        <Trouble message=starter.trouble />
        <div class="row">
            <button class="primary" disabled=starter.is_busy on:click=start>"Start"</button>
            <span class="muted small">"For your own graph, run " <code>"graphmoot analyze FOLDER --out DIR"</code> ". It appears here too."</span>
        </div>
    }
}
