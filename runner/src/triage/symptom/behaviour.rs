//! What an engine did wrong without any diagnostic: a plan, a value, or something that it left undone.

use std::collections::BTreeSet;

use tfcorner_model::address::Address;

use super::pasted_plan::PastedAction;

#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    /// A plan has these changes, and should not. At least one.
    Changes(Vec<UnwantedChange>),
    /// A plan is empty, and should not be.
    NoChanges,
    /// An object is destroyed, and its destroy-time provisioner does not run.
    SkippedProvisioner,
    /// The steps succeed, and should fail.
    Success,
    /// At least one.
    Values(Vec<WrongValue>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnwantedChange {
    /// `None` if the report does not say of which object.
    pub address: Option<Address>,
    /// `None` if the report does not say which.
    pub action: Option<PastedAction>,
    /// The top-level attributes that change, if the report tells. None do in an update that changes nothing.
    pub attributes: Option<BTreeSet<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrongValue {
    pub of: Subject,
    /// As the engine printed it.
    pub text: String,
    /// What the reporter wanted in its place.
    pub wanted: Option<String>,
}

/// What has a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    PlannedOutput(String),
    AppliedOutput(String),
    /// It is typed into `console`.
    Expression(String),
}

impl Subject {
    pub fn name(&self) -> &str {
        let (Self::PlannedOutput(name) | Self::AppliedOutput(name) | Self::Expression(name)) = self;
        name
    }
}

impl Behaviour {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Changes(_) | Self::NoChanges => "plan",
            Self::Values(_) => "value",
            Self::SkippedProvisioner | Self::Success => "behaviour",
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |text: &str| vec![text.to_owned()];
        match self {
            Self::Changes(all) => all.iter().map(UnwantedChange::line).collect(),
            Self::NoChanges => line("the plan has no changes"),
            Self::SkippedProvisioner => line("an object is destroyed, and its provisioner does not run"),
            Self::Success => line("the steps succeed, where an error is expected"),
            Self::Values(all) => all.iter().map(|it| format!("{} = {}", it.of.name(), it.text)).collect(),
        }
    }

    /// The expressions whose values are reported.
    pub fn expressions(&self) -> Vec<&str> {
        let values = if let Self::Values(all) = self { &all[..] } else { &[] };
        values.iter().filter(|it| matches!(it.of, Subject::Expression(_))).map(|it| it.of.name()).collect()
    }
}

impl UnwantedChange {
    fn line(&self) -> String {
        let object = self.address.as_ref().map_or("an object".to_owned(), Address::to_string);
        let how =
            if self.attributes.as_ref().is_some_and(BTreeSet::is_empty) { ", with no attribute changed" } else { "" };
        format!("{object} is {}{how}", self.action.map_or("changed", PastedAction::participle))
    }
}
