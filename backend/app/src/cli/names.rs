//! Flags whose values are the names of an enum's variants.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphmoot_core::names::Named;

/// Parses a variant's name, and lists the names in the help.
pub fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let names = T::VARIANTS.iter().map(|variant| variant.name());
    PossibleValuesParser::new(names).try_map(|name| T::from_name(&name))
}
