//! What an oracle finds.

use crate::hunt::graphs::write::Block;

/// The rule that an engine has broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Crash,
    /// A valid change gives an error.
    Error,
    /// The state does not say which objects there are.
    LostObject,
    /// The apply does more or less than the plan.
    NotAsPlanned,
    /// The plan goes against what the configuration or an option says.
    WrongPlan,
    WrongOrder,
    /// The plan after a whole apply is not empty.
    Unsettled,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Error => "valid-change-fails",
            Self::LostObject => "lost-object",
            Self::NotAsPlanned => "apply-differs-from-plan",
            Self::WrongPlan => "wrong-plan",
            Self::WrongOrder => "wrong-order",
            Self::Unsettled => "unsettled",
        }
    }
}

/// One breach of a rule.
#[derive(Clone, Debug)]
pub struct Fault {
    pub rule: Rule,
    /// How it was broken, with no name of the graph's. Shrinking keeps this.
    pub kind: String,
    /// What happened, in a sentence.
    pub explanation: String,
    /// Checks that hold if it happens again, beside those of the step's errors.
    pub checks: Vec<Block>,
    /// Whether it takes the plan after the apply to see it.
    pub shows_in_replan: bool,
    /// Whether its kind tells its cause, however the engine was brought to it.
    pub names_its_cause: bool,
}

impl Fault {
    pub fn new(rule: Rule, kind: impl Into<String>, explanation: impl Into<String>, checks: Vec<Block>) -> Self {
        Self {
            rule,
            kind: kind.into(),
            explanation: explanation.into(),
            checks,
            shows_in_replan: false,
            names_its_cause: false,
        }
    }

    /// Whether both break one rule in one way.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.rule, &self.kind) == (other.rule, &other.kind)
    }
}
