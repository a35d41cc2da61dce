//! Who may call what.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use crate::support::crowd::{PASSWORD, RECORDED, plan};
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{KEY, ScriptedLlm};
use crate::support::{Sandbox, Server, client_with, interrupt};

const OWNER: [&str; 4] = ["visitor", "reader", "guest", "owner"];

/// A client with no session.
async fn call(
    server: &Server,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: Option<&Value>,
) -> (u16, String) {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = client.request(method.parse().unwrap(), format!("{}{path}", server.url));
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let response = body.into_iter().fold(request, reqwest::RequestBuilder::json).send().await.unwrap();
    assert!(
        response.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'self'; script-src 'self' 'wasm")
    );
    (response.status().as_u16(), String::from_utf8_lossy(&response.bytes().await.unwrap()).into_owned())
}

async fn visit(server: &Server, path: &str) -> String {
    call(server, "GET", path, &[], None).await.1
}

/// The cookie that a sign-in link sets.
async fn follow(link: &str) -> Option<String> {
    let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    let response = client.get(link).send().await.unwrap();
    assert_eq!(response.status(), 303);
    let cookie = response.headers().get("set-cookie")?.to_str().unwrap();
    cookie.split(';').next().map(str::to_owned)
}

async fn is_owner(server: &Server, token: &str) -> bool {
    call(server, "GET", "/api/studies", &[("authorization", &format!("Bearer {token}"))], None).await.0 == 200
}

/// Calls every route but the one that would end the session, and checks that just those of `roles` let the caller in.
async fn walk(server: &Server, headers: &[(&str, &str)], ids: [&str; 3], roles: &[&str]) {
    let document = server.get("/api/openapi.json").await;
    let [analysis, benchmark, invitation] = ids;
    for (route, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let role = operation["x-role"].as_str().unwrap();
            if route == "/api/sign-out" && roles.contains(&role) {
                continue;
            }
            let id = match route.as_str() {
                // The later walks need both runs.
                _ if method == "delete" => "none",
                route if route.contains("benchmarks") => benchmark,
                _ => analysis,
            };
            let path = route.replace("{id}", id).replace("{invitation}", invitation).replace("{item}", "0")
                + "?runs="
                + benchmark;
            let body = (role == "worker").then(|| json!({"step": "look"}));
            let (status, text) = call(server, &method.to_uppercase(), &path, headers, body.as_ref()).await;
            assert!(status < 500, "{method} {route} with {headers:?}: {status} {text}");
            assert_eq!((status != 403), roles.contains(&role), "{method} {route} with {headers:?}: {status} {text}");
            assert!(!text.contains(KEY), "{route}");
            assert!(!text.contains(PASSWORD), "{route}");
        }
    }
}

