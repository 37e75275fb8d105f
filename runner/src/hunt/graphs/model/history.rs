//! The edits of a probe, and the steps that they come to.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::scenario::Mode;

use super::edit::Edit;
use super::graph::Graph;
use super::node::{Id, Kind};

/// An edit, and the step that it belongs to. Step 0 makes the starting state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub step: usize,
    pub edit: Edit,
}

/// One probe.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct History {
    /// Those of one step take effect in this order.
    pub entries: Vec<Entry>,
    /// The number of the last step. A step with no edits applies the same configuration again.
    pub last: usize,
}

/// One apply of a history, or its start.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The configuration of the step before.
    pub previous: Graph,
    pub graph: Graph,
    /// The edits that hold for this step alone, less those that can do nothing in it.
    pub events: Vec<Edit>,
}

/// What graphs must have in common to share a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub mode: Mode,
    pub skips_refresh: bool,
    pub is_targeted: bool,
    /// After a failed apply, no second plan is made.
    pub may_fail: bool,
}

impl History {
    /// Its steps, or `None` if the configuration of one has a cycle.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let mut steps: Vec<Step> = Vec::new();
        for number in 0..=self.last {
            let edits = self.entries.iter().filter(|entry| entry.step == number).map(|entry| entry.edit);
            let previous = steps.last().map(|step| step.graph.clone());
            let step = Step::after(previous, &edits.collect::<Vec<_>>());
            if step.graph.has_cycle() {
                return None;
            }
            steps.push(step);
        }
        Some(steps)
    }

    /// The same with its blocks named from `a` on, with no letter left out.
    pub fn with_ids_in_order(mut self) -> Self {
        let ids: BTreeSet<Id> = self.entries.iter_mut().flat_map(|entry| entry.edit.ids_mut()).map(|id| *id).collect();
        let renamed: BTreeMap<Id, Id> = ids.into_iter().zip((0..).map(Id)).collect();
        self.entries.iter_mut().flat_map(|entry| entry.edit.ids_mut()).for_each(|id| *id = renamed[id]);
        self
    }
}

impl Step {
    /// The step that `edits` make of the configuration before it. With none before it, it is the start.
    pub fn after(previous: Option<Graph>, edits: &[Edit]) -> Self {
        let is_start = previous.is_none();
        let previous = previous.unwrap_or_default();
        let mut step = Self { graph: previous.clone(), previous, events: Vec::new() };
        for edit in edits.iter().filter(|edit| edit.lasts()) {
            edit.change(&mut step.graph);
        }
        let mut events = edits.to_vec();
        // An event sorts after those that can rule it out.
        events.sort();
        events.dedup();
        for event in events {
            if is_start == matches!(event, Edit::Taint(_) | Edit::Depose(_)) && step.admits(event) {
                step.events.push(event);
            }
        }
        // Engines refuse `-replace` in any other mode.
        if step.operation().mode != Mode::Normal {
            step.events.retain(|event| !matches!(event, Edit::Replace(_)));
        }
        step
    }

    fn admits(&self, event: Edit) -> bool {
        let Self { previous, graph, events } = self;
        let has_objects = |graph: &Graph, id| matches!(graph.kind(id), Some(Kind::Managed | Kind::Module));
        let has_object = |id| graph.kind(id) == Some(Kind::Managed) && graph.has_instance(id);
        let is_second = events.iter().any(|other| {
            std::mem::discriminant(other) == std::mem::discriminant(&event) && other.subject() == event.subject()
        });
        match event {
            _ if is_second => false,
            Edit::Moved(id) => has_objects(previous, id) && graph.kind(id) == previous.kind(id),
            Edit::Removed { id, .. } => has_objects(previous, id) && graph.kind(id).is_none(),
            Edit::Import(id) | Edit::Replace(id) | Edit::Taint(id) => has_object(id),
            Edit::Depose(id) => has_object(id) && graph.creates_first(id),
            Edit::Target { id, .. } => has_objects(self.graph_with(id), id),
            // The drift would go unseen until the next plan, which would then rightly have work.
            Edit::Drift(..) if events.contains(&Edit::SkipRefresh) => false,
            Edit::Fail(id, _) | Edit::Drift(id, _) => self.graph_with(id).kind(id) == Some(Kind::Managed),
            Edit::Destroy => true,
            Edit::RefreshOnly => !events.contains(&Edit::Destroy),
            Edit::SkipRefresh => !events.contains(&Edit::RefreshOnly),
            _ => false,
        }
    }

    /// The configuration of this step, or the one before it if this lacks the block.
    pub fn graph_with(&self, id: Id) -> &Graph {
        if self.graph.kind(id).is_some() { &self.graph } else { &self.previous }
    }

    /// How it plans and applies.
    pub fn operation(&self) -> Operation {
        let mode = match (self.events.contains(&Edit::Destroy), self.events.contains(&Edit::RefreshOnly)) {
            (true, _) => Mode::Destroy,
            (false, true) => Mode::RefreshOnly,
            (false, false) => Mode::Normal,
        };
        Operation {
            mode,
            skips_refresh: self.events.contains(&Edit::SkipRefresh),
            is_targeted: self.events.iter().any(|event| matches!(event, Edit::Target { .. })),
            may_fail: self.events.iter().any(|event| matches!(event, Edit::Fail(..))),
        }
    }
}

impl Operation {
    /// Whether the plan after it must be empty. After a destroy, the state says as much.
    pub fn must_settle(self) -> bool {
        self.mode == Mode::Normal && !self.is_targeted && !self.may_fail
    }
}
