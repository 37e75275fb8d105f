//! Finds in an observation the value that a key speaks of. What is not there is an error, never a null.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tfcorner_model::address::Address;
use tfcorner_model::check::Key;
use tfcorner_model::observation::{Action, Change, Condition, Observation, Plan, State};
use tfcorner_model::{address, suggest};
use tfcorner_proto::value::{Marked, Type, Value};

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
        match (&self.seen.state, self.replan) {
            (Some(state), false) => Ok(state),
            _ => Err("the step left no state that can be read".to_owned()),
        }
    }

    pub fn find(self, key: Key, label: &str) -> Found<'a> {
        let change = || entry(&self.plan()?.resources, label, "the plan has no resource");
        let output_change = || entry(&self.plan()?.outputs, label, "the plan has no output");
        let instance = || entry(&self.state()?.resources, label, "the state has no resource");
        let changes = |counts: &dyn Fn(Action) -> bool| {
            made(count(self.plan()?.resources.values().filter(|change| counts(change.action)).count()))
        };
        let text = |text: &Option<String>, missing: &str| made(text.as_deref().ok_or(missing)?);
        let printed = || self.seen.command.as_ref().ok_or("the command did not run");
        match key {
            Key::Action => made(change()?.action.name()),
            Key::Reason => made(optional(change()?.reason.as_deref())),
            Key::ReplacePaths => {
                made(Value::set(Type::String, change()?.replace_paths.iter().map(|it| it.to_string().into())))
            }
            Key::MovedFrom => made(optional(change()?.moved_from.as_deref())),
            Key::Importing => made(change()?.importing),
            Key::Prior => Ok(Cow::Borrowed(&change()?.before)),
            Key::Planned => Ok(Cow::Borrowed(&change()?.after)),
            Key::Drift => self.drift(label),
            Key::Deferred => self.deferral(label),
            Key::Applied => Ok(Cow::Borrowed(&instance()?.value)),
            Key::Identity => Ok(Cow::Borrowed(&instance()?.identity)),
            Key::Tainted => made(instance()?.tainted),
            Key::Deposed => {
                match address::starting_with(&self.state()?.resources, &address::deposed_prefix(label)).count() {
                    0 => instance().and(made(0)),
                    found => made(count(found)),
                }
            }
            Key::ResourceAbsent => made(!self.has_resource(&label.parse()?)?),
            Key::OutputAction => made(output_change()?.action.name()),
            Key::OutputPlanned => Ok(Cow::Borrowed(&output_change()?.after)),
            Key::OutputApplied => self.state().and(self.output(label)),
            Key::OutputType => self.output(label),
            Key::OutputAbsent => {
                self.state().map(drop).or(self.plan().map(drop)).and(made(self.output(label).is_err()))
            }
            Key::PlanEmpty => made(self.plan()?.work().is_empty()),
            Key::TotalChanges => changes(&|action| action != Action::NoOp),
            Key::Replacements => changes(&Action::is_replace),
            Key::Changes(counted) => changes(&|action| action == counted),
            Key::Deferrals => made(count(self.plan()?.deferred.len())),
            Key::ComponentComplete => made(*entry(&self.plan()?.components, label, "the plan has no component")?),
            Key::ComponentAbsent => made(!self.has_component(&label.parse()?)?),
            Key::Rounds => made(count(self.seen.rounds.ok_or("the step did not converge")?)),
            Key::CheckStatus => made(self.condition(label)?.status.as_str()),
            Key::CheckMessages => made(strings(&self.condition(label)?.messages)),
            Key::ActionCount => {
                made(count(label.parse::<Address>()?.covered(&self.seen.actions).map(|it| it.count).sum()))
            }
            Key::ActionProgress => {
                made(strings(&entry(&self.seen.actions, label, "the step did not invoke")?.progress))
            }
            Key::ListResults => entry(&self.seen.lists, label, "the query did not run").map(Cow::Borrowed),
            Key::FileContent => match self.seen.files.get(label) {
                Some(Some(text)) => made(text.as_str()),
                Some(None) => Err("it is a directory, and not a file".to_owned()),
                None => Err(format!("there is no file `{label}`")),
            },
            Key::FileAbsent => made(!self.seen.files.contains_key(label)),
            Key::StoredPlan => text(&self.seen.stored_plan, "the step saved no plan"),
            Key::StoredState => text(&self.seen.stored_state, "there is no state file"),
            Key::Text => text(&self.seen.text, "the step did not get as far as printing"),
            Key::ExitCode => made(i64::from(printed()?.exit_code.ok_or("a signal ended the command")?)),
            Key::Stdout => made(printed()?.stdout.as_str()),
            Key::Stderr => made(printed()?.stderr.as_str()),
        }
    }

    /// Whether what [`Self::find`] gives was read without its schema.
    pub fn is_approximate(self, key: Key, label: &str) -> bool {
        let (plan, state) = (self.plan().ok(), self.state().ok());
        let planned_output = || plan.and_then(|plan| plan.outputs.get(label)).is_some_and(|it| it.approximate);
        match key {
            Key::Prior | Key::Planned => {
                plan.and_then(|plan| plan.resources.get(label)).is_some_and(|it| it.approximate)
            }
            Key::Applied | Key::Identity => {
                state.and_then(|state| state.resources.get(label)).is_some_and(|it| it.approximate)
            }
            Key::OutputPlanned => planned_output(),
            // A state keeps the type of each output that it holds.
            Key::OutputApplied | Key::OutputType => {
                !state.is_some_and(|state| state.outputs.contains_key(label)) && planned_output()
            }
            _ => false,
        }
    }

    /// The resource as the step left it.
    pub fn resource(self, address: &str) -> Found<'a> {
        self.find(if self.state().is_ok() { Key::Applied } else { Key::Planned }, address)
    }

    /// The output as the step left it.
    pub fn output(self, name: &str) -> Found<'a> {
        let Ok(state) = self.state() else { return self.find(Key::OutputPlanned, name) };
        // A null output is never stored, so only the plan shows that it is declared.
        let planned = self.plan().ok().and_then(|plan| plan.outputs.get(name));
        match planned {
            Some(Change { after, action, .. })
                if self.seen.applied && *action != Action::Delete && !state.outputs.contains_key(name) =>
            {
                Ok(Cow::Owned(Marked { value: Value::Null(after.value.ty()), sensitive: after.sensitive.clone() }))
            }
            _ => entry(&state.outputs, name, "the state has no output").map(Cow::Borrowed),
        }
    }

    fn drift(self, address: &str) -> Found<'a> {
        let plan = self.plan()?;
        // A refresh-only plan lists no resources, so there it is the state that shows whether one exists.
        let is_stored = self.state().is_ok_and(|state| state.resources.contains_key(address));
        match plan.drift.get(address) {
            Some(change) => made(change.action.name()),
            None if is_stored => made(Action::NoOp.name()),
            None => entry(&plan.resources, address, "the plan has no resource").and(made(Action::NoOp.name())),
        }
    }

    fn deferral(self, address: &str) -> Found<'a> {
        let plan = self.plan()?;
        match plan.deferred.get(address) {
            None if plan.resources.contains_key(address) => made(optional(None)),
            _ => made(*entry(&plan.deferred, address, "the plan neither holds nor defers")?),
        }
    }

    fn has_resource(self, address: &Address) -> Result<bool, String> {
        Ok(match self.state() {
            Ok(state) => address.covered(&state.resources).next().is_some(),
            Err(_) => address.covered(&self.plan()?.resources).next().is_some(),
        })
    }

    fn has_component(self, address: &Address) -> Result<bool, String> {
        let is_covered = |component: &String| component.parse().is_ok_and(|component| address.covers(&component));
        Ok(match self.state() {
            Ok(state) => state.components.iter().any(is_covered),
            Err(_) => self.plan()?.components.keys().any(is_covered),
        })
    }

    fn condition(self, address: &str) -> Result<&'a Condition, String> {
        let conditions = self.state().map(|it| &it.conditions).or_else(|_| self.plan().map(|it| &it.conditions))?;
        entry(conditions, address, "there is no result for")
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

/// What a plan would do, for a failure to show.
pub(super) fn work(plan: &Plan) -> String {
    const SHOWN: usize = 20;
    let mut lines = plan.work();
    if lines.len() > SHOWN {
        lines[SHOWN] = format!("and {} more", lines.len() - SHOWN);
        lines.truncate(SHOWN + 1);
    }
    lines.join("\n")
}
