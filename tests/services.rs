//! The services of the Models page, through their routes: where a key goes, and where it never does.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::keyed_service::{KeyedService, LISTED_MODELS};
use crate::support::scripted_llm::KEY;
use crate::support::{Sandbox, Server};

const OTHER_KEY: &str = "sk-another/secret-key";
const ONE_ITEM: &str = "--graphs 1 --k 1 --modification add_edge --question node_count --encoding incident \
    --prompting zero_shot";

fn settings(name: &str, service: &KeyedService, key: Option<&str>) -> Value {
    json!({"name": name, "address": service.address, "key": key})
}

/// The reply, which must have this status and no key.
async fn post(server: &Server, path: &str, body: Value, status: u16) -> String {
    let (found, reply) = server.post(&format!("/api/services{path}"), body).await;
    let reply = reply.to_string();
    assert_eq!(found, status, "{path}: {reply}");
    assert!(!reply.contains(KEY) && !reply.contains(OTHER_KEY), "{path}: {reply}");
    reply
}

async fn delete(server: &Server, path: &str) -> u16 {
    server.client.delete(format!("{}/api/services{path}", server.url)).send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_picked_model_works_in_every_process_and_its_key_is_in_one_private_file() {
    let service = KeyedService::accepting(KEY).await;
    let sandbox = Sandbox::new().with("GRAPHMOOT_LOG", "graphmoot_llm=debug");
    let server = sandbox.serve("--runs 0").await;
    let _worker = sandbox.spawn("worker");
    post(&server, "", settings("lab", &service, Some(&format!(" \u{200b}{KEY}\r\n"))), 200).await;
    let available = server.get("/api/services/lab/available-models").await;
    assert_eq!(available.as_array().unwrap().len(), LISTED_MODELS);
    assert_eq!(available[7], json!({"id": "maker/model-007", "price": {"input": 0.1, "output": 2.0}}));
    post(&server, "/lab/models", available[7].clone(), 200).await;
    let spec = "lab/maker/model-007";
    let offer = server.get("/api/catalogue").await["models"][0].take();
    assert_eq!((&offer["spec"], &offer["price"]), (&json!(spec), &available[7]["price"]));
    assert!(post(&server, "/lab/test", json!({"id": "maker/model-007"}), 200).await.contains("Hello"));

    let ran = sandbox.run(&format!("modqa run --model {spec} {ONE_ITEM} --cap-money 1")).await;
    let mut again = server.get(&format!("/api/runs/{}", ran.last_line())).await["spec"].take();
    again.as_object_mut().unwrap().remove("kind");
    again["repeat"] = 1.into();
    server.wait_for_status(&server.post("/api/benchmarks", again).await.1, "finished").await;
    assert_eq!(service.keys_seen(), [KEY]);

    post(&server, "/lab", settings("lab", &service, Some(OTHER_KEY)), 200).await;
    assert!(post(&server, "/lab/test", json!({"id": "m"}), 400).await.contains("Incorrect API key: [key]"));
    assert!(server.text("/api/services/lab/available-models").await.contains("Incorrect API key: [key]"));
    let refused = sandbox.try_run(&format!("modqa run --model {spec} {ONE_ITEM} --repeat 2")).await;
    assert!(refused.stderr.contains("an attempt failed"), "{}", refused.stderr);
    sandbox.run("backup all.gz").await;
    let mut backup = String::new();
    flate2::read::MultiGzDecoder::new(std::fs::File::open(sandbox.path("all.gz")).unwrap())
        .read_to_string(&mut backup)
        .unwrap();
    assert!(backup.contains("Incorrect API key: [key]"));
    let export = sandbox.run(&format!("modqa export {}", ran.last_line())).await.stdout;
    for text in [backup, export, refused.stderr, server.text("/api/services").await] {
        assert!(!text.contains(KEY) && !text.contains(OTHER_KEY), "{text}");
    }
    assert_eq!(sandbox.path("home/services.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    assert_eq!(delete(&server, "/lab/models?id=maker%2Fmodel-007").await, 200);
    assert!(!server.text("/api/catalogue").await.contains(spec));
    assert_eq!([delete(&server, "/lab").await, delete(&server, "/lab").await], [200, 404]);
    assert!(!sandbox.read("home/services.json").contains(OTHER_KEY));
}

#[tokio::test]
async fn a_key_goes_only_to_the_address_and_protocol_that_it_was_given_for() {
    let first = KeyedService::accepting(KEY).await;
    let second = KeyedService::accepting(OTHER_KEY).await;
    let redirecting = KeyedService::redirecting_to(&second).await;
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let list = async || server.text("/api/services/lab/available-models").await;
    post(&server, "", settings("lab", &first, Some(KEY)), 200).await;
    assert!(post(&server, "/lab", settings("lab", &second, None), 400).await.contains("enter the key again"));
    post(&server, "/lab", json!({"name": "lab", "address": first.address, "protocol": "ollama"}), 400).await;
    post(&server, "/lab", json!({"name": "lab", "address": format!("{}/", first.address)}), 200).await;
    assert!(list().await.contains("maker/model-000"));

    post(&server, "/lab", settings("lab", &redirecting, Some(KEY)), 200).await;
    assert!(list().await.contains("HTTP 307"));
    assert!(post(&server, "/lab/test", json!({"id": "m"}), 400).await.contains("HTTP 307"));
    assert!(second.keys_seen().is_empty());

    post(&server, "/lab", settings("lab", &second, Some("")), 200).await;
    assert!(list().await.contains("HTTP 401"));
    for (protocol, model) in [("anthropic", "claude"), ("ollama", "llama:8b")] {
        let changed = json!({"name": "lab", "address": second.address, "protocol": protocol, "key": OTHER_KEY});
        post(&server, "/lab", changed, 200).await;
        assert_eq!(list().await, json!([{"id": model, "price": null}]).to_string());
    }
    assert_eq!(first.keys_seen(), [KEY]);
    assert_eq!(second.keys_seen(), ["", OTHER_KEY]);
}

#[tokio::test]
async fn the_environment_and_the_config_file_win_a_name_whole_and_are_read_only() {
    let saved = KeyedService::accepting(KEY).await;
    let other = KeyedService::accepting("").await;
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    post(&server, "", settings("openai", &saved, Some(KEY)), 200).await;
    post(&server, "/openai/models", json!({"id": "picked"}), 200).await;

    let sandbox = sandbox.with("OPENAI_BASE_URL", &format!("{}?token=in-the-query", other.address));
    let endpoint = format!("[endpoints.lab]\nbase_url = '{}'\napi_key_env = 'UNSET_LAB_KEY'", other.address);
    sandbox.write("graphmoot.toml", format!("models = ['lab/m']\n{endpoint}"));
    let server = sandbox.serve("").await;
    let services = server.get("/api/services").await;
    let column =
        |field: &str| services.as_array().unwrap().iter().map(|service| service[field].clone()).collect::<Value>();
    assert_eq!(column("origin"), json!(["models_page", "config_file", "environment"]));
    assert_eq!(column("address"), json!([saved.address, "", other.address]));
    let hidden = "this service is not used, because the name openai is also defined by environment variables";
    assert_eq!(column("problem"), json!([hidden, "UNSET_LAB_KEY is not set", null]));
    assert!(!server.text("/api/catalogue").await.contains("openai/picked"));
    server.text("/api/services/openai/available-models").await;
    assert_eq!(other.keys_seen(), [""]);
    assert!(saved.keys_seen().is_empty());

    assert!(post(&server, "", settings("lab", &saved, None), 409).await.contains("defined by graphmoot.toml"));
    post(&server, "/lab", settings("lab", &saved, None), 409).await;
    assert_eq!(delete(&server, "/lab").await, 409);
}

#[tokio::test]
async fn bad_input_and_a_damaged_file_are_refused_with_the_cause_and_lose_nothing() {
    let service = KeyedService::accepting(KEY).await;
    let sandbox = Sandbox::new();
    post(&sandbox.serve("").await, "", settings("lab", &service, Some(KEY)), 200).await;
    sandbox.write("graphmoot.toml", "[visitors]\nmodel = 'lab/m'\ndaily_tokens = 1");
    let server = sandbox.serve("").await;
    let stored = sandbox.read("home/services.json");
    let address = &service.address;
    for (field, value, status, cause) in [
        ("name", "lab".to_owned(), 409, "already a service"),
        ("name", "local".to_owned(), 400, "runs itself"),
        ("name", "a/b".to_owned(), 400, "small letters"),
        ("address", address.replace("http://", ""), 400, "starts with https://"),
        ("address", format!("{address}?key={KEY}"), 400, "in its own field"),
        ("address", address.replace("//", &format!("//me:{KEY}@")), 400, "in its own field"),
        ("key", format!("{KEY}\nX-Other: 1"), 400, "line break"),
        ("key", "k".repeat(8001), 400, "8000 characters"),
    ] {
        let mut body = settings("new", &service, None);
        body[field] = value.into();
        assert!(post(&server, "", body, status).await.contains(cause), "{cause}");
    }
    post(&server, "/lab/models", json!({"id": " "}), 400).await;
    post(&server, "/lab/models", json!({"id": "m", "price": {"input": -1, "output": 1}}), 400).await;
    assert!(post(&server, "/local/test", json!({"id": "a/folder"}), 400).await.contains("not offered"));
    assert_eq!(delete(&server, "/lab").await, 409);
    assert_eq!(sandbox.read("home/services.json"), stored);

    let damaged = stored.replace("\"openai\"", &format!("{KEY:?}"));
    sandbox.write("home/services.json", &damaged);
    assert!(post(&server, "", settings("new", &service, None), 500).await.contains("services.json is damaged at line"));
    assert_eq!(sandbox.read("home/services.json"), damaged);
    assert!(server.get("/api/catalogue").await["models"].is_array());
}
