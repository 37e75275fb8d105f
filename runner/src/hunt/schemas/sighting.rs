//! What an oracle says of a probe that breaks its rule.

use super::scenario::Extent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Crash,
    /// The engine blames the provider, which is correct, or itself.
    Inconsistency,
    /// Any other error about a valid configuration.
    Refusal,
    Leak,
    /// The rendered plan leaves out part of a change.
    HiddenChange,
    /// A configured value is not in the state, or an ignored one changes.
    WrongValue,
    Unsettled,
    /// Generated configuration is refused, or differs from the object.
    Generated,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Inconsistency => "inconsistency",
            Self::Refusal => "valid-refused",
            Self::Leak => "leak",
            Self::HiddenChange => "hidden-change",
            Self::WrongValue => "wrong-value",
            Self::Unsettled => "unsettled",
            Self::Generated => "generated-config",
        }
    }
}

/// How much a signature tells of the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// All, as the place of a panic does.
    Specific,
    /// Many causes have it, so only what the shrunk probe needs tells them apart.
    Shared,
    /// The engine does not give its reason, because the value is sensitive.
    Withheld,
}

#[derive(Clone, Debug)]
pub struct Sighting {
    pub rule: Rule,
    /// What was seen, in words that stay the same while the probe shrinks.
    pub signature: String,
    pub precision: Precision,
    /// The panic's line, the error's summary, or else what was seen.
    pub symptom: String,
    /// What should have happened, and what did.
    pub explanation: String,
    /// The content of a `known_bug` block that holds if the probe is run alone.
    pub checks: String,
    /// Whether the engine says which resource it is about, as it does not when it crashes.
    pub names_probe: bool,
    pub stage: usize,
    /// How far the stage must be taken to see it.
    pub extent: Extent,
}

impl Sighting {
    pub fn is_like(&self, other: &Self) -> bool {
        if [self.precision, other.precision].contains(&Precision::Withheld) {
            return self.rule == other.rule && self.symptom == other.symptom;
        }
        self.rule == other.rule && self.signature == other.signature
    }
}
