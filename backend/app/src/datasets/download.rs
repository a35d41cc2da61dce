//! Downloads a named data set's files.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures::StreamExt;
use graphmoot_core::api::Progress;
use tokio::io::AsyncWriteExt;

use crate::files::{MAX_FILE_BYTES, TooLarge, create_folder};
use crate::progress::OnProgress;

pub(super) fn file_name(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

pub(super) async fn download_all(urls: &[&str], folder: &Path, on_progress: &OnProgress) -> anyhow::Result<()> {
    create_folder(folder)?;
    for url in urls.iter().filter(|url| !folder.join(file_name(url)).is_file()) {
        let path = folder.join(file_name(url));
        let failed = || format!("cannot download {url}; fetch it by hand and save it as {}", path.display());
        download(url, &path, on_progress).await.with_context(failed)?;
    }
    Ok(())
}

/// The file gets its name only once it is whole.
async fn download(url: &str, path: &Path, on_progress: &OnProgress) -> anyhow::Result<()> {
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(60))
        .build()?;
    let response = client
        .get(url)
        .send()
        .await
        .and_then(reqwest::Response::error_for_status)
        .map_err(reqwest::Error::without_url)?;
    let partial = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let mut file = tokio::fs::File::from_std(partial.reopen()?);
    let mut done = 0;
    let total = response.content_length().unwrap_or(0);
    let mut chunks = response.bytes_stream();
    while let Some(chunk) = chunks.next().await.transpose().map_err(reqwest::Error::without_url)? {
        done += chunk.len() as u64;
        ensure!(done.max(total) <= MAX_FILE_BYTES, TooLarge);
        file.write_all(&chunk).await?;
        on_progress(Progress::of(format!("Downloading {} (KB)", file_name(url)), done / 1000, total / 1000));
    }
    file.sync_all().await?;
    Ok(partial.persist(path).map(drop)?)
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use axum::routing::get;

    use super::*;

    #[tokio::test]
    async fn a_download_reports_progress_and_a_broken_one_leaves_no_file() {
        let cut_short = async || axum::body::Body::from_stream(futures::stream::iter([Ok("half"), Err("cut")]));
        let router =
            axum::Router::new().route("/whole.csv", get(async || "x".repeat(5000))).route("/cut.csv", get(cut_short));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let urls = ["whole.csv", "cut.csv", "absent.csv"]
            .map(|name| format!("http://{}/{name}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, router).into_future());
        let folder = tempfile::TempDir::new().unwrap();
        let latest = Arc::new(Mutex::new(Progress::default()));
        let shown = latest.clone();
        let on_progress: OnProgress = Arc::new(move |progress| *shown.lock().unwrap() = progress);

        download_all(&[&urls[0]], folder.path(), &on_progress).await.unwrap();
        assert_eq!(*latest.lock().unwrap(), Progress::of("Downloading whole.csv (KB)", 5, 5));
        for url in &urls[1..] {
            let error = download_all(&[&urls[0], url], folder.path(), &on_progress).await.unwrap_err().to_string();
            assert!(error.contains(url.as_str()), "{error}");
            assert!(error.ends_with(folder.path().join(file_name(url)).to_str().unwrap()), "{error}");
        }
        let kept: Vec<_> =
            folder.path().read_dir().unwrap().flatten().map(|entry| entry.metadata().unwrap().len()).collect();
        assert_eq!(kept, [5000]);
    }
}
