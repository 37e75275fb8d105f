//! Collects the cases that change one attribute or one type of nested block.

use crate::probe::case::{Case, Choice};
use crate::probe::derivation::Derivation;
use crate::probe::item::Item;
use crate::probe::site::Site;
use crate::probe::variant::{Steps, Variant};

pub struct SiteCases<'a> {
    pub site: &'a Site,
    pub cases: Vec<Case>,
    target: usize,
    block: &'a Item,
}

impl<'a> SiteCases<'a> {
    pub fn new(target: usize, block: &'a Item, site: &'a Site) -> Self {
        Self { site, cases: Vec::new(), target, block }
    }

    /// Each of `alternatives` is all that one variant has at the site.
    pub fn add(&mut self, derivation: Derivation, steps: Steps, choice: Choice, alternatives: Vec<Vec<Item>>) {
        let Site { route, is_leading, .. } = self.site;
        let variant = |items| Variant { block: self.block.with(route, self.site.name(), items), steps };
        let variants: Vec<_> = alternatives.into_iter().map(variant).collect();
        if !variants.is_empty() && (*is_leading || !derivation.is_marginal()) {
            let (target, attribute) = (self.target, self.site.dotted());
            self.cases.push(Case { target, attribute, derivation, variants, choice, is_late: !is_leading });
        }
    }
}
