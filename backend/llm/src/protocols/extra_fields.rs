//! The fields that an endpoint adds to the body of each request.

use serde_json::{Map, Value};

/// With any of these, a request could ask something else, or cost more than was reserved for it.
const RESERVED: [&str; 10] = [
    "/model",
    "/messages",
    "/system",
    "/stream",
    "/n",
    "/best_of",
    "/max_tokens",
    "/max_completion_tokens",
    "/n_predict",
    "/options/num_predict",
];

/// The first of the fields that only Graphmoot may set.
pub(crate) fn reserved_field(fields: &Map<String, Value>) -> Option<String> {
    let fields = Value::Object(fields.clone());
    let pointer = RESERVED.into_iter().find(|pointer| fields.pointer(pointer).is_some())?;
    Some(pointer.trim_start_matches('/').replace('/', "."))
}

/// Merges `fields` into the body, object by object.
///
/// `usual` is the body without the run's own settings. Where the two differ, the run's setting stays.
pub(crate) fn add_fields(body: &mut Value, fields: &Map<String, Value>, usual: &Value) {
    let Some(body) = body.as_object_mut() else { return };
    for (name, value) in fields {
        let current = body.entry(name).or_insert(Value::Null);
        match value.as_object() {
            Some(inner_fields) if current.is_object() => add_fields(current, inner_fields, &usual[name]),
            _ if *current == usual[name] || current.is_null() => value.clone_into(current),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_replace_the_defaults_but_not_what_the_run_sets() {
        let usual = json!({"options": {"temperature": 0, "num_ctx": 8192}});
        let mut body = json!({"options": {"temperature": 0.7, "num_ctx": 8192}});
        let fields = json!({"keep_alive": "1h", "options": {"temperature": 0.2, "num_ctx": 4096, "top_k": 5}});
        add_fields(&mut body, fields.as_object().unwrap(), &usual);
        assert_eq!(body, json!({"keep_alive": "1h", "options": {"temperature": 0.7, "num_ctx": 4096, "top_k": 5}}));
    }

    #[test]
    fn fields_that_could_break_a_cap_are_reserved() {
        let reserved = |fields: Value| reserved_field(fields.as_object().unwrap());
        assert_eq!(reserved(json!({"options": {"num_predict": -1}})).as_deref(), Some("options.num_predict"));
        assert_eq!(reserved(json!({"top_p": 0.9})), None);
    }
}
