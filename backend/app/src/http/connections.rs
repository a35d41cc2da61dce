//! Takes connections, and drops those that stall. `axum::serve` would wait for them for ever.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tower_http::timeout::RequestBodyTimeoutLayer;

/// For a request's head, for each piece of its body, and for the next request.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// For a caller to take the next piece of a reply. A phone may be out of reach for a while.
const SEND_TIMEOUT: Duration = Duration::from_secs(120);
/// A caller who never ends a request must not keep the server from stopping.
const GRACE: Duration = Duration::from_secs(10);
const MAX_CONNECTIONS: u64 = 10_000;
const MAX_HEAD_BYTES: usize = 64 << 10;

/// Raises the limit on open files, often 1,024, and leaves half of it to the database and the models.
fn room_for_connections() -> usize {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    getrlimit(Resource::Nofile).current.map_or(MAX_CONNECTIONS, |files| MAX_CONNECTIONS.min(files / 2)) as usize
}

pub async fn serve(mut listener: TcpListener, router: Router, shutdown: CancellationToken) {
    let slots = Arc::new(Semaphore::new(room_for_connections()));
    let open = GracefulShutdown::new();
    let service = TowerToHyperService::new(router.layer(RequestBodyTimeoutLayer::new(LONGEST_PAUSE)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_PAUSE).max_buf_size(MAX_HEAD_BYTES);
    loop {
        let accepting = async {
            let slot = slots.clone().acquire_owned().await;
            (slot, Listener::accept(&mut listener).await)
        };
        let Some((slot, (stream, peer))) = shutdown.run_until_cancelled(accepting).await else { break };
        let _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, SEND_TIMEOUT.as_millis() as u32);
        let service = service.clone();
        let with_peer = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            service.call(request)
        });
        let connection = open.watch(http.serve_connection(TokioIo::new(stream), with_peer));
        tokio::spawn(async move {
            let _slot = slot;
            connection.await
        });
    }
    drop(listener);
    let _ = tokio::time::timeout(GRACE, open.shutdown()).await;
}
