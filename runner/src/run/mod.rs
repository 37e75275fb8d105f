//! Runs scenarios on engines: which cases there are, how they are shared out, and what they found.

mod case;
mod secrets;
mod shard;
mod trace;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use case::Case;
use parking_lot::Mutex;
pub use secrets::Secrets;
pub use shard::Share;
use tfcorner_provider::Protocol;

use crate::check::snapshot::Snapshot;
use crate::engine::{Engine, Engines, Release};
use crate::exit::Fatal;
use crate::report::Live;
use crate::results::{FORMAT_VERSION, Results};
use crate::scenario::{Scenario, Step};
use crate::{interrupt, pool};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Options {
    pub timeout: Duration,
    pub repeat: u32,
    pub keep: bool,
    pub bless: bool,
    pub trace: bool,
    pub strict_warnings: bool,
    /// The start of the command that reruns a case: the program, `run`, and the options that bear on a verdict.
    pub rerun: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        let rerun = vec!["tfcorner".to_owned(), "run".to_owned()];
        Self {
            timeout: DEFAULT_TIMEOUT,
            repeat: 1,
            keep: false,
            bless: false,
            trace: false,
            strict_warnings: false,
            rerun,
        }
    }
}

/// What the cases of one run share.
pub struct Runner {
    pub options: Options,
    pub step_engines: StepEngines,
    /// The texts that `--bless` is to write.
    blessed: Mutex<BTreeMap<PathBuf, BTreeMap<Release, String>>>,
}

/// The engines that steps name, by how they are written.
#[derive(Default)]
pub struct StepEngines(BTreeMap<String, Engine>);

impl StepEngines {
    /// Finds or fetches them all, before any case starts.
    pub fn resolve<'a>(engines: &Engines, scenarios: impl IntoIterator<Item = &'a Scenario>) -> Result<Self, Fatal> {
        let mut found = BTreeMap::new();
        for step in scenarios.into_iter().flat_map(|scenario| &scenario.steps) {
            let Some(spec) = step.engine.as_ref().filter(|spec| !found.contains_key(&spec.to_string())) else {
                continue;
            };
            let [engine] = <[Engine; 1]>::try_from(engines.resolve(std::slice::from_ref(spec))?).map_err(|_| {
                Fatal::from(crate::syntax::Problems::from(
                    step.at.problem(format!("a step has one engine, but `{spec}` names several")),
                ))
            })?;
            found.insert(spec.to_string(), engine);
        }
        Ok(Self(found))
    }

    /// The engine that runs `step` in a case whose engine is `default`.
    pub fn of<'a>(&'a self, step: &Step, default: &'a Engine) -> &'a Engine {
        step.engine.as_ref().map_or(default, |spec| &self.0[&spec.to_string()])
    }
}

/// Every scenario on every engine over every protocol.
pub fn cases<'a>(scenarios: &'a [Scenario], engines: &'a [Engine], protocols: &[Protocol]) -> Vec<Case<'a>> {
    let on_engine =
        |scenario, engine| protocols.iter().map(move |protocol| Case { scenario, engine, protocol: *protocol });
    scenarios.iter().flat_map(|scenario| engines.iter().flat_map(move |engine| on_engine(scenario, engine))).collect()
}

impl Runner {
    pub fn new(options: Options, step_engines: StepEngines) -> Self {
        Self { options, step_engines, blessed: Mutex::default() }
    }

    /// The results of all cases that finished, in the order given.
    pub fn run(&self, cases: &[Case], jobs: usize, live: &Live) -> Results {
        let started = Instant::now();
        // Starting with the longest keeps every core busy to the end.
        let mut order: Vec<_> = cases.iter().enumerate().collect();
        order.sort_by_key(|(_, case)| std::cmp::Reverse(case.scenario.steps.iter().map(launches).sum::<u64>()));
        let finished = pool::map(&order, jobs, |(position, case)| {
            live.started(&case.label());
            let result = self.case(case)?;
            live.finished(&result);
            Some((*position, result))
        });
        let finished: BTreeMap<_, _> = finished.into_iter().flatten().flatten().collect();
        Results {
            format_version: FORMAT_VERSION,
            shard: None,
            interrupted: interrupt::requested(),
            millis: millis(started),
            cases: finished.into_values().collect(),
        }
    }

    /// Writes the snapshots that the cases have blessed, keeping the sections of other engines.
    pub fn write_snapshots(&self) -> Result<(), Fatal> {
        let blessed = std::mem::take(&mut *self.blessed.lock());
        for (path, texts) in blessed {
            let write = || {
                let mut snapshot = Snapshot::read(&path)?;
                snapshot.0.extend(texts);
                snapshot.write(&path)
            };
            write().map_err(|error| Fatal::surroundings(format!("cannot write `{}`: {error}", path.display())))?;
        }
        Ok(())
    }
}

/// Roughly how many launches a step takes.
fn launches(step: &Step) -> u64 {
    step.attempts * if step.kind.applies() { 3 } else { 1 }
}

fn millis(since: Instant) -> u64 {
    u64::try_from(since.elapsed().as_millis()).unwrap_or(u64::MAX)
}
