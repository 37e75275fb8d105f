//! Holds an observation against what a scenario expects. Checks read only observations, whichever driver made them.

mod calls;
mod judge;
mod keys;
mod lookup;
mod read;
mod rules;
pub mod snapshot;

pub use judge::Judge;
pub use keys::Part;
use keys::{Key, Subject};
use tfcorner_proto::value::Path;

use crate::observe::Needs;
use crate::pattern::Pattern;
use crate::results::Severity;
use crate::scenario::StepKind;
use crate::syntax::Span;

/// The inside of an `expect` or `known_bug` block.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    facts: Vec<Fact>,
    diagnostics: Vec<(Severity, Filter)>,
    crash: Option<Filter>,
    timeout: Option<Filter>,
    calls: Vec<Calls>,
    /// The `in_order` blocks.
    sequences: Vec<Vec<Calls>>,
    snapshot: Option<Span>,
}

/// One key of one block: something to look up, and what it must be.
#[derive(Clone, Debug)]
struct Fact {
    subject: &'static Subject,
    label: String,
    key: &'static Key,
    /// It is about the plan after the apply.
    replan: bool,
    expected: Field,
}

/// A pattern for one part of a value.
#[derive(Clone, Debug)]
struct Field {
    at: Span,
    path: Path,
    pattern: Pattern,
    prose: bool,
}

/// A block that chooses among diagnostics, crashes or calls.
#[derive(Clone, Debug)]
struct Filter {
    at: Span,
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
struct Calls {
    rpc: &'static str,
    filter: Filter,
    /// At least one, if not given.
    count: Option<Field>,
}

impl Checks {
    /// What a step of this kind must observe for these checks.
    pub fn needs(&self, kind: &StepKind) -> Needs {
        let of = |part| self.facts.iter().filter(move |fact| fact.key.part == part && !fact.replan);
        let any = |part| of(part).next().is_some();
        Needs {
            plan: any(Part::Plan),
            replan: kind.settles() || self.speak_of_replan(),
            text: any(Part::Text) || self.snapshot.is_some(),
            stored_plan: any(Part::StoredPlan),
            stored_state: any(Part::StoredState),
            files: of(Part::Files).map(|fact| fact.label.clone()).collect(),
        }
    }

    /// Whether the provider's calls must be recorded.
    pub fn need_calls(&self) -> bool {
        !self.calls.is_empty() || !self.sequences.is_empty()
    }

    /// The block, key and place of each check of a fact.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &'static str, &Span)> {
        let facts = self.facts.iter().map(|fact| (fact.subject.block, fact.key.name, &fact.expected.at));
        facts.chain(self.snapshot.iter().map(|at| ("text", "snapshot", at)))
    }

    fn speak_of_replan(&self) -> bool {
        self.facts.iter().any(|fact| fact.replan)
    }
}
