//! The table of check blocks and their keys. A new check is a variant and a row here, and an arm in the judge's lookup.

use crate::observation::{Action, DEFERRALS, REASONS, STATUSES};

/// A part of an observation. Each kind of step shows some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The saved plan.
    Plan,
    /// The state after the step.
    State,
    /// The state if the step has one, else the plan.
    Outcome,
    /// The plan after the apply.
    Replan,
    /// The actions that were invoked.
    Actions,
    /// What a query found.
    Lists,
    /// The working directory.
    Files,
    /// The bytes of the plan file.
    StoredPlan,
    /// The bytes of the state file.
    StoredState,
    /// What a person would read.
    Text,
    /// The exit code and the streams of a `command` step.
    Command,
}

/// How a key's value is written and compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Any value, compared exactly.
    Value,
    /// An object whose keys are paths to check; the rest is not looked at.
    Attributes,
    /// Text that engines wrap, so a run of white space counts as one space.
    Prose,
    /// Text that is prose unless it is data, such as what `output` prints. Then only white space at its ends is ignored.
    Printed,
    /// The bytes of a file, whose strings are also searched in their decoded form.
    Stored,
    /// A type expression.
    Type,
    /// `true` or `false`.
    Flag,
    /// A number.
    Count,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// An action, or `replace` for either order.
    Action,
}

/// What a check is about. Each is a block, but for the last two, whose keys stand directly in `expect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A resource instance.
    Resource,
    /// An output of the root.
    Output,
    /// The plan as a whole.
    Changes,
    /// A stack's component instance.
    Component,
    /// The result of conditions.
    Check,
    /// An action.
    Action,
    /// A `list` block.
    List,
    /// A file in the working directory.
    File,
    /// The saved plan and the state file.
    Stored,
    /// The rendered output.
    Text,
    /// A step that applies.
    Apply,
    /// A `command` step.
    Command,
}

impl Subject {
    /// Those that are written as blocks. The first four may stand in `replan`.
    pub const BLOCKS: [Self; 10] = [
        Self::Resource,
        Self::Output,
        Self::Changes,
        Self::Component,
        Self::Check,
        Self::Action,
        Self::List,
        Self::File,
        Self::Stored,
        Self::Text,
    ];

    /// The type of its block.
    pub fn name(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Output => "output",
            Self::Changes => "changes",
            Self::Component => "component",
            Self::Check => "check",
            Self::Action => "action",
            Self::List => "list",
            Self::File => "file",
            Self::Stored => "stored",
            Self::Text => "text",
            Self::Apply => "apply",
            Self::Command => "command",
        }
    }

    /// What the block's label is, if it has one.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Resource | Self::Component | Self::Check | Self::Action | Self::List => Some("ADDRESS"),
            Self::Output => Some("NAME"),
            Self::File => Some("PATH"),
            Self::Changes | Self::Stored | Self::Text | Self::Apply | Self::Command => None,
        }
    }

    /// The keys that it has.
    pub fn keys(self) -> impl Iterator<Item = Key> {
        Key::FIXED.into_iter().chain(Action::ALL.map(Key::Changes)).filter(move |key| key.subject() == self)
    }
}

/// One thing that a check can look up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// What the plan does to the resource.
    Action,
    /// Why it does that.
    Reason,
    /// The paths that force replacement.
    ReplacePaths,
    /// The resource's previous address.
    MovedFrom,
    /// Whether the plan imports the resource.
    Importing,
    /// The resource before the plan.
    Prior,
    /// The resource as planned.
    Planned,
    /// What the refresh found.
    Drift,
    /// Why the resource is left for a later plan.
    Deferred,
    /// The resource in the state.
    Applied,
    /// Its identity in the state.
    Identity,
    /// Whether it is tainted.
    Tainted,
    /// How many deposed objects it has.
    Deposed,
    /// Whether nothing is at the address.
    ResourceAbsent,
    /// What the plan does to the output.
    OutputAction,
    /// The output as planned.
    OutputPlanned,
    /// The output in the state.
    OutputApplied,
    /// The output's exact type.
    OutputType,
    /// Whether there is no such output.
    OutputAbsent,
    /// Whether the plan does nothing.
    PlanEmpty,
    /// How many resources change.
    TotalChanges,
    /// How many resources are deferred.
    Deferrals,
    /// How many resources are replaced, in either order.
    Replacements,
    /// Whether the component's plan is complete.
    ComponentComplete,
    /// Whether there is no such component instance.
    ComponentAbsent,
    /// How many plans a stack took to converge.
    Rounds,
    /// The result of a `check` block or of conditions.
    CheckStatus,
    /// Their failure messages.
    CheckMessages,
    /// How often the action was invoked.
    ActionCount,
    /// Its progress messages.
    ActionProgress,
    /// What a query found.
    ListResults,
    /// The text of a file.
    FileContent,
    /// Whether there is no such file.
    FileAbsent,
    /// All that the saved plan holds.
    StoredPlan,
    /// All that the state file holds.
    StoredState,
    /// What a person would read.
    Text,
    /// The exit code of a command.
    ExitCode,
    /// Its standard output.
    Stdout,
    /// Its standard error.
    Stderr,
    /// How many resources have this action.
    Changes(Action),
}

