//! What a scenario expects of one step.

mod key;

use std::sync::Arc;

pub use key::{Form, Key, Part, Subject};
use tfcorner_proto::value::{Path, Step};
use tfcorner_provider::Rpc;

use crate::diagnostic::Severity;
use crate::pattern::Pattern;
use crate::snapshot::Snapshot;
use crate::source::Span;

/// The inside of an `expect` or `known_bug` block.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// The keys of `resource`, `output` and the other blocks that look something up.
    pub values: Vec<ValueCheck>,
    /// The `error` and `warning` blocks.
    pub diagnostics: Vec<(Severity, Filter)>,
    /// The `crash` block.
    pub crash: Option<Filter>,
    /// The `timeout` block.
    pub timeout: Option<Filter>,
    /// The `limit` block.
    pub limit: Option<Filter>,
    /// The `call` blocks.
    pub calls: Vec<CallCheck>,
    /// The `in_order` blocks.
    pub sequences: Vec<Vec<CallCheck>>,
    /// Set by `snapshot = true`.
    pub snapshot: Option<SnapshotCheck>,
}

/// One key of one block: something to look up, and what it must be.
#[derive(Clone, Debug)]
pub struct ValueCheck {
    /// What to look up.
    pub key: Key,
    /// The block's label, or nothing. An address is spelt as engines spell it.
    pub label: String,
    /// The block's header.
    pub at: Span,
    /// It is about the plan after the apply.
    pub replan: bool,
    /// What it must be.
    pub expected: Field,
}

/// A pattern for one part of a value.
#[derive(Clone, Debug)]
pub struct Field {
    /// The key and its value.
    pub at: Span,
    /// The part; empty for the whole.
    pub path: Path,
    /// What that part must fit.
    pub pattern: Pattern,
    /// How text is compared.
    pub form: Form,
}

/// A block that chooses among diagnostics, crashes or calls.
#[derive(Clone, Debug)]
pub struct Filter {
    /// The block's header.
    pub at: Span,
    /// All must fit. Each path begins with a key of the block.
    pub fields: Vec<Field>,
}

/// A `call` block.
#[derive(Clone, Debug)]
pub struct CallCheck {
    /// The block's label.
    pub rpc: Rpc,
    /// Which of that RPC's calls are meant.
    pub filter: Filter,
    /// How many there must be; at least one, if not given.
    pub count: Option<Field>,
}

/// A request to hold the step's text against a stored one.
#[derive(Clone, Debug)]
pub struct SnapshotCheck {
    /// The `text` block.
    pub at: Span,
    /// The snapshot's file, from the scenario's directory.
    pub path: String,
    /// What that file holds, or why it cannot be read. It is empty if there is no file.
    pub stored: Result<Arc<Snapshot>, String>,
}

impl Filter {
    /// The field for the whole of one key, such as `phase`.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| matches!(&field.path.0[..], [Step::Attribute(name)] if name == key))
    }
}

impl Checks {
    /// The `call` blocks, those of `in_order` too.
    pub fn all_calls(&self) -> impl Iterator<Item = &CallCheck> {
        self.calls.iter().chain(self.sequences.iter().flatten())
    }

    /// Every block that can name a phase.
    pub fn filters(&self) -> impl Iterator<Item = &Filter> {
        let endings = [&self.crash, &self.timeout, &self.limit].into_iter().flatten();
        let diagnostics = self.diagnostics.iter().map(|(_, filter)| filter);
        endings.chain(diagnostics).chain(self.all_calls().map(|calls| &calls.filter))
    }

    /// Whether any check is about the plan after the apply.
    pub fn has_replan(&self) -> bool {
        self.values.iter().any(|check| check.replan)
    }

    /// Whether any check has this key.
    pub fn has(&self, key: Key) -> bool {
        self.values.iter().any(|check| check.key == key)
    }
}