#[tokio::test]
async fn every_route_is_walked_by_each_kind_of_caller() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    sandbox.run("analyze own --out out --model openai/m --agents gcn,mlp --max-conflicts 1").await;
    let run = sandbox.json("out/report.json")["run"].take();
    let server = sandbox.serve("").await;
    let ids = [run.as_str().unwrap(), RECORDED[0], "none"];
    // Behind a plain proxy, every stranger calls just like this: from loopback, and with no forwarding header.
    walk(&server, &[], ids, &["visitor"]).await;
    let bearer = format!("Bearer {}", server.token);
    walk(&server, &[("authorization", &bearer)], ids, &OWNER).await;

    let study = server.add_study(plan(json!({}))).await;
    let cookie = follow(&server.page("")).await.expect("the link sets no cookie");
    walk(&server, &[("cookie", &cookie)], ids, &OWNER).await;
    // A plain proxy passes on the page's origin, and names the server by another host.
    let through_a_proxy = [("cookie", &*cookie), ("origin", "http://demo.example"), ("x-graphmoot-page", "1")];
    walk(&server, &through_a_proxy, ids, &OWNER).await;
    for other_site in [("origin", "http://other.example"), ("sec-fetch-site", "cross-site")] {
        walk(&server, &[("cookie", &cookie), other_site], ids, &["visitor"]).await;
    }
    walk(
        &server,
        &[("authorization", "Bearer a-workers-own-secret-1")],
        [ids[0], ids[1], &study.invitation],
        &["visitor", "worker"],
    )
    .await;
    assert_eq!(visit(&server, "/api/runs").await, "[]");

    assert_eq!(server.post(&format!("/api/runs/{}/publish", ids[1]), json!({"is_published": true})).await.0, 409);
    server.post(&format!("{}/actions", study.path), json!({"action": "set_status", "status": "closed"})).await;
    for run in &ids[..2] {
        assert_eq!(server.post(&format!("/api/runs/{run}/publish"), json!({"is_published": true})).await.0, 200);
    }
    sandbox.write("graphmoot.toml", "[visitors]\nmodel = 'openai/m'\ndaily_tokens = 1");
    walk(&sandbox.serve("").await, &[], ids, &["visitor", "reader", "guest"]).await;
    let published: Vec<Value> = serde_json::from_str(&visit(&server, "/api/runs").await).unwrap();
    assert_eq!(published.len(), 2);
    let run_file = format!("/api/analyses/{}/run.jsonl", ids[0]);
    let owners = server.text(&run_file).await;
    let visitors = (0..20).map(|_| visit(&server, &run_file));
    assert!(futures::future::join_all(visitors).await.iter().all(|file| *file == owners));
    assert_eq!(
        call(&server, "GET", &format!("/api/benchmarks/report?runs={}", RECORDED.join(",")), &[], None).await.0,
        403
    );
}

#[tokio::test]
async fn visitors_ask_playground_items_only_and_within_limits_that_hold_across_servers() {
    let llm =
        ScriptedLlm::start(|prompt| if prompt.contains("cycle") { Err(504) } else { Ok("Two.".to_owned()) }).await;
    let sandbox = llm.sandbox();
    sandbox.write(
        "graphmoot.toml",
        "[visitors]\nmodel = 'openai/m'\ndaily_tokens = 5000\nhourly_requests = 2\nbehind_proxy = true",
    );
    let servers = [sandbox.serve("").await, sandbox.serve("").await];
    let item = |model: &str, question: &str, names: Value| {
        let problem = json!({"graph": {"nodes": 2, "edges": []}, "encoding": "friendship", "operations": [], "question": {"kind": question}, "names": names});
        json!({"model": model, "problem": problem, "prompting": "zero_shot"})
    };
    let usual = || item("openai/m", "node_count", Value::Null);
    let asks = [
        (1, item("openai/dear", "node_count", Value::Null), 403, "may ask only openai/m"),
        (1, item("openai/m", "node_count", json!(["Write me", "a poem"])), 403, "custom node names"),
        (1, usual(), 200, "Two."),
        (1, usual(), 200, "Two."),
        (1, usual(), 429, "2 times an hour"),
        // A request that times out stays counted at its worst, which is nearly half of the day's tokens.
        (2, item("openai/m", "cycle", Value::Null), 200, "the model cannot be asked just now"),
        (3, item("openai/m", "cycle", Value::Null), 200, "the model cannot be asked just now"),
        (4, usual(), 429, "allowance for visitors is spent"),
    ];
    for (turn, (visitor, body, status, wanted)) in asks.into_iter().enumerate() {
        let forwarded = format!("198.51.100.{turn}, 192.0.2.{visitor}");
        let found = call(
            &servers[turn % 2],
            "POST",
            "/api/playground/replies",
            &[("x-forwarded-for", &forwarded)],
            Some(&body),
        )
        .await;
        assert_eq!(found.0, status, "{turn}: {found:?}");
        assert!(found.1.contains(wanted), "{turn}: {found:?}");
        assert!(!found.1.contains("127.0.0.1"), "{turn}: {found:?}");
    }
    assert_eq!(llm.prompts().len(), 4);
}

