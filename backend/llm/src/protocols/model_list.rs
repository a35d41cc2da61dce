//! Reads a service's list of its models, in any protocol.

use graphmoot_core::api::ServiceModel;
use graphmoot_core::chat::Price;
use serde_json::Value;

/// Sorted by id. `None` if the JSON is no such list.
pub(crate) fn read_model_list(json: &Value) -> Option<Vec<ServiceModel>> {
    // Ollama's list is `models`, and some servers send the list alone.
    let entries = [&json["data"], &json["models"], json].into_iter().find_map(Value::as_array)?;
    let mut models: Vec<ServiceModel> = entries.iter().filter_map(read_model).collect();
    models.sort_by(|one, other| one.id.cmp(&other.id));
    models.dedup_by(|one, other| one.id == other.id);
    Some(models)
}

fn read_model(entry: &Value) -> Option<ServiceModel> {
    let id = entry["id"].as_str().or(entry["name"].as_str())?;
    let input = per_million(&entry["pricing"]["prompt"]);
    let output = per_million(&entry["pricing"]["completion"]);
    let price = input.zip(output).map(|(input, output)| Price { input, output });
    Some(ServiceModel { id: id.to_owned(), price })
}

/// OpenRouter gives the price of one token as text, and a negative one where it varies.
fn per_million(per_token: &Value) -> Option<f64> {
    // Multiplying would turn a price of 0.1 into 0.09999999999999999.
    let price: f64 = format!("{}e6", per_token.as_str()?).parse().ok()?;
    (price.is_finite() && price >= 0.0).then_some(price)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn prices_are_exact_and_for_a_million_tokens_or_else_unknown() {
        let list = json!({"data": [
            {"id": "c", "pricing": {"prompt": "-1", "completion": "-1"}},
            {"id": "a", "name": "The A", "pricing": {"prompt": "0.0000001", "completion": "0"}},
            {"id": "b", "pricing": {"prompt": 0.3, "completion": 0.3}},
            {"id": "b"},
            {"id": 7},
        ]});
        let found: Vec<_> = read_model_list(&list).unwrap().into_iter().map(|model| (model.id, model.price)).collect();
        let price = Price { input: 0.1, output: 0.0 };
        assert_eq!(found, [("a".to_owned(), Some(price)), ("b".to_owned(), None), ("c".to_owned(), None)]);
        assert_eq!(read_model_list(&json!({"status": "ok"})), None);
    }
}
