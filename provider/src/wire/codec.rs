//! Routes gRPC requests by path. Messages pass as bytes, and every response is sent as a stream,
//! which for one message is the same on the wire as a unary call.

use std::future::pending;
use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

use crate::provider::Connection;
use crate::{Provider, Rpc};

/// As much as Go providers accept.
pub const LARGEST_MESSAGE: usize = 256 << 20;

/// Answers one HTTP/2 request of a connection.
pub async fn route(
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

/// The codec that leaves a message as its bytes.
pub struct Verbatim;

impl Codec for Verbatim {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put(message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