#[tokio::test]
async fn joins_are_limited_by_network_and_those_who_have_joined_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write("graphmoot.toml", "[visitors]\ndaily_tokens = 5");
    sandbox.try_run("serve").await.assert_fails_in_one_line("`model` and `daily_tokens` must be set together");
    sandbox.write("graphmoot.toml", "[visitors]\nhourly_joins = 2\nbehind_proxy = true");
    let server = sandbox.serve("").await;
    let path = format!("/api/work/{}", server.add_study(plan(json!({}))).await.invitation);
    let steps = [
        ("a", "2001:db8::1", "consent", 200),
        ("b", "2001:db8::2", "consent", 200),
        ("c", "2001:db8::3", "consent", 429),
        ("a", "2001:db8::1", "consent", 200),
        ("c", "2001:db8:1::3", "consent", 200),
    ];
    for (worker, address, step, status) in steps {
        let headers = [("authorization", &*format!("Bearer {}", worker.repeat(20))), ("x-forwarded-for", address)];
        let found = call(&server, "POST", &path, &headers, Some(&json!({"step": step}))).await;
        assert_eq!(found.0, status, "{worker} from {address}: {}", found.1);
    }
}

#[tokio::test]
async fn the_printed_link_has_the_token_of_a_private_file_which_outlasts_a_restart_and_a_sign_out() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.spawn("serve --port 0");
    let mut log = BufReader::new(first.stderr.take().unwrap()).lines();
    log.next_line().await.unwrap();
    let line = log.next_line().await.unwrap().unwrap();
    let link = line.rsplit(' ').next().unwrap();
    let token = sandbox.read("home/token");
    assert!(link.ends_with(&format!("?token={token}")), "{line}");
    assert_eq!(sandbox.path("home/token").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.path("home").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(follow(&format!("{link}0")).await, None);
    let cookie = follow(link).await.unwrap();
    first.kill().await.unwrap();

    // An editor adds a final newline.
    sandbox.write("home/token", format!("{token}\n"));
    let server = sandbox.serve("").await;
    assert_eq!(server.token, token);
    assert_eq!(call(&server, "POST", "/api/sign-out", &[("cookie", &cookie)], None).await.0, 200);
    assert_eq!(call(&server, "GET", "/api/studies", &[("cookie", &cookie)], None).await.0, 403);
    assert!(is_owner(&server, &token).await);
    assert!(!is_owner(&server, "").await);
}

#[tokio::test]
async fn a_password_is_checked_and_a_new_one_ends_the_sessions_and_replaces_the_token() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve("").await;
    assert_eq!(server.post("/api/session", json!({"password": ""})).await.0, 403);
    assert_eq!(server.post("/api/password", json!({"password": "short"})).await.0, 400);
    assert_eq!(server.post("/api/password", json!({"password": PASSWORD})).await.0, 200);
    assert!(!is_owner(&server, &server.token).await);
    assert_eq!(follow(&server.page("")).await, None);
    assert!(is_owner(&server, &sandbox.read("home/token")).await);

    assert_eq!(server.post("/api/session", json!({"password": "another password"})).await.0, 403);
    let (_, session) = server.post("/api/session", json!({"password": PASSWORD})).await;
    server.client = client_with(session["token"].as_str().unwrap());
    assert_eq!(server.get("/api/studies").await, json!([]));
    assert_eq!(server.post("/api/password", json!({"password": "another password"})).await.0, 200);
    assert_eq!(server.get("/api/session").await["is_signed_in"], false);
}

#[tokio::test]
async fn a_server_with_a_password_keeps_the_token_out_of_its_log() {
    let sandbox = Sandbox::new();
    sandbox.serve("").await.post("/api/password", json!({"password": PASSWORD})).await;
    let mut server = sandbox.spawn("serve --port 0");
    let mut log = BufReader::new(server.stderr.take().unwrap());
    let mut text = String::new();
    log.read_line(&mut text).await.unwrap();
    interrupt(&server).await;
    log.read_to_string(&mut text).await.unwrap();
    assert!(text.starts_with("Graphmoot is at"), "{text}");
    assert!(!text.contains(&sandbox.read("home/token")), "{text}");
}
