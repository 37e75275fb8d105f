//! Runs the candidates of a search on real engines, and keeps the best on disk.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use tfcorner_exec::pool;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::permission::Permission;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::tree::{self, File, Tree};

use super::candidate::{Candidate, Edit};
use super::dependencies;
use super::passes::{self, Pass};
use super::search::{self, Oracle};
use super::target::Target;
use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Depth, Sampler, Topic, is_self_contained};
use crate::exit::Fatal;
use crate::output_dir::OutputDir;
use crate::recipe::{Exported, providers_of};
use crate::report::notice;
use crate::report::text::counted;

/// A cut can make a configuration endless, so a candidate gets this many times as long as the original took, and a
/// little more for a busy machine.
const TIMEOUT_FACTOR: u32 = 10;
const TIMEOUT_MARGIN: Duration = Duration::from_secs(5);

/// How far a reduction goes.
pub enum Scope {
    /// As far as it can, with the best so far always in this directory.
    Whole(OutputDir),
    /// Over the configuration alone and in silence, for at most so many candidates. With no control, it removes only
    /// whole blocks.
    Brief(usize),
}

/// Why a search ends early.
pub enum Stop {
    OutOfCandidates,
    Failed(Fatal),
}

pub struct Reduction<'a> {
    subject: &'a ChosenScenario,
    sampler: &'a Sampler,
    target: Target,
    depth: Depth,
    scope: Scope,
    /// What no candidate may show in its own comment.
    secrets: Secrets,
    /// The files of the best candidate so far.
    pub best: Tree,
    bar: ProgressBar,
    /// The lines of configuration at the start, and in the best candidate.
    pub lines: (usize, usize),
    pub tried: usize,
    /// Whether the user lets a real provider be given configurations that nobody wrote.
    pub cuts_attributes: bool,
}

impl<'a> Reduction<'a> {
    pub fn new(subject: &'a ChosenScenario, sampler: &'a Sampler, target: Target, scope: Scope) -> Self {
        let (depth, lines) = (sampler.full_depth(), Candidate::of(&subject.draft).lines());
        // A value that only a run marks cannot be masked by the files alone, in the original either.
        let learnt = sampler.secrets().clone();
        let secrets = if learnt.is_exposed_by(&subject.scenario) { Secrets::of(&subject.scenario) } else { learnt };
        Self {
            subject,
            sampler,
            target,
            depth,
            scope,
            secrets,
            best: subject.draft.tree.clone(),
            bar: ProgressBar::new_spinner(),
            lines: (lines, lines),
            tried: 0,
            cuts_attributes: false,
        }
    }

    /// However this ends, the best that was found is kept.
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
            self.depth.timeout = self.depth.timeout.min(started.elapsed() * TIMEOUT_FACTOR + TIMEOUT_MARGIN);
        }
        if matches!(self.scope, Scope::Whole(_)) && self.must_keep_values(&start) {
            notice(
                "provisioners, scripts or real providers are in use: as long as they are, only whole blocks are removed; \
                 `--cut-attributes` lifts that for providers",
            );
        }
        self.save(&start)?;
        let ended = search::shrink(start, self);
        self.bar.finish_and_clear();
        match ended {
            Ok(_) | Err(Stop::OutOfCandidates) => Ok(()),
            Err(Stop::Failed(why)) => Err(why),
        }
    }

    fn scenario(&self, candidate: &Candidate) -> Option<Scenario> {
        self.subject.variant(candidate.draft(&self.subject.draft)).ok()
    }

    fn test(&self, candidate: &Candidate) -> bool {
        let Some(scenario) = self.scenario(candidate) else { return false };
        // A scenario with no steps gets the usual ones, which could show the symptom too, but with no `known_bug`.
        let is_written = |scenario: &Scenario| !scenario.steps[0].at.range.is_empty();
        is_written(&scenario) == is_written(&self.subject.scenario)
            && !self.secrets.is_exposed_by(&scenario)
            && self.target.holds(self.sampler, &scenario, self.depth)
    }

    /// Writes a scenario that works from where it is put: with its starting state, which no tree holds, and with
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
        tree.files.extend(candidate.with([&paths]).scenario_text().map(|text| (FILE_NAME.to_owned(), File::new(text))));
        if let Scope::Whole(dir) = &mut self.scope {
            dir.put(tree.clone())?;
        }
        self.best = tree;
        self.lines.1 = candidate.lines();
        Ok(())
    }
}

impl Oracle for Reduction<'_> {
    type Stop = Stop;

    fn width(&self) -> usize {
        let jobs = self.sampler.jobs_for(&self.subject.scenario);
        // How far a number of candidates gets depends on how many go at once, which must not depend on the machine.
        if matches!(self.scope, Scope::Brief(_)) { jobs.min(2) } else { jobs }
    }

    fn may_cut(&self, path: &str) -> bool {
        path != FILE_NAME || matches!(self.scope, Scope::Whole(_))
    }

    fn holds(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, Stop> {
        if matches!(self.scope, Scope::Brief(most) if self.tried >= most) {
            return Err(Stop::OutOfCandidates);
        }
        let verdicts =
            pool::map(candidates, self.width(), &self.sampler.context.cancellation, |candidate| self.test(candidate));
        self.tried += candidates.len();
        self.bar.set_message(format!("{}, {} tried", counted(self.lines.1, "line"), self.tried));
        self.bar.tick();
        self.sampler
            .check()
            .map_err(Stop::Failed)
            .map(|()| verdicts.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn improved(&mut self, best: &Candidate, pass: Pass) -> Result<(), Stop> {
        let before = self.lines.1;
        self.save(best).map_err(Stop::Failed)?;
        if matches!(self.scope, Scope::Whole(_)) && self.bar.is_hidden() && self.lines.1 < before {
            notice(&format!("{} after cutting {}", counted(self.lines.1, "line"), pass.name()));
        }
        Ok(())
    }

    fn must_keep_values(&self, candidate: &Candidate) -> bool {
        if matches!(self.scope, Scope::Brief(_)) && self.target.lacks_a_control() {
            return true;
        }
        let Some(scenario) = self.scenario(candidate) else { return true };
        let acts = self.target.acts(&scenario);
        let real = providers_of(&scenario, |provider| matches!(provider, Exported::Real(_)));
        scenario.requests().iter().any(|request| match &request.permission {
            Permission::KeyProviders => true,
            _ if !acts => false,
            Permission::Provisioners | Permission::Scripts => true,
            Permission::RemoteModules => scenario.allow.contains(&Permission::Provisioners),
            Permission::Provider(address) => {
                real.contains(address) && !is_self_contained(address) && !self.cuts_attributes
            }
            Permission::RemoteState | Permission::HostFiles | Permission::Network => false,
        })
    }
}
