//! Draws the start of a history, and its steps.

use fastrand::Rng;
use tfcorner_model::scenario::Mode;

use super::changes::Change;
use super::draft::{Draft, weighted};
use crate::hunt::graphs::features::Features;
use crate::hunt::graphs::model::{Edit, Failure, History, Id, Kind, Operation, Step};

/// The operations of the steps that a round's histories share. Those that leave work undone come early, since the steps
/// after them then start from the rarer states.
pub fn operations(rng: &mut Rng) -> Vec<Operation> {
    let count = rng.usize(2..=3);
    let draw = |number: usize| {
        let is_last = number == count;
        let destroys = if is_last { 5 } else { 2 };
        let mode = weighted(rng, &[(14, Mode::Normal), (destroys, Mode::Destroy), (2, Mode::RefreshOnly)]);
        Operation {
            mode,
            skips_refresh: mode != Mode::RefreshOnly && rng.usize(..8) == 0,
            is_targeted: rng.usize(..4) == 0,
            may_fail: mode != Mode::RefreshOnly && rng.usize(..4) < if is_last { 1 } else { 2 },
        }
    };
    (1..=count).map(draw).collect()
}

/// A history whose steps have these operations.
pub fn history(rng: &mut Rng, operations: &[Operation], features: &Features) -> History {
    let mut draft = Draft::new(rng, features);
    draft.start();
    for operation in operations {
        draft.history.last += 1;
        draft.step(*operation);
    }
    draft.history
}

impl Draft<'_> {
    fn start(&mut self) {
        for _ in 0..self.rng.usize(2..=3) {
            self.add(Kind::Managed);
        }
        for _ in 0..self.rng.usize(1..=6) {
            let common = [(5, Change::Add), (3, Change::Link), (4, Change::CreateBeforeDestroy)];
            let rarer = [(6, Change::Repeat), (4, Change::Place), (1, Change::Ignore), (5, Change::Conditions)];
            let change = self.draw(0, &common, &rarer);
            self.change(change);
        }
        for damage in [Edit::Taint, Edit::Depose, Edit::Depose] {
            if let (Some(id), 0) = (self.any(|kind| kind == Kind::Managed), self.rng.usize(..4)) {
                self.push(damage(id));
            }
        }
    }

    fn step(&mut self, operation: Operation) {
        let previous = self.graph.clone();
        for _ in 0..weighted(self.rng, &[(1, 0), (3, 1), (4, 2), (3, 3), (2, 5)]) {
            let common = [(6, Change::ForceReplacement), (3, Change::Update), (4, Change::Remove), (2, Change::Add)];
            let rarer = [
                (4, Change::Link),
                (3, Change::Unlink),
                (1, Change::Reverse),
                (6, Change::Repeat),
                (4, Change::Place),
                (4, Change::Rename),
                (3, Change::CreateBeforeDestroy),
                (1, Change::Ignore),
                (1, Change::Conditions),
                (3, Change::Import),
                (3, Change::Replace),
                (5, Change::Drift),
                (2, Change::Retype),
            ];
            let change = self.draw(8, &common, &rarer);
            self.change(change);
        }
        match operation.mode {
            Mode::Normal => {}
            Mode::Destroy => drop(self.push(Edit::Destroy)),
            Mode::RefreshOnly => drop(self.push(Edit::RefreshOnly)),
        }
        if operation.skips_refresh {
            self.push(Edit::SkipRefresh);
        }
        let step = Step { previous, graph: self.graph.clone(), events: Vec::new() };
        let of_kinds = |kinds: &[Kind]| {
            let ids = (0..self.blocks).map(Id);
            Vec::from_iter(ids.filter(|id| step.graph_with(*id).kind(*id).is_some_and(|kind| kinds.contains(&kind))))
        };
        let (targets, resources) = (of_kinds(&[Kind::Managed, Kind::Module]), of_kinds(&[Kind::Managed]));
        for _ in 0..weighted(self.rng, &[(3, 1), (1, 2)]) {
            if let (Some(id), true) = (self.rng.choice(&targets), operation.is_targeted) {
                let instance = self.rng.usize(..3) == 0;
                self.push(Edit::Target { id: *id, instance });
            }
        }
        for _ in 0..self.rng.usize(1..=2) {
            if let (Some(id), true) = (self.rng.choice(&resources), operation.may_fail) {
                let failures =
                    [(2, Failure::Create), (2, Failure::PartialCreate), (1, Failure::Update), (5, Failure::Delete)];
                let failure =
                    if operation.mode == Mode::Destroy { Failure::Delete } else { weighted(self.rng, &failures) };
                self.push(Edit::Fail(*id, failure));
            }
        }
    }
}
