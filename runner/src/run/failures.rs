//! The cases that went wrong when they last ran, which `run --failed` runs again. They are kept in the cache, by the
//! directory that the run was started in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use tfcorner_exec::Case;
use tfcorner_hcl::disk;
use tfcorner_model::engine::Spec;
use tfcorner_model::results::{Results, Verdict};

use super::runner::Runner;
use crate::exit::Fatal;

/// Options that only limit a run. A case that passes without one has still been mended.
const LIMITS: [&str; 2] = ["--timeout", "--memory"];

/// What tells a case from any other, whatever paths it was found under.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    scenario: Location,
    row: Option<String>,
    /// The value of `-e` that selects its engine.
    engine: String,
    protocol: u8,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Location {
    /// By its name.
    Bundled(String),
    Directory(PathBuf),
}

#[derive(Serialize, Deserialize)]
struct Failure {
    cwd: PathBuf,
    case: Identity,
    /// The names of the options that bore on its verdict. Their values may be secret.
    options: BTreeSet<String>,
}

/// The failures of runs in the current directory.
pub struct Failures {
    file: PathBuf,
    cwd: PathBuf,
    options: BTreeSet<String>,
    known: BTreeMap<Identity, BTreeSet<String>>,
}

impl Identity {
    fn of(Case { scenario, engine, protocol, .. }: &Case) -> Self {
        let place = &scenario.place;
        Self {
            scenario: if place.bundled {
                Location::Bundled(place.name.clone())
            } else {
                Location::Directory(place.dir.clone())
            },
            row: scenario.row.clone(),
            engine: engine.spec.clone(),
            protocol: protocol.number(),
        }
    }

    fn directory(&self) -> Option<&Path> {
        match &self.scenario {
            Location::Bundled(_) => None,
            Location::Directory(dir) => Some(dir),
        }
    }
}

impl Failures {
    /// `flags` are the options of this run that bear on a verdict, each as `--name` or `--name=VALUE`.
    pub fn load(cache: &Path, flags: &[String]) -> Self {
        let (file, cwd) = (cache.join("failed").join("cases.json"), env::current_dir().unwrap_or_default());
        let names = flags.iter().filter(|flag| flag.starts_with("--")).filter_map(|flag| flag.split('=').next());
        let options = names.filter(|name| !LIMITS.contains(name)).map(str::to_owned).collect();
        let stored = parse(fs::read_to_string(&file).ok().as_deref()).into_iter().filter(|it| it.cwd == cwd);
        Self { known: stored.map(|it| (it.case, it.options)).collect(), file, cwd, options }
    }

    /// The directories of their scenarios, from the current one where they are inside it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let dirs = BTreeSet::from_iter(self.known.keys().filter_map(Identity::directory));
        let shown = |dir: &Path| match dir.strip_prefix(&self.cwd) {
            Ok(inside) if inside.as_os_str().is_empty() => PathBuf::from("."),
            inside => inside.unwrap_or(dir).to_owned(),
        };
        dirs.into_iter().map(shown).collect()
    }

    /// The engines that they ran on.
    pub fn engines(&self) -> Vec<Spec> {
        let specs = BTreeSet::from_iter(self.known.keys().map(|case| &case.engine));
        specs.into_iter().filter_map(|spec| spec.parse().ok()).collect()
    }

    pub fn count(&self) -> usize {
        self.known.len()
    }

    /// Refuses to go on if there are none.
    pub fn require_any(&self) -> Result<(), Fatal> {
        match self.known.is_empty() {
            true => Err(Fatal::nothing_ran("no case is left that failed in this directory; run without `--failed`")),
            false => Ok(()),
        }
    }

    /// Those of `cases` that are among them. Each must get the options that it failed with, or it could pass unmended.
    pub fn select<'a>(&self, mut cases: Vec<Case<'a>>) -> Result<Vec<Case<'a>>, Fatal> {
        self.require_any()?;
        cases.retain(|case| self.known.contains_key(&Identity::of(case)));
        for case in &cases {
            if let Some(option) = self.known[&Identity::of(case)].difference(&self.options).next() {
                return Err(Fatal::usage(format!("{} failed with `{option}`; give that option again", case.label())));
            }
        }
        if cases.is_empty() {
            return Err(Fatal::nothing_ran(
                "none of these cases failed when it last ran; `tfcorner run --failed` alone runs those that did",
            ));
        }
        Ok(cases)
    }

    /// Stores those of `cases` that went wrong, and forgets the others. Any that did not finish stay as they were.
    pub fn record(&self, runner: &Runner, cases: &[Case], results: &Results) -> io::Result<()> {
        // A test file is one case with a result for each `run` block. Those share the command that reruns the case.
        let mut worst = BTreeMap::<&str, Verdict>::new();
        for result in &results.cases {
            let verdict = worst.entry(&result.details.rerun).or_insert(result.verdict);
            *verdict = result.verdict.max(*verdict);
        }
        let verdict = |case: &Case| worst.get(&*runner.rerun_command(case)).copied();
        let mut ran: BTreeMap<_, _> =
            cases.iter().filter_map(|case| Some((Identity::of(case), verdict(case)?))).collect();
        // A pass without the options that a case failed with says nothing of that failure.
        ran.retain(|case, verdict| {
            verdict.is_bad() || self.known.get(case).is_some_and(|it| it.is_subset(&self.options))
        });
        if ran.is_empty() {
            return Ok(());
        }
        self.file.parent().map(fs::create_dir_all).transpose()?;
        disk::edit(&self.file, |text| {
            let mut all = parse(text);
            all.retain(|it| it.cwd != self.cwd || !ran.contains_key(&it.case));
            let wrong = ran.into_iter().filter(|(_, verdict)| verdict.is_bad());
            all.extend(wrong.map(|(case, _)| Failure { cwd: self.cwd.clone(), case, options: self.options.clone() }));
            Ok(serde_json::to_string(&all)?)
        })
    }
}

/// The failures whose directories are still there. A file that cannot be read is a cache that has been cleared.
fn parse(text: Option<&str>) -> Vec<Failure> {
    let mut all: Vec<Failure> = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    all.retain(|it| it.cwd.is_dir() && it.case.directory().is_none_or(Path::is_dir));
    all
}
