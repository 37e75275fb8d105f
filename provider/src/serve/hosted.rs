//! A provider inside this process, which an engine reattaches to over a Unix socket.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use tokio::net::UnixListener;
use tokio::runtime::Handle;
use tokio::task::{JoinHandle, JoinSet};

use super::connection;
use crate::{Protocol, Provider};

/// A running server. Dropping it ends the server, its connections and any call that hangs.
pub struct Hosted {
    server: JoinHandle<()>,
    socket: PathBuf,
}

impl Hosted {
    /// Listens at `socket`, in plaintext. The engine can connect as soon as this returns.
    pub fn start(runtime: &Handle, provider: Provider, protocol: Protocol, socket: &Path) -> io::Result<Self> {
        let _context = runtime.enter();
        let listener = UnixListener::bind(socket)?;
        fs::set_permissions(socket, Permissions::from_mode(0o600))?;
        Ok(Self { server: runtime.spawn(accept(listener, provider, protocol)), socket: socket.into() })
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.server.abort();
        // Its directory may be gone already.
        drop(fs::remove_file(&self.socket));
    }
}

async fn accept(listener: UnixListener, provider: Provider, protocol: Protocol) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(connections.spawn(connection::serve(provider.clone(), protocol, stream))),
            // Most likely the process is out of file descriptors, so wait for one to be freed.
            Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

/// The value of `TF_REATTACH_PROVIDERS` for these providers: address, protocol and socket.
pub fn reattach(entries: &[(&str, Protocol, &Path)]) -> String {
    let entries = entries.iter().map(|(address, protocol, socket)| {
        // Without `Test` the engine takes the process for its own, and crashes under protocol 6.
        let server = json!({
            "Protocol": "grpc",
            "ProtocolVersion": protocol.number(),
            "Pid": std::process::id(),
            "Test": true,
            "Addr": { "Network": "unix", "String": socket.to_string_lossy() },
        });
        (address.to_string(), server)
    });
    serde_json::Value::Object(entries.collect()).to_string()
}
