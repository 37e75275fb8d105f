//! The inputs of a step that are built from what earlier steps showed.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Marked, Path, Type, Value};

use crate::observation::Observation;
use crate::problem::Problem;
use crate::source::Span;
use crate::suggest;

/// Where in a step a derived value goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The variable with this name.
    Variable(String),
    /// The id of an import.
    Id,
    /// The identity of an import.
    Identity,
    /// The environment variable with this name, of a `script` or a `command`.
    Env(String),
}

/// An expression that may call `from`.
#[derive(Clone, Debug)]
pub enum Derived {
    /// A part that does not.
    Written(Value),
    /// A call.
    From(Earlier),
    /// A template, and its pieces.
    Text(Span, Vec<Derived>),
    /// `[...]`.
    Sequence(Vec<Derived>),
    /// `{...}`.
    Mapping(BTreeMap<String, Derived>),
}

/// A call of `from`.
#[derive(Clone, Debug)]
pub struct Earlier {
    /// The name of a step.
    pub step: String,
    /// What to take of it.
    pub shown: Shown,
    /// The part of that; empty for the whole.
    pub path: Path,
    /// The call.
    pub at: Span,
}

/// What `from` can take of a step.
#[derive(Clone, Debug)]
pub enum Shown {
    /// The resource instance with this address.
    Resource(String),
    /// The output with this name.
    Output(String),
    /// What a `script` or a `command` printed, without its last line ends.
    Stdout,
}

impl Derived {
    /// Its calls of `from`.
    pub fn calls(&self) -> Vec<&Earlier> {
        match self {
            Self::Written(_) => Vec::new(),
            Self::From(earlier) => vec![earlier],
            Self::Text(_, parts) | Self::Sequence(parts) => parts.iter().flat_map(Self::calls).collect(),
            Self::Mapping(entries) => entries.values().flat_map(Self::calls).collect(),
        }
    }

    /// Its value, given what the steps so far have shown, by their names.
    pub fn value(&self, seen: &[(String, Observation)]) -> Result<Value, Problem> {
        match self {
            Self::Written(value) => Ok(value.clone()),
            Self::From(earlier) => earlier.value(seen).map_err(|why| earlier.at.problem(why)),
            Self::Text(at, pieces) => {
                let text = |piece: &Self| {
                    let value = piece.value(seen)?.convert(&Type::String).ok();
                    let at = piece.calls().first().map_or(at, |call| &call.at);
                    let problem = || at.problem("this is null or a collection, so it cannot be a part of a string");
                    value.as_ref().and_then(Value::as_str).map(str::to_owned).ok_or_else(problem)
                };
                pieces.iter().map(text).collect::<Result<String, _>>().map(Value::from)
            }
            Self::Sequence(parts) => parts.iter().map(|it| it.value(seen)).collect::<Result<_, _>>().map(Value::Tuple),
            Self::Mapping(entries) => {
                let entries = entries.iter().map(|(key, it)| Ok((key.clone(), it.value(seen)?)));
                entries.collect::<Result<_, _>>().map(Value::Object)
            }
        }
    }
}

impl Earlier {
    /// As applied if the step left a state, else as planned.
    fn value(&self, seen: &[(String, Observation)]) -> Result<Value, String> {
        let Self { step, shown, path, .. } = self;
        let (_, seen) = seen.iter().find(|(name, _)| name == step).ok_or(format!("step `{step}` has not run"))?;
        let (name, all): (_, BTreeMap<&String, &Marked>) = match (shown, &seen.state, &seen.plan) {
            (Shown::Stdout, ..) => {
                let printed = seen.command.as_ref().ok_or(format!("step `{step}` ran no script and no command"))?;
                return Ok(printed.stdout.trim_end_matches(['\r', '\n']).into());
            }
            (Shown::Resource(address), Some(state), _) => {
                (address, state.resources.iter().map(|(address, it)| (address, &it.value)).collect())
            }
            (Shown::Resource(address), None, Some(plan)) => {
                (address, plan.resources.iter().map(|(address, it)| (address, &it.after)).collect())
            }
            (Shown::Output(name), Some(state), _) => (name, state.outputs.iter().collect()),
            (Shown::Output(name), None, Some(plan)) => {
                (name, plan.outputs.iter().map(|(name, it)| (name, &it.after)).collect())
            }
            (_, None, None) => return Err(format!("step `{step}` left neither a state nor a plan")),
        };
        let advice = || suggest::advice(name, all.keys().map(|name| name.as_str()));
        let whole = all.get(name).ok_or_else(|| format!("step `{step}` has no `{name}`; {}", advice()))?;
        match whole.value.at(path) {
            Some(value) if value.is_wholly_known() => Ok(value.clone()),
            Some(_) => Err(format!("this is not known yet in step `{step}`; take it from a step that applies")),
            None => Err(format!("`{name}` has nothing at `{path}` in step `{step}`")),
        }
    }
}
