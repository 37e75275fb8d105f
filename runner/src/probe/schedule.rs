//! Which cases run on one engine, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::Marked;

use super::case::{Case, in_order};
use super::derive::derive;
use super::guard::Guard;
use super::root_module::address;
use super::selection::Selection;
use super::target::Target;

/// What the user has asked for.
#[derive(Clone, Debug)]
pub struct Settings {
    pub applies: bool,
    /// The most cases on each engine.
    pub budget: Option<usize>,
    pub selection: Selection,
}

#[derive(Default)]
pub struct Schedule {
    pub cases: Vec<Case>,
    /// How many more there are than the budget allows.
    pub beyond_budget: usize,
    guarded: Vec<(String, Guard)>,
    pub subjects: Vec<String>,
}

impl Schedule {
    /// `applied` has the objects that the targets became, by their positions, once those are known.
    pub fn of(targets: &[Target], applied: &BTreeMap<usize, Marked>, settings: &Settings) -> Self {
        let mut schedule = Self::default();
        let mut chosen = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            let derived = derive(index, target, applied.get(&index), &settings.selection, settings.applies);
            let own = target.address();
            if derived.cases.iter().any(|case| settings.selection.takes(&case.subject(&own))) {
                chosen.push(own);

                // Whether cases can run at once depends on the objects that they need too.
                if settings.applies {
                    chosen.extend(target.support.iter().map(address));
                }
            }
            schedule.cases.extend(derived.cases);
            schedule.guarded.extend(derived.guarded);
            schedule.subjects.extend(derived.subjects);
        }
        schedule.cases.retain(|case| chosen.contains(&targets[case.target].address()));
        schedule.cases = in_order(schedule.cases);
        schedule.beyond_budget = schedule.cases.len().saturating_sub(settings.budget.unwrap_or(usize::MAX));
        schedule.cases.truncate(schedule.cases.len() - schedule.beyond_budget);
        schedule
    }

    /// A line for each kind of attribute that keeps its value.
    pub fn notes(&self) -> Vec<String> {
        let mut names = BTreeMap::<Guard, BTreeSet<&str>>::new();
        for (subject, guard) in &self.guarded {
            names.entry(*guard).or_default().extend(subject.rsplit('.').next());
        }
        let note = |(guard, names): (_, BTreeSet<_>)| {
            format!(
                "only your own value, unless you pass `--vary`, for what may be {guard}: {}",
                Vec::from_iter(names).join(", ")
            )
        };
        names.into_iter().map(note).collect()
    }
}