impl Key {
    const FIXED: [Self; 39] = [
        Self::Action,
        Self::Reason,
        Self::ReplacePaths,
        Self::MovedFrom,
        Self::Importing,
        Self::Prior,
        Self::Planned,
        Self::Drift,
        Self::Deferred,
        Self::Applied,
        Self::Identity,
        Self::Tainted,
        Self::Deposed,
        Self::ResourceAbsent,
        Self::OutputAction,
        Self::OutputPlanned,
        Self::OutputApplied,
        Self::OutputType,
        Self::OutputAbsent,
        Self::PlanEmpty,
        Self::TotalChanges,
        Self::Deferrals,
        Self::Replacements,
        Self::ComponentComplete,
        Self::ComponentAbsent,
        Self::Rounds,
        Self::CheckStatus,
        Self::CheckMessages,
        Self::ActionCount,
        Self::ActionProgress,
        Self::ListResults,
        Self::FileContent,
        Self::FileAbsent,
        Self::StoredPlan,
        Self::StoredState,
        Self::Text,
        Self::ExitCode,
        Self::Stdout,
        Self::Stderr,
    ];

    fn row(self) -> (Subject, &'static str, Form, Part) {
        match self {
            Self::Action => (Subject::Resource, "action", Form::Action, Part::Plan),
            Self::Reason => (Subject::Resource, "reason", Form::Choice(&REASONS), Part::Plan),
            Self::ReplacePaths => (Subject::Resource, "replace_paths", Form::Value, Part::Plan),
            Self::MovedFrom => (Subject::Resource, "moved_from", Form::Value, Part::Plan),
            Self::Importing => (Subject::Resource, "importing", Form::Flag, Part::Plan),
            Self::Prior => (Subject::Resource, "prior", Form::Attributes, Part::Plan),
            Self::Planned => (Subject::Resource, "planned", Form::Attributes, Part::Plan),
            Self::Drift => (Subject::Resource, "drift", Form::Action, Part::Plan),
            Self::Deferred => (Subject::Resource, "deferred", Form::Choice(&DEFERRALS), Part::Plan),
            Self::Applied => (Subject::Resource, "applied", Form::Attributes, Part::State),
            Self::Identity => (Subject::Resource, "identity", Form::Attributes, Part::State),
            Self::Tainted => (Subject::Resource, "tainted", Form::Flag, Part::State),
            Self::Deposed => (Subject::Resource, "deposed", Form::Count, Part::State),
            Self::ResourceAbsent => (Subject::Resource, "absent", Form::Flag, Part::Outcome),
            Self::OutputAction => (Subject::Output, "action", Form::Action, Part::Plan),
            Self::OutputPlanned => (Subject::Output, "planned", Form::Value, Part::Plan),
            Self::OutputApplied => (Subject::Output, "applied", Form::Value, Part::State),
            Self::OutputType => (Subject::Output, "type", Form::Type, Part::Outcome),
            Self::OutputAbsent => (Subject::Output, "absent", Form::Flag, Part::Outcome),
            Self::PlanEmpty => (Subject::Changes, "empty", Form::Flag, Part::Plan),
            Self::TotalChanges => (Subject::Changes, "total", Form::Count, Part::Plan),
            Self::Deferrals => (Subject::Changes, "deferred", Form::Count, Part::Plan),
            Self::Replacements => (Subject::Changes, "replace", Form::Count, Part::Plan),
            Self::ComponentComplete => (Subject::Component, "complete", Form::Flag, Part::Plan),
            Self::ComponentAbsent => (Subject::Component, "absent", Form::Flag, Part::Outcome),
            Self::Rounds => (Subject::Apply, "rounds", Form::Count, Part::State),
            Self::CheckStatus => (Subject::Check, "status", Form::Choice(&STATUSES), Part::Outcome),
            Self::CheckMessages => (Subject::Check, "messages", Form::Printed, Part::Outcome),
            Self::ActionCount => (Subject::Action, "count", Form::Count, Part::Actions),
            Self::ActionProgress => (Subject::Action, "progress", Form::Value, Part::Actions),
            Self::ListResults => (Subject::List, "results", Form::Value, Part::Lists),
            Self::FileContent => (Subject::File, "content", Form::Value, Part::Files),
            Self::FileAbsent => (Subject::File, "absent", Form::Flag, Part::Files),
            Self::StoredPlan => (Subject::Stored, "plan", Form::Stored, Part::StoredPlan),
            Self::StoredState => (Subject::Stored, "state", Form::Stored, Part::StoredState),
            Self::Text => (Subject::Text, "matches", Form::Printed, Part::Text),
            Self::ExitCode => (Subject::Command, "exit_code", Form::Count, Part::Command),
            Self::Stdout => (Subject::Command, "stdout", Form::Printed, Part::Command),
            Self::Stderr => (Subject::Command, "stderr", Form::Prose, Part::Command),
            Self::Changes(action) => (Subject::Changes, action.name(), Form::Count, Part::Plan),
        }
    }

    /// The block in which it stands.
    pub fn subject(self) -> Subject {
        self.row().0
    }

    /// As a scenario spells it.
    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// How its value is written.
    pub fn form(self) -> Form {
        self.row().2
    }

    /// The part of an observation that it reads.
    pub fn part(self) -> Part {
        self.row().3
    }
}
