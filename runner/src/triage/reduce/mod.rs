//! Shrinks a scenario while it shows the same outcome.

mod links;
mod passes;
mod search;
mod sketch;
mod target;

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use passes::Pass;
use search::Oracle;
use sketch::{Edit, Sketch};
pub use target::Target;

use super::lab::{Depth, THOROUGH};
use super::outcome::Topic;
use super::script::providers_of;
use super::{Lab, Shelf, Subject, Trials};
use crate::config::{File, Permission, tree};
use crate::exit::Fatal;
use crate::pool;
use crate::providers::Exported;
use crate::report::notice;
use crate::report::text::counted;
use crate::scenario::{FILE_NAME, Scenario};

/// A cut can make a configuration endless, so a candidate gets this many times as long as the original took, and a
/// little more for a busy machine.
const PATIENCE: (u32, Duration) = (10, Duration::from_secs(5));

/// What the engines' runs give a reduction to keep: the first difference between two of them, or else a symptom.
pub fn choose(scenario: &Scenario, all: &[Trials], hint: &str) -> Option<Target> {
    let samples: Vec<_> = all.iter().filter_map(|trials| Some((&trials.engine, trials.sample()?))).collect();
    let (engine, sample) = samples.first()?;
    let first = (*engine, sample.gravest());
    let mut others = samples.iter().filter(|(_, other)| !other.is_like(sample));
    let difference = others.find_map(|(engine, other)| {
        let mut pairs = sample.outcomes.iter().flat_map(|(a, _)| other.outcomes.iter().map(move |(b, _)| (a, b)));
        pairs.find_map(|(a, b)| Target::difference(scenario, (first.0, a), (engine, b), hint))
    });
    let mut target = difference.or_else(|| Target::symptom(scenario, first, hint))?;
    if samples.iter().any(|(_, sample)| sample.is_intermittent()) {
        target.attempts = sample.runs().max(THOROUGH);
    }
    Some(target)
}

pub struct Reduction<'a> {
    subject: &'a Subject,
    lab: &'a Lab,
    target: Target,
    depth: Depth,
    shelf: Shelf,
    bar: ProgressBar,
    /// The lines of configuration at the start, and in what the shelf holds.
    pub lines: (usize, usize),
    pub tried: usize,
}

impl<'a> Reduction<'a> {
    pub fn new(subject: &'a Subject, lab: &'a Lab, target: Target, shelf: Shelf) -> Self {
        let (depth, lines) = (lab.full_depth(), Sketch::of(&subject.draft).lines());
        Self { subject, lab, target, depth, shelf, bar: ProgressBar::new_spinner(), lines: (lines, lines), tried: 0 }
    }

    /// However this ends, the shelf holds the best that was found.
    pub fn run(&mut self) -> Result<(), Fatal> {
        let whole = Sketch::of(&self.subject.draft);
        self.shelve(&whole)?;
        let start = whole.with([&passes::stale_checks(&whole, self.target.key.topic == Topic::Unmet)]);
        let started = Instant::now();
        if !self.test(&start) {
            self.target.hasty = false;
            if !self.test(&start) {
                self.lab.check()?;
                let message = "the outcome did not show again; if it comes and goes, give a larger `--repeat`";
                return Err(Fatal::surroundings(message));
            }
        }
        if self.target.key.topic != Topic::Timeout {
            self.depth.timeout = self.depth.timeout.min(started.elapsed() * PATIENCE.0 + PATIENCE.1);
        }
        if self.must_keep_values(&start) {
            notice("provisioners or real providers are in use: as long as they are, only whole blocks are removed");
        }
        self.shelve(&start)?;
        let ended = search::shrink(start, self);
        self.bar.finish_and_clear();
        ended.map(drop)
    }

    fn scenario(&self, sketch: &Sketch) -> Option<Scenario> {
        self.subject.variant(sketch.draft(&self.subject.draft)).ok()
    }

    fn test(&self, sketch: &Sketch) -> bool {
        self.scenario(sketch).is_some_and(|scenario| self.target.holds(self.lab, &scenario, self.depth))
    }

    /// Writes a scenario that works from where the shelf is: with its starting state, which no tree holds, and with
    /// full paths to what lies outside it.
    fn shelve(&mut self, sketch: &Sketch) -> Result<(), Fatal> {
        let (mut tree, dir) = (sketch.draft(&self.subject.draft).tree, &self.subject.draft.place.dir);
        let mut paths = Vec::new();
        for file in links::Parsed::all(sketch).iter().filter(|file| file.is_scenario()) {
            for part in &file.found.parts {
                let written = file.text[part.value.clone()].trim_matches('"');
                match (part.name.as_str(), tree::resolve("", written), &self.subject.scenario.state) {
                    ("state", Some(path), Some(state)) if part.depth == 0 => {
                        tree.0.insert(path, File::new(state.as_bytes()));
                    }
                    ("binary" | "stand_in" | "engine", None, _) => {
                        let with =
                            tfcorner_proto::value::Value::from(&*dir.join(written).to_string_lossy()).to_string();
                        paths.push(Edit::Splice { path: FILE_NAME.to_owned(), range: part.value.clone(), with });
                    }
                    _ => {}
                }
            }
        }
        tree.0.extend(sketch.with([&paths]).text(FILE_NAME).map(|text| (FILE_NAME.to_owned(), File::new(text))));
        self.shelf.put(tree)?;
        self.lines.1 = sketch.lines();
        Ok(())
    }
}

impl Oracle for Reduction<'_> {
    type Stop = Fatal;

    fn width(&self) -> usize {
        self.lab.jobs
    }

    fn holds(&mut self, candidates: &[Sketch]) -> Result<Vec<bool>, Fatal> {
        let verdicts = pool::map(candidates, self.lab.jobs, |candidate| self.test(candidate));
        self.tried += candidates.len();
        self.bar.set_message(format!("{}, {} tried", counted(self.lines.1, "line"), self.tried));
        self.bar.tick();
        self.lab.check().map(|()| verdicts.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn improved(&mut self, best: &Sketch, pass: Pass) -> Result<(), Fatal> {
        let before = self.lines.1;
        self.shelve(best)?;
        if self.bar.is_hidden() && self.lines.1 < before {
            notice(&format!("{} after cutting {}", counted(self.lines.1, "line"), pass.name()));
        }
        Ok(())
    }

    fn must_keep_values(&self, sketch: &Sketch) -> bool {
        let Some(scenario) = self.scenario(sketch) else { return true };
        let acts = self.target.acts(&scenario);
        let real = providers_of(&scenario, |provider| matches!(provider, Exported::Real(_)));
        let surveys = scenario.steps.iter().flat_map(|step| step.config.surveys());
        surveys.flat_map(|survey| &survey.requests).any(|request| match &request.permission {
            Permission::KeyProviders => true,
            _ if !acts => false,
            Permission::Provisioners => true,
            Permission::RemoteModules => scenario.allow.contains(&Permission::Provisioners),
            Permission::Provider(address) => real.contains(address),
            Permission::RemoteState => false,
        })
    }
}
