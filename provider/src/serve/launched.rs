//! A process that the engine launches: it makes the handshake, serves one connection, and exits.

use std::env;
use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;

use super::connection;
use crate::Protocol;
use crate::handshake::{COOKIE, MutualTls, Stream};
use crate::script::Script;

/// The environment variable that makes `terraform-provider-corner` speak protocol 5.
const PROTOCOL_VARIABLE: &str = "TFCORNER_PROTOCOL";

/// How long to wait for an engine that may have died since it launched us.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(60);

type Failure = Box<dyn Error + Send + Sync>;

/// The `main` of `terraform-provider-corner`: serves the engine that launched this process.
pub fn plugin_main() -> ExitCode {
    exit(chosen_protocol().and_then(|protocol| {
        let provider = Script::provider_from_environment()?;
        launch(protocol, async |engine| {
            connection::serve(provider, protocol, engine).await;
            Ok(())
        })
    }))
}

/// Like [`plugin_main`], but the provider hosted at `socket` answers. It exits if that cuts the
/// connection, as it does on `Shutdown` and when a fault makes it crash.
pub fn relay_main(socket: &Path, protocol: Protocol) -> ExitCode {
    exit(launch(protocol, async |engine| {
        let unreachable = |error| format!("cannot reach the provider at {}: {error}", socket.display());
        let (mut from_host, mut to_host) = UnixStream::connect(socket).await.map_err(unreachable)?.into_split();
        let (mut from_engine, mut to_engine) = tokio::io::split(engine);
        tokio::select! {
            _ = tokio::io::copy(&mut from_engine, &mut to_host) => Ok(()),
            _ = tokio::io::copy(&mut from_host, &mut to_engine) => Ok(()),
        }
    }))
}

fn exit(outcome: Result<(), Failure>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    print_error(&error);
    ExitCode::FAILURE
}

fn print_error(error: &dyn std::fmt::Display) {
    // If the engine has closed our stderr there is nobody left to tell.
    drop(writeln!(io::stderr(), "terraform-provider-corner: {error}"));
}

/// What the variable asks for; else 6, unless the engine offers only 5.
fn chosen_protocol() -> Result<Protocol, Failure> {
    if let Some(asked) = env::var_os(PROTOCOL_VARIABLE) {
        return Ok(asked.to_string_lossy().parse().map_err(|error| format!("{PROTOCOL_VARIABLE}: {error}"))?);
    }
    let only_five = env::var("PLUGIN_PROTOCOL_VERSIONS").is_ok_and(|offered| offered == "5");
    Ok(if only_five { Protocol::V5 } else { Protocol::V6 })
}

/// Makes the handshake, and gives the engine's one connection to `serve`. Returns when that ends.
fn launch(protocol: Protocol, serve: impl AsyncFnOnce(Box<dyn Stream>) -> Result<(), Failure>) -> Result<(), Failure> {
    if !env::var("TF_PLUGIN_MAGIC_COOKIE").is_ok_and(|cookie| cookie == COOKIE) {
        return Err(
            "this is a plugin, for Terraform or OpenTofu to launch; to run it by hand, use `tfcorner serve`".into()
        );
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        // Ctrl-C reaches the whole process group. Exiting on it would lose the object being created.
        let _ignored = signal(SignalKind::interrupt())?;
        let mut terminated = signal(SignalKind::terminate())?;
        let tls = env::var("PLUGIN_CLIENT_CERT").ok().map(|pem| MutualTls::new(&pem)).transpose()?;
        let (directory, listener) = listen(&env::temp_dir()).or_else(|_| listen(Path::new("/tmp")))?;

        let socket = directory.path().join(SOCKET);
        let certificate = tls.as_ref().map_or("", |tls| &tls.certificate);
        writeln!(io::stdout(), "1|{protocol}|unix|{}|grpc|{certificate}", socket.display())?;

        let session = async {
            let engine = tokio::time::timeout(CONNECT_TIMEOUT, accept_engine(listener, tls)).await;
            // Nobody else will connect, and now even a killed process leaves nothing behind.
            drop(directory);
            serve(engine.map_err(|_| "no engine connected")??).await
        };
        tokio::select! {
            outcome = session => outcome,
            _ = terminated.recv() => Ok(()),
        }
    })
}

const SOCKET: &str = "s";

/// Listens in a directory of our own under `parent`, which fails if that path is too long for a socket.
fn listen(parent: &Path) -> io::Result<(TempDir, UnixListener)> {
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let directory = tempfile::Builder::new().prefix("corner").permissions(private).tempdir_in(parent)?;
    let listener = UnixListener::bind(directory.path().join(SOCKET))?;
    Ok((directory, listener))
}

/// The first connection that passes the TLS handshake. Handshakes run concurrently, so a stalled one blocks no other.
async fn accept_engine(listener: UnixListener, tls: Option<MutualTls>) -> io::Result<Box<dyn Stream>> {
    let Some(tls) = tls else {
        return Ok(Box::new(listener.accept().await?.0));
    };
    let mut handshakes = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => drop(handshakes.spawn(tls.acceptor.accept(accepted?.0))),
            Some(finished) = handshakes.join_next() => match finished? {
                Ok(stream) => return Ok(Box::new(stream)),
                Err(error) => print_error(&format!("refused a connection: {error}")),
            },
        }
    }
}
