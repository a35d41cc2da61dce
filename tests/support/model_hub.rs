//! A stand-in for the Hugging Face hub. It has the tiny model as `test/tiny`, at two commits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::{Sandbox, tiny_model};

pub const MODEL: &str = "local/test/tiny";
/// Where the branch `main` is.
pub const FIRST_COMMIT: &str = "1111111111111111111111111111111111111111";
/// Where the tag `v2` is.
pub const SECOND_COMMIT: &str = "2222222222222222222222222222222222222222";

pub struct ModelHub {
    endpoint: String,
    requests: Arc<AtomicUsize>,
}

impl ModelHub {
    pub async fn start() -> Self {
        let files = Arc::new(Sandbox::new());
        tiny_model::write(&files, ".");
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = requests.clone();
        let resolve = async move |Path((revision, file)): Path<(String, String)>| {
            counter.fetch_add(1, SeqCst);
            let commit = match revision.as_str() {
                "main" | FIRST_COMMIT => FIRST_COMMIT,
                "v2" | SECOND_COMMIT => SECOND_COMMIT,
                _ => return StatusCode::NOT_FOUND.into_response(),
            };
            let headers = [("x-repo-commit", commit.to_owned()), ("etag", format!("\"{commit}-{file}\""))];
            match std::fs::read(files.path(&file)) {
                Ok(bytes) => (headers, bytes).into_response(),
                Err(_) => (StatusCode::NOT_FOUND, headers).into_response(),
            }
        };
        let router = Router::new().route("/test/tiny/resolve/{revision}/{file}", axum::routing::get(resolve));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { endpoint, requests }
    }

    /// Gives the sandbox this hub, and an empty cache of its own.
    pub fn serve(&self, sandbox: Sandbox) -> Sandbox {
        sandbox
            .with("HF_ENDPOINT", &self.endpoint)
            .with("HF_HUB_CACHE", "hub")
            .with("HF_HUB_OFFLINE", "0")
            .with("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    }

    pub fn requests(&self) -> usize {
        self.requests.load(SeqCst)
    }
}

/// Does what another program does to the shared cache when it finds that `main` has moved to the second commit.
pub async fn update_cache(sandbox: &Sandbox) {
    sandbox.try_run(&format!("doctor --model {MODEL}@{SECOND_COMMIT}")).await;
    sandbox.write("hub/models--test--tiny/refs/main", SECOND_COMMIT);
}
