//! The verdict of `compare` and `bisect`, for which the reported symptom is the scenario's `known_bug`.

use std::collections::BTreeSet;

use tfcorner_model::address;
use tfcorner_model::observation::Action;
use tfcorner_model::scenario::Scenario;

use super::verdict::{Kind, Obstacle, Verdict};
use crate::compare::{KnownBugs, Trials};

pub fn verdict_of(scenario: &Scenario, all: &[Trials]) -> Verdict {
    let mut judged: Vec<_> = all.iter().filter(|trials| trials.sample().is_some()).collect();
    judged.sort_by_key(|trials| &trials.engine.release);
    let mut verdict = Verdict { assumptions: assumptions(scenario, &judged), ..Verdict::new(Kind::NoSymptom) };
    if let Some(bugs) = KnownBugs::of(scenario) {
        (verdict.noun, verdict.reported) = (bugs.noun(), bugs.lines());
        for trials in &judged {
            let count = bugs.count(trials);
            verdict.is_intermittent |= 0 < count && count < trials.runs.len();
            let list = if count > 0 { &mut verdict.reproduced_on } else { &mut verdict.absent_on };
            list.push(trials.engine.release.clone());
        }
        let fails = |trials: &&Trials| trials.runs.iter().flat_map(|run| &run.steps).any(|(_, seen)| seen.failed());
        verdict.kind = match (verdict.reproduced_on.is_empty(), judged.iter().all(fails)) {
            (false, _) => Kind::Reproduced,
            (true, true) => Kind::Different,
            (true, false) => Kind::NotReproduced,
        };
    }
    if judged.is_empty() {
        let (why, next) = ("no engine could be judged", "name an engine that the scenario runs on");
        verdict.kind = Kind::Blocked(Obstacle { why: why.to_owned(), next: next.to_owned() });
    }
    verdict
}

fn assumptions(scenario: &Scenario, judged: &[&Trials]) -> Vec<String> {
    let stand_ins = scenario.providers.stand_ins();
    let mut lines =
        Vec::from_iter((!stand_ins.is_empty()).then(|| format!("a stand-in answered for {}", stand_ins.join(", "))));
    let by_schema = scenario.providers.0.iter().filter(|(_, declared)| declared.stand_in.is_some());
    let is_stand_ins =
        |name: &String| by_schema.clone().any(|(provider, _)| name.split('_').next() == Some(&provider.name));
    let plans = judged.iter().flat_map(|trials| &trials.runs[0].steps).filter_map(|(_, seen)| seen.plan.as_ref());
    let updates = plans.flat_map(|plan| &plan.resources).filter(|(_, change)| change.action == Action::Update);
    let types: BTreeSet<_> =
        updates.filter_map(|(address, _)| Some(address::type_of(address)?.1)).filter(is_stand_ins).collect();
    lines.extend(types.iter().map(|name| {
        format!("a stand-in planned to update `{name}` in place, where the real provider may replace it: see `requires_replace`")
    }));
    lines
}
