//! Runs many variants of one block side by side, since launches take most of a case's time.
//!
//! This can only pass a variant. One that fails here, or might be why the others did, is left to run alone.

use tfcorner_exec::{Execution, scratch};
use tfcorner_model::diagnostic::{Diagnostic, Phase};
use tfcorner_model::observation::{Action, Observation};
use tfcorner_model::results::Verdict;

use super::item::Item;
use super::observer::Observer;
use super::root_module::address;
use super::target::{Target, is_instance_of};
use super::variant::{Steps, Variant, renamed};

/// How many variants share a configuration, at most.
pub const BATCH: usize = 24;
/// Fewer than these are as quick to run alone.
const FEWEST: usize = 3;
/// The step that stands for the plan after the last apply.
const REPLAN: &str = "replan";

/// A variant, and the number by which the caller knows it.
type Member<'a> = (usize, &'a Variant);

/// The numbers of those variants that pass. All must have the same steps.
pub fn passing(observer: Observer, target: &Target, members: &[Member]) -> Vec<usize> {
    // A refusal in the second step of an update would come after all objects have been made for nothing.
    let is_update = members.first().is_some_and(|(_, variant)| variant.steps == Steps::Update);
    let accepted = if is_update { sift(observer, target, members, only_plan_last) } else { members.to_vec() };
    sift(observer, target, &accepted, plan_apart).into_iter().map(|(number, _)| number).collect()
}

/// Makes the second of two applies a plan, and leaves out the first.
fn only_plan_last(steps: &mut Vec<Item>) {
    let (Some(last), Some(first)) = (steps.pop(), steps.pop()) else { return };
    steps.push(first.with(&[], "variables", last.get("variables").cloned()).with(&[], "settles", []).named("plan"));
}

/// Makes the plan after the last apply a step of its own, so that it runs even if some objects have failed.
fn plan_apart(steps: &mut Vec<Item>) {
    let Some(last) = steps.pop_if(|last| last.key == "apply") else { return };
    steps.push(last.with(&[], "settles", [Item::text("false").named("settles")]));
    steps.push(Item::block("plan", &[REPLAN], last.get("variables").cloned()));
}

/// The members against which nothing shows, in steps that `edit` has changed.
fn sift<'a>(observer: Observer, target: &Target, members: &[Member<'a>], edit: fn(&mut Vec<Item>)) -> Vec<Member<'a>> {
    if members.len() < FEWEST {
        return Vec::new();
    }
    let blocks: Vec<_> =
        members.iter().map(|(number, it)| renamed(&it.block, &format!("probe_{number}_of_batch"))).collect();
    let first = Variant { block: blocks[0].clone(), steps: members[0].1.steps };
    let mut files = first.files_with(observer.base, target, &blocks[1..]);
    edit(&mut files.items);
    let execution = observer.try_files(files, &observer.options()).map(|trial| trial.execution);
    if let Ok(Execution { has_leftovers: true, details, .. }) = &execution {
        // They live in the state alone.
        details.kept.iter().for_each(|dir| scratch::discard_kept(dir.as_ref()));
    }
    let Ok(Execution { verdict: Verdict::Pass, observations, .. }) = execution else { return Vec::new() };

    // An error in the last apply stops no other object. Any other error leaves them all untried.
    let last_apply = observations.iter().position(|(name, _)| name == REPLAN).and_then(|at| at.checked_sub(1));
    let is_contained = |at, seen: &Observation| {
        let is_of_member = |error| blocks.iter().any(|block| is_about(error, &address(block)));
        let is_local = |error| is_of_member(error) && error.phase == Phase::Apply;
        Some(at) == last_apply && !seen.died() && seen.errors().all(is_local)
    };
    let stop = observations.iter().enumerate().position(|(at, (_, seen))| seen.failed() && !is_contained(at, seen));
    let telling = &observations[..stop.map_or(observations.len(), |at| at + 1)];
    let clear = members.iter().zip(&blocks).filter(|(_, block)| !is_blamed(telling, &address(block)));
    let clear: Vec<_> = clear.map(|(member, _)| *member).collect();
    if stop.is_none() {
        clear
    } else if clear.len() < members.len() {
        sift(observer, target, &clear, edit)
    } else {
        members.chunks(members.len().div_ceil(4)).flat_map(|part| sift(observer, target, part, edit)).collect()
    }
}

fn is_blamed(observations: &[(String, Observation)], block: &str) -> bool {
    let mut errors = observations.iter().flat_map(|(_, seen)| seen.errors());
    let replans = observations.iter().filter(|(name, _)| name == REPLAN).flat_map(|(_, seen)| &seen.plan);
    let mut unsettled = replans.flat_map(|plan| &plan.resources).filter(|(_, change)| change.action != Action::NoOp);
    errors.any(|error| is_about(error, block)) || unsettled.any(|(address, _)| is_instance_of(address, block))
}

/// The engine's complaints of a provider have the address only in their text.
fn is_about(error: &Diagnostic, block: &str) -> bool {
    match &error.address {
        Some(address) => is_instance_of(address, block),
        None => error.detail.contains(block),
    }
}
