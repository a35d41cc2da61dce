//! The fields that narrow a report to some of its items.

use std::fmt::Display;

use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::modqa::{Encoding, Prompting, QuestionKind};
use graphmoot_core::wording::spaced;
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Binding, Select, bind_field};

/// The options of a list in which `None` stands for all values.
pub fn all_or_one_of<T: Copy + Display>(values: &[T]) -> Vec<(Option<T>, String)> {
    let mut options = vec![(None, "all".to_owned())];
    options.extend(values.iter().map(|&value| (Some(value), spaced(value))));
    options
}

pub fn filter_fields(filter: Binding<Filter>) -> impl IntoView {
    let modifications = all_or_one_of(Modification::VARIANTS);
    view! {
        <Select label="Modification" value=bind_field!(filter.modification) options=modifications />
        <Select label="Question" value=bind_field!(filter.question) options=all_or_one_of(QuestionKind::VARIANTS) />
        <Select label="Encoding" value=bind_field!(filter.encoding) options=all_or_one_of(Encoding::VARIANTS) />
        <Select label="Prompting" value=bind_field!(filter.prompting) options=all_or_one_of(Prompting::VARIANTS) />
    }
}
