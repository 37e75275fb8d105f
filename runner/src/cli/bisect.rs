//! `tfcorner bisect`.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_exec::engine::{Engine, Engines};
use tfcorner_exec::{Context, pool};
use tfcorner_model::engine::{Product, Release, Spec};
use tfcorner_model::scenario::Scenario;

use super::compare::{Answers, Inquiry};
use crate::answer::Summary;
use crate::bisect::{Probe, Series};
use crate::compare::{Comparison, Sampler, Trials};
use crate::exit::{Exit, Fatal};
use crate::redact::Redactor;
use crate::report::notice;

const EXAMPLES: &str = "\
With no -e, every release of both products is searched.

Examples:
  tfcorner bisect bug -e 'terraform@>=1.5' -e 'tofu@>=1.6' --markdown comment.md
  tfcorner bisect bug -e terraform@1.3 --all
  tfcorner bisect bug -e builds/monday -e builds/tuesday -e builds/friday";

/// How often the releases on either side of a change are run, so that luck is seldom taken for a fix.
const TO_CONFIRM: usize = 5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inquiry: Inquiry,
    /// Try every release, for a bug that may have come and gone within one minor
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    answers: Answers,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let subject = args.inquiry.subject(context)?;
    args.answers.check()?;
    let (scenario, (source, sampler)) = (&subject.scenario, args.inquiry.sampler(&subject, context)?);
    let mut field = Field::new(&source, &args.inquiry.launching.engine)?;
    let releases: Vec<_> = field.candidates.keys().cloned().collect();
    if !has_a_pair(&releases) {
        return Err(Fatal::usage(
            "a search needs two releases of one product; name a range, as in `-e 'terraform@>=1.5'`",
        ));
    }
    let mut wanted: BTreeSet<_> = if args.all { (0..releases.len()).collect() } else { suspects(scenario, &releases) };
    let (comparison, series) = loop {
        let comparison = field.comparison();
        let probe = |release| match comparison.group_of(release) {
            Some(group) => Probe::Seen(group),
            None if comparison.unjudged.iter().any(|(other, _)| other == release) => Probe::Unjudged,
            None => Probe::Untried,
        };
        let series = Series { releases: &releases, probes: releases.iter().map(probe).collect() };
        let next: Vec<_> = series.next().union(&std::mem::take(&mut wanted)).map(|at| &releases[*at]).collect();
        if !next.is_empty() {
            field.admit(&next, scenario, &sampler);
            sampler.sample(scenario, &mut field.trials, &|_| args.inquiry.runs(2))?;
            continue;
        }
        let changes = series.changes();
        let sides: BTreeSet<_> =
            changes.iter().flat_map(|change| [&releases[change.before], &releases[change.after]]).collect();
        let runs = |field: &Field| field.trials.iter().map(|trials| trials.runs.len()).sum::<usize>();
        let before = runs(&field);
        sampler.sample(scenario, &mut field.trials, &|release| if sides.contains(release) { TO_CONFIRM } else { 0 })?;
        if runs(&field) == before && field.comparison().unjudged.len() == comparison.unjudged.len() {
            break (comparison, series);
        }
    };
    let secrets = sampler.secrets();
    let redactor = &Redactor::new(scenario, &secrets);
    args.answers.give(&Summary { scenario, comparison: &comparison, series: Some(&series), redactor })?;
    let judged: BTreeSet<_> = comparison.groups.iter().flat_map(|group| group.releases()).collect();
    match comparison.obstacle() {
        Some((_, why)) if !has_a_pair(judged) => {
            Err(Fatal { exit: why.exit, message: "too few releases could be judged; the reasons are above".to_owned() })
        }
        _ => Ok(Exit::Success),
    }
}

/// Whether two of these releases, which are in order, are of one product.
fn has_a_pair<'a>(releases: impl IntoIterator<Item = &'a Release>) -> bool {
    Vec::from_iter(releases).windows(2).any(|pair| pair[0].product == pair[1].product)
}

/// The first release of each stretch on which the scenario knows a bug, such as the one that was reported.
fn suspects(scenario: &Scenario, releases: &[Release]) -> BTreeSet<usize> {
    let is_suspect =
        |at: usize| scenario.steps.iter().any(|step| step.branch(&releases[at]).is_some_and(|branch| branch.known_bug));
    (0..releases.len()).filter(|at| is_suspect(*at) && (*at == 0 || !is_suspect(at - 1))).collect()
}

/// The releases to search among, and those that have been taken up.
struct Field<'a> {
    source: &'a Engines,
    /// With the binary, where the user has named one.
    candidates: BTreeMap<Release, Option<Engine>>,
    trials: Vec<Trials>,
    /// Those that never ran.
    absent: Vec<(Release, Fatal)>,
}

impl<'a> Field<'a> {
    fn new(source: &'a Engines, specs: &[Spec]) -> Result<Self, Fatal> {
        let everything = Product::ALL.map(|product| format!("{product}@>=1.0").parse().expect("the spec is valid"));
        let specs = if specs.is_empty() { &everything } else { specs };
        let (local, published): (Vec<_>, Vec<_>) = specs.iter().cloned().partition(Spec::is_local);
        let mut candidates = BTreeMap::new();
        for spec in &published {
            candidates.extend(source.releases(spec)?.into_iter().map(|release| (release, None)));
        }
        if !local.is_empty() {
            candidates.extend(source.resolve(&local)?.into_iter().map(|engine| (engine.release.clone(), Some(engine))));
        }
        Ok(Self { source, candidates, trials: Vec::new(), absent: Vec::new() })
    }

    /// Fetches what the scenario can run on.
    fn admit(&mut self, releases: &[&Release], scenario: &Scenario, sampler: &Sampler) {
        let obtain = |release: &&Release| {
            if let Some(reason) = scenario.rules_out(release) {
                return Err(Fatal::nothing_ran(reason));
            }
            let engine = self.candidates[*release].clone().map_or_else(|| self.source.fetch(release), Ok);
            engine.map_err(Fatal::surroundings)
        };
        let mut names = Vec::new();
        for (release, engine) in
            releases.iter().zip(pool::map(releases, sampler.jobs, &sampler.context.cancellation, obtain))
        {
            match engine {
                Some(Ok(engine)) => {
                    names.push(release.to_string());
                    self.trials.push(Trials::new(engine));
                }
                Some(Err(why)) => self.absent.push(((*release).clone(), why)),
                None => {}
            }
        }
        if !names.is_empty() {
            notice(&format!("trying {}", names.join(", ")));
        }
    }

    fn comparison(&self) -> Comparison {
        let mut comparison = Comparison::of(&self.trials);
        comparison.unjudged.extend(self.absent.iter().cloned());
        comparison.unjudged.sort_by(|a, b| a.0.cmp(&b.0));
        comparison
    }
}
