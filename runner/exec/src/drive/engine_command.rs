//! An engine as a case launches it: in a clean environment, in its sandbox, and within its limits.

use std::env;
use std::process::Command;

use tfcorner_model::engine::Product;
use tfcorner_model::permission::Request;
use tfcorner_model::scenario::Scenario;

use super::step_context::StepContext;
use crate::confine::{self, Grants};
use crate::engine::Engine;
use crate::halt::Halt;
use crate::process::{self, Restrictions, Sandbox};
use crate::workspace::NETWORK_VARIABLES;

/// A launch that is ready to be made.
pub(super) struct EngineCommand {
    pub command: Command,
    /// `None` where the engine cannot be confined.
    pub sandbox: Option<Sandbox>,
}

impl EngineCommand {
    /// The engine gets nothing of the user's environment that could steer it or hand it credentials.
    pub fn new<S: AsRef<str>>(context: &StepContext, args: &[S]) -> Result<Self, Halt> {
        let StepContext { scenario, engine, workspace, options, .. } = *context;
        let args = || args.iter().map(AsRef::as_ref);
        let grants = Grants::of(&scenario.allow, args().find(|word| !word.starts_with('-')).unwrap_or_default());
        // An engine that finds `uname` runs it three times as it starts, for a backend's user agent: 8% of a launch.
        let path: &[_] = if grants.runs_programs() || confine::is_script(&engine.path) { &["PATH"] } else { &[] };
        let inherited = path.iter().chain(if grants.network { &NETWORK_VARIABLES[..] } else { &[] });
        let mut command = Command::new(&engine.path);
        command
            .args(args())
            .current_dir(workspace.cwd())
            .env_clear()
            .envs(inherited.filter_map(|name| Some((name, env::var_os(name)?))))
            .env("HOME", workspace.private("home"))
            .env("TMPDIR", workspace.sockets())
            .env("TF_CLI_CONFIG_FILE", workspace.private("cli.tfrc"))
            .envs([("CHECKPOINT_DISABLE", "1"), ("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0"), ("TZ", "UTC")])
            // An engine spends a fifth of a short launch collecting garbage. This only makes it collect later.
            .env("GOGC", "400")
            // But garbage must not be what takes it to its limit.
            .env("GOMEMLIMIT", (options.memory / 4 * 3).min(i64::MAX as u64).to_string());
        if !grants.network {
            // The C library could pass a name to the system's resolver through a Unix socket.
            command.env("GODEBUG", "netdns=go");
        }
        let sandbox = match why_unconfined(engine) {
            Some(_) => None,
            None => Some(sandbox(context, grants).map_err(|error| cannot_run(engine, &error))?),
        };
        Ok(Self { command, sandbox })
    }
}

/// What a launch in this sandbox is held to.
pub(super) fn restrictions<'a>(context: &StepContext, sandbox: Option<&'a Sandbox>) -> Restrictions<'a> {
    Restrictions { sandbox, memory: Some(context.options.memory) }
}

/// Where no sandbox would stop them, refuses these requests unless the scenario allows them.
pub(super) fn admit_unconfined(scenario: &Scenario, engine: &Engine, requests: &[Request]) -> Result<(), Halt> {
    match (scenario.permit(requests.iter()), why_unconfined(engine)) {
        (Err(problems), Some(why)) => Err(Halt::scenario(format!(
            "{why}, so whatever could read a file outside the scenario needs its permission\n{}",
            problems.message()
        ))),
        _ => Ok(()),
    }
}

/// Why the engine cannot be confined, if it cannot.
fn why_unconfined(engine: &Engine) -> Option<String> {
    if confine::is_script(&engine.path) {
        Some(format!("`{}` is a script, which cannot be confined", engine.path.display()))
    } else if !process::can_confine() {
        Some("this system cannot confine an engine".to_owned())
    } else {
        None
    }
}

/// For an engine that did not start.
pub(super) fn cannot_run(engine: &Engine, error: &std::io::Error) -> Halt {
    Halt::io(&format!("cannot run `{}`", engine.path.display()), error)
}

fn sandbox(context: &StepContext, grants: Grants) -> std::io::Result<Sandbox> {
    let (mut sandbox, release) = (confine::sandbox_for(&context.engine.path)?, &context.engine.release);
    grants.widen(&mut sandbox, &context.workspace.directories());
    // Terraform 1.0 starts itself again, to catch its own panics.
    sandbox.starts_processes |=
        release.product == Product::Terraform && release.version.minor == 0 && release.version.major == 1;
    if context.step.config.is_stack || context.providers.any_is_launched() {
        context.providers.allow_relays(&mut sandbox)?;
    }
    Ok(sandbox)
}
