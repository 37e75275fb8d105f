//! The findings of one command, each confirmed and written as soon as it is offered.

use std::collections::BTreeSet;
use std::path::PathBuf;

use parking_lot::Mutex;
use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Execution, Goal};
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::problem::Problems;
use tfcorner_model::results::{FORMAT_VERSION, Verdict};
use tfcorner_model::scenario::{FILE_NAME, Place, Scenario};
use tfcorner_model::tree::{self, File, Tree};

use super::evidence::Evidence;
use super::finding::Finding;
use super::known::{CAUSES_FILE, Causes, Known};
use super::launcher::Launcher;
use super::report_draft;
use crate::exit::Fatal;
use crate::export::Export;
use crate::output_dir::OutputDir;
use crate::recipe::{is_ours, providers_of};
use crate::release_ranges::{Reach, plain_version, selectors};

const LONGEST_NAME: usize = 72;

pub struct Setup<'a> {
    /// A directory that is new or empty.
    pub out: PathBuf,
    /// Each finding is tried on all of them.
    pub engines: &'a [Engine],
    pub launcher: &'a Launcher,
    pub known: Known,
    /// Reads and admits a finding's scenario.
    pub read: &'a (dyn Fn(Draft) -> Result<Scenario, Problems> + Sync),
}

/// A finding that showed again in a case of its own.
#[derive(Clone, Debug)]
pub struct Confirmed {
    pub rule: &'static str,
    pub cause: String,
    pub symptom: String,
    pub explanation: String,
    /// Where its scenario was written; or the name of the known one that shows it.
    pub scenario: PathBuf,
    pub is_known: bool,
    /// The engines that have it, and those on which it did not show.
    pub shown_on: Vec<String>,
    pub not_shown_on: Vec<String>,
    pub evidence: Evidence,
}

pub enum Outcome {
    Confirmed(Box<Confirmed>),
    /// One with its cause is there already.
    Repeated,
    /// It did not show again, for this reason.
    Unconfirmed(String),
}

pub struct Collection<'a> {
    setup: Setup<'a>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Of the findings that are confirmed, or being tried.
    keys: BTreeSet<String>,
    names: BTreeSet<String>,
    confirmed: Vec<Confirmed>,
}

impl<'a> Collection<'a> {
    pub fn new(setup: Setup<'a>) -> Result<Self, Fatal> {
        OutputDir::empty(&setup.out)?;
        let cannot = |error| Fatal::surroundings(format!("cannot make `{}`: {error}", setup.out.display()));
        std::fs::create_dir_all(&setup.out).map_err(cannot)?;
        Ok(Self { setup, state: Mutex::default() })
    }

    /// Whether a finding with this rule and cause would be a repeat.
    pub fn has(&self, rule: &str, cause: &str) -> bool {
        self.state.lock().keys.contains(&format!("{rule}: {cause}"))
    }

    /// Runs the finding's scenario on each engine, and keeps it if its bug shows on any.
    pub fn offer(&self, finding: &Finding) -> Result<Outcome, Fatal> {
        if !self.state.lock().keys.insert(finding.key()) {
            return Ok(Outcome::Repeated);
        }
        let outcome = self.confirm(finding);
        let mut state = self.state.lock();
        match &outcome {
            Ok(Outcome::Confirmed(confirmed)) => state.confirmed.push(Confirmed::clone(confirmed)),
            _ => drop(state.keys.remove(&finding.key())),
        }
        outcome
    }

    /// By rule and cause.
    pub fn confirmed(&self) -> Vec<Confirmed> {
        let mut confirmed = self.state.lock().confirmed.clone();
        confirmed.sort_by(|a, b| (a.rule, &a.cause).cmp(&(b.rule, &b.cause)));
        confirmed
    }

