//! The models of a service that the forms offer, each with its prices and a test.

use graphmoot_core::api::{Service, ServiceModel, ServiceOrigin};
use graphmoot_core::chat::Price;
use leptos::prelude::*;

use super::client::{ServiceList, test_model};
use super::test_button::TestButton;
use crate::browser::TaskSlot;
use crate::components::{ErrorSlot, FieldError, button, hint, muted, optional_number};

const ABOUT_PRICES: &str = "Prices are for a million tokens. A run needs them for its estimated cost and its money \
    cap. Test sends one short request, which the service bills.";

pub fn price_text(price: Option<Price>) -> String {
    price.map(|Price { input, output }| format!("{input} in, {output} out")).unwrap_or_default()
}

pub fn picked_models(list: ServiceList, service: Memo<Service>) -> AnyView {
    let has_models = Memo::new(move |_| !service.read().models.is_empty());
    let Service { name, origin, .. } = service.get_untracked();
    let content = move || match (has_models.get(), origin) {
        (false, ServiceOrigin::ModelsPage) => muted("No model is picked yet."),
        (false, _) => muted(format!("To use it, choose “Another model…” in a form, and type {name}/MODEL.")),
        (true, _) => view! {
            <ul class="picked">
                <For
                    each=move || service.get().models
                    key=|model| model.id.clone()
                    children=move |model| model_row(list, &service.get_untracked(), model)
                />
            </ul>
            {hint(ABOUT_PRICES)}
        }
        .into_any(),
    };
    content.into_any()
}

fn model_row(list: ServiceList, service: &Service, model: ServiceModel) -> AnyView {
    let spec = format!("{}/{}", service.name, model.id);
    let name = StoredValue::new(service.name.clone());
    let id = StoredValue::new(model.id);
    let test = TestButton::default();
    let probe = move || async move {
        let probe = test_model(&name.get_value(), id.get_value()).await?;
        Ok(format!("It works: the model {}.", probe.in_words()))
    };
    let error = ErrorSlot::default();
    let task = TaskSlot::default();
    let remove = move || {
        task.run(async move {
            error.report(list.remove_model(&name.get_value(), id.get_value()).await);
        });
    };
    let save_price = move |price| {
        let model = ServiceModel { id: id.get_value(), price };
        task.run(async move {
            error.report(list.pick_model(&name.get_value(), &model).await);
        });
    };
    let is_editable = service.origin == ServiceOrigin::ModelsPage;
    let prices =
        if is_editable { price_fields(model.price, error, save_price) } else { muted(price_text(model.price)) };
    view! {
        <li>
            <div class="row fields" role="group" aria-label=spec.clone()>
                <code class="grows">{spec.clone()}</code>
                {prices}
                {service.problem.is_none().then(|| test.button("Test", probe))}
                {is_editable.then(|| button("Remove", remove))}
            </div>
            {test.outcome()}
            {error.view()}
        </li>
    }
    .into_any()
}

/// The prices are saved when the user leaves a field, if both are given or neither is.
fn price_fields(price: Option<Price>, error: ErrorSlot, save: impl Fn(Option<Price>) + Copy + 'static) -> AnyView {
    let input = RwSignal::new(price.map(|price| price.input.to_string()).unwrap_or_default());
    let output = RwSignal::new(price.map(|price| price.output.to_string()).unwrap_or_default());
    let read = move || match (optional_number(input, "the input price")?, optional_number(output, "the output price")?)
    {
        (Some(input), Some(output)) => Ok(Some(Price { input, output })),
        (None, None) => Ok(None),
        _ => Err(FieldError::OnePriceMissing),
    };
    let field = move |label: &'static str, text: RwSignal<String>| {
        let on_change = move |_| error.report(read()).into_iter().for_each(save);
        view! {
            <label class="field">
                <span>{label}</span>
                <input inputmode="decimal" placeholder="unknown" bind:value=text on:change=on_change />
            </label>
        }
    };
    (field("Input price", input), field("Output price", output)).into_any()
}
