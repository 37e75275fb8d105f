//! The table of check blocks and their keys. A new check is a row here and a function in `lookup`.

use super::lookup::{self, Found, View};
use crate::observe::{Action, DEFERRALS, REASONS, state::STATUSES};

/// A part of an observation. Each kind of step shows some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Plan,
    State,
    /// The state if the step has one, else the plan.
    Outcome,
    Replan,
    Actions,
    Lists,
    Files,
    StoredPlan,
    StoredState,
    Text,
    Command,
}

/// How a key's value is written.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Value,
    /// An object whose keys are paths to check; the rest is not looked at.
    Attributes,
    /// Text, whose line wrapping does not count.
    Prose,
    Type,
    Flag,
    Count,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// An action, or `replace` for either order.
    Action,
}

#[derive(Debug)]
pub(super) struct Subject {
    pub block: &'static str,
    /// What the label is, if the block has one.
    pub label: Option<&'static str>,
    pub keys: &'static [Key],
}

#[derive(Debug)]
pub(super) struct Key {
    pub name: &'static str,
    pub form: Form,
    pub part: Part,
    /// Is given the block's label and the key's name.
    pub find: for<'a> fn(View<'a>, &str, &str) -> Found<'a>,
}

const fn key(name: &'static str, form: Form, part: Part, find: for<'a> fn(View<'a>, &str, &str) -> Found<'a>) -> Key {
    Key { name, form, part, find }
}

const fn count_of(name: &'static str) -> Key {
    key(name, Form::Count, Part::Plan, lookup::change_count)
}

pub(super) const RESOURCE: Subject = Subject {
    block: "resource",
    label: Some("ADDRESS"),
    keys: &[
        key("action", Form::Action, Part::Plan, lookup::resource_change),
        key("reason", Form::Choice(&REASONS), Part::Plan, lookup::resource_change),
        key("replace_paths", Form::Value, Part::Plan, lookup::resource_change),
        key("moved_from", Form::Value, Part::Plan, lookup::resource_change),
        key("importing", Form::Flag, Part::Plan, lookup::resource_change),
        key("prior", Form::Attributes, Part::Plan, lookup::resource_change),
        key("planned", Form::Attributes, Part::Plan, lookup::resource_change),
        key("drift", Form::Action, Part::Plan, lookup::drift),
        key("deferred", Form::Choice(&DEFERRALS), Part::Plan, lookup::deferral),
        key("applied", Form::Attributes, Part::State, lookup::instance),
        key("identity", Form::Attributes, Part::State, lookup::instance),
        key("tainted", Form::Flag, Part::State, lookup::instance),
        key("deposed", Form::Count, Part::State, lookup::deposed),
        key("absent", Form::Flag, Part::Outcome, lookup::resource_absent),
    ],
};

pub(super) const OUTPUT: Subject = Subject {
    block: "output",
    label: Some("NAME"),
    keys: &[
        key("action", Form::Action, Part::Plan, lookup::output_change),
        key("planned", Form::Value, Part::Plan, lookup::output_change),
        key("applied", Form::Value, Part::State, lookup::output),
        key("type", Form::Type, Part::Outcome, lookup::output),
        key("absent", Form::Flag, Part::Outcome, lookup::output_absent),
    ],
};

pub(super) const CHANGES: Subject = Subject {
    block: "changes",
    label: None,
    keys: &[
        key("empty", Form::Flag, Part::Plan, lookup::plan_empty),
        count_of("total"),
        key("deferred", Form::Count, Part::Plan, lookup::deferral_count),
        count_of("replace"),
        count_of(Action::NoOp.name()),
        count_of(Action::Create.name()),
        count_of(Action::Read.name()),
        count_of(Action::Update.name()),
        count_of(Action::Delete.name()),
        count_of(Action::Forget.name()),
        count_of(Action::DeleteThenCreate.name()),
        count_of(Action::CreateThenDelete.name()),
        count_of(Action::CreateThenForget.name()),
        count_of(Action::ForgetThenCreate.name()),
    ],
};

const COMPONENT: Subject = Subject {
    block: "component",
    label: Some("ADDRESS"),
    keys: &[
        key("complete", Form::Flag, Part::Plan, lookup::component_complete),
        key("absent", Form::Flag, Part::Outcome, lookup::component_absent),
    ],
};

/// The key that stands directly in the `expect` of a step that applies.
pub(super) const APPLY: Subject =
    Subject { block: "apply", label: None, keys: &[key("rounds", Form::Count, Part::State, lookup::rounds)] };

const CHECK: Subject = Subject {
    block: "check",
    label: Some("ADDRESS"),
    keys: &[
        key("status", Form::Choice(&STATUSES), Part::Outcome, lookup::condition),
        key("messages", Form::Prose, Part::Outcome, lookup::condition),
    ],
};

pub(super) const ACTION: Subject = Subject {
    block: "action",
    label: Some("ADDRESS"),
    keys: &[
        key("count", Form::Count, Part::Actions, lookup::action),
        key("progress", Form::Value, Part::Actions, lookup::action),
    ],
};

const LIST: Subject =
    Subject { block: "list", label: Some("ADDRESS"), keys: &[key("results", Form::Value, Part::Lists, lookup::list)] };

pub(super) const FILE: Subject = Subject {
    block: "file",
    label: Some("PATH"),
    keys: &[
        key("content", Form::Prose, Part::Files, lookup::file),
        key("absent", Form::Flag, Part::Files, lookup::file),
    ],
};

const STORED: Subject = Subject {
    block: "stored",
    label: None,
    keys: &[
        key("plan", Form::Value, Part::StoredPlan, lookup::text),
        key("state", Form::Value, Part::StoredState, lookup::text),
    ],
};

pub(super) const TEXT: Subject =
    Subject { block: "text", label: None, keys: &[key("matches", Form::Prose, Part::Text, lookup::text)] };

/// The keys that stand directly in the `expect` of a `command` step.
pub(super) const COMMAND: Subject = Subject {
    block: "command",
    label: None,
    keys: &[
        key("exit_code", Form::Count, Part::Command, lookup::printed),
        key("stdout", Form::Prose, Part::Command, lookup::printed),
        key("stderr", Form::Prose, Part::Command, lookup::printed),
    ],
};

pub(super) const SUBJECTS: &[&Subject] =
    &[&RESOURCE, &OUTPUT, &CHANGES, &COMPONENT, &CHECK, &ACTION, &LIST, &FILE, &STORED, &TEXT];

/// The blocks that may stand in `replan`.
pub(super) const OF_REPLAN: &[&Subject] = &[&RESOURCE, &OUTPUT, &CHANGES, &COMPONENT];
