//! A plain file server for what `./dev site` builds, under a sub-path.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use axum::extract::{Path, State};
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
    files: Arc<Mutex<Files>>,
}

#[derive(Default)]
struct Files {
    requested: Vec<String>,
    /// The id of the build in the folder, and the one that is served in its place.
    renamed_build: Option<[String; 2]>,
}

impl Files {
    fn read(&mut self, name: &str) -> std::io::Result<Vec<u8>> {
        self.requested.push(name.to_owned());
        let path = Site::folder().join(name);
        match &self.renamed_build {
            Some([old, new]) if ["index.html", "offline.js"].contains(&name) => {
                Ok(std::fs::read_to_string(path)?.replace(old, new).into_bytes())
            }
            _ => std::fs::read(path),
        }
    }
}

impl Site {
    pub fn folder() -> PathBuf {
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../site")
    }

    pub async fn serve() -> Self {
        let file = async |State(files): State<Arc<Mutex<Files>>>, name: String| {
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
            files.lock().unwrap().read(&name).map(|bytes| (headers, bytes)).map_err(|_| StatusCode::NOT_FOUND)
        };
        let files = Arc::<Mutex<Files>>::default();
        let router = axum::Router::new()
            .route("/course/graphs/", get(move |files| file(files, "index.html".to_owned())))
            .route("/course/graphs/{name}", get(move |files, Path(name)| file(files, name)))
            .with_state(files.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Self {
            url: format!("http://{}/course/graphs/", listener.local_addr().unwrap()),
            is_down: Arc::default(),
            files,
        };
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

    /// The name of each file that has been asked for.
    pub fn requested(&self) -> Vec<String> {
        self.files.lock().unwrap().requested.clone()
    }

    /// From now on the site passes for another release.
    pub fn release(&self, build_in_folder: &str, new_build: &str) {
        self.files.lock().unwrap().renamed_build = Some([build_in_folder, new_build].map(str::to_owned));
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
