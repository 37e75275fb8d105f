//! Finds in an observation the value that a key speaks of. What is not there is an error, never a null.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tfcorner_proto::value::{Marked, Type, Value};

use crate::observe::{Action, Change, Observation, Plan, State, address};
use crate::suggest;

/// An observation, or only its second plan.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub seen: &'a Observation,
    pub replan: bool,
}

pub(super) type Found<'a> = Result<Cow<'a, Marked>, String>;

impl<'a> View<'a> {
    pub fn plan(self) -> Result<&'a Plan, String> {
        let (plan, missing) = match self.replan {
            true => (&self.seen.replan, "the step did not get as far as its second plan"),
            false => (&self.seen.plan, "the step made no plan"),
        };
        plan.as_ref().ok_or_else(|| missing.to_owned())
    }

    pub fn state(self) -> Result<&'a State, String> {
        self.seen
            .state
            .as_ref()
            .filter(|_| !self.replan)
            .ok_or_else(|| "the step left no state that can be read".to_owned())
    }
}

fn made<'a>(value: impl Into<Value>) -> Found<'a> {
    Ok(Cow::Owned(value.into().into()))
}

pub(super) fn optional(text: Option<&str>) -> Value {
    text.map_or(Value::Null(Type::String), Value::from)
}

pub(super) fn count(count: usize) -> Value {
    Value::from(i64::try_from(count).unwrap_or(i64::MAX))
}

fn strings(all: &[String]) -> Value {
    Value::List(Type::String, all.iter().map(|text| text.as_str().into()).collect())
}

fn entry<'a, T>(all: &'a BTreeMap<String, T>, name: &str, lacks: &str) -> Result<&'a T, String> {
    all.get(name).ok_or_else(|| format!("{lacks} `{name}`; {}", suggest::advice(name, all.keys().map(String::as_str))))
}

fn of_change<'a>(change: &'a Change, key: &str) -> Found<'a> {
    match key {
        "prior" => Ok(Cow::Borrowed(&change.before)),
        "planned" => Ok(Cow::Borrowed(&change.after)),
        "reason" => made(optional(change.reason.as_deref())),
        "moved_from" => made(optional(change.moved_from.as_deref())),
        "importing" => made(change.importing),
        "replace_paths" => {
            made(Value::set(Type::String, change.replace_paths.iter().map(|path| path.to_string().into())))
        }
        _ => made(change.action.name()),
    }
}

pub(super) fn resource_change<'a>(view: View<'a>, address: &str, key: &str) -> Found<'a> {
    of_change(entry(&view.plan()?.resources, address, "the plan has no resource")?, key)
}

pub(super) fn output_change<'a>(view: View<'a>, name: &str, key: &str) -> Found<'a> {
    of_change(entry(&view.plan()?.outputs, name, "the plan has no output")?, key)
}

pub(super) fn drift<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    let plan = view.plan()?;
    // A refresh-only plan lists no resources, so there it is the state that shows whether one exists.
    let is_stored = view.state().is_ok_and(|state| state.resources.contains_key(address));
    match plan.drift.get(address) {
        Some(change) => made(change.action.name()),
        None if is_stored => made(Action::NoOp.name()),
        None => entry(&plan.resources, address, "the plan has no resource").and(made(Action::NoOp.name())),
    }
}

pub(super) fn instance<'a>(view: View<'a>, address: &str, key: &str) -> Found<'a> {
    let instance = entry(&view.state()?.resources, address, "the state has no resource")?;
    match key {
        "identity" => Ok(Cow::Borrowed(&instance.identity)),
        "tainted" => made(instance.tainted),
        _ => Ok(Cow::Borrowed(&instance.value)),
    }
}

/// The resource as the step left it.
pub(super) fn resource<'a>(view: View<'a>, address: &str) -> Found<'a> {
    if view.state().is_ok() { instance(view, address, "applied") } else { resource_change(view, address, "planned") }
}

pub(super) fn deposed<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    let (resources, prefix) = (&view.state()?.resources, address::deposed_prefix(address));
    match address::starting_with(resources, &prefix).count() {
        0 => entry(resources, address, "the state has no resource").and(made(0)),
        found => made(count(found)),
    }
}

/// The address of something with `count` or `for_each` stands for all its instances, and a module's for all in it.
fn covers(address: &str, key: &str) -> bool {
    key.strip_prefix(address).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.', ' ']))
}

pub(super) fn resource_absent<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    made(!match view.state() {
        Ok(state) => address::starting_with(&state.resources, address).any(|key| covers(address, key)),
        Err(_) => address::starting_with(&view.plan()?.resources, address).any(|key| covers(address, key)),
    })
}

