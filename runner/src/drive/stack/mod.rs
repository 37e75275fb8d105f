//! Drives the Stacks evaluator through `terraform rpcapi`, which takes and returns the state instead of storing it.

mod bundle;
mod calls;
mod describe;
mod diagnostics;
mod server;

use std::collections::BTreeMap;
use std::fmt::Display;

use tfcorner_proto::stacks::runtime::PlanMode;
use tfcorner_proto::value::Value;

use self::calls::{Connection, Proposal, Stored};
use super::{Driver, Halt, Turn};
use crate::observe::{Observation, Plan, prose};
use crate::results::Phase;
use crate::scenario::{Mode, PlanOptions, StepKind};

/// The engines that serve Stacks, and what the others lack.
pub(super) const REQUIRES: (&str, &str) = ("terraform >= 1.13", "the `rpcapi` command, which stacks need");

#[derive(Default)]
pub(super) struct Stack {
    /// The server, from the first step that needs it until it dies or a step names another engine.
    connection: Option<Connection>,
    stored: Stored,
}

/// Why a step ended early.
enum Stop {
    /// It reported an error.
    Refused,
    Crashed(String),
    TimedOut,
    Halt(Halt),
}

impl<E: Into<Halt>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Halt(error.into())
    }
}

/// What we say when the server does something that we do not understand.
fn changed(turn: &Turn, what: impl Display) -> Halt {
    Halt::surroundings(format!(
        "`rpcapi` of {} {what}. HashiCorp does not support this interface and may have changed it; \
         it is known to work in Terraform 1.13 to 1.15",
        turn.engine.release
    ))
}

impl Driver for Stack {
    fn step(&mut self, turn: &Turn) -> Result<Observation, Halt> {
        bundle::refuse_unloadable(turn)?;
        let phase = if matches!(turn.step.kind, StepKind::Validate) { Phase::Validate } else { Phase::Plan };
        let mut run = Run { turn, phase, seen: Observation::default(), stored: &mut self.stored };
        let reusable = self.connection.take().filter(|connection| connection.engine == turn.engine.path);
        let outcome = reusable.map_or_else(|| Connection::open(turn), Ok);
        let outcome = outcome.and_then(|connection| run.carry_out(self.connection.insert(connection)));
        run.note_calls();
        match outcome {
            Ok(()) | Err(Stop::Refused) => {}
            Err(Stop::Crashed(message)) => run.note_crash(message),
            Err(Stop::TimedOut) => run.seen.timeout = Some(run.phase),
            Err(Stop::Halt(halt)) => return Err(halt),
        }
        let mut seen = run.seen;
        if seen.crash.is_some() || seen.timeout.is_some() {
            // This kills the providers that a panic leaves behind.
            self.connection = None;
        }
        if turn.step.kind.applies() {
            seen.state = Some(describe::state(turn, self.stored.described.values())?);
            seen.stored_state = turn.needs.stored_state.then(|| self.stored.contents());
        }
        Ok(seen)
    }
}

/// A step's calls, and what they have shown so far.
struct Run<'a> {
    turn: &'a Turn<'a>,
    phase: Phase,
    seen: Observation,
    stored: &'a mut Stored,
}

