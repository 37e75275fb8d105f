//! Serves one connection, and routes its gRPC requests by path.
//!
//! Every response is sent as a stream, which for one message is the same on the wire as a unary call.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;

use bytes::Bytes;
use hyper::server::conn::http2::Builder;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tonic::Status;

use crate::provider::Connection;
use crate::wire::{LARGEST_MESSAGE, Verbatim};
use crate::{Protocol, Provider, Rpc};

/// Serves one connection until either side ends it. Dropping the future ends its calls too.
pub async fn serve(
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
        let response = route(provider.clone(), shared.clone(), request.map(tonic::body::Body::new));
        async move { Ok::<_, Infallible>(response.await) }
    });
    let mut server = Builder::new(TokioExecutor::new());
    // With a limit, a high `-parallelism` could leave no stream for `StopProvider`.
    server.max_concurrent_streams(None);
    tokio::select! {
        // An engine that exits just drops its connections, so an error here is expected.
        _ = server.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service)) => {}
        () = connection.cut.notified() => {}
    }
}

/// Answers one HTTP/2 request of a connection.
async fn route(
    provider: Provider,
    connection: Arc<Connection>,
    request: http::Request<tonic::body::Body>,
) -> http::Response<tonic::body::Body> {
    let path = request.uri().path();
    match path {
        "/plugin.GRPCController/Shutdown" => return connection.die().await,
        // An open stream keeps the engine from closing a connection that has been idle for long.
        "/plugin.GRPCStdio/StreamStdio" | "/plugin.GRPCBroker/StartStream" => return pending().await,
        _ => {}
    }
    let service = format!("/tfplugin{}.Provider/", connection.protocol);
    let Some(rpc) = path.strip_prefix(&service).and_then(|name| Rpc::named(name, connection.protocol)) else {
        return Status::unimplemented(format!("this provider does not serve {path}")).into_http();
    };
    let call = tower::service_fn(move |request: tonic::Request<Bytes>| {
        let (provider, connection) = (provider.clone(), connection.clone());
        async move {
            let messages = provider.call(&connection, rpc, request.into_inner()).await?;
            Ok::<_, Status>(tonic::Response::new(tokio_stream::iter(messages.into_iter().map(Ok))))
        }
    });
    tonic::server::Grpc::new(Verbatim).max_decoding_message_size(LARGEST_MESSAGE).server_streaming(call, request).await
}
