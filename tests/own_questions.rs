//! A researcher's own items, prompt template and timestamped edges, from the command line to the report.

use fantoccini::Locator;
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::browser::Browser;
use crate::support::scripted_llm::ScriptedLlm;

/// The answers are 3, 2 and 3.
const ITEMS: &str = r#"{"graph": {"nodes": 2, "edges": [[0,1]]}, "operations": [{"op": "add_node"}], "question": {"kind": "node_count"}}
{"graph": {"nodes": 3, "edges": [[0,1]]}, "operations": [{"op": "add_edge", "u": 1, "v": 2}], "question": {"kind": "edge_count"}, "answer": 2}

{"id": "mine", "graph": {"nodes": 3, "edges": []}, "operations": [], "question": {"kind": "node_count"}, "prompt": "Three dots. How many?"}
"#;
const LOG: &str = "src dst time\n1 2 10\n2 3 20\n3 4 30\n1 3 40\n4 5 50\n";
const ONE_ITEM: &str = "--graphs 1 --max-nodes 7 --k 2 --modification add_node --question node_count";

async fn always_three() -> (ScriptedLlm, Sandbox) {
    let llm = ScriptedLlm::start(|_| Ok("The answer is 3.".to_owned())).await;
    let sandbox = llm.sandbox();
    sandbox.write("mine.jsonl", ITEMS);
    sandbox.write("terse.j2", "Be brief.\r\n{{ prompt }}\r\n");
    sandbox.write("log.txt", LOG);
    (llm, sandbox)
}

fn run(flags: &str) -> String {
    format!("modqa run --model openai/m --max-tokens 20 --concurrency 1 {flags}")
}

async fn exported(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    sandbox.run(&format!("modqa export {run}")).await.json_lines()
}

#[tokio::test]
async fn own_items_and_a_template_make_runs_that_are_told_apart_and_paired() {
    let (llm, sandbox) = always_three().await;
    assert!(sandbox.run(&run("--items mine.jsonl --estimate")).await.stdout.starts_with("3 items: about"));
    let plain = sandbox.run(&run("--items mine.jsonl")).await;
    assert!(plain.stderr.contains("2 of 3 graded items correct"), "{}", plain.stderr);
    assert_eq!(llm.prompts()[2], "Three dots. How many?");
    sandbox.write("moved/renamed.jsonl", ITEMS.replace('\n', "\r\n"));
    assert_eq!(sandbox.run(&run("--items moved/renamed.jsonl")).await.last_line(), plain.last_line());

    let terse = sandbox.run(&run("--items mine.jsonl --template terse.j2")).await;
    assert_eq!(llm.prompts()[3..], *Vec::from_iter(llm.prompts()[..3].iter().map(|it| format!("Be brief.\n{it}"))));
    let report = sandbox.run(&format!("modqa report {} {}", plain.last_line(), terse.last_line())).await.stdout;
    let comparison = "m (items mine.jsonl, template terse.j2) against m (items mine.jsonl)";
    let pairs = report.lines().find_map(|line| line.strip_prefix(comparison)?.split_whitespace().next());
    assert_eq!(pairs, Some("3"), "{report}");
    let regraded = sandbox.run(&format!("modqa regrade {}", terse.last_line())).await.stdout;
    assert!(regraded.contains("3 responses") && regraded.contains("0 outcomes changed"), "{regraded}");

    sandbox.write("export.jsonl", sandbox.run(&format!("modqa export {}", terse.last_line())).await.stdout);
    let again = exported(&sandbox, sandbox.run(&run("--items export.jsonl")).await.last_line()).await;
    assert_eq!(again.iter().filter(|item| item["cached"] == true).count(), 3);
    assert_eq!(llm.prompts().len(), 6);
}

