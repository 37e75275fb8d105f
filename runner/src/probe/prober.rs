//! Runs the cases of one engine: first each block as it is written, then all that is derived from those that work.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use indicatif::ProgressBar;
use tfcorner_exec::pool;
use tfcorner_provider::Kind;

use super::attempt::Attempts;
use super::case::{Case, Choice};
use super::derivation::Derivation;
use super::examine::Outcome;
use super::facts::Facts;
use super::observer::{Observer, Trial};
use super::record::Record;
use super::root_module::address;
use super::schedule::{Schedule, Settings};
use super::screen;
use super::survey::Survey;
use super::target::Target;
use super::variant::Steps;
use crate::exit::Fatal;
use crate::report::notice;

pub struct Prober<'a> {
    observer: Observer<'a>,
    targets: &'a [Target],
    progress: &'a ProgressBar,
    /// By the position of each target whose base works.
    facts: BTreeMap<usize, Facts>,
    attempts: Attempts<'a>,
}

/// A case that has run, with the position of the variant that it settled on.
type Ran = Result<(Record, usize), Fatal>;
/// A case, and what came of it once it has run.
type Slot<'c> = (&'c Case, OnceLock<Ran>);

impl<'a> Prober<'a> {
    pub fn new(observer: Observer<'a>, survey: &'a Survey, progress: &'a ProgressBar) -> Self {
        let attempts = Attempts::new(observer, survey);
        Self { observer, targets: &survey.targets, progress, facts: BTreeMap::new(), attempts }
    }

    /// A record of each case that ended before any Ctrl-C.
    pub fn run(mut self, schedule: &Schedule, settings: &Settings) -> Vec<Record> {
        let mut records = Vec::new();
        let makes_real_objects = settings.applies && self.observer.base.has_real_provider();
        for derivation in [Derivation::Base, Derivation::Twin] {
            let cases: Vec<_> = schedule.cases.iter().filter(|case| case.derivation == derivation).collect();
            let jobs = if makes_real_objects { 1 } else { self.observer.jobs };
            let ran = self.each(&cases, jobs, |case| self.attempt(case, 0));
            for (case, (record, trial)) in cases.into_iter().zip(ran).filter_map(|(case, it)| Some((case, it?.ok()?))) {
                if let Some(trial) = trial {
                    self.learn(case, &record, &trial);
                }
                records.push(record);
            }
        }

        let objects = self.facts.iter().filter_map(|(index, facts)| Some((*index, facts.object.clone()?)));
        let cases = Schedule::of(self.targets, &objects.collect(), settings).cases;
        let cases: Vec<_> =
            cases.iter().filter(|it| !it.derivation.is_groundwork()).map(|it| (it, OnceLock::new())).collect();
        let colliding =
            self.facts.keys().find(|index| !self.all_resources(&self.targets[**index], |_, facts| facts.is_separate));
        let jobs = match colliding {
            Some(index) if makes_real_objects && self.observer.jobs > 1 => {
                let own = self.targets[*index].address();
                self.progress.suspend(|| notice(&format!("cases run one at a time, since two of `{own}` may collide")));
                1
            }
            _ => self.observer.jobs,
        };
        let free = cases.iter().filter(|(case, _)| self.is_free(case.target));
        let (controls, others): (Vec<_>, Vec<_>) =
            free.partition(|(case, _)| case.derivation == Derivation::OtherValue);
        self.screen(&controls, &cases, jobs);
        pool::map(&controls, jobs, &self.observer.launcher.context.cancellation, |slot| {
            self.once(slot, &cases).is_ok()
        });
        self.screen(&others, &cases, jobs);
        self.each(&cases, jobs, |slot| self.once(slot, &cases).is_ok());
        records.extend(cases.into_iter().filter_map(|(_, ran)| ran.into_inner()?.ok()).map(|(record, _)| record));
        records
    }

