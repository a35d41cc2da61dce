//! Requests that are too large, or too slow.

use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Sandbox, Server, time_limit};

/// Sends `request`, and then `drip` each second until the server hangs up.
async fn reply_to(server: &Server, request: String, drip: &str) -> String {
    let mut stream = TcpStream::connect(&server.url["http://".len()..]).await.unwrap();
    let mut reply = Vec::new();
    let (mut reader, mut writer) = stream.split();
    let sending = async {
        // The server may hang up before it has read everything.
        let _ = writer.write_all(request.as_bytes()).await;
        while writer.write_all(drip.as_bytes()).await.is_ok() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        std::future::pending().await
    };
    tokio::select! {
        _ = reader.read_to_end(&mut reply) => String::from_utf8(reply).unwrap(),
        () = sending => unreachable!(),
        () = tokio::time::sleep(time_limit()) => panic!("the server waits for ever"),
    }
}

fn head(server: &Server, path: &str) -> String {
    let headers = "Host: localhost\r\nConnection: close\r\nContent-Type: application/json";
    format!("POST {path} HTTP/1.1\r\n{headers}\r\nAuthorization: Bearer {}\r\n", server.token)
}

#[tokio::test]
async fn a_request_that_stalls_trickles_or_has_an_endless_head_is_dropped() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let begun = |path| format!("{}Content-Length: 4000\r\n\r\n{{", head(&server, path));
    let (silent, half_a_head, stalled, trickling, endless) = tokio::join!(
        reply_to(&server, String::new(), ""),
        reply_to(&server, head(&server, "/api/session") + "Cookie: ", "a"),
        reply_to(&server, begun("/api/benchmarks"), ""),
        reply_to(&server, begun("/api/session"), " "),
        reply_to(&server, format!("{}Cookie: {}\r\n\r\n", head(&server, "/api/session"), "a".repeat(200_000)), ""),
    );
    assert_eq!([silent, half_a_head], ["", ""]);
    for reply in [stalled, trickling] {
        assert!(reply.starts_with("HTTP/1.1 400"), "{reply}");
        assert!(reply.contains("timeout"), "{reply}");
    }
    assert!(endless.is_empty() || endless.starts_with("HTTP/1.1 431"), "{endless}");
}

#[tokio::test]
async fn a_body_is_read_up_to_its_limit_and_refused_past_it() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let limits = [
        ("/api/session", 4 << 10),
        ("/api/work/x", 256 << 10),
        ("/api/playground/replies", 4 << 20),
        ("/api/benchmarks", 32 << 20),
    ];
    for (path, limit) in limits {
        for (bytes, status) in [(limit, "400"), (limit + 1, "413")] {
            let request = format!("{}Content-Length: {bytes}\r\n\r\n{}", head(&server, path), " ".repeat(bytes));
            let reply = reply_to(&server, request, "").await;
            assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{path}: {reply}");
            assert!(reply.contains("\"error\""), "{path}: {reply}");
        }
    }
}

#[tokio::test]
async fn too_large_an_upload_is_refused_before_it_is_sent_and_so_are_too_many_files() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let reply =
        reply_to(&server, format!("{}Content-Length: {}\r\n\r\n", head(&server, "/api/uploads"), 257 << 20), "").await;
    assert!(reply.contains("\"error\":\"an upload may have 256 MB"), "{reply}");
    let file = json!({"name": "edges.csv", "id": server.post("/api/uploads", json!(0)).await.1["id"]});
    let (status, refusal) = server.post("/api/uploads/preview", json!({"files": vec![file; 101], "columns": {}})).await;
    assert_eq!(status, 400, "{refusal}");
    assert!(refusal["error"].as_str().unwrap().contains("may have 100 files"), "{refusal}");
}
