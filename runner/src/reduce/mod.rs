//! Shrinks a scenario while it shows the same outcome.

mod candidate;
mod dependencies;
mod passes;
mod search;
mod target;

use std::time::{Duration, Instant};

use candidate::{Candidate, Edit};
use indicatif::ProgressBar;
use passes::Pass;
use search::Oracle;
pub use target::Target;
use tfcorner_exec::pool;
use tfcorner_model::permission::Permission;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::tree::{self, File};

use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Depth, Sampler, THOROUGH, Topic, Trials};
use crate::exit::Fatal;
use crate::output_dir::OutputDir;
use crate::recipe::{Exported, providers_of};
use crate::report::notice;
use crate::report::text::counted;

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
    subject: &'a ChosenScenario,
    sampler: &'a Sampler,
    target: Target,
    depth: Depth,
    output_dir: OutputDir,
    bar: ProgressBar,
    /// The lines of configuration at the start, and in what the output_dir holds.
    pub lines: (usize, usize),
    pub tried: usize,
}

impl<'a> Reduction<'a> {
    pub fn new(subject: &'a ChosenScenario, sampler: &'a Sampler, target: Target, output_dir: OutputDir) -> Self {
        let (depth, lines) = (sampler.full_depth(), Candidate::of(&subject.draft).lines());
        Self {
            subject,
            sampler,
            target,
            depth,
            output_dir,
            bar: ProgressBar::new_spinner(),
            lines: (lines, lines),
            tried: 0,
        }
    }

    /// However this ends, the output_dir holds the best that was found.
    pub fn run(&mut self) -> Result<(), Fatal> {
        let whole = Candidate::of(&self.subject.draft);
        self.save(&whole)?;
        let start = whole.with([&passes::stale_checks(&whole, self.target.key.topic == Topic::Unmet)]);
        let started = Instant::now();
        if !self.test(&start) {
            self.target.hasty = false;
            if !self.test(&start) {
                self.sampler.check()?;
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
        self.save(&start)?;
        let ended = search::shrink(start, self);
        self.bar.finish_and_clear();
        ended.map(drop)
    }

    fn scenario(&self, candidate: &Candidate) -> Option<Scenario> {
        self.subject.variant(candidate.draft(&self.subject.draft)).ok()
    }

    fn test(&self, candidate: &Candidate) -> bool {
        self.scenario(candidate).is_some_and(|scenario| self.target.holds(self.sampler, &scenario, self.depth))
    }

    /// Writes a scenario that works from where the output_dir is: with its starting state, which no tree holds, and with
    /// full paths to what lies outside it.
    fn save(&mut self, candidate: &Candidate) -> Result<(), Fatal> {
        let (mut tree, dir) = (candidate.draft(&self.subject.draft).tree, &self.subject.draft.place.dir);
        let mut paths = Vec::new();
        for file in dependencies::Parsed::all(candidate).iter().filter(|file| file.is_scenario()) {
            for part in &file.found.parts {
                let written = file.text[part.value.clone()].trim_matches('"');
                match (part.name.as_str(), tree::resolve("", written), &self.subject.scenario.state) {
                    ("state", Some(path), Some(state)) if part.depth == 0 => {
                        tree.files.insert(path, File::new(state.text.as_bytes()));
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
        tree.files.extend(candidate.with([&paths]).text(FILE_NAME).map(|text| (FILE_NAME.to_owned(), File::new(text))));
        self.output_dir.put(tree)?;
        self.lines.1 = candidate.lines();
        Ok(())
    }
}

impl Oracle for Reduction<'_> {
    type Stop = Fatal;

    fn width(&self) -> usize {
        self.sampler.jobs
    }

    fn holds(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, Fatal> {
        let verdicts = pool::map(candidates, self.sampler.jobs, &self.sampler.context.cancellation, |candidate| {
            self.test(candidate)
        });
        self.tried += candidates.len();
        self.bar.set_message(format!("{}, {} tried", counted(self.lines.1, "line"), self.tried));
        self.bar.tick();
        self.sampler.check().map(|()| verdicts.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn improved(&mut self, best: &Candidate, pass: Pass) -> Result<(), Fatal> {
        let before = self.lines.1;
        self.save(best)?;
        if self.bar.is_hidden() && self.lines.1 < before {
            notice(&format!("{} after cutting {}", counted(self.lines.1, "line"), pass.name()));
        }
        Ok(())
    }

    fn must_keep_values(&self, candidate: &Candidate) -> bool {
        let Some(scenario) = self.scenario(candidate) else { return true };
        let acts = self.target.acts(&scenario);
        let real = providers_of(&scenario, |provider| matches!(provider, Exported::Real(_)));
        let surveys = scenario.steps.iter().flat_map(|step| step.config.surveys());
        surveys.flat_map(|survey| &survey.requests).any(|request| match &request.permission {
            Permission::KeyProviders => true,
            _ if !acts => false,
            Permission::Provisioners => true,
            Permission::RemoteModules => scenario.allow.contains(&Permission::Provisioners),
            Permission::Provider(address) => real.contains(address),
            Permission::RemoteState | Permission::HostFiles => false,
        })
    }
}
