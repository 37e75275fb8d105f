//! A history that is being drawn.

use fastrand::Rng;

use crate::hunt::graphs::features::Features;
use crate::hunt::graphs::model::{Edit, Entry, Graph, History, Id, Kind};

/// One of `choices`, each as often as its weight says.
pub fn weighted<T: Copy>(rng: &mut Rng, choices: &[(usize, T)]) -> T {
    let mut left = rng.usize(..choices.iter().map(|(weight, _)| weight).sum::<usize>());
    let is_drawn = |(weight, _): &&(usize, T)| left.checked_sub(*weight).map(|rest| left = rest).is_none();
    choices.iter().find(is_drawn).expect("the draw is less than the sum").1
}

pub struct Draft<'a> {
    pub rng: &'a mut Rng,
    features: &'a Features,
    /// A bit for each of the rarer choices.
    palette: u64,
    pub history: History,
    /// As the edits so far leave it.
    pub graph: Graph,
    /// How many ids have been given out.
    pub blocks: u8,
}

impl<'a> Draft<'a> {
    pub fn new(rng: &'a mut Rng, features: &'a Features) -> Self {
        // Each history leaves out about half of the rarer things, so that those which it has meet more often.
        let palette = rng.u64(..);
        Self { rng, features, palette, history: History::default(), graph: Graph::default(), blocks: 0 }
    }

    /// Draws from `common`, and from those of `rarer` that the palette has, counting from bit `first`.
    pub fn draw<T: Copy>(&mut self, first: usize, common: &[(usize, T)], rarer: &[(usize, T)]) -> T {
        let allowed = rarer.iter().enumerate().filter(|(bit, _)| self.palette >> (first + bit) & 1 == 1);
        let choices: Vec<_> = common.iter().chain(allowed.map(|(_, choice)| choice)).copied().collect();
        weighted(self.rng, &choices)
    }

    pub fn any(&mut self, fits: impl Fn(Kind) -> bool) -> Option<Id> {
        let fitting: Vec<_> = self.graph.nodes.iter().filter(|(_, node)| fits(node.kind)).map(|(id, _)| *id).collect();
        self.rng.choice(fitting)
    }

    /// Whether the edit was kept.
    pub fn push(&mut self, edit: Edit) -> bool {
        let mut graph = self.graph.clone();
        edit.change(&mut graph);
        let is_kept = self.features.has(edit) && (!edit.lasts() || (graph != self.graph && !graph.has_cycle()));
        if is_kept {
            self.graph = graph;
            self.history.entries.push(Entry { step: self.history.last, edit });
        }
        is_kept
    }
}
