//! Gives each variant of a tagged enum a schema of its own, so that a generated client has `EditAddEdge` and not
//! `EditType0`. Some generators also fail on variants that are written in place.

use serde_json::{Map, Value, json};

/// A variant stays in place if its name is taken.
pub fn name_variants(schemas: &mut Map<String, Value>) {
    for (enum_name, mut schema) in schemas.clone() {
        for variant in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
            let Some(tag) = tag_of(variant) else { continue };
            let name = format!("{enum_name}{}", pascal_case(tag));
            if !schemas.contains_key(&name) {
                let reference = json!({"$ref": format!("#/components/schemas/{name}")});
                schemas.insert(name, std::mem::replace(variant, reference));
            }
        }
        schemas.insert(enum_name, schema);
    }
}

/// The fixed value of the variant's tag field, or else the key of its only field.
fn tag_of(variant: &Value) -> Option<&str> {
    // A variant that wraps a struct has its tag in the last part.
    let tagged_part = variant["allOf"].as_array().and_then(|parts| parts.last()).unwrap_or(variant);
    let fields = tagged_part["properties"].as_object()?;
    let fixed_value = fields.values().find_map(|field| field["enum"][0].as_str());
    let only_key = fields.keys().next().filter(|_| fields.len() == 1);
    fixed_value.or(only_key.map(String::as_str))
}

fn pascal_case(snake_case: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    snake_case.split('_').map(capitalised).collect()
}
