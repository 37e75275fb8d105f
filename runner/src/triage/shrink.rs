//! Reduces a case that shows the reported symptom, briefly and with a control where there is one.

use tfcorner_model::role::Role;
use tfcorner_model::tree;

use super::complete::{Case, Context};
use super::configuration::{Configuration, texts_of};
use super::intake::Reading;
use super::run_case::CaseRunner;
use super::search::{Conclusion, Tried};
use super::symptom::Sighting;
use crate::compare::{Focus, THOROUGH, Topic};
use crate::exit::{Exit, Fatal};
use crate::reduce::{Reduction, Scope, Target};

/// `tfcorner reduce` goes on from where this many candidates get. Costlier cases get fewer.
const MOST_CANDIDATES: usize = 90;
/// A configuration of no more lines than this is left as it is.
const SMALL_ENOUGH: usize = 10;

pub struct Shrunk {
    pub case: Case,
    /// The lines of configuration before and after.
    pub lines: (usize, usize),
    /// No engine is fine with the original, so only whole blocks were removed.
    pub lacks_a_control: bool,
}

/// `None` if nothing was gained.
pub fn shrink(conclusion: &Conclusion, context: &Context, runner: &CaseRunner) -> Result<Option<Shrunk>, Fatal> {
    let (shown, sampler) = (&conclusion.chosen, runner.sampler);
    let (Some((step, sighting)), Ok(steps)) = (&shown.sighting, &*shown.run) else { return Ok(None) };
    let (subject, engine) = (runner.loader.load(&shown.case)?, runner.engine(&shown.release));
    let outcome = sampler.focused(&subject.scenario, engine, steps.clone(), Focus::Diagnostics).outcome;
    let kept = outcome.facts.iter().filter(|(key, _)| key.step == *step).find(|(key, fact)| match sighting {
        Sighting::Crash(_) => key.topic == Topic::Crash,
        Sighting::Diagnostics(all) => fact.sources.contains(&all[0]),
        // Nearly any cut makes a wrong plan into a right one.
        Sighting::Behaviour(_) => false,
    });
    let Some(kept) = kept else { return Ok(None) };
    let mut target = Target::keeping(&subject.scenario, (engine, &outcome), kept);
    if conclusion.tried.iter().any(Tried::is_intermittent) {
        target.attempts = THOROUGH;
    }
    if target.lacks_a_control() {
        let fine = conclusion.tried.iter().filter(|tried| !tried.shows() && tried.gravest().is_clean());
        target.find_control(
            sampler,
            &subject.scenario,
            &fine.map(|it| runner.engine(it.release()).clone()).collect::<Vec<_>>(),
        );
    }
    let lacks_a_control = target.lacks_a_control();
    // Without a control, an assertion fails just as well once what it tests is gone.
    let has_tests = shown.case.files().keys().any(|path| Role::of(path) == Some(Role::Test));
    let most = MOST_CANDIDATES / shown.case.steps.len().min(2) / target.attempts.min(4);
    let mut reduction = Reduction::new(&subject, sampler, target, Scope::Brief(most));
    if reduction.lines.0 <= SMALL_ENOUGH || (lacks_a_control && has_tests) {
        return Ok(None);
    }
    match reduction.run() {
        Err(why) if why.exit == Exit::Interrupted => return Err(why),
        Ok(()) if reduction.lines.1 < reduction.lines.0 => {}
        Ok(()) | Err(_) => return Ok(None),
    }
    let configuration = |(at, original): (usize, &Configuration)| {
        let prefix = tree::join(&shown.case.dir_of(at), "");
        let own =
            texts_of(&reduction.best).filter_map(|(path, text)| Some((path.strip_prefix(&prefix)?.to_owned(), text)));
        let files = own
            .filter(|(path, _)| original.files.contains_key(path) || !path.contains('/') && Role::of(path).is_some());
        Configuration { files: files.collect(), root: original.root.clone() }
    };
    let configurations = shown.case.configurations.iter().enumerate().map(configuration).collect();
    let reading = Reading { configurations, ..context.intake.readings[shown.reading].clone() };
    Ok(Some(Shrunk { case: Case::of(&reading, &shown.choices, context), lines: reduction.lines, lacks_a_control }))
}
