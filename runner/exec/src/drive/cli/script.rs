//! The `script` step: a program of the scenario's, confined as a provisioner is, and told what the state holds.

use std::collections::BTreeMap;
use std::env;
use std::process::Command;

use regex::regex;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::{Printed, State};
use tfcorner_model::permission::{Permission, Request};
use tfcorner_model::scenario::{Invocation, Script};
use tfcorner_proto::value::{Type, Value};

use super::launch::Run;
use crate::commands::{self, OUTPUT_PREFIX, OUTPUTS_VARIABLE, STATE_VARIABLE};
use crate::confine::{self, Grants};
use crate::drive::step_context::StepContext;
use crate::drive::{blame, engine_command};
use crate::halt::Halt;
use crate::process::{self, End, Limits, Output};
use crate::workspace::NETWORK_VARIABLES;

const SHELL: &str = "/bin/sh";
/// A longer output is only in the file, since systems limit the size of an environment.
const LONGEST_VARIABLE: usize = 16 << 10;

impl Run<'_> {
    pub fn script(&mut self, Script { invocation, pass_env }: &Script) -> Result<(), Halt> {
        let StepContext { scenario, step, workspace, timeout, cancellation, .. } = *self.context;
        let request = Request::new(Permission::Scripts, &step.at);
        scenario.permit([&request].into_iter()).map_err(|problems| Halt::scenario(problems.message()))?;
        let (grants, Invocation { args, stdin, env, .. }) = (Grants::of_script(&scenario.allow), invocation);
        let network = if grants.network { &NETWORK_VARIABLES[..] } else { &[] };
        let passed = ["PATH"].iter().chain(network).copied().chain(pass_env.iter().map(String::as_str));
        let state = self.read_state()?.unwrap_or_default();

        // The shell finds the program, and so says in one way that it cannot.
        let mut command = Command::new(SHELL);
        command
            .args(["-c", "exec \"$@\"", "sh"])
            .args(args)
            .current_dir(workspace.cwd())
            .env_clear()
            .env("HOME", workspace.private("home"))
            .env("TMPDIR", workspace.sockets())
            .env("TZ", "UTC")
            .envs(passed.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs(self.describe(&state)?)
            .envs(env);
        let cannot_run = |error| Halt::io(&format!("cannot run the script of step `{}`", step.name), &error);
        let mut sandbox = None;
        if process::can_confine() {
            let sandbox = sandbox.insert(confine::sandbox_for(SHELL.as_ref()).map_err(cannot_run)?);
            grants.widen(sandbox, &workspace.directories());
        }
        let restrictions = engine_command::restrictions(self.context, sandbox.as_ref());
        let limits = Limits { restrictions, ..Limits::new(timeout, cancellation) };
        let output = process::run(&mut command, stdin.as_bytes(), &limits).map_err(cannot_run)?;
        let exit_code = output.code();
        let Output { end, stdout, stderr } = output;
        let (stdout, stderr) = (workspace.without_paths(stdout), workspace.without_paths(stderr));
        match end {
            End::Interrupted => return Err(Halt::Interrupted),
            End::TimedOut => self.seen.timeout = Some(Phase::Command),
            End::Reached(limit) => self.seen.limit = Some((limit, Phase::Command)),
            End::Exited(_) => {
                blame::denial(self.context, sandbox.as_ref(), &[], &[&stderr])?;
                if let Some(line) = unrun_command(&stderr) {
                    return Err(Halt::surroundings(format!(
                        "the script of step `{}` could not run: {line}",
                        step.name
                    )));
                }
            }
        }
        self.seen.text = Some([&*stdout, &stderr].concat());
        self.seen.log.clone_from(&stdout);
        self.seen.command = Some(Printed { exit_code, stdout, stderr });
        Ok(())
    }

    /// Writes the files that hold the state's objects and outputs, and gives the variables that tell a script of them.
    fn describe(&self, state: &State) -> Result<Vec<(String, String)>, Halt> {
        let resources = state.resources.iter().map(|(address, it)| (address.clone(), it.value.value.clone()));
        let outputs: BTreeMap<_, _> = state.outputs.iter().map(|(name, it)| (name.clone(), it.value.clone())).collect();
        let as_variable = |(name, value): (&String, &Value)| {
            let text = value.convert(&Type::String).ok()?.as_str()?.to_owned();
            (text.len() <= LONGEST_VARIABLE && !text.contains('\0')).then(|| (format!("{OUTPUT_PREFIX}{name}"), text))
        };
        let mut variables: Vec<_> = outputs.iter().filter_map(as_variable).collect();
        for (variable, name, values) in
            [(STATE_VARIABLE, "state.json", resources.collect()), (OUTPUTS_VARIABLE, "outputs.json", outputs)]
        {
            let path = self.context.workspace.private(name);
            self.context.workspace.write(&path, commands::variables(&values).map_err(Halt::scenario)?)?;
            variables.push((variable.to_owned(), path.display().to_string()));
        }
        Ok(variables)
    }
}

/// The line in which a shell says that it could not run a command. Under `!`, in a pipe or where a failure is expected,
/// the script would otherwise pass without having looked.
fn unrun_command(stderr: &str) -> Option<&str> {
    let complaint = regex!(
        r"(?m)^\S+: (?:(?:line )?\d+: )?(?:(?:exec: )?[^:\n]+: command not found|exec: [^:\n]+: .*)$|^\S+: (?:line )?\d+: (?:[^:\n]+: (?:not found|parameter not set|unbound variable)|[Ss]yntax error.*)$"
    );
    complaint.find(stderr).map(|line| line.as_str())
}

#[cfg(test)]
mod tests {
    use super::unrun_command;

    #[test]
    fn a_shells_complaint_is_told_from_a_programs() {
        for line in [
            "sh: 1: jq: not found",
            "sh: line 2: jq: command not found",
            "/bin/sh: jq: command not found",
            "./check.sh: 4: NAME: parameter not set",
            "sh: 1: exec: ./check.sh: Permission denied",
            "sh: 3: Syntax error: end of file unexpected",
        ] {
            assert_eq!(unrun_command(&format!("a\n{line}\n")), Some(line));
        }
        assert_eq!(unrun_command("error: bucket: not found\ncat: a: No such file or directory"), None);
    }
}
