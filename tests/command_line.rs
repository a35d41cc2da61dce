//! The commands that store no run.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::scripted_llm::{KEY, ScriptedLlm};
use crate::support::{Ran, Sandbox};

const CASES: &str = include_str!("fixtures/grading.jsonl");

#[tokio::test]
async fn generate_writes_the_slice_that_its_filters_name() {
    let sandbox = Sandbox::new();
    let items = sandbox
        .run("modqa generate --graphs 2 --seed 5 --k 2 --k 7 --modification add_node --encoding got,incident")
        .await
        .json_lines();
    assert_eq!(items.len(), 2 * 2 * 5 * 2 * 5);
    let keys = [
        "id",
        "graph_id",
        "modification",
        "graph",
        "encoding",
        "operations",
        "question",
        "prompting",
        "prompt",
        "answer",
    ];
    assert!(
        items.iter().all(|item| keys.iter().all(|key| !item[key].is_null())
            && item["names"].is_array() == (item["encoding"] == "got"))
    );

    sandbox.write("mine.dot", "graph { a -- b -- c; d }");
    let own =
        sandbox.run("modqa generate --graph mine.dot --k 1,3 --modification remove_edge --question edge_count").await;
    assert_eq!(
        (&own.json_lines()[0]["graph"], &own.json_lines()[0]["answer"]),
        (&json!({"nodes": 4, "edges": [[0, 1], [1, 2]]}), &json!(1))
    );
    assert!(own.stderr.contains("Wrote 15 items, and skipped 15"), "{}", own.stderr);
    sandbox
        .try_run("modqa generate --graph debian")
        .await
        .assert_fails_in_one_line("3784 nodes, and the limit is 2000");
}

#[tokio::test]
async fn generate_ends_quietly_when_its_reader_does() {
    let sandbox = Sandbox::new();
    let mut process = sandbox.spawn("modqa generate");
    drop(process.stdout.take());
    let ran = Ran::of(process).await;
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
}

