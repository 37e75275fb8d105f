//! The bundled scenarios, and the judging of one of their steps.

use std::sync::Arc;

use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Case, Context, Execution, Options, StepEngines, execute, pool};
use tfcorner_hcl::discover;
use tfcorner_hcl::scenario::Draft;
use tfcorner_judge::step::{Judge, Judgement};
use tfcorner_model::scenario::Scenario;
use tfcorner_provider::Protocol;

use crate::rig;

/// One directory of the suite.
pub struct Directory<'a> {
    pub draft: Draft,
    pub rows: Vec<Scenario>,
    step_engines: StepEngines,
    engines: &'a [Engine],
}

impl Directory<'_> {
    /// Each row on each engine that it runs on, with the row's position.
    pub fn cases(&self) -> impl Iterator<Item = (usize, Case<'_>)> {
        let all = self.rows.iter().enumerate().flat_map(move |(row, scenario)| {
            self.engines.iter().map(move |engine| {
                (row, Case { scenario, engine, step_engines: &self.step_engines, protocol: Protocol::V6 })
            })
        });
        all.filter(|(_, case)| case.obstacle().is_none())
    }
}

/// Does `work` on every directory, or on those whose names contain `SWEEP_FILTER`.
pub fn each_directory<R: Send>(work: impl Fn(&Directory) -> R + Sync) -> Vec<R> {
    let engines: Vec<_> = rig::matrix().iter().map(|release| rig::engine(release)).collect();
    let filter = std::env::var("SWEEP_FILTER").unwrap_or_default();
    let places = discover::find(&[rig::bundled()]).unwrap().into_iter().filter(|place| place.name.contains(&filter));
    let places: Vec<_> = places.map(Arc::new).collect();
    assert!(!places.is_empty());
    let done = pool::map(&places, pool::default_jobs(), &Default::default(), |place| {
        let draft = Draft::read(place).unwrap();
        let rows = draft.clone().parse(&[]).unwrap();
        let step_engines = StepEngines::resolve(&rig::engines(), &rows).unwrap();
        work(&Directory { draft, rows, step_engines, engines: &engines })
    });
    done.into_iter().map(Option::unwrap).collect()
}

pub fn run(case: &Case, options: &Options) -> Execution {
    execute(case, options, &Context::default()).unwrap()
}

/// Judges a step of `case` against what an execution has seen, be it of another copy of the scenario.
pub fn judge(case: &Case, index: usize, execution: &Execution) -> Judgement {
    let (step, seen) = (&case.scenario.steps[index], &execution.observations);
    Judge::new(case.scenario, step, &case.engine_of(step).release, &seen[index].1, &seen[..index], &execution.secrets)
        .judge()
}
