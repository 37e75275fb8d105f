//! Puts a provider where an engine can reach it: hosted in this process, or launched by the engine.

mod hosted;
mod launched;
#[cfg(test)]
mod tests;
mod tls;

use std::convert::Infallible;
use std::sync::Arc;

use hyper::server::conn::http2::Builder;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};

pub use self::hosted::{Hosted, reattach};
pub(crate) use self::launched::{COOKIE, Stream};
pub use self::launched::{PROTOCOL_VARIABLE, plugin_main, relay_main};
pub(crate) use self::tls::Identity;
use crate::{Protocol, Provider, wire};

/// Serves one connection until either side ends it. Dropping the future ends its calls too.
async fn converse(
    provider: Provider,
    protocol: Protocol,
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
) {
    // Before each real connection to a hosted provider, an engine makes one only to see that it can.
    let mut stream = BufReader::new(stream);
    if stream.fill_buf().await.map_or(true, <[u8]>::is_empty) {
        return;
    }
    let connection = Arc::new(provider.connect(protocol));
    let shared = connection.clone();
    let service = tower::service_fn(move |request: http::Request<_>| {
        let response = wire::route(provider.clone(), shared.clone(), request.map(tonic::body::Body::new));
        async move { Ok::<_, Infallible>(response.await) }
    });
    let mut server = Builder::new(TokioExecutor::new());
    // With a limit, a high `-parallelism` could leave no stream for `StopProvider`.
    server.max_concurrent_streams(None);
    tokio::select! {
        // An engine that exits just drops its connections, so an error here is no news.
        _ = server.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service)) => {}
        () = connection.cut.notified() => {}
    }
}
