//! A study's items with their labels, and the queue of those that the lead must settle.

use std::sync::Arc;

use graphmoot_core::names::Named;
use graphmoot_core::study::{Action, Answers, Dashboard, ItemDetail, ItemRow, Standing};
use leptos::prelude::*;

use super::Lead;
use crate::components::{Table, badge, button, button_if, loaded, primary_button};
use crate::server;
use crate::study::{answer_form, exhibit_view};

const PAGE_ITEMS: usize = 50;
const COLUMNS: [&str; 9] =
    ["Item", "Model", "Standing", "Labels", "Time", "Settled", "Majority", "Dawid-Skene", "Machine"];

pub fn view(lead: Lead, is_queue: bool) -> AnyView {
    let rows = Memo::new(move |_| {
        let is_listed = |row: &&ItemRow| !is_queue || row.consensus.standing == Standing::Disputed;
        lead.board.read().items.iter().filter(is_listed).cloned().collect::<Vec<_>>()
    });
    let picked = RwSignal::new(None::<usize>);
    let page = RwSignal::new(0_usize);
    // In the queue an item stays up until it is settled, and the next then takes its place.
    let shown = Memo::new(move |before: Option<&Option<usize>>| {
        let is_listed = |item: &usize| rows.read().iter().any(|row| row.consensus.item == *item);
        let first = rows.read().first().map(|row| row.consensus.item).filter(|_| is_queue);
        picked.get().filter(is_listed).or(before.copied().flatten().filter(is_listed)).or(first)
    });
    let line = move |ItemRow { origin, machine, median_seconds, consensus }: ItemRow| {
        let brief = |answers: &Answers| {
            let board = lead.board.read_untracked();
            let choices = board.plan.fields.iter().filter(|it| it.kind.has_options() && answers.contains_key(&it.id));
            choices.map(|field| field.cell(answers)).collect::<Vec<_>>().join("; ")
        };
        let labels =
            [&consensus.settled.unwrap_or_default(), &consensus.majority, &consensus.dawid_skene, &machine].map(brief);
        let model = origin.model.rsplit('/').next().unwrap_or_default().to_owned();
        let facts = [
            model,
            consensus.standing.to_string(),
            consensus.labels.to_string(),
            Dashboard::seconds_in_words(median_seconds),
        ];
        let open = move |_| {
            picked.set(Some(consensus.item));
            window().scroll_to_with_x_and_y(0.0, 0.0);
        };
        view! {
            <tr>
                <td>
                    <button class="chip" title=origin.id on:click=open>
                        {consensus.item}
                    </button>
                </td>
                {facts.into_iter().chain(labels).map(|text| view! { <td>{text}</td> }).collect_view()}
            </tr>
        }
    };
    let last_page = move || rows.read().len().saturating_sub(1) / PAGE_ITEMS;
    let lines = move || {
        rows.read()
            .iter()
            .skip(page.get().min(last_page()) * PAGE_ITEMS)
            .take(PAGE_ITEMS)
            .cloned()
            .map(line)
            .collect_view()
    };
    view! {
        {move || shown.get().map(|item| untrack(|| settling(lead, item)))}
        <Show
            when=move || !rows.read().is_empty()
            fallback=|| view! { <p class="empty">"There is nothing to settle."</p> }
        >
            <section class="card" id="items">
                <div class="scrolls" tabindex="0">
                    <table class="data unwrapped">
                        <thead>
                            <tr>{COLUMNS.map(|name| view! { <th scope="col">{name}</th> })}</tr>
                        </thead>
                        <tbody>{lines}</tbody>
                    </table>
                </div>
                <div class="row" hidden=move || last_page() == 0>
                    {button_if("Earlier", move || page.get() > 0, move || page.set(page.get_untracked() - 1))}
                    {button_if("Later", move || page.get() < last_page(), move || page.set(page.get_untracked() + 1))}
                </div>
            </section>
        </Show>
    }
    .into_any()
}

fn settling(lead: Lead, item: usize) -> AnyView {
    let detail = server::resource::<ItemDetail>(lead.api(&format!("/items/{item}")));
    let consensus = Memo::new(move |_| {
        lead.board.read().items.iter().map(|row| &row.consensus).find(|it| it.item == item).cloned()
    });
    let show = move |ItemDetail { item: own, labels }: ItemDetail| {
        let fields = lead.board.read_untracked().plan.fields.clone();
        let exhibit = Arc::new(own.exhibit);
        let now = consensus.get_untracked()?;
        let row = |name: String, answers: &Answers| {
            [name].into_iter().chain(fields.iter().map(|it| it.words(answers, &exhibit))).collect()
        };
        let header = ["Who".to_owned()].into_iter().chain(fields.iter().map(|field| field.id.clone())).collect();
        let others = [("Majority", &now.majority), ("Dawid-Skene", &now.dawid_skene), ("Machine", &own.machine)];
        let given = labels.iter().map(|label| row(format!("{} ({})", label.worker, label.status), &label.answers));
        let rows = [header]
            .into_iter()
            .chain(given)
            .chain(others.map(|(name, answers)| row(name.to_owned(), answers)))
            .collect();
        let answers = RwSignal::new(now.settled.unwrap_or(now.majority));
        let state = move || {
            consensus.get().map(|it| {
                view! {
                    {badge(it.standing.name(), "")}
                    <span class="muted small">{it.disputes.join("; ")}</span>
                }
            })
        };
        let is_decided = move || consensus.read().as_ref().is_some_and(|it| it.standing == Standing::Decided);
        Some(view! {
            <section class="card" id="labels">
                <div class="row">
                    <h2>{format!("Item {item}")}</h2>
                    {state}
                </div>
                <p class="muted small">{format!("{} · {}", own.origin.model, own.origin.id)}</p>
                <Table rows />
            </section>
            <div class="labelling">
                <section class="card">{exhibit_view(&exhibit)}</section>
                <section class="card">
                    {answer_form(fields.clone(), exhibit.clone(), answers, false.into())}
                    <div class="row">
                        {primary_button(
                            "Settle it so",
                            move || {
                                lead.act(Action::Settle {
                                    item,
                                    answers: Some(answers.get_untracked()),
                                })
                            },
                        )}
                        <Show when=is_decided>
                            {button(
                                "Take my decision back",
                                move || {
                                    lead.act(Action::Settle {
                                        item,
                                        answers: None,
                                    })
                                },
                            )}
                        </Show>
                    </div>
                </section>
            </div>
        })
    };
    (move || loaded(detail.get(), |detail| untrack(|| show(detail)))).into_any()
}
