//! The fields for a run's speed, caps and price. Each may be left empty.

use std::str::FromStr;

use graphmoot_core::chat::{Limits, Price};
use leptos::prelude::*;

use super::fields::Text;
use super::form_memory::FormMemory;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    #[error("{text:?} is not a valid number for {subject}.")]
    NotANumber { text: String, subject: &'static str },
    #[error("Give both prices, or neither.")]
    OnePriceMissing,
}

/// The number in a field, or `None` if it is empty. `subject` names the field in an error.
pub fn optional_number<T: FromStr>(field: RwSignal<String>, subject: &'static str) -> Result<Option<T>, FieldError> {
    let text = field.get();
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return Ok(None);
    }
    // JSON has no infinity, so such a cap would be dropped silently.
    let is_finite = trimmed.parse().is_ok_and(f64::is_finite);
    match trimmed.parse() {
        Ok(number) if is_finite => Ok(Some(number)),
        _ => Err(FieldError::NotANumber { text, subject }),
    }
}

#[derive(Clone, Copy)]
pub struct LimitsForm {
    concurrency: RwSignal<String>,
    rate: RwSignal<String>,
    token_cap: RwSignal<String>,
    money_cap: RwSignal<String>,
    input_price: RwSignal<String>,
    output_price: RwSignal<String>,
}

fn field(value: Option<impl ToString>) -> RwSignal<String> {
    RwSignal::new(value.map(|value| value.to_string()).unwrap_or_default())
}

impl LimitsForm {
    pub fn new(limits: &Limits) -> Self {
        Self {
            concurrency: field(limits.concurrency),
            rate: field(limits.requests_per_minute),
            token_cap: field(limits.token_cap),
            money_cap: field(limits.money_cap),
            input_price: field(limits.price.map(|price| price.input)),
            output_price: field(limits.price.map(|price| price.output)),
        }
    }

    pub fn keep_in(self, memory: FormMemory) {
        memory.keep("concurrency", self.concurrency);
        memory.keep("rate", self.rate);
        memory.keep("token_cap", self.token_cap);
        memory.keep("money_cap", self.money_cap);
        memory.keep("input_price", self.input_price);
        memory.keep("output_price", self.output_price);
    }

    /// Empties the prices when the user chooses another model, since they were typed for the earlier one.
    pub fn tie_prices_to(self, model: RwSignal<String>) {
        let on_change = move |now: &String, earlier: Option<&String>, _: Option<()>| {
            if earlier.is_some_and(|earlier| !earlier.is_empty() && earlier != now) {
                self.input_price.set(String::new());
                self.output_price.set(String::new());
            }
        };
        Effect::watch(move || model.get(), on_change, false);
    }

    pub fn read(self) -> Result<Limits, FieldError> {
        let input_price = optional_number(self.input_price, "the input price")?;
        let output_price = optional_number(self.output_price, "the output price")?;
        let price = match (input_price, output_price) {
            (Some(input), Some(output)) => Some(Price { input, output }),
            (None, None) => None,
            _ => return Err(FieldError::OnePriceMissing),
        };
        Ok(Limits {
            concurrency: optional_number(self.concurrency, "parallel requests")?,
            requests_per_minute: optional_number(self.rate, "requests per minute")?,
            token_cap: optional_number(self.token_cap, "the token cap")?,
            money_cap: optional_number(self.money_cap, "the money cap")?,
            price,
        })
    }
}

#[component]
pub fn LimitFields(
    form: LimitsForm,
    /// Further fields of the budget.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! {
        <FieldGroup legend="Budget">
            {children.map(|fields| fields())} <Text label="Token cap" value=form.token_cap placeholder="none" />
            <Text label="Money cap" value=form.money_cap placeholder="none" />
        </FieldGroup>
        <FieldGroup legend="Price of a million tokens">
            <Text label="Input price" value=form.input_price placeholder="optional" />
            <Text label="Output price" value=form.output_price placeholder="optional" />
        </FieldGroup>
        <FieldGroup legend="Speed">
            <Text label="Parallel requests" value=form.concurrency placeholder="4" />
            <Text label="Requests per minute" value=form.rate placeholder="no limit" />
        </FieldGroup>
    }
}

#[component]
fn FieldGroup(legend: &'static str, children: Children) -> impl IntoView {
    view! {
        <fieldset class="group">
            <legend>{legend}</legend>
            <div class="row fields">{children()}</div>
        </fieldset>
    }
}
