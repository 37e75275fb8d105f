//! Drives the Stacks evaluator through `terraform rpcapi`, which takes and returns the state instead of storing it.

mod bundle;
mod calls;
mod describe;
mod diagnostics;
mod server;
mod stop;

use std::collections::BTreeMap;

use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::{Limit, Observation, Plan};
use tfcorner_model::scenario::{Mode, PlanOptions, StepKind};
use tfcorner_proto::stacks::runtime::PlanMode;
use tfcorner_proto::value::Value;

use self::calls::{Connection, Proposal, Stored};
use self::stop::Stop;
use super::step_context::StepContext;
use crate::context::POLL;
use crate::drive::{blame, limits};
use crate::halt::Halt;

#[derive(Default)]
pub(super) struct Stack {
    /// The server, from the first step that needs it until it dies or a step names another engine.
    connection: Option<Connection>,
    stored: Stored,
}

impl Stack {
    pub fn step(&mut self, context: &StepContext) -> Result<Observation, Halt> {
        bundle::refuse_unloadable(context)?;
        let phase = if matches!(context.step.kind, StepKind::Validate) { Phase::Validate } else { Phase::Plan };
        let mut run = Run { context, phase, seen: Observation::default(), stored: &mut self.stored };
        let reusable = self.connection.take().filter(|connection| connection.engine == context.engine.path);
        let outcome = reusable.map_or_else(|| Connection::open(context), Ok);
        let outcome = outcome.and_then(|connection| run.carry_out(self.connection.insert(connection)));
        run.note_calls();
        match outcome {
            Ok(()) | Err(Stop::Refused) => {}
            Err(Stop::Crashed(message)) => {
                blame::surroundings(context, &[], &message, None)?;
                run.seen.crash =
                    Some(blame::engine_crash(context, run.phase, &context.workspace.without_paths(message))?);
            }
            Err(Stop::ProviderDied(crash)) => run.seen.crash = Some(crash),
            Err(Stop::TimedOut) => run.seen.timeout = Some(run.phase),
            Err(Stop::Reached(limit)) => run.seen.limit = Some((limit, run.phase)),
            Err(Stop::Halt(halt)) => return Err(halt),
        }
        let mut seen = run.seen;
        if seen.died() {
            // This kills the providers that a panic leaves behind.
            self.connection = None;
        }
        if context.step.kind.applies() {
            seen.state = Some(describe::state(context, self.stored.described.values())?);
            seen.stored_state = context.needs.stored_state.then(|| self.stored.contents());
        }
        Ok(seen)
    }
}

/// A step's calls, and what they have shown so far.
struct Run<'a> {
    context: &'a StepContext<'a>,
    phase: Phase,
    seen: Observation,
    stored: &'a mut Stored,
}

impl Run<'_> {
    fn carry_out(&mut self, connection: &mut Connection) -> Result<(), Stop> {
        self.call(|run, diagnostics| connection.load(run.context, diagnostics))?;
        match &self.context.step.kind {
            StepKind::Plan(options) => self.first_plan(connection, options).map(drop),
            StepKind::Apply { options, .. } | StepKind::Destroy(options) => self.converge(connection, options),
            // A scenario that gives a stack any other kind of step is refused when it is read.
            _ => self.call(|run, diagnostics| connection.validate(run.context, diagnostics)),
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
            if complete || round >= self.context.step.stack.rounds.unwrap_or(1) {
                break;
            }
            let (next, plan) = self.plan(connection, Phase::Plan, options)?;
            (proposal, complete) = (next, plan.deferrals().next().is_none());
        }
        self.seen.applied = true;
        if self.context.needs.replan {
            self.seen.replan = Some(self.plan(connection, Phase::Replan, options)?.1);
        }
        Ok(())
    }

    /// Makes the plan that checks see, and says whether it is complete.
    fn first_plan(&mut self, connection: &mut Connection, options: &PlanOptions) -> Result<(Proposal, bool), Stop> {
        let (proposal, plan) = self.plan(connection, Phase::Plan, options)?;
        let complete = plan.deferrals().next().is_none();
        self.seen.stored_plan = self.context.needs.stored_plan.then(|| proposal.contents());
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
        let proposal = self.call(|run, diagnostics| connection.plan(run.context, mode, run.stored, diagnostics))?;
        let plan = describe::plan(self.context, &proposal.described)?;
        let drift = describe::drift(self.context, &plan, self.stored.described.values());
        Ok((proposal, Plan { drift, refresh_only: options.mode == Mode::RefreshOnly, ..plan }))
    }

    fn apply(&mut self, connection: &mut Connection, proposal: Proposal) -> Result<(), Stop> {
        self.phase = Phase::Apply;
        let step = self.context.step;
        // The plan holds the values of all variables but the ephemeral ones.
        let again =
            describe::needed_at_apply(&proposal.described).filter_map(|name| step.variables.get_key_value(name));
        let again: BTreeMap<String, Value> = again.map(|(name, value)| (name.clone(), value.clone())).collect();
        let variables = step.stack.apply_variables.as_ref().unwrap_or(&again);
        self.call(|run, diagnostics| connection.apply(run.context, proposal.raw, variables, run.stored, diagnostics))
    }

    /// Makes one call, and notes what the server said and asked of providers even if the call did not end.
    fn call<T>(&mut self, call: impl FnOnce(&mut Self, &mut calls::Diagnostics) -> Result<T, Stop>) -> Result<T, Stop> {
        self.context.providers.begin(self.phase)?;
        let mut diagnostics = Vec::new();
        let outcome = call(self, &mut diagnostics);
        self.note_calls();
        let read = diagnostics.into_iter().map(|diagnostic| diagnostics::read(self.context, self.phase, diagnostic));
        let mut read = read.collect::<Result<Vec<_>, _>>()?;
        // The server evaluates concurrently, so its own order changes from run to run.
        read.sort();
        let last_words = if self.context.providers.take_death() {
            self.context.providers.retire(POLL).or(Some(String::new()))
        } else {
            None
        };
        if self.context.providers.any_is_confined() && last_words.as_deref().is_some_and(limits::lacked_memory) {
            return Err(Stop::Reached(Limit::Memory));
        } else if let Some(limit) = limits::of_files(self.context.workspace, read.iter().map(|it| &*it.detail)) {
            return Err(Stop::Reached(limit));
        } else if !read.is_empty() {
            blame::denial(self.context, server::command(self.context)?.sandbox.as_ref(), &read, &[])?;
        }
        blame::surroundings(self.context, &read, "", last_words.as_deref())?;
        let death = last_words.map(|words| blame::provider_crash(self.phase, &mut read, &words));
        self.seen.diagnostics.append(&mut read);
        match (outcome?, death) {
            (_, Some(crash)) => Err(Stop::ProviderDied(crash)),
            _ if self.seen.failed() => Err(Stop::Refused),
            (answer, None) => Ok(answer),
        }
    }

    fn note_calls(&mut self) {
        self.seen.calls.extend(self.context.providers.take_calls().into_iter().map(|call| (self.phase, call)));
    }
}