#[tokio::test]
async fn grade_gives_a_line_for_a_line_whatever_is_on_it() {
    let sandbox = Sandbox::new();
    let first = CASES.lines().next().unwrap();
    let impossible = first.replace(r#""u": 5, "v": 6"#, r#""u": 0, "v": 3"#);
    sandbox.write(
        "mixed.jsonl",
        [b"\xef\xbb\xbf", first.as_bytes(), b"\r\n{\n\xff\n", impossible.as_bytes(), b"\n\n", first.as_bytes()]
            .concat(),
    );
    let ran = sandbox.try_run("modqa grade mixed.jsonl").await;
    ran.assert_fails_in_one_line("mixed.jsonl, line 2: not valid JSON");
    insta::assert_snapshot!(ran.stdout);

    sandbox.write(
        "utf16.jsonl",
        format!("\u{feff}{CASES}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    let verdicts = sandbox.run("modqa grade utf16.jsonl").await.json_lines();
    let expected = CASES.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["expect"]["outcome"].take());
    assert!(verdicts.iter().map(|verdict| verdict["outcome"].clone()).eq(expected));
}

#[tokio::test]
async fn inspect_counts_the_sample() {
    let found = &Sandbox::new().run("data inspect debian --json").await.json_lines()[0];
    assert_eq!(
        [&found["nodes"], &found["edges"], &found["distinct_labels"], &found["components"]],
        [3784, 6223, 10, 1]
    );
}

#[tokio::test]
#[ignore = "needs GRAPHMOOT_DATA_MIRROR"]
async fn files_from_other_tools_read_with_their_published_counts() {
    let folder = Path::new(&std::env::var("GRAPHMOOT_DATA_MIRROR").unwrap()).join("formats");
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(std::path::absolute(&folder).unwrap(), sandbox.path("formats")).unwrap();
    let published = [
        ("quakers-gephi.graphml quaker-nodes.csv quaker-edges.csv", 96, 162),
        ("UC01-yed.graphml", 8, 12),
        ("karate-networkx.graphml karate-networkx.json karate.mtx", 34, 78),
        ("force-nodelink.json", 21, 27),
        ("LesMiserables.gexf lesmiserables.gml", 77, 254),
        ("unix.dot", 41, 49),
        ("dolphins.net", 62, 159),
        ("CA-GrQc.txt", 5242, 28980),
    ];
    for (names, nodes, edges_listed) in published {
        for name in names.split(' ') {
            let found = &sandbox.run(&format!("data inspect formats/{name} --json")).await.json_lines()[0];
            assert_eq!([&found["nodes"], &found["edges_listed"]], [nodes, edges_listed], "{name}");
        }
    }
    let found = &sandbox.run("data inspect formats/CA-GrQc.txt --json").await.json_lines()[0];
    assert_eq!([&found["edges"], &found["self_loops"]], [14_496 - 12, 12]);
}

#[tokio::test]
async fn a_missing_file_an_unreachable_endpoint_and_a_busy_port_each_give_one_line() {
    let busy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    // Bound, so that nothing else takes the port, and not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let sandbox = Sandbox::new().with("OPENAI_BASE_URL", &format!("http://{}/v1", closed.local_addr().unwrap()));
    sandbox.write("half/nodes.csv", "id,text,label\n");
    let cases = [
        ("analyze nowhere --out out", "nowhere: there is no such file or folder"),
        ("analyze half --out out", "half: this is a table of nodes, and needs an edges.csv"),
        ("modqa grade nowhere.jsonl", "cannot read nowhere.jsonl"),
        ("modqa report b-0", "there is no run \"b-0\""),
        ("analyze debian --out out --model openai/m", "/v1/chat/completions: cannot connect"),
        ("modqa run --model openai/m --graphs 1", "/v1/chat/completions: cannot connect"),
        ("modqa run --model anthropic/m --graphs 1", "set ANTHROPIC_API_KEY"),
        ("modqa run --model openai/m --cap-money 1", "a money cap needs the model's price"),
        ("analyze debian --out out --model gpt-4o", "provider/model"),
        ("analyze debian --out out --model local/half", "half/config.json is missing"),
        (&format!("serve --port {}", busy.local_addr().unwrap().port()), "is already in use"),
    ];
    for (arguments, expected) in cases {
        sandbox.try_run(arguments).await.assert_fails_in_one_line(expected);
    }
    sandbox.write("graphmoot.toml", "models = []\nmodles = 1\n");
    sandbox.try_run("runs").await.assert_fails_in_one_line("graphmoot.toml, line 2: unknown field `modles`");
}

#[tokio::test]
async fn doctor_probes_each_configured_model_once() {
    let working = ScriptedLlm::start(|_| Ok("Hello".into())).await;
    let refusing = ScriptedLlm::start(|_| Err(401)).await;
    let sandbox = working.sandbox();
    sandbox.write("graphmoot.toml", "models = ['openai/a']");
    let healthy = sandbox.run("doctor").await.stdout;
    assert!(
        ["device", "libtorch", "database", "openai/a replied \"Hello\""].iter().all(|part| healthy.contains(part)),
        "{healthy}"
    );
    let endpoint = format!("[endpoints.lab]\nbase_url = '{}'\napi_key_env = 'OPENAI_API_KEY'", refusing.base_url);
    sandbox.write("graphmoot.toml", format!("models = ['lab/b']\n{endpoint}"));
    let ran = sandbox.try_run("doctor").await;
    assert_eq!(ran.code, Some(1));
    assert!(ran.last_line().starts_with("FAIL"));
    assert!(ran.stdout.contains("HTTP 401"));
    assert!(!ran.stdout.contains(KEY));
    assert_eq!([working.prompts().len(), refusing.prompts().len()], [1, 1]);
}

#[tokio::test]
async fn each_shell_has_completions_down_to_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Sandbox::new().run(&format!("completions {shell}")).await.stdout;
        assert!(script.contains("regrade"), "{shell}");
        assert!(script.contains("max-conflicts"), "{shell}");
    }
}
