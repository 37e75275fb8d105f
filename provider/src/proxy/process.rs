//! One process of a real provider, spoken to as an engine would.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use prost::Message;
use tokio::net::{TcpStream, UnixStream};
use tonic::Status;
use tonic::transport::{Channel, Endpoint};

use crate::handshake::{COOKIE, Identity, Stream};
use crate::wire::{LARGEST_MESSAGE, Verbatim};
use crate::{Protocol, Rpc};

/// How long a process has to exit once it is told to.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

/// Starts the processes of one program. Its methods block.
pub trait Launch: Send + Sync {
    /// Starts one with these further variables, and returns the first line that it prints.
    fn start(&self, variables: &[(&str, &str)]) -> Result<(String, Box<dyn Running>), String>;

    /// Hears what one of its processes has printed since its handshake.
    fn printed(&self, bytes: &[u8]);
}

/// A process, which is killed if this is dropped.
pub trait Running: Send {
    /// Kills it unless it exits within `patience`, and returns what it had to say on standard error.
    fn end(self: Box<Self>, patience: Duration) -> String;

    /// Whether it is the user's own, which must not be told to exit.
    fn is_attached(&self) -> bool;
}

/// A message of `StreamStdio`.
#[derive(Message)]
struct Printed {
    #[prost(bytes = "bytes", tag = "2")]
    data: Bytes,
}

pub struct Process {
    pub protocol: Protocol,
    pub tls: bool,
    channel: Channel,
    /// Reads what it prints.
    listener: tokio::task::JoinHandle<()>,
    running: Mutex<Option<Box<dyn Running>>>,
    died: AtomicBool,
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

impl Process {
    /// The socket is in a private directory, so TLS is only for providers that insist on it.
    pub async fn start(launch: &Arc<dyn Launch>, tls: bool) -> Result<Self, String> {
        let identity = tls.then(Identity::new).transpose().map_err(|error| error.to_string())?;
        let (starter, pem) = (launch.clone(), identity.as_ref().map(Identity::pem));
        let (line, running) = blocking(move || {
            let always = [("TF_PLUGIN_MAGIC_COOKIE", COOKIE), ("PLUGIN_PROTOCOL_VERSIONS", "6,5")];
            starter
                .start(&Vec::from_iter(always.into_iter().chain(pem.as_deref().map(|pem| ("PLUGIN_CLIENT_CERT", pem)))))
        })
        .await?;
        let (protocol, channel) = connect(line.trim(), identity).await.map_err(|error| {
            format!(
                "cannot connect after its handshake `{}`: {error}",
                line.trim().chars().take(120).collect::<String>()
            )
        })?;
        // A Go provider sends what it prints down this stream, and would block once nobody had read 64 KiB of it.
        let (stdio, launch) = (channel.clone(), launch.clone());
        let listener = tokio::spawn(async move {
            if let Ok(mut printed) = open(stdio, "/plugin.GRPCStdio/StreamStdio".to_owned(), Bytes::new()).await {
                while let Ok(Some(message)) = printed.message().await {
                    launch.printed(&Printed::decode(message).unwrap_or_default().data);
                }
            }
        });
        Ok(Self { protocol, tls, channel, listener, running: Mutex::new(Some(running)), died: AtomicBool::new(false) })
    }

    /// The messages of the response.
    pub async fn call(&self, rpc: Rpc, message: Bytes) -> Result<Vec<Bytes>, Status> {
        let path = format!("/tfplugin{}.Provider/{}", self.protocol, rpc.name_in(self.protocol));
        let call = async {
            let (mut stream, mut messages) = (open(self.channel.clone(), path, message).await?, Vec::new());
            while let Some(message) = stream.message().await? {
                messages.push(message);
            }
            Ok(messages)
        };
        call.await.map_err(|status: Status| {
            // A status that the provider sent has no cause on this side.
            if status.source().is_none() {
                return status;
            }
            self.died.store(true, Ordering::Relaxed);
            Status::unavailable("the provider exited")
        })
    }

    pub fn has_died(&self) -> bool {
        self.died.load(Ordering::Relaxed)
    }

    /// Whether we have ended it.
    pub fn is_ended(&self) -> bool {
        self.running.lock().is_none()
    }

    /// Ends it. If it had died during a call, returns its last words.
    pub async fn end(&self) -> Option<String> {
        let running = self.running.lock().take()?;
        let died = self.has_died();
        if running.is_attached() {
            self.listener.abort();
            return died.then(|| running.end(Duration::ZERO));
        }
        let shutdown = open(self.channel.clone(), "/plugin.GRPCController/Shutdown".to_owned(), Bytes::new());
        let refused = match tokio::time::timeout(SHUTDOWN_TIMEOUT, shutdown).await {
            Ok(answer) => answer.is_err_and(|status| status.code() == tonic::Code::Unimplemented),
            Err(_) => true,
        };
        let words = blocking(move || running.end(if refused { Duration::ZERO } else { SHUTDOWN_TIMEOUT })).await;
        died.then_some(words)
    }
}

async fn open(channel: Channel, path: String, message: Bytes) -> Result<tonic::Streaming<Bytes>, Status> {
    let mut client = tonic::client::Grpc::new(channel).max_decoding_message_size(LARGEST_MESSAGE);
    client.ready().await.map_err(|error| Status::from_error(error.into()))?;
    let path = path.try_into().map_err(|_| Status::internal("the name of an RPC is a valid path"))?;
    Ok(client.server_streaming(tonic::Request::new(message), path, Verbatim).await?.into_inner())
}

async fn connect(line: &str, identity: Option<Identity>) -> Result<(Protocol, Channel), Box<dyn Error + Send + Sync>> {
    let ["1", protocol, network, address, "grpc", rest @ ..] = &line.split('|').collect::<Vec<_>>()[..] else {
        return Err("that is not the line `1|VERSION|NETWORK|ADDRESS|grpc|CERTIFICATE` of a plugin".into());
    };
    let protocol = protocol.parse::<Protocol>()?;
    let stream: Box<dyn Stream> = match *network {
        "unix" => Box::new(UnixStream::connect(address).await?),
        _ => Box::new(TcpStream::connect(address).await.and_then(|tcp| tcp.set_nodelay(true).map(|()| tcp))?),
    };
    let stream = match (rest.first().filter(|certificate| !certificate.is_empty()), identity) {
        (Some(certificate), Some(identity)) => identity.connect(certificate, stream).await?,
        (Some(_), None) => return Err("it offers only TLS".into()),
        (None, _) => stream,
    };
    // A process whose connection breaks is dead, so there is never a second one.
    let mut stream = Some(TokioIo::new(stream));
    let connector = tower::service_fn(move |_| std::future::ready(stream.take().ok_or("the provider exited")));
    Ok((protocol, Endpoint::from_static("http://localhost").connect_with_connector(connector).await?))
}
