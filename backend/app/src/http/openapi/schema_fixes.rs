//! Mends the derived schemas that would reject what serde really writes, or that client generators cannot read.

use serde_json::{Map, Value};

/// `oneOf` rejects a value that fits two alternatives, as 2 fits both an integer and a number in an untagged enum.
///
/// A tagged enum's alternatives are written in place, and exclude each other, so they stay as they are.
pub fn allow_overlap(schema: &mut Map<String, Value>) {
    let mut alternatives = schema.get("oneOf").and_then(Value::as_array).into_iter().flatten();
    let may_overlap = alternatives.any(|alternative| alternative.get("$ref").is_some());
    if may_overlap && let Some(alternatives) = schema.remove("oneOf") {
        schema.insert("anyOf".to_owned(), alternatives);
    }
}

/// A part of an `allOf` that denies unknown fields would deny those of the other parts, such as an enum's tag.
///
/// It is replaced by a copy that allows them. `schemas` has the named schemas.
pub fn open_flattened_parts(schema: &mut Map<String, Value>, schemas: &Value) {
    for part in schema.get_mut("allOf").and_then(Value::as_array_mut).into_iter().flatten() {
        let name = part["$ref"].as_str().and_then(|reference| reference.rsplit('/').next());
        let Some(Value::Object(named)) = name.and_then(|name| schemas.get(name)) else { continue };
        let mut copy = named.clone();
        if copy.remove("additionalProperties") == Some(Value::Bool(false)) {
            *part = Value::Object(copy);
        }
    }
}

/// utoipa ends a tuple with `"items": false`, which some generators cannot read. A length says the same, and more.
pub fn fix_tuple_length(schema: &mut Map<String, Value>) {
    let Some(length) = schema.get("prefixItems").and_then(Value::as_array).map(Vec::len) else { return };
    schema.remove("items");
    schema.insert("minItems".to_owned(), length.into());
    schema.insert("maxItems".to_owned(), length.into());
}
