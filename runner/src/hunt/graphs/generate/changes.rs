//! Draws the edits of one change to a configuration.

use super::draft::{Draft, weighted};
use crate::hunt::graphs::model::{Attribute, Drift, Edit, Id, Ignored, Kind, Link, Pick, Repeat, Via};

/// The most blocks that a history ever has.
const MOST_BLOCKS: u8 = 9;

/// What a user does to a configuration in one go.
#[derive(Clone, Copy)]
pub enum Change {
    Add,
    Remove,
    Link,
    Unlink,
    Reverse,
    Update,
    ForceReplacement,
    Repeat,
    Place,
    Rename,
    Retype,
    CreateBeforeDestroy,
    Ignore,
    Conditions,
    Import,
    Replace,
    Drift,
}

impl Draft<'_> {
    /// `None` if the graph has nothing to make the change to.
    pub fn change(&mut self, change: Change) -> Option<()> {
        let (managed, repeatable) = (self.any(|kind| kind == Kind::Managed), self.any(Kind::has_instances));
        let any = self.any(|_| true);
        let edit = match change {
            Change::Add => {
                let rarer = [
                    (10, Kind::Module),
                    (4, Kind::Data),
                    (3, Kind::Local),
                    (3, Kind::Output),
                    (3, Kind::Provider),
                    (2, Kind::Check),
                    (2, Kind::Ephemeral),
                    (4, Kind::Action),
                ];
                let kind = self.draw(24, &[(6, Kind::Managed)], &rarer);
                return self.add(kind);
            }
            Change::Remove => return self.remove(any?),
            Change::Link => return self.link(any, None),
            Change::Unlink | Change::Reverse => {
                let links = self.graph.nodes.iter().flat_map(|(from, node)| node.links.keys().map(|to| (*from, *to)));
                let (from, to) = self.rng.choice(links.collect::<Vec<_>>())?;
                if let Change::Reverse = change {
                    return self.link(Some(to), Some(from));
                }
                Edit::Unlink(from, to)
            }
            Change::Update => Edit::Update(any?),
            Change::ForceReplacement => Edit::ForceReplacement(managed?),
            Change::Repeat => Edit::Repeat(repeatable?, self.repeat()),
            Change::Place => {
                Edit::Place(any?, self.any(|kind| kind == Kind::Module).filter(|_| self.rng.usize(..4) > 0))
            }
            Change::Rename => Edit::Rename(repeatable?),
            Change::Retype => Edit::Retype(managed?),
            Change::CreateBeforeDestroy => {
                Edit::CreateBeforeDestroy(managed?, !self.graph[managed?].create_before_destroy)
            }
            Change::Ignore => {
                Edit::Ignore(managed?, self.rng.choice([Ignored::Input, Ignored::Replacing, Ignored::All])?)
            }
            Change::Conditions => Edit::Conditions(any?),
            Change::Import => {
                let is_new = self.rng.usize(..4) > 0 && self.add(Kind::Managed).is_some();
                Edit::Import(if is_new { Id(self.blocks - 1) } else { managed? })
            }
            Change::Replace => Edit::Replace(managed?),
            Change::Drift => Edit::Drift(managed?, weighted(self.rng, &[(1, Drift::Changed), (2, Drift::Gone)])),
        };
        let readdresses =
            self.push(edit) && matches!(edit, Edit::Repeat(..) | Edit::Place(..) | Edit::Rename(_) | Edit::Retype(_));
        if readdresses && self.history.last > 0 && self.rng.usize(..3) > 0 {
            self.push(Edit::Moved(edit.subject()?));
        }
        Some(())
    }

    /// Adds a block, and ties it to the others.
    pub fn add(&mut self, kind: Kind) -> Option<()> {
        let (id, module) = (Id(self.blocks), self.any(|kind| kind == Kind::Module));
        if self.blocks == MOST_BLOCKS || !self.push(Edit::Add(id, kind)) {
            return None;
        }
        self.blocks += 1;
        if self.rng.bool() {
            self.push(Edit::Place(id, module));
        }
        if self.rng.usize(..4) == 0 {
            let repeat = self.repeat();
            self.push(Edit::Repeat(id, repeat));
        }
        if self.rng.usize(..5) == 0 {
            self.push(Edit::CreateBeforeDestroy(id, true));
        }
        if kind == Kind::Module {
            for _ in 0..2 {
                let inner = self.any(|_| true)?;
                if self.push(Edit::Place(inner, Some(id))) && self.history.last > 0 && self.rng.bool() {
                    self.push(Edit::Moved(inner));
                }
            }
        }
        self.link(Some(id), None);
        if kind != Kind::Managed || self.rng.usize(..3) == 0 {
            self.link(None, Some(id));
        }
        Some(())
    }

    fn remove(&mut self, id: Id) -> Option<()> {
        if self.push(Edit::Remove(id)) && self.rng.usize(..5) < 2 {
            let (destroy, beside) = (self.rng.usize(..5) == 0, self.rng.bool());
            self.push(Edit::Removed { id, destroy, beside });
        }
        Some(())
    }

    /// Links two blocks in any way that is allowed, and draws those that are not given.
    fn link(&mut self, from: Option<Id>, to: Option<Id>) -> Option<()> {
        for _ in 0..12 {
            let common = [
                (5, Via::Input),
                (5, Via::Replacing),
                (2, Via::DependsOn),
                (3, Via::Provider),
                (3, Via::Before),
                (3, Via::After),
            ];
            let link = Link {
                via: self.draw(32, &common, &[(4, Via::Trigger), (2, Via::Precondition), (6, Via::Repeat)]),
                attribute: weighted(self.rng, &[(3, Attribute::Id), (1, Attribute::Input)]),
                pick: weighted(self.rng, &[(2, Pick::All), (2, Pick::First), (1, Pick::Same)]),
            };
            let (from, to) = (from.or_else(|| self.any(|_| true))?, to.or_else(|| self.any(|_| true))?);
            if self.push(Edit::Link(from, to, link)) {
                break;
            }
        }
        Some(())
    }

    fn repeat(&mut self) -> Repeat {
        let each = |skip, take| Repeat::Each { skip, take };
        let counts = [(2, Repeat::Count(0)), (3, Repeat::Count(1)), (4, Repeat::Count(2))];
        let others = [(3, Repeat::Single), (1, each(0, 0)), (2, each(0, 1)), (2, each(0, 2)), (2, each(1, 1))];
        let enabled = [(2, Repeat::Enabled(true)), (2, Repeat::Enabled(false))];
        weighted(self.rng, &[&counts[..], &others, &enabled].concat())
    }
}
