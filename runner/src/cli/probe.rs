//! `tfcorner probe`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use tfcorner_exec::Context;
use tfcorner_model::suggest;

use super::options::Launching;
use crate::chosen_scenario::ChosenScenario;
use crate::exit::{Exit, Fatal};
use crate::findings::{Collection, Known, Launcher, Setup};
use crate::output_dir::OutputDir;
use crate::probe::{
    self, Base, Conclusion, Family, Observer, Prober, Schedule, Selection, Settings, Summary, Survey, line,
};
use crate::program::print;
use crate::report::text::counted;
use crate::report::{Destination, notice};

const EXAMPLES: &str = "\
Examples:
  tfcorner probe example --provider acme/widget=./terraform-provider-widget --out found
  tfcorner probe example --apply --list
  tfcorner probe example --apply --budget 100 --out found --known tests

A NAME is a type, an address, an attribute, or several joined by dots, as in `widget_box.a.size`.

Exit codes: 0 no new finding, 1 a new finding, 2 wrong usage or a configuration that does not work,
3 a case could not be judged or left objects behind, 4 nothing to probe, 130 interrupted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario, or a directory of configuration, that works
    path: PathBuf,
    /// A new directory, which gets a scenario for each finding
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// Create, update and delete objects [default: only validate and plan]
    #[arg(long)]
    apply: bool,
    /// Name the cases in their order, and run none
    #[arg(long, conflicts_with_all = ["json", "html"])]
    list: bool,
    /// Run at most this many cases on each engine, the most promising first [default: all]
    #[arg(long, value_name = "CASES")]
    budget: Option<NonZeroUsize>,
    /// Probe only these
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Do not probe these
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
    /// Run only cases of these families
    #[arg(long, value_name = "FAMILY", value_delimiter = ',')]
    family: Vec<Family>,
    /// Give these other values too, although they look like a path, a command or a host
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    vary: Vec<String>,
    /// Scenarios of accepted bugs, beside those under PATH; a finding that one of them shows is not new
    #[arg(long, value_name = "PATH")]
    known: Vec<PathBuf>,
    /// Choose the scenario or row whose name contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    #[command(flatten)]
    launching: Launching,
    /// Say what came of each case
    #[arg(short, long)]
    verbose: bool,
    /// Write the findings as JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write the findings as one self-contained HTML page
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
}

/// What is to be run on one engine.
struct Work<'a> {
    observer: Observer<'a>,
    survey: Survey,
    schedule: Schedule,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let overrides = args.launching.overrides()?;
    let chosen = ChosenScenario::load(&args.path, args.filter.as_deref(), &overrides, context)?;
    let base = &Base::of(chosen.scenario, overrides)?;
    let out = if args.list { None } else { args.out.as_ref() };
    out.map(|out| OutputDir::empty(out)).transpose()?;
    let paths = [&args.known[..], std::slice::from_ref(&base.scenario.place.dir)].concat();
    let mut known = Known::load(&paths, &base.overrides, &context.cancellation)?;
    if !args.apply {
        known.keep_only_those_that_plan();
    }
    let engines = &args.launching.source.engines(context)?.resolve(&args.launching.engine)?;
    let launcher = &Launcher { options: args.launching.options(), context: context.clone() };
    let selection = Selection {
        only: args.only.clone(),
        skip: args.skip.clone(),
        vary: args.vary.clone(),
        families: args.family.clone(),
    };
    let settings = &Settings { applies: args.apply, budget: args.budget.map(usize::from), selection };

    let mut all = Vec::new();
    for engine in engines {
        let observer = Observer { base, engine, launcher, jobs: args.launching.jobs() };
        let survey = probe::survey(observer)?;
        all.push(Work { observer, schedule: Schedule::of(&survey.targets, &BTreeMap::new(), settings), survey });
    }
    announce(&all, settings)?;
    let Some(out) = out else { return print(&listing(&all)) };

    let read = &|draft| base.read(draft);
    let collection = Collection::new(Setup { out: out.clone(), engines, launcher, known, read })?;
    Destination::check_all(args.json.iter().chain(&args.html))?;
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} cases {eta}").expect("the template is valid");
    let progress = ProgressBar::new(all.iter().map(|work| work.schedule.cases.len() as u64).sum()).with_style(style);
    let run = |work: &Work| Prober::new(work.observer, &work.survey, &progress).run(&work.schedule, settings);
    let records = &Vec::from_iter(all.iter().flat_map(run));
    progress.finish_and_clear();

    let beyond_budget = all.iter().map(|work| work.schedule.beyond_budget).sum();
    let mut summary = Summary::new(records, args.apply, beyond_budget);
    for group in probe::groups(records) {
        let conclusion = probe::confirm(&group, base, &collection, &out.canonicalize()?);
        summary.conclusions.push((group, conclusion.unwrap_or_else(|error| Conclusion::Suspect(Some(error.message)))));
    }
    summary.is_interrupted = context.cancellation.is_cancelled();
    print(&summary.terminal(args.verbose))?;
    args.json.iter().try_for_each(|path| Destination(path).write(&summary.json()))?;
    args.html.iter().try_for_each(|path| Destination(path).write(&summary.html(&args.launching.flags())))?;
    Ok(summary.exit())
}

/// Says what will run and what will not, and fails if nothing will.
fn announce(all: &[Work], settings: &Settings) -> Result<(), Fatal> {
    let subjects: Vec<_> = all.iter().flat_map(|work| &work.schedule.subjects).collect();
    for (option, pattern) in settings.selection.patterns() {
        if !subjects.is_empty() && !subjects.iter().any(|subject| probe::fits(pattern, subject)) {
            let advice = suggest::advice(pattern, subjects.iter().flat_map(|it| it.split('.').chain([it.as_str()])));
            return Err(Fatal::usage(format!("`{option} {pattern}` names no block and no attribute; {advice}")));
        }
    }
    let notes = all.iter().flat_map(|work| work.survey.notes.iter().cloned().chain(work.schedule.notes()));
    for note in std::collections::BTreeSet::from_iter(notes) {
        notice(&format!("note: {}", line(&note)));
    }
    if all.iter().all(|work| work.schedule.cases.is_empty()) {
        return Err(Fatal::nothing_ran("nothing to probe: that takes a `resource`, `data` or `ephemeral` block"));
    }
    let effect = if settings.applies { "which create and delete objects" } else { "which only validate and plan" };
    for Work { observer, schedule, .. } in all.iter().filter(|work| !work.schedule.cases.is_empty()) {
        notice(&format!("{} on {}, {effect}", counted(schedule.cases.len(), "case"), observer.engine.release));
    }
    Ok(())
}

/// Engines seldom differ in their cases, so only those of the first are named.
fn listing(all: &[Work]) -> String {
    let first = all.iter().filter(|work| !work.schedule.cases.is_empty()).take(1);
    let titles =
        first.flat_map(|it| it.schedule.cases.iter().map(|case| probe::title(&it.survey.targets[case.target], case)));
    titles.map(|title| line(&title) + "\n").collect()
}