    fn each<T: Sync, R: Send>(&self, items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<Option<R>> {
        pool::map(items, jobs, &self.observer.launcher.context.cancellation, |item| {
            let result = work(item);
            self.progress.inc(1);
            result
        })
    }

    fn learn(&mut self, case: &Case, record: &Record, trial: &Trial) {
        let target = &self.targets[case.target];
        match (case.derivation, self.facts.get_mut(&case.target), &record.trouble) {
            (Derivation::Base, _, None) => {
                self.facts.extend(Facts::of_base(target, trial, !record.is_breach()).map(|facts| (case.target, facts)));
            }
            (Derivation::Twin, Some(facts), None) => facts.learn_from_twin(target, trial),
            _ => {}
        }
    }

    /// Whether it costs nothing to make the objects of a target's cases again, and many at once. A fault may count calls.
    fn is_free(&self, index: usize) -> bool {
        let is_free = |target: &Target, facts: &Facts| !target.is_real || facts.is_state_only || facts.object.is_none();
        self.facts.get(&index).is_some_and(|facts| facts.settles)
            && self.targets[index].kind != Kind::Ephemeral
            && !self.observer.base.has_faults()
            && self.all_resources(&self.targets[index], is_free)
    }

    /// Fills the slots of those `chosen` cases that pass side by side.
    fn screen(&self, chosen: &[&Slot], all: &[Slot], jobs: usize) {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (number, (case, _)) in chosen.iter().enumerate() {
            let Ok(Some(at)) = self.variant_of(case, all) else { continue };
            let variant = &case.variants[at];
            // A provider's death takes the whole batch with it.
            let is_risky = matches!(case.derivation, Derivation::Huge | Derivation::Negative);
            if matches!(variant.steps, Steps::Plan | Steps::Create | Steps::Update) && !is_risky {
                alike.entry((case.target, variant.steps)).or_default().push((number, variant));
            }
        }
        let batches =
            alike.iter().flat_map(|((target, _), all)| all.chunks(screen::BATCH).map(move |it| (*target, it)));
        let cancellation = &self.observer.launcher.context.cancellation;
        let passed = pool::map(&Vec::from_iter(batches), jobs, cancellation, |(target, batch)| {
            screen::passing(self.observer, &self.targets[*target], batch)
        });
        for (case, ran) in passed.into_iter().flatten().flatten().map(|number| chosen[number]) {
            // A control is screened with its first variant, and no one asks another case for its own.
            ran.get_or_init(|| Ok((Record::new(&self.targets[case.target], case, Outcome::Passed), 0)));
        }
    }

    /// Whether `test` holds of each resource that a case of this target creates. What a module holds is not known.
    fn all_resources(&self, target: &Target, test: impl Fn(&Target, &Facts) -> bool) -> bool {
        target.support.iter().chain([&target.block]).all(|block| {
            match self.targets.iter().enumerate().find(|(_, other)| other.address() == address(block)) {
                Some((index, other)) if other.kind == Kind::Resource => {
                    self.facts.get(&index).is_some_and(|facts| test(other, facts))
                }
                _ => block.key != "module",
            }
        })
    }

    /// The position of the variant that a case starts with, for which its control is run if it has not been. `None` if
    /// the control found no value that works.
    fn variant_of(&self, case: &Case, all: &[Slot]) -> Result<Option<usize>, Fatal> {
        if case.choice == Choice::FirstAccepted {
            return Ok(Some(0));
        }
        let Some(control) = all.iter().find(|(control, _)| control.is_control_of(case)) else { return Ok(None) };
        let (record, at) = self.once(control, all).as_ref().map_err(Fatal::clone)?;
        Ok(record.works().then_some(*at))
    }

    /// Runs a case unless that has been done.
    fn once<'s>(&self, (case, ran): &'s Slot, all: &[Slot]) -> &'s Ran {
        ran.get_or_init(|| match (case.choice, self.variant_of(case, all)?) {
            (Choice::FirstAccepted, _) => self.first_accepted(case),
            (Choice::AsControl, Some(at)) => Ok((self.attempt(case, at)?.0, at)),
            (Choice::AsControl, None) => Ok((self.attempts.untested(case, "no value that was tried for it works"), 0)),
        })
    }

    fn first_accepted(&self, case: &Case) -> Ran {
        let mut at = 0;
        loop {
            let (record, trial) = self.attempt(case, at)?;
            let first = trial.as_ref().and_then(|trial| trial.execution.observations.first());
            let is_refused = first.is_some_and(|(_, seen)| seen.failed()) && !record.is_breach();
            if !is_refused || record.trouble.is_some() || at + 1 == case.variants.len() {
                return Ok((record, at));
            }
            at += 1;
        }
    }

    fn attempt(&self, case: &Case, at: usize) -> Result<(Record, Option<Trial>), Fatal> {
        self.attempts.run(case, at, self.facts.get(&case.target))
    }
}
