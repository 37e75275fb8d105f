//! One thing to try on one block.

use super::derivation::Derivation;
use super::variant::Variant;

#[derive(Clone, Debug)]
pub struct Case {
    /// The position of its block among the targets.
    pub target: usize,
    /// The path of the attribute or the nested block; empty for the whole.
    pub attribute: String,
    pub derivation: Derivation,
    /// Alternatives, of which [`Self::choice`] says which runs.
    pub variants: Vec<Variant>,
    pub choice: Choice,
    /// It is for one of many unset attributes of a type, and so runs late.
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Each in turn, until the provider accepts the first step of one.
    FirstAccepted,
    /// The one at the position that the attribute's control settled on.
    AsControl,
}

impl Case {
    /// The block's address and the attribute's path.
    pub fn subject(&self, address: &str) -> String {
        if self.attribute.is_empty() { address.to_owned() } else { format!("{address}.{}", self.attribute) }
    }

    pub fn is_control_of(&self, other: &Self) -> bool {
        self.derivation == Derivation::OtherValue
            && other.choice == Choice::AsControl
            && (self.target, &self.attribute) == (other.target, &other.attribute)
    }
}

/// The cases by their yield, with each control just before the first case that needs it.
pub fn in_order(mut cases: Vec<Case>) -> Vec<Case> {
    cases.sort_by_key(|case| (case.derivation.is_marginal(), case.is_late, case.derivation));
    let (mut controls, others): (Vec<_>, Vec<_>) =
        cases.into_iter().partition(|case| case.derivation == Derivation::OtherValue);
    let mut ordered = Vec::new();
    for case in others {
        ordered.extend(controls.extract_if(.., |control| control.is_control_of(&case)));
        ordered.push(case);
    }
    ordered.extend(controls);
    ordered
}
