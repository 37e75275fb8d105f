//! The `terraform rpcapi` process: its start, and what it means when a call to it fails.

use std::fs::File;
use std::process::Stdio;
use std::time::Duration;

use tfcorner_model::observation::Limit;
use tfcorner_provider::proxy::within;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::unix::pipe;
use tokio::runtime::{Builder, Runtime};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

use super::stop::{Stop, changed};
use crate::drive::engine_command::{self, EngineCommand};
use crate::drive::limits;
use crate::drive::step_context::StepContext;
use crate::halt::Halt;
use crate::observe::prose;
use crate::process;
use crate::process::{Group, Streams};

/// A public constant, by which the command knows that a program is calling it.
const COOKIE: (&str, &str) = ("TERRAFORM_RPCAPI_COOKIE", "fba0991c9bcd453982f0d88e2da95940");

/// How long a server that has dropped its connection may take to finish printing its panic.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// A running server. Dropping it kills the server and the providers that it launched.
pub struct Server {
    group: Group,
    stderr: File,
    /// Kept open, since a Go program dies when it prints to a closed pipe.
    stdout: Option<pipe::Receiver>,
    /// The calls run on the case's own thread, which spares a hand-over for each message.
    runtime: Runtime,
}

impl Server {
    pub fn start(context: &StepContext) -> Result<(Self, Channel), Stop> {
        let runtime = Builder::new_current_thread().enable_io().enable_time().build()?;
        let stderr = tempfile::tempfile()?;
        let (reader, writer) = std::io::pipe()?;
        let EngineCommand { mut command, sandbox } = command(context)?;
        let streams = Streams { stdin: Stdio::null(), stdout: writer.into(), stderr: stderr.try_clone()?.into() };
        let group = Group::start(&mut command, streams, engine_command::restrictions(context, sandbox.as_ref()));
        let group = group.map_err(|error| engine_command::cannot_run(context.engine, &error))?;
        let mut server = Self { group, stderr, stdout: None, runtime };
        let (stdout, channel) = server.wait(context, async {
            let mut stdout = pipe::Receiver::from_owned_fd(reader.into())?;
            let mut line = String::new();
            BufReader::new((&mut stdout).take(4096)).read_line(&mut line).await?;
            let unavailable = |error: tonic::transport::Error| Status::unavailable(error.to_string());
            let endpoint = Endpoint::from_shared(format!("unix://{}", socket(&line)?)).map_err(unavailable)?;
            Ok((stdout, endpoint.connect().await.map_err(unavailable)?))
        })?;
        server.stdout = Some(stdout);
        Ok((server, channel))
    }

    /// Waits for `call`, but no longer than the step's timeout or the user's patience.
    pub fn wait<T>(&mut self, context: &StepContext, call: impl Future<Output = Result<T, Status>>) -> Result<T, Stop> {
        let answer = self.runtime.block_on(async {
            tokio::select! {
                answer = within(context.timeout, context.cancellation.work(), call) => Ok(answer),
                limit = self.reaches_a_limit() => Err(Stop::Reached(limit)),
            }
        })?;
        let answer = answer
            .map_err(|_| if context.cancellation.is_cancelled() { Halt::Interrupted.into() } else { Stop::TimedOut })?;
        answer.map_err(|status| self.explain(context, &status).unwrap_or_else(Stop::from))
    }

    async fn reaches_a_limit(&self) -> Limit {
        loop {
            tokio::time::sleep(process::MEMORY_POLL).await;
            if process::has_reached_max_size(&self.stderr) {
                return Limit::Output;
            } else if self.group.exceeds_memory() {
                return Limit::Memory;
            }
        }
    }

    fn explain(&mut self, context: &StepContext, status: &Status) -> std::io::Result<Stop> {
        // These are how a broken connection shows. Any other code is an answer, so the server lives.
        let broken = matches!(status.code(), Code::Unavailable | Code::Unknown | Code::Cancelled | Code::Internal);
        if status.code() == Code::ResourceExhausted {
            let message = format!("the stack is too large for `rpcapi`: {}", status.message());
            return Ok(Halt::scenario(message).into());
        } else if !broken || !self.group.exits_within(EXIT_TIMEOUT) {
            return Ok(changed(context, format_args!("answered: {}", status.message())).into());
        }
        let exit = self.group.finish()?;
        let stderr = process::text(self.stderr.try_clone()?)?;
        Ok(match prose::death(exit, &stderr) {
            Some(_) if limits::lacked_memory(&stderr) => Stop::Reached(Limit::Memory),
            Some(message) => Stop::Crashed(message),
            None => changed(context, format_args!("ended with {exit}: {}", prose::excerpt(&stderr))).into(),
        })
    }
}

/// How the server is launched.
pub fn command(context: &StepContext) -> Result<EngineCommand, Halt> {
    let mut launch = EngineCommand::new(context, &["rpcapi"])?;
    launch.command.envs([COOKIE]);
    Ok(launch)
}

/// The socket that a handshake line, `1|1|unix|PATH|grpc|`, names.
fn socket(line: &str) -> Result<&str, Status> {
    let socket = line.trim_end().strip_prefix("1|1|unix|").and_then(|rest| rest.strip_suffix("|grpc|"));
    socket.ok_or_else(|| match line {
        "" => Status::unavailable("nothing"),
        _ => Status::unimplemented(format!("`{}`, in place of its handshake", line.trim_end())),
    })
}