impl Run<'_> {
    fn carry_out(&mut self, connection: &mut Connection) -> Result<(), Stop> {
        self.call(|run, said| connection.load(run.turn, said))?;
        match &self.turn.step.kind {
            StepKind::Plan(options) => self.first_plan(connection, options).map(drop),
            StepKind::Apply { options, .. } | StepKind::Destroy(options) => self.converge(connection, options),
            // A scenario that gives a stack any other kind of step is refused when it is read.
            _ => self.call(|run, said| connection.validate(run.turn, said)),
        }
    }

    /// Plans and applies until a plan leaves nothing for later, or the rounds are used up.
    fn converge(&mut self, connection: &mut Connection, options: &PlanOptions) -> Result<(), Stop> {
        let (mut proposal, mut complete) = self.first_plan(connection, options)?;
        for round in 1.. {
            self.apply(connection, proposal)?;
            if complete {
                self.seen.rounds = Some(round);
            }
            if complete || round >= self.turn.step.stack.rounds.unwrap_or(1) {
                break;
            }
            let (next, plan) = self.plan(connection, Phase::Plan, options)?;
            (proposal, complete) = (next, plan.deferrals().next().is_none());
        }
        self.seen.applied = true;
        if self.turn.needs.replan {
            self.seen.replan = Some(self.plan(connection, Phase::Replan, options)?.1);
        }
        Ok(())
    }

    /// Makes the plan that checks see, and says whether it is complete.
    fn first_plan(&mut self, connection: &mut Connection, options: &PlanOptions) -> Result<(Proposal, bool), Stop> {
        let (proposal, plan) = self.plan(connection, Phase::Plan, options)?;
        let complete = plan.deferrals().next().is_none();
        self.seen.stored_plan = self.turn.needs.stored_plan.then(|| proposal.contents());
        self.seen.plan = Some(plan);
        Ok((proposal, complete))
    }

    fn plan(
        &mut self,
        connection: &mut Connection,
        phase: Phase,
        options: &PlanOptions,
    ) -> Result<(Proposal, Plan), Stop> {
        self.phase = phase;
        let mode = match options.mode {
            Mode::Normal => PlanMode::Normal,
            Mode::RefreshOnly => PlanMode::RefreshOnly,
            Mode::Destroy => PlanMode::Destroy,
        };
        let proposal = self.call(|run, said| connection.plan(run.turn, mode, run.stored, said))?;
        let plan = describe::plan(self.turn, &proposal.described)?;
        let drift = describe::drift(self.turn, &plan, self.stored.described.values());
        Ok((proposal, Plan { drift, refresh_only: options.mode == Mode::RefreshOnly, ..plan }))
    }

    fn apply(&mut self, connection: &mut Connection, proposal: Proposal) -> Result<(), Stop> {
        self.phase = Phase::Apply;
        let step = self.turn.step;
        // The plan holds the values of all variables but the ephemeral ones.
        let again =
            describe::needed_at_apply(&proposal.described).filter_map(|name| step.variables.get_key_value(name));
        let again: BTreeMap<String, Value> = again.map(|(name, value)| (name.clone(), value.clone())).collect();
        let variables = step.stack.apply_variables.as_ref().unwrap_or(&again);
        self.call(|run, said| connection.apply(run.turn, proposal.raw, variables, run.stored, said))
    }

    /// Makes one call, and notes what the server said and asked of providers even if the call did not end.
    fn call<T>(&mut self, call: impl FnOnce(&mut Self, &mut calls::Said) -> Result<T, Stop>) -> Result<T, Stop> {
        self.turn.hosting.begin(self.phase)?;
        let mut said = Vec::new();
        let outcome = call(self, &mut said);
        self.note_calls();
        let read = said.into_iter().map(|diagnostic| diagnostics::read(self.turn, self.phase, diagnostic));
        let mut read = read.collect::<Result<Vec<_>, _>>()?;
        // The server evaluates concurrently, so its own order changes from run to run.
        read.sort();
        let death = prose::take_provider_death(&mut read, false);
        self.seen.diagnostics.append(&mut read);
        match (outcome?, death) {
            (_, Some(message)) => Err(Stop::Crashed(message)),
            _ if self.seen.failed() => Err(Stop::Refused),
            (answer, None) => Ok(answer),
        }
    }

    fn note_calls(&mut self) {
        self.seen.calls.extend(self.turn.hosting.take_calls().into_iter().map(|call| (self.phase, call)));
    }

    fn note_crash(&mut self, message: String) {
        let message = self.turn.workspace.without_paths(message);
        self.seen.crash = Some(crate::observe::Crash { phase: self.phase, message });
    }
}