#[tokio::test]
async fn a_capped_run_resumes_from_the_server_when_its_files_and_another_run_of_them_are_gone() {
    let (llm, sandbox) = always_three().await;
    let other = sandbox.run(&run("--items mine.jsonl")).await;
    let capped = sandbox.try_run(&run("--items mine.jsonl --template terse.j2 --cap-tokens 10")).await;
    assert_eq!((capped.code, llm.prompts().len()), (Some(3), 3), "{}", capped.stderr);
    for name in ["mine.jsonl", "terse.j2"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    let server = sandbox.serve("--model openai/m").await;
    let delete = async |run: &str| {
        let response = server.client.delete(format!("{}/api/runs/{run}", server.url)).send().await.unwrap();
        assert!(response.status().is_success(), "{}", response.status());
    };
    delete(other.last_line()).await;
    let (_, resumed) = server.post(&format!("/api/runs/{}/resume", capped.last_line()), json!({"limits": {}})).await;
    let mut spec = server.wait_for_status(&resumed, "finished").await["spec"].take();
    let page = server.get(&format!("/api/benchmarks/{}/items", capped.last_line())).await;
    assert_eq!((&page["total"], &page["items"][2]["prompt"]), (&json!(3), &json!("Be brief.\nThree dots. How many?")));

    spec.as_object_mut().unwrap().remove("kind");
    assert_eq!(server.post("/api/benchmarks/quote", spec.clone()).await.1["forecast"]["items"], 3);
    delete(capped.last_line()).await;
    assert_eq!(server.post("/api/benchmarks/quote", spec).await.0, 404);
}

#[tokio::test]
async fn every_bad_line_and_every_needless_flag_is_named_before_anything_is_asked() {
    let (llm, sandbox) = always_three().await;
    let mine = ITEMS.lines().last().unwrap();
    sandbox.write("bad.jsonl", format!("{}{{\"graph\": \n{mine}\n", ITEMS.replace("\"answer\": 2", "\"answer\": 1")));
    let ran = sandbox.try_run(&run("--items bad.jsonl")).await;
    let lines: Vec<&str> = ran.stderr.lines().collect();
    assert_eq!((ran.code, lines.len()), (Some(1), 4), "{}", ran.stderr);
    assert_eq!(lines[0], "bad.jsonl, line 2: `answer` is 1, but the graph, the operations and the question give 2");
    assert!(lines[1].starts_with("bad.jsonl, line 5: not valid JSON"), "{}", lines[1]);
    assert_eq!(lines[2], "bad.jsonl, line 6: line 4 has the id \"mine\" too");

    sandbox.write("empty.jsonl", "\n");
    sandbox.try_run(&run("--items empty.jsonl")).await.assert_fails_in_one_line("empty.jsonl has no items");
    sandbox.write("list.json", "[\n{}\n]");
    sandbox.try_run(&run("--items list.json")).await.assert_fails_in_one_line("put each item on one line");
    sandbox.try_run(&run("--family temporal")).await.assert_fails_in_one_line("give their file with --graph");
    let ran = sandbox.try_run(&run("--graph log.txt --family weighted_directed")).await;
    ran.assert_fails_in_one_line("Leave out --family");
    for flag in ["--k 1", "--seed 0", "--encoding got", "--graph log.txt"] {
        let ran = sandbox.try_run(&run(&format!("--items mine.jsonl {flag}"))).await;
        assert!(ran.stderr.contains("cannot be used with"), "{flag}: {}", ran.stderr);
    }
    assert_eq!(llm.prompts().len(), 0);
}

#[tokio::test]
async fn a_template_gets_the_parts_of_the_prompt_and_the_item_as_data() {
    let sandbox = Sandbox::new();
    let prompts = async |template: &str, flags: &str| {
        sandbox.write("t.html", template);
        let items = sandbox.run(&format!("modqa generate --template t.html {flags}")).await.json_lines();
        Vec::from_iter(items.iter().map(|item| item["prompt"].as_str().unwrap().to_owned()))
    };
    let standard = "{{ examples }}{{ graph }}\n\nPerform the following operations on the graph:\n\
        {% for step in operations %}\n{{ loop.index }}: {{ step }}{% endfor %}\n\n\
        Q: {{ (question ~ ' ' ~ instruction) | trim }}\n\nA:";
    let flags = format!("{ONE_ITEM} --family weighted_directed --seed 2");
    let expected = prompts("{{ prompt }}", &flags).await;
    assert_eq!((prompts(standard, &flags).await, 15), (expected.clone(), expected.len()));

    sandbox.write("one.jsonl", ITEMS.lines().next().unwrap());
    let data = "```\n{{ data.nodes }} {{ data.edges }} {{ data.matrix }} {{ data.labels | join('<') }} \
        {{ data.operations[0].op }} {{ data.question.kind }} {{ encoding }} {{ prompting }}\n{{ bare_graph }}\n```";
    assert_eq!(
        prompts(data, "--items one.jsonl").await,
        ["```\n2 [(0, 1)] [[0, 1], [1, 0]] 0<1<2 add_node node_count adjacency_matrix zero_shot\n[[0 1]\n [1 0]]\n```"]
    );
    // The other default promptings and encodings would only repeat this prompt.
    assert_eq!(prompts("{{ data.edges }} {{ operations }} {{ question }}", ONE_ITEM).await.len(), 1);
    let own_question = "{{ data['matrix'] }} {{ data.operations }} How many nodes are left?";
    assert_eq!(prompts(own_question, &ONE_ITEM.replace("--graphs 1", "--graphs 3")).await.len(), 3);
    assert_eq!(prompts("{% set prompt = prompt[:9] %}{{ prompt }}", ONE_ITEM).await.len(), 15);
}

#[tokio::test]
async fn a_bad_template_is_refused_with_its_line_before_anything_is_asked() {
    let (llm, sandbox) = always_three().await;
    let endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
    let cases = [
        ("{{ graph }}\n{{ answer }}", "", "t.j2, line 2: undefined value in `answer`"),
        ("{{ graph }}\n\n{% if data.answer %}!{% endif %}", "", "t.j2, line 3: undefined value"),
        ("{{ prompt }}\n{% if encoding == 'coauthorship' %}{{ late }}{% endif %}", "", "t.j2, line 2: undefined value"),
        ("{{ graph }}\n{% for %}", "", "t.j2, line 2: syntax error"),
        ("{{ graph }}{% include 'terse.j2' %}", "", "a template cannot read other files"),
        (endless, "", "takes too many steps"),
        ("", "", "the prompt is empty"),
        ("Solve {graph}", "", "t.j2 would ignore the item"),
        ("{{ graph }}", "--prompting map", "t.j2 would ignore the prompting `map`"),
        ("{{ data.edges }}", "--encoding got,expert", "would ignore the choice among encodings"),
        ("{{ graph }} {{ question }} {# {{ operations }} #} {{ 'operations' }}", "", "would ignore the operations"),
        ("{{ graph }} {{ operations | join('\\n') }}", "", "t.j2 would ignore the question"),
        ("{{ graph }} {{ operations }} How many?", "--question edge_count", "t.j2 would ignore the question"),
        ("A graph. {{ data.operations }} {{ question }}", "--family random,star", "t.j2 would ignore the graph"),
        (
            "{{ data.edges }} {{ operations }} {{ question }}",
            "--family random,directed",
            "whether the graph is directed",
        ),
        (&"é".repeat(300_000), "", "over 256 KB"),
    ];
    for (template, flags, expected) in cases {
        sandbox.write("t.j2", template);
        sandbox.try_run(&run(&format!("{ONE_ITEM} --template t.j2 {flags}"))).await.assert_fails_in_one_line(expected);
    }
    assert_eq!(llm.prompts().len(), 0);
}

#[tokio::test]
async fn batch_results_are_imported_only_with_the_prompts_that_were_sent() {
    let (_llm, sandbox) = always_three().await;
    let temporal = "--family temporal_directed --k 1 --question node_count --encoding got --prompting cot_1 --seed 5";
    let cases = [("", "--items mine.jsonl"), (temporal, "--graph log.txt --template terse.j2")];
    for (number, (filters, files)) in cases.into_iter().enumerate() {
        sandbox.run(&format!("modqa batch --model gpt --out {number} {filters} {files}")).await;
        let lines = sandbox.read(&format!("{number}/batch-001.jsonl"));
        let requests: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let body = json!({"model": "gpt", "choices": [{"message": {"content": "3"}, "finish_reason": "stop"}]});
        let result = |request: &Value| {
            json!({"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}).to_string()
                + "\n"
        };
        sandbox.write("results.jsonl", requests.iter().map(result).collect::<String>());
        let without_files = sandbox.try_run("modqa import results.jsonl").await;
        assert!(without_files.stderr.contains("give the same files"), "{}", without_files.stderr);
        let run = sandbox.run(&format!("modqa import results.jsonl {files}")).await;
        let imported = exported(&sandbox, run.last_line()).await;
        assert_eq!(imported.len(), requests.len());
        for request in requests {
            let prompt = &request["body"]["messages"][0]["content"];
            assert!(imported.iter().any(|item| item["prompt"] == *prompt), "{prompt}");
        }
    }
}

#[tokio::test]
async fn timestamped_edges_make_a_run_that_the_same_edges_resume() {
    let (llm, sandbox) = always_three().await;
    let flags = "--family temporal --k 1 --question node_count --encoding incident --prompting zero_shot";
    let first = sandbox.run(&run(&format!("{flags} --graph log.txt"))).await;
    assert!(first.stderr.starts_with("Read log.txt as 5 additions and 0 removals"), "{}", first.stderr);
    assert!(first.stderr.contains("1 of 4 graded items correct"), "{}", first.stderr);
    let saved =
        "Ties\n\nFROM;TO;Date\nc;d;3 Jan 2020\na;b;1 Jan 2020\nb;c;2 Jan 2020\nd;e;5 Jan 2020\na;c;4 Jan 2020\n";
    sandbox.write("saved.csv", saved);
    assert_eq!(sandbox.run(&run(&format!("{flags} --graph saved.csv"))).await.last_line(), first.last_line());
    assert_eq!(llm.prompts().len(), 4);
    let report = sandbox.run(&format!("modqa report {} --family temporal", first.last_line())).await.stdout;
    assert!(report.contains("m (log log.txt)") && report.contains("1 of 4"), "{report}");
}

#[tokio::test]
async fn the_form_offers_the_further_families_and_reads_timestamped_edges() {
    let (_llm, sandbox) = always_three().await;
    let server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("benchmarks")).await;
    browser.choose("Family of graphs", "weighted directed").await;
    browser.click("reverse edge").await;
    browser.wait_for("#estimate", "36 items").await;
    browser.choose("Family of graphs", "temporal").await;
    let upload = browser.client.wait().for_element(Locator::Css("input[type=file]")).await.unwrap();
    upload.send_keys(sandbox.path("log.txt").to_str().unwrap()).await.unwrap();
    browser.wait_for("main", "Read log.txt as 5 additions").await;
    browser.wait_for("#estimate", "6 items").await;
    browser.check_layout("temporal-benchmark-form").await;
    browser.click("Start").await;
    browser.wait_for(".status", "finished").await;
    browser.wait_for("main", "openai/m (log log.txt)").await;
}
