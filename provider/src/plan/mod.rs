//! The one walker that plans every node: defaults, unknown marking, modifiers and replacement.
//!
//! It works from the configuration and the prior state. The engine's proposed state pairs set
//! elements without knowing their defaults, so a plan built on it would show a change every time.

mod prior;
mod replace;
#[cfg(test)]
mod tests;
mod type_check;

use std::collections::BTreeSet;

use tfcorner_proto::value::{Path, Value};

use self::prior::{Source, descend, source, without_recomputing};
use self::type_check::TypeChecked;
use crate::Diagnostic;
use crate::modifier::{Change, Context, Modifier};
use crate::schema::Node;

/// The outcome of planning a create or an update.
#[derive(Debug)]
pub struct Plan {
    pub planned: Value,
    pub requires_replace: Vec<Path>,
}

/// Plans `config` against `prior`, which is null for a create.
///
/// Fails if a default or a modifier gives a value that its node does not admit.
pub fn plan(root: &Node, config: &Value, prior: &Value) -> Result<Plan, Diagnostic> {
    let prior = Some(prior).filter(|prior| !prior.is_null());
    let mut walker = Walker {
        resource: config,
        exists: prior.is_some(),
        recompute: prior.is_none_or(|prior| without_recomputing(root, config, Some(prior)) != *prior),
        path: Path(Vec::new()),
        set_depth: None,
        requires_replace: BTreeSet::new(),
        error: None,
    };
    let planned = walker.walk(root, config, prior);
    match walker.error {
        Some(error) => Err(error),
        None => Ok(Plan { planned, requires_replace: walker.requires_replace.into_iter().collect() }),
    }
}

struct Walker<'a> {
    resource: &'a Value,
    exists: bool,
    /// Whether anything changes, so that computed values become unknown.
    recompute: bool,
    path: Path,
    /// The length of the path to the outermost set that we are inside. Paths cannot enter a set.
    set_depth: Option<usize>,
    requires_replace: BTreeSet<Path>,
    error: Option<Diagnostic>,
}

impl Walker<'_> {
    /// Plans the members first, so that a node's modifiers see the finished plan of what it holds.
    fn walk(&mut self, node: &Node, config: &Value, prior: Option<&Value>) -> Value {
        let planned = match (source(node, config), prior) {
            (Source::Fixed(value), _) => value,
            (Source::Provider, Some(prior)) if !self.recompute => prior.clone(),
            (Source::Provider, _) => {
                Value::refined(node.ty().clone(), node.refinement.as_deref().cloned().unwrap_or_default())
            }
            (Source::Config, _) => {
                let outer = self.set_depth;
                if outer.is_none() && node.is_set() {
                    self.set_depth = Some(self.path.0.len());
                }
                let planned = descend(node, config, prior, |step, child, config, prior| {
                    self.path.0.push(step);
                    let planned = self.walk(child, config, prior);
                    self.path.0.pop();
                    planned
                });
                self.set_depth = outer;
                if self.exists && outer.is_none() && replace::by_members(node, config, prior) {
                    self.requires_replace.insert(self.path.clone());
                }
                planned
            }
        };
        if node.modifiers.is_empty() && node.default.is_none() {
            return planned;
        }
        self.modify(node, config, prior, planned).unwrap_or_else(|error| {
            let error = error.at(self.reachable_path());
            self.error.get_or_insert(error);
            config.clone()
        })
    }

    fn modify(
        &mut self,
        node: &Node,
        config: &Value,
        prior: Option<&Value>,
        planned: Value,
    ) -> Result<Value, Diagnostic> {
        let differs = |value: &Value| prior.map_or(!value.is_null(), |prior| prior != value);
        let mut changed = self.exists && differs(&without_recomputing(node, config, prior));
        let mut planned = TypeChecked::check(node, planned)?;
        for modifier in &node.modifiers {
            // A changed set element has no prior value, so the set as a whole decides this one.
            if self.set_depth.is_some() && matches!(modifier, Modifier::RequiresReplace) {
                continue;
            }
            let context =
                Context { path: &self.path, resource: self.resource, config, prior, planned: planned.value(), changed };
            match modifier.run(&context) {
                Change::Keep => {}
                Change::Set(value) => {
                    if value != *planned.value() {
                        changed = self.exists && differs(&value);
                    }
                    planned = TypeChecked::check(node, value)?;
                }
                Change::Replace => {
                    self.requires_replace.insert(self.reachable_path());
                }
                Change::LoseType => planned = TypeChecked::check_base(node, planned.value().clone())?,
            }
        }
        planned.into_planned(node)
    }

    fn reachable_path(&self) -> Path {
        Path(self.path.0[..self.set_depth.unwrap_or(self.path.0.len())].to_vec())
    }
}
