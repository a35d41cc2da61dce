//! The OpenAPI document, and the script in docs/api.md. The checks are in Python, which has a standard validator.

use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

use crate::support::keyed_service::KeyedService;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{KEY, ScriptedLlm};
use crate::support::{Ran, Sandbox, Server};

/// A script that runs in the sandbox's folder, and finds the server in its environment.
fn python(script: &Path, sandbox: &Sandbox, server: &Server) -> Command {
    let program = std::env::var("TEST_PYTHON").expect("./dev test installs Python and its packages");
    let mut command = Command::new(program);
    command.arg("-B").arg(script).current_dir(sandbox.path(""));
    command.env("GRAPHMOOT_URL", &server.url).env("GRAPHMOOT_TOKEN", &server.token).env("no_proxy", "*");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

fn python_checks(file: &str, sandbox: &Sandbox, server: &Server) -> Command {
    python(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/openapi").join(file), sandbox, server)
}

async fn assert_succeeds(command: &mut Command) -> Ran {
    let ran = Ran::of(command.spawn().unwrap()).await;
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    ran
}

fn docs_script(sandbox: &Sandbox, server: &Server) -> Command {
    let (_, from_script) = include_str!("../../docs/api.md").split_once("```python\n").unwrap();
    let (script, _) = from_script.split_once("```").unwrap();
    sandbox.write("example.py", script);
    python(&sandbox.path("example.py"), sandbox, server)
}

#[tokio::test]
async fn the_document_is_as_it_was() {
    let sandbox = Sandbox::new();
    let document = sandbox.serve("").await.get("/api/openapi.json").await;
    let components = &document["components"];
    let sections =
        [&document["paths"], &components["responses"], &components["securitySchemes"], &components["schemas"]];
    let parts = sections.into_iter().flat_map(|section| section.as_object().unwrap());
    insta::assert_snapshot!(parts.map(|(name, part)| format!("{name} {part}\n")).collect::<String>());
}

#[tokio::test]
async fn the_document_is_valid_and_describes_every_route_in_full() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    assert_succeeds(&mut python_checks("check_document.py", &sandbox, &server)).await;
}

#[tokio::test]
async fn real_requests_and_replies_of_every_route_fit_the_document() {
    let llm = ScriptedLlm::panel().await;
    let service = KeyedService::accepting(KEY).await;
    let failing = ScriptedLlm::start(|_| Err(400)).await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let server = sandbox.serve("").await;
    let mut checks = python_checks("check_routes.py", &sandbox, &server);
    checks.env("SERVICE_ADDRESS", &service.address).env("SERVICE_KEY", KEY).env("FAILING_ADDRESS", &failing.base_url);
    assert_succeeds(&mut checks).await;
}

#[tokio::test]
async fn the_script_in_the_docs_reads_both_kinds_of_run_into_pandas() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("").await;
    let printed = assert_succeeds(docs_script(&sandbox, &server).arg("openai/m")).await.stdout;
    let rows: Vec<Vec<&str>> = printed.lines().map(|line| line.split_whitespace().collect()).collect();
    // The scripted model only ever says "games", so all 120 answers have one outcome. They take two pages.
    for encoding in ["adjacency_matrix", "coauthorship", "incident"] {
        assert!(rows.contains(&vec![encoding, "40"]), "{printed}");
    }
    assert!(rows.iter().any(|row| row.starts_with(&["id", "prediction", "confidence"])), "{printed}");
    assert!(rows.iter().any(|row| row.first() == Some(&"gnn_vote") && row.len() == 3), "{printed}");

    let refused = Ran::of(docs_script(&sandbox, &server).arg("m").spawn().unwrap()).await;
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("a model is named as provider/model"), "{}", refused.stderr);
}