    fn confirm(&self, finding: &Finding) -> Result<Outcome, Fatal> {
        let Setup { out, engines, launcher, known, read } = &self.setup;
        let name = slug(&finding.key());
        let place = Place { dir: out.join(&name), shown: name.clone(), name, bundled: false };
        let scenario = match read(finding.draft(place)) {
            Ok(scenario) => scenario,
            Err(problems) => return Ok(Outcome::Unconfirmed(problems.message())),
        };
        let run = |engine| Ok::<_, Fatal>((engine, launcher.run(&scenario, engine, Goal::Verdict)?));
        let runs = engines.iter().map(run).collect::<Result<Vec<_>, _>>()?;
        let (shown, not_shown): (Vec<_>, Vec<_>) = runs.iter().partition(|(_, run)| run.verdict == Verdict::KnownBug);
        let Some((engine, first)) = shown.first() else { return Ok(Outcome::Unconfirmed(why_not(&runs))) };
        let names = |runs: &[&(&Engine, Execution)]| runs.iter().map(|(engine, _)| name_of(engine)).collect();
        let mut confirmed = Confirmed {
            rule: finding.rule,
            cause: finding.cause.clone(),
            symptom: finding.symptom.clone(),
            explanation: finding.explanation.clone(),
            scenario: PathBuf::new(),
            is_known: false,
            shown_on: names(&shown),
            not_shown_on: names(&not_shown),
            evidence: Evidence::of(finding, &scenario, engine, first),
        };
        let showing = shown.iter().map(|(engine, _)| known.showing(finding, &scenario, engine, launcher));
        if let Some(known) = showing.collect::<Result<Option<Vec<_>>, _>>()? {
            return Ok(Outcome::Confirmed(Confirmed { scenario: known[0].into(), is_known: true, ..confirmed }.into()));
        }
        let mut files = finding.tree.clone();
        let causes = Causes { format_version: FORMAT_VERSION, causes: vec![finding.key()] };
        let causes = serde_json::to_string_pretty(&causes).expect("strings can be written") + "\n";
        let releases = |runs: &[&(&Engine, Execution)]| runs.iter().map(|(it, _)| it.release.clone()).collect();
        let draft = report_draft::Draft { shown_on: releases(&shown), not_shown_on: releases(&not_shown), run: first };
        files.files.extend([
            (FILE_NAME.to_owned(), File::new(finding.scenario_text(Some(&selector(&runs))))),
            (CAUSES_FILE.to_owned(), File::new(causes)),
            ("report.md".to_owned(), File::new(draft.render(finding, &scenario))),
        ]);
        files.files.extend(plain(&scenario).files.into_iter().map(|(path, file)| (tree::join("plain", &path), file)));
        confirmed.scenario = out.join(self.unused(&scenario.name));
        OutputDir::empty(&confirmed.scenario)?.put(files)?;
        Ok(Outcome::Confirmed(confirmed.into()))
    }

    fn unused(&self, name: &str) -> String {
        let names = &mut self.state.lock().names;
        let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        candidates.find(|candidate| names.insert(candidate.clone())).expect("the numbers do not end")
    }
}

/// The files that show it without the runner. A real provider would have to be copied, and a stack has no command.
fn plain(scenario: &Scenario) -> Tree {
    if !providers_of(scenario, |provider| !is_ours(provider)).is_empty() {
        return Tree::default();
    }
    Export::of(scenario, None).map(|export| export.files).unwrap_or_default()
}

fn name_of(engine: &Engine) -> String {
    if engine.is_fetched() { engine.release.to_string() } else { format!("{} ({})", engine.release, engine.spec) }
}

/// A selector cannot tell two builds of one release apart, so it names the release if either has the bug.
fn selector(runs: &[(&Engine, Execution)]) -> String {
    let mut measured: Vec<_> = (runs.iter())
        .map(|(engine, run)| (&engine.release, (run.verdict == Verdict::KnownBug).then_some(&())))
        .collect();
    measured.sort_by_key(|(release, shown)| (release.product, plain_version(release), shown.is_none()));
    measured.dedup_by_key(|(release, _)| (release.product, plain_version(release)));
    let groups = selectors(&measured, Reach::ToNextMeasured);
    groups.into_iter().flat_map(|(_, selectors)| selectors).collect::<Vec<_>>().join(" || ")
}

fn why_not(runs: &[(&Engine, Execution)]) -> String {
    let reasons = runs.iter().take(1).flat_map(|(_, run)| {
        let failures = run.details.steps.iter().flat_map(|step| &step.failures);
        run.details.reason.iter().chain(failures.map(|failure| &failure.message))
    });
    reasons.cloned().collect::<Vec<_>>().join("; ")
}

fn slug(words: &str) -> String {
    let mut slug = String::new();
    for word in words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if slug.len() + word.len() >= LONGEST_NAME {
            break;
        }
        slug += if slug.is_empty() { "" } else { "-" };
        slug += &word.to_ascii_lowercase();
    }
    slug
}