/// The output as the step left it.
pub(super) fn output<'a>(view: View<'a>, name: &str, key: &str) -> Found<'a> {
    let state = match view.state() {
        Err(_) if key != "applied" => return output_change(view, name, "planned"),
        state => state?,
    };
    // A null output is never stored, so only the plan shows that it is declared.
    let planned = view.plan().ok().and_then(|plan| plan.outputs.get(name));
    match planned
        .filter(|change| view.seen.applied && change.action != Action::Delete && !state.outputs.contains_key(name))
    {
        Some(Change { after, .. }) if after.value.is_null() => Ok(Cow::Borrowed(after)),
        Some(Change { after, .. }) => {
            Ok(Cow::Owned(Marked { value: Value::Null(after.value.ty()), sensitive: after.sensitive.clone() }))
        }
        None => entry(&state.outputs, name, "the state has no output").map(Cow::Borrowed),
    }
}

pub(super) fn output_absent<'a>(view: View<'a>, name: &str, key: &str) -> Found<'a> {
    view.state().map(drop).or(view.plan().map(drop))?;
    made(output(view, name, key).is_err())
}

pub(super) fn plan_empty<'a>(view: View<'a>, _: &str, _: &str) -> Found<'a> {
    made(view.plan()?.work().is_empty())
}

pub(super) fn change_count<'a>(view: View<'a>, _: &str, key: &str) -> Found<'a> {
    let counts = |change: &&Change| match key {
        "total" => change.action != Action::NoOp,
        "replace" => change.action.is_replace(),
        _ => change.action.name() == key,
    };
    made(count(view.plan()?.resources.values().filter(counts).count()))
}

pub(super) fn deferral<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    let plan = view.plan()?;
    match plan.deferred.get(address) {
        None if plan.resources.contains_key(address) => made(optional(None)),
        _ => made(*entry(&plan.deferred, address, "the plan neither holds nor defers")?),
    }
}

pub(super) fn deferral_count<'a>(view: View<'a>, _: &str, _: &str) -> Found<'a> {
    made(count(view.plan()?.deferred.len()))
}

pub(super) fn rounds<'a>(view: View<'a>, _: &str, _: &str) -> Found<'a> {
    made(count(view.seen.rounds.ok_or("the step did not converge")?))
}

pub(super) fn component_complete<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    made(*entry(&view.plan()?.components, address, "the plan has no component")?)
}

pub(super) fn component_absent<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    made(!match view.state() {
        Ok(state) => state.components.iter().any(|key| covers(address, key)),
        Err(_) => view.plan()?.components.keys().any(|key| covers(address, key)),
    })
}

pub(super) fn condition<'a>(view: View<'a>, address: &str, key: &str) -> Found<'a> {
    let conditions =
        view.state().map(|state| &state.conditions).or_else(|_| view.plan().map(|plan| &plan.conditions))?;
    let condition = entry(conditions, address, "there is no result for")?;
    if key == "status" { made(condition.status.as_str()) } else { made(strings(&condition.messages)) }
}

pub(super) fn action<'a>(view: View<'a>, address: &str, key: &str) -> Found<'a> {
    match key {
        "count" => made(count(view.seen.actions.get(address).map_or(0, |invoked| invoked.count))),
        _ => made(strings(&entry(&view.seen.actions, address, "the step did not invoke")?.progress)),
    }
}

pub(super) fn list<'a>(view: View<'a>, address: &str, _: &str) -> Found<'a> {
    entry(&view.seen.lists, address, "the query did not run").map(Cow::Borrowed)
}

pub(super) fn file<'a>(view: View<'a>, path: &str, key: &str) -> Found<'a> {
    match view.seen.files.get(path) {
        found if key == "absent" => made(found.is_none()),
        Some(text) => made(text.as_str()),
        None => Err(format!("there is no file `{path}`")),
    }
}

pub(super) fn text<'a>(view: View<'a>, _: &str, key: &str) -> Found<'a> {
    let (text, missing) = match key {
        "plan" => (&view.seen.stored_plan, "the step saved no plan"),
        "state" => (&view.seen.stored_state, "there is no state file"),
        _ => (&view.seen.text, "the step did not get as far as printing"),
    };
    made(text.as_deref().ok_or(missing)?)
}

pub(super) fn printed<'a>(view: View<'a>, _: &str, key: &str) -> Found<'a> {
    let printed = view.seen.command.as_ref().ok_or("the command did not run")?;
    match key {
        "stdout" => made(printed.stdout.as_str()),
        "stderr" => made(printed.stderr.as_str()),
        _ => made(i64::from(printed.exit_code.ok_or("a signal ended the command")?)),
    }
}
