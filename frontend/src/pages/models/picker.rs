//! Picks models from the list that a service gives, which may have hundreds.

use graphmoot_core::api::{Service, ServiceModel};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::client::{ServiceList, available_models};
use super::picked::price_text;
use crate::browser::TaskSlot;
use crate::components::{ErrorSlot, button_if, error_message, hint, loading};

const MAX_SHOWN: usize = 50;

#[derive(Clone, Copy)]
struct Picker {
    list: ServiceList,
    service: Memo<Service>,
    search: RwSignal<String>,
    error: ErrorSlot,
    task: TaskSlot,
}

pub fn model_picker(list: ServiceList, service: Memo<Service>) -> AnyView {
    let search = RwSignal::new(String::new());
    let picker = Picker { list, service, search, error: ErrorSlot::default(), task: TaskSlot::default() };
    let available = LocalResource::new(move || async move { available_models(&service.get_untracked().name).await });
    let results = move || match available.get() {
        None => loading("Asking the service for its models…"),
        Some(Err(error)) => {
            let remedy = "Check the address and the key. If the service has no list, add a model by its name.";
            (error_message(error), hint(remedy)).into_any()
        }
        Some(Ok(models)) => picker.results(models),
    };
    // The card of a new service may be out of sight, and the focus brings it there.
    let search_field = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || {
        if let Some(field) = search_field.get() {
            let _ = field.focus();
        }
    });
    let typed = move || search.read().trim().to_owned();
    let can_add = move || !typed().is_empty() && !picker.is_picked(&typed());
    let add_typed = move || {
        let listed = available.get().and_then(Result::ok).unwrap_or_default();
        let model = listed.into_iter().find(|model| model.id == typed());
        picker.pick(model.unwrap_or(ServiceModel { id: typed(), price: None }));
    };
    view! {
        <div class="stack panel">
            <div class="row fields">
                <label class="field grows">
                    <span>"Search, or type a model's name"</span>
                    <input
                        class="full"
                        type="search"
                        autocapitalize="none"
                        spellcheck="false"
                        node_ref=search_field
                        bind:value=search
                    />
                </label>
                {button_if("Add by this name", can_add, add_typed)}
            </div>
            {picker.error.view()}
            {results}
        </div>
    }
    .into_any()
}

impl Picker {
    fn is_picked(self, id: &str) -> bool {
        self.service.read().models.iter().any(|picked| picked.id == id)
    }

    fn pick(self, model: ServiceModel) {
        let name = self.service.get().name;
        self.task.run(async move {
            self.error.report(self.list.pick_model(&name, &model).await);
        });
    }

    fn results(self, models: Vec<ServiceModel>) -> AnyView {
        let total = counted(models.len(), "model");
        let has_prices = models.iter().any(|model| model.price.is_some());
        let matching = Memo::new(move |_| {
            let search = self.search.read();
            models.iter().filter(|model| model.matches(&search)).cloned().collect::<Vec<_>>()
        });
        let summary = move || {
            let count = matching.read().len();
            let more = if count > MAX_SHOWN { " Search to find the others." } else { "" };
            let prices = if has_prices { " Prices are the service's own, for a million tokens." } else { "" };
            format!("Showing {} of {total}.{more}{prices}", count.min(MAX_SHOWN))
        };
        let rows = move || matching.get().into_iter().take(MAX_SHOWN).map(|model| self.row(model)).collect_view();
        view! {
            <p class="muted small" role="status">
                {summary}
            </p>
            <ul class="available">{rows}</ul>
        }
        .into_any()
    }

    fn row(self, model: ServiceModel) -> AnyView {
        let ServiceModel { id, price } = model.clone();
        let own_id = id.clone();
        let is_picked = Memo::new(move |_| self.is_picked(&own_id));
        let pick = move |_| {
            if !is_picked.get() {
                self.pick(model.clone());
            }
        };
        view! {
            <li>
                <button type="button" aria-disabled=move || is_picked.get().then_some("true") on:click=pick>
                    <code>{id}</code>
                    <span class="muted small">{price_text(price)}</span>
                    <span class="pick">{move || if is_picked.get() { "✓ Picked" } else { "Pick" }}</span>
                </button>
            </li>
        }
        .into_any()
    }
}
