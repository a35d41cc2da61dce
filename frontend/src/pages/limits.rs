//! The fields for a run's speed, caps and price. Each may be left empty.

use std::str::FromStr;

use graphmoot_core::chat::{Limits, Price};
use leptos::prelude::*;

use crate::components::Text;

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

pub fn number<T: FromStr>(field: RwSignal<String>, what: &str) -> Result<Option<T>, String> {
    let text = field.get();
    // JSON has no infinity, and would drop such a cap without a word.
    let parsed = || text.trim().parse().ok().filter(|_| text.trim().parse().is_ok_and(f64::is_finite));
    (!text.trim().is_empty())
        .then(|| parsed().ok_or_else(|| format!("{text:?} is not a number that {what} can be.")))
        .transpose()
}

impl LimitsForm {
    pub fn of(limits: &Limits) -> Self {
        Self {
            concurrency: field(limits.concurrency),
            rate: field(limits.requests_per_minute),
            token_cap: field(limits.token_cap),
            money_cap: field(limits.money_cap),
            input_price: field(limits.price.map(|price| price.input)),
            output_price: field(limits.price.map(|price| price.output)),
        }
    }

    pub fn read(self) -> Result<Limits, String> {
        let price = match (number(self.input_price, "a price")?, number(self.output_price, "a price")?) {
            (Some(input), Some(output)) => Some(Price { input, output }),
            (None, None) => None,
            _ => return Err("Give both prices, or neither.".to_owned()),
        };
        Ok(Limits {
            concurrency: number(self.concurrency, "the requests at once")?,
            requests_per_minute: number(self.rate, "the requests a minute")?,
            token_cap: number(self.token_cap, "the token cap")?,
            money_cap: number(self.money_cap, "the money cap")?,
            price,
        })
    }
}

#[component]
pub fn LimitFields(form: LimitsForm) -> impl IntoView {
    view! {
        <Text label="At once" value=form.concurrency placeholder="4" />
        <Text label="A minute" value=form.rate placeholder="no limit" />
        <Text label="Token cap" value=form.token_cap placeholder="none" />
        <Text label="Money cap" value=form.money_cap placeholder="none" />
        <Text label="Input price" value=form.input_price placeholder="a million" />
        <Text label="Output price" value=form.output_price placeholder="a million" />
    }
}
