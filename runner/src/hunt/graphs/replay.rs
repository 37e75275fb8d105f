//! Makes a scenario of a history. It has no state file: the engine itself makes the starting state, tainted and deposed
//! objects included, so no finding rests on a state that an engine could not have written.

use tfcorner_hcl::write::quoted;
use tfcorner_judge::noise::normalise;
use tfcorner_model::address::Address;
use tfcorner_model::observation::Observation;
use tfcorner_model::tree::{self, Tree};

use super::features;
use super::model::{Edit, Failure, History, Step};
use super::observe::{self, observe};
use super::oracles::{self, Fault, Outcome};
use super::state::State;
use super::write::{Block, Files, Names, PLANTED, Part, apply_block, configuration, providers, replaced, targets};
use crate::compare::Panic;
use crate::exit::Fatal;
use crate::findings::Symptom;
use crate::hunt::lab::Lab;

/// A scenario in which a fault has shown.
pub struct Replayed {
    pub fault: Fault,
    /// The line of the crash or error, if the fault is one.
    pub line: Option<String>,
    /// The text of `scenario.hcl`.
    pub steps: String,
    pub tree: Tree,
}

/// A step of the scenario.
struct Written {
    block: Block,
    /// The addresses in its options.
    selected: Vec<Address>,
}

/// Runs a history alone from an empty state. `None` if its last step does not have a fault like `wanted`.
pub fn replay(lab: &Lab, history: &History, names: &Names, wanted: &Fault) -> Result<Option<Replayed>, Fatal> {
    let Some(steps) = history.steps() else { return Ok(None) };
    let (written, files) = write(&steps, names, wanted.shows_in_replan);
    let providers = providers(&steps, names.is_built_in);
    let blocks = written.iter().map(|step| step.block.clone()).collect();
    let seen = observe(lab, providers.clone(), blocks, &files, None)?;
    let ([earlier @ .., last], true) = (&seen[..], seen.len() == written.len()) else { return Ok(None) };
    if earlier.iter().flat_map(Observation::errors).any(|error| error.summary != PLANTED) {
        return Ok(None);
    }
    let state =
        |seen: Option<&Observation>| State::read(seen.and_then(|it| it.stored_state.as_deref())).unwrap_or_default();
    let part = Part { step: &steps[history.last], names };
    let outcome = Outcome::new(part, last, &state(earlier.last()), &state(Some(last)));
    let Some(fault) = oracles::faults(&outcome).into_iter().find(|fault| fault.is_like(wanted)) else {
        return Ok(None);
    };

    let with_checks = |(at, (step, seen)): (usize, (Written, &Observation))| {
        let errors = Symptom::of(seen, &[]).map(|symptom| symptom.checks);
        let checks = errors.into_iter().chain(selecting_nothing(&step, seen).map(|check| check.to_string()));
        match at == earlier.len() {
            true => step.block.blocks([Block::new("known_bug").blocks(checks).blocks(fault.checks.clone())]),
            false => step.block.filled(Block::new("expect").blocks(checks)),
        }
    };
    let blocks = providers.into_iter().chain(written.into_iter().zip(&seen).enumerate().map(with_checks));
    let requires = features::required(history, names.is_built_in).map(|it| format!("requires = {}\n\n", quoted(it)));
    let steps = requires.unwrap_or_default() + &Block::file(&Vec::from_iter(blocks));
    let crash = last.crash.as_ref().map(|crash| Panic::of(&crash.message).line);
    let line = crash.or_else(|| outcome.engine_errors().next().map(|error| normalise::unwrapped(&error.summary)));
    Ok(Some(Replayed { fault, line, steps, tree: observe::tree(&files) }))
}

/// A step fails if an address in its options selects nothing, unless it counts the changes.
fn selecting_nothing(step: &Written, seen: &Observation) -> Option<Block> {
    let plan = seen.plan.as_ref().filter(|plan| !plan.refresh_only)?;
    let selects_nothing = step.selected.iter().any(|address| address.covered(&plan.resources).next().is_none());
    selects_nothing.then(|| Block::new("changes").key("empty", plan.work().is_empty()))
}

fn write(steps: &[Step], names: &Names, last_settles: bool) -> (Vec<Written>, Files) {
    let apply = |name: &str, dir: Option<&str>, step: &Step, settles| {
        let part = Part { step, names };
        Written { block: apply_block(name, dir, &[part], settles), selected: [targets(part), replaced(part)].concat() }
    };
    let (mut written, mut all_files, mut in_force) = (Vec::new(), Files::new(), Files::new());
    let first = usize::from(steps[0].graph.nodes.is_empty());
    let steps = &steps[first..];
    for (number, step) in steps.iter().enumerate() {
        let (name, files) = (format!("step{}", number + 1), configuration(step, names));
        let dir = (number > 0 && files != in_force).then_some(name.as_str());
        if number == 0 || dir.is_some() {
            all_files.extend(files.iter().map(|(path, text)| (tree::join(dir.unwrap_or(""), path), text.clone())));
        }
        in_force = files;
        written.push(apply(&name, dir, step, last_settles && number + 1 == steps.len()));

        let deposing = step.events.iter().flat_map(|event| match *event {
            Edit::Depose(id) => vec![Edit::Replace(id), Edit::Fail(id, Failure::Delete)],
            _ => Vec::new(),
        });
        let deposing = Step { events: deposing.collect(), ..step.clone() };
        if !deposing.events.is_empty() {
            written.push(apply("depose", None, &deposing, false));
        }
        written.extend(step.events.iter().filter_map(|event| {
            let Edit::Taint(id) = *event else { return None };
            let address = names.first_instance(&step.graph, &step.graph.path(id))?.to_string();
            let block = Block::new(format!("command \"taint_{id}\"")).list("args", ["taint", &address].map(quoted));
            Some(Written { block, selected: Vec::new() })
        }));
    }
    (written, all_files)
}
