//! A plain file server for what `./dev site` builds, under a sub-path.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::routing::get;
use axum::serve::ListenerExt;
use graphmoot_core::learn::Playground;
use graphmoot_core::learn::code::Coded;

use super::browser::Browser;
use super::eventually;

pub struct Site {
    pub url: String,
    is_down: Arc<AtomicBool>,
}

impl Site {
    pub fn folder() -> PathBuf {
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../site")
    }

    pub async fn serve() -> Self {
        let file = async |name: String| {
            let media_type = match name.rsplit('.').next() {
                Some("html") => "text/html",
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                Some("svg") => "image/svg+xml",
                Some("wasm") => "application/wasm",
                _ => "application/octet-stream",
            };
            // Closing each connection lets `go_down` take effect at once.
            let headers = [(header::CONTENT_TYPE, media_type), (header::CONNECTION, "close")];
            std::fs::read(Self::folder().join(name)).map(|bytes| (headers, bytes)).map_err(|_| StatusCode::NOT_FOUND)
        };
        let router = axum::Router::new()
            .route("/course/graphs/", get(move || file("index.html".to_owned())))
            .route("/course/graphs/{name}", get(move |Path(name)| file(name)));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site =
            Self { url: format!("http://{}/course/graphs/", listener.local_addr().unwrap()), is_down: Arc::default() };
        let is_down = site.is_down.clone();
        let listener = listener.tap_io(move |stream| {
            if is_down.load(Ordering::SeqCst) {
                let socket = std::os::fd::AsFd::as_fd(stream).try_clone_to_owned().unwrap();
                let _ = std::net::TcpStream::from(socket).shutdown(std::net::Shutdown::Both);
            }
        });
        tokio::spawn(async move { axum::serve(listener, router).await.unwrap() });
        site
    }

    /// From now on every connection is cut.
    pub fn go_down(&self) {
        self.is_down.store(true, Ordering::SeqCst);
    }

    pub fn page(&self, route: &str) -> String {
        format!("{}#/{route}", self.url)
    }
}

impl Browser {
    /// The playground's address, once it has caught up with the page.
    pub async fn link_once(&self, holds: impl Fn(&Playground) -> bool) -> String {
        let has_caught_up =
            |link: &String| Playground::from_code(link.rsplit('/').next().unwrap()).is_ok_and(|state| holds(&state));
        eventually("the link", async || Some(self.address().await).filter(has_caught_up)).await
    }
}
