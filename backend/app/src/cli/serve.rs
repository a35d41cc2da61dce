//! `graphmoot serve` and `graphmoot worker`.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::exit::ExitStatus;
use super::runs::stop_signal;
use super::terminal::note;
use crate::context::App;
use crate::http::{Server, metrics_router, router, serve};
use crate::runs::benchmark::recordings;
use crate::worker::{Queue, RUNS_AT_ONCE, work_on_queue};

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on. Unless it is a loopback address, the owner must sign in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on, or 0 for any free port
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// A model to offer in the web app. Repeatable; the first is the default
    #[arg(long = "model", value_name = "SPEC")]
    models: Vec<String>,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(clap::Args)]
pub struct WorkFlags {
    /// How many runs this process works on at once. A server with 0 leaves them to `graphmoot worker`
    #[arg(long, value_name = "N", default_value_t = RUNS_AT_ONCE)]
    runs: u16,
    /// Serve Prometheus metrics at /metrics on this address, to anyone who can reach it
    #[arg(long, value_name = "HOST:PORT")]
    metrics: Option<String>,
}

impl WorkFlags {
    async fn serve_metrics(&self, app: &Arc<App>, shutdown: &CancellationToken) -> anyhow::Result<()> {
        if let Some(address) = &self.metrics {
            let listener =
                TcpListener::bind(address).await.with_context(|| format!("cannot serve metrics on {address}"))?;
            tokio::spawn(serve(listener, metrics_router(app.clone()), shutdown.clone()));
        }
        Ok(())
    }
}

pub async fn work(flags: WorkFlags) -> anyhow::Result<ExitStatus> {
    anyhow::ensure!(flags.runs > 0, "a worker needs --runs of 1 or more");
    let app = Arc::new(App::open().await?);
    let queue = Queue::open(&app).await?;
    let shutdown = stop_signal()?;
    flags.serve_metrics(&app, &shutdown).await?;
    note(&format!("Working on the runs of {}", app.store.location));
    work_on_queue(app, queue, flags.runs, shutdown).await;
    Ok(ExitStatus::Success)
}

pub async fn run(Args { host, port, models, work }: Args) -> anyhow::Result<ExitStatus> {
    let listener = TcpListener::bind((host.as_str(), port)).await.map_err(|error| match error.kind() {
        std::io::ErrorKind::AddrInUse => anyhow!("port {port} on {host} is already in use: choose another with --port"),
        _ => anyhow!("cannot listen on {host}:{port}: {error}"),
    })?;
    let app = Arc::new(App::open_offering(&models).await?);
    recordings::install_all(&app).await?;
    if let Some(model) = &app.models.visitors().model {
        app.models.identity(model).context("the visitors' model")?;
    }
    let queue = Queue::open(&app).await?;
    let shutdown = stop_signal()?;
    work.serve_metrics(&app, &shutdown).await?;
    let mut address = listener.local_addr()?;
    let is_on_loopback = address.ip().is_loopback();
    if address.ip().is_unspecified() {
        address.set_ip([127, 0, 0, 1].into());
    }
    note(&format!("Graphmoot is at http://{address}/"));
    if !is_on_loopback && app.store.password_hash().await?.is_none() {
        note("Nobody can start a run until the owner signs in. Set the password with `graphmoot password`.");
    }
    let server = Server::new(app.clone(), queue.clone(), shutdown.clone(), is_on_loopback);
    let serving = serve(listener, router(server), shutdown.clone());
    let working = async {
        if work.runs > 0 {
            work_on_queue(app, queue, work.runs, shutdown).await;
        }
    };
    tokio::join!(serving, working);
    Ok(ExitStatus::Success)
}
