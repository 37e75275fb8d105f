//! Runs many histories at once. Launches are the cost, so the graphs that have one operation in a step share its launches.
//!
//! Each step is a case of its own, which starts from the states that the graphs have come to. So a graph that makes a
//! plan fail can be taken out, and the others go on from where they are.

use tfcorner_model::diagnostic::{Diagnostic, Phase};
use tfcorner_model::observation::Observation;

use super::model::Step;
use super::observe::observe;
use super::oracles::{self, Fault, Outcome};
use super::state::State;
use super::write::{Names, PLANTED, Part, apply_block, configuration, providers, starting_state};
use crate::exit::Fatal;
use crate::hunt::lab::Lab;

/// How far one history has come.
pub struct Probe<'a> {
    steps: &'a [Step],
    names: Names,
    /// `None` once it cannot go on.
    state: Option<State>,
    /// The last step that was judged.
    pub judged: usize,
    /// What was wrong with that step.
    pub faults: Vec<Fault>,
}

/// Runs each history up to its first fault. `replans` says whether to see if applies settle.
pub fn run<'a>(lab: &Lab, histories: &'a [Vec<Step>], replans: bool) -> Result<Vec<Probe<'a>>, Fatal> {
    let start = |(position, steps): (usize, &'a Vec<Step>)| {
        let names = Names::in_batch(position);
        Probe { state: Some(starting_state(&steps[0], &names)), steps, names, judged: 0, faults: Vec::new() }
    };
    let mut probes: Vec<_> = histories.iter().enumerate().map(start).collect();
    for number in 1..histories.iter().map(Vec::len).max().unwrap_or(0) {
        let mut waiting: Vec<_> =
            probes.iter_mut().filter(|it| it.state.is_some() && number < it.steps.len()).collect();
        while let Some(operation) = waiting.first().map(|probe| probe.steps[number].operation()) {
            let group = waiting.extract_if(.., |probe| probe.steps[number].operation() == operation).collect();
            Launch { lab, number, replans: replans && operation.must_settle() }.judge(group)?;
        }
    }
    Ok(probes)
}

#[derive(Clone, Copy)]
struct Launch<'a> {
    lab: &'a Lab<'a>,
    /// Of the step.
    number: usize,
    replans: bool,
}

impl Launch<'_> {
    fn judge(self, mut group: Vec<&mut Probe>) -> Result<(), Fatal> {
        while !group.is_empty() {
            let seen = self.observe(&group)?;
            let after = State::read_to_go_on(seen.stored_state.as_deref(), self.number);
            // On a busy machine a timeout proves nothing, and to find whose it is would take many more.
            if seen.timeout.is_some() || seen.limit.is_some() {
                group.iter_mut().for_each(|probe| probe.state = None);
                break;
            }
            let is_owned = |error: &Diagnostic| group.iter().any(|probe| probe.names.occur_in_diagnostic(error));
            let is_unclear = seen.crash.is_some() || seen.errors().any(|it| it.summary != PLANTED && !is_owned(it));
            if is_unclear && group.len() > 1 {
                let half = group.split_off(group.len() / 2);
                self.judge(half)?;
                continue;
            }
            let stored = State::read(seen.stored_state.as_deref()).unwrap_or_default();
            let plan_failed = seen.errors().any(|error| error.phase == Phase::Plan);
            group.retain_mut(|probe| {
                let is_blamed = seen.errors().any(|error| probe.names.occur_in_diagnostic(error));
                let must_wait = plan_failed && !is_blamed && !is_unclear;
                if !must_wait {
                    self.conclude(probe, &seen, &stored, after.as_ref(), is_unclear);
                }
                must_wait
            });
        }
        Ok(())
    }

    /// `owns_all` is for a graph that was alone in a launch, and so answers for what names nothing of it.
    fn conclude(self, probe: &mut Probe, seen: &Observation, stored: &State, next: Option<&State>, owns_all: bool) {
        let own = |state: &State| state.part(|name| probe.names.occur_in(name));
        let everything = Names::alone(false);
        let part = Part { step: &probe.steps[self.number], names: if owns_all { &everything } else { &probe.names } };
        let outcome = Outcome::new(part, seen, &probe.state.take().unwrap_or_default(), &own(stored));
        (probe.judged, probe.faults) = (self.number, oracles::faults(&outcome));
        if probe.faults.is_empty() && !outcome.has_engine_error() {
            probe.state = next.map(own);
        }
    }

    fn observe(self, group: &[&mut Probe]) -> Result<Observation, Fatal> {
        let parts: Vec<_> = group.iter().map(|it| Part { step: &it.steps[self.number], names: &it.names }).collect();
        let files = parts.iter().flat_map(|part| configuration(part.step, part.names)).collect();
        let state = State::file(group.iter().filter_map(|probe| probe.state.as_ref()));
        let providers = providers(group.iter().flat_map(|probe| probe.steps), false);
        let step = apply_block("step", None, &parts, self.replans);
        let seen = observe(self.lab, providers, vec![step], &files, Some(state))?;
        Ok(seen.into_iter().next().unwrap_or_default())
    }
}
