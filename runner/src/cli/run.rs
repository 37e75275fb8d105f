//! `tfcorner run`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use tfcorner_exec::{Case, Context, Goal, Options, StepEngines};
use tfcorner_model::engine::SpecKind;
use tfcorner_model::providers::Origin;
use tfcorner_model::scenario::Scenario;
use tfcorner_provider::Protocol;

use super::options::Launching;
use crate::exit::{Exit, Fatal};
use crate::report::text::{counted, escape_controls};
use crate::report::{Live, Outputs, notice};
use crate::run;
use crate::run::{Failures, Runner, Share, Watch};
use crate::suite::admit_each;

const EXAMPLES: &str = "\
Examples:
  tfcorner run --filter refinements -e terraform@1.15.5
  tfcorner run tests -e 'terraform@>=1.5' -e tofu@latest --protocol both --junit results.xml
  tfcorner run tests/rename -e ./terraform --trace --keep
  tfcorner run --failed
  tfcorner run tests -e ./terraform --watch";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: super::list::Args,
    #[command(flatten)]
    launching: Launching,
    /// The plugin protocol that our providers speak [default: 6]
    #[arg(long, value_parser = ["5", "6", "both"])]
    protocol: Option<String>,
    /// Only the cases that went wrong when they last ran from this directory; paths and `-e` may then be left out
    #[arg(long, conflicts_with = "shard")]
    failed: bool,
    /// Run again whenever a scenario, an engine or a provider's binary changes, until Ctrl-C
    #[arg(long, requires = "paths", conflicts_with_all = ["bless", "shard"])]
    watch: bool,
    /// Run each case this many times; it fails if any run does
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
    /// Run only the Ith of N even shares of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    /// Leave each case's working directory behind, and say where
    #[arg(long)]
    keep: bool,
    /// Write the text that engines print into the scenarios' snapshots
    #[arg(long, requires = "paths")]
    bless: bool,
    /// Print each call that the engine makes to a provider
    #[arg(long)]
    trace: bool,
    /// Print sensitive values too; reports, snapshots and annotations stay masked
    #[arg(long)]
    show_sensitive: bool,
    /// Fail a step on any warning that it does not list
    #[arg(long)]
    strict_warnings: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Args {
    /// The options that bear on a verdict.
    fn flags(&self) -> Vec<String> {
        self.launching.flags().into_iter().chain(self.strict_warnings.then(|| "--strict-warnings".to_owned())).collect()
    }

    fn protocols(&self) -> Vec<Protocol> {
        let named = self.protocol.as_deref().unwrap_or(if self.failed { "both" } else { "6" });
        named.parse().map_or(vec![Protocol::V6, Protocol::V5], |protocol| vec![protocol])
    }

    /// Takes the paths and the engines that are not given from the cases that failed.
    fn complete_from(&mut self, failures: &Failures) -> Result<(), Fatal> {
        failures.require_any()?;
        if self.selection.paths.is_empty() {
            self.selection.paths = failures.paths();
        }
        if self.launching.engine.is_empty() {
            self.launching.engine = failures.engines();
        }
        Ok(())
    }

    fn runner(&self) -> Runner {
        let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
        let options = Options {
            goal: if self.bless { Goal::Bless(Default::default()) } else { Goal::Verdict },
            keep: self.keep,
            trace: self.trace,
            show_sensitive: self.show_sensitive,
            strict_warnings: self.strict_warnings,
            ..self.launching.options()
        };
        Runner {
            options,
            repeat: self.repeat.get(),
            rerun: [program, "run".to_owned()].into_iter().chain(self.flags()).collect(),
        }
    }
}

pub fn run(mut args: Args, context: &Context) -> Result<Exit, Fatal> {
    if args.failed {
        let source = args.launching.source.engines(context)?;
        args.complete_from(&Failures::load(source.cache_dir(), &args.flags()))?;
    }
    if args.watch { watch(&args, context) } else { run_once(&args, context, &mut |_| {}) }
}

fn watch(args: &Args, context: &Context) -> Result<Exit, Fatal> {
    let modules = args.launching.overrides()?.modules.into_iter().map(|module| module.dir).collect();
    let mut watch = Watch::new(&args.selection.paths, modules, args.outputs.paths());
    for spec in &args.launching.engine {
        if let SpecKind::File(path) = &spec.kind {
            watch.add_programs([path]);
        }
    }
    loop {
        let outcome = run_once(args, context, &mut |programs| watch.add_programs(programs));
        if context.cancellation.is_cancelled() {
            return Ok(Exit::Interrupted);
        } else if let Err(error) = outcome {
            notice(&format!("error: {error}"));
        }
        notice("\nWaiting for a change; Ctrl-C ends this.");
        let Some(changed) = watch.next_change(&context.cancellation) else { return Ok(Exit::Interrupted) };
        notice(&format!("\n`{}` has changed.\n", escape_controls(&changed.to_string_lossy())));
    }
}

/// The builds of providers that the scenarios run.
fn provider_binaries(scenarios: &[Scenario]) -> Vec<&PathBuf> {
    let declared = scenarios.iter().flat_map(|scenario| &scenario.steps).flat_map(|step| step.providers.0.values());
    let origins = declared.filter_map(|declared| declared.real.as_ref()).map(|real| &real.origin);
    origins.filter_map(|origin| if let Origin::Binary(path) = origin { Some(path) } else { None }).collect()
}

/// `uses` is told of the programs that the run depends on, as soon as each is known.
fn run_once(args: &Args, context: &Context, uses: &mut dyn FnMut(Vec<&PathBuf>)) -> Result<Exit, Fatal> {
    let (_suite, mut scenarios) = args.selection.select(&args.launching.overrides()?, context)?;
    uses(provider_binaries(&scenarios));
    admit_each(&mut scenarios)?;
    args.outputs.check()?;
    let source = args.launching.source.engines(context)?;
    let engines = source.resolve(&args.launching.engine)?;
    uses(engines.iter().map(|engine| &engine.path).collect());
    let (none, failures) = (StepEngines::default(), Failures::load(source.cache_dir(), &args.flags()));
    let mut cases = run::cases(&scenarios, &engines, &none, &args.protocols());
    if args.failed {
        cases = failures.select(cases)?;
        if failures.count() > cases.len() {
            notice(&format!("this leaves out {} that failed too", counted(failures.count() - cases.len(), "case")));
        }
    }
    let (cases, shard) = match args.shard.map(|share| share.take(cases.clone())) {
        Some((cases, shard)) => (cases, Some(shard)),
        None => (cases, None),
    };
    let wanted = cases.iter().filter(|case| case.scenario.rules_out(&case.engine.release).is_none());
    let step_engines = &StepEngines::resolve(&source, wanted.map(|case| case.scenario))?;
    let cases: Vec<_> = cases.into_iter().map(|case| Case { step_engines, ..case }).collect();

    let (runner, live) = (args.runner(), Live::new(cases.len()));
    let mut results =
        runner.run(&cases, args.launching.jobs(), &context.with_listener(live.listener()), |case| live.finished(case));
    results.shard = shard;
    live.end(&results);
    if let Err(error) = failures.record(&runner, &cases, &results) {
        notice(&format!("cannot note in the cache which cases failed, so `--failed` will not know: {error}"));
    }
    let blessed = runner.write_snapshots(&scenarios);
    args.outputs.write(&results)?;
    blessed.map(|()| Exit::of(&results))
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tfcorner_exec::Event;
    use tfcorner_model::engine::Release;
    use tfcorner_model::results::{Results, Verdict};

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        args: Args,
    }

    #[test]
    fn a_panic_of_ours_fails_one_case_and_the_reports_are_written() {
        let dir = tempfile::tempdir().unwrap();
        let path = |name: &str| dir.path().join(name).display().to_string();
        for name in ["doomed", "sound"] {
            std::fs::create_dir(path(name)).unwrap();
            std::fs::write(path(&format!("{name}/main.tf")), "output \"a\" { value = 1 }").unwrap();
        }
        let context = Context::default().with_listener(|event| {
            assert!(!matches!(event, Event::CaseStarted(label) if label.contains("doomed")), "this panic is the test");
        });
        let words =
            ["run", &path("doomed"), &path("sound"), "--json", &path("out"), "-e", &Release::PINNED.to_string()];
        assert_eq!(run(Line::parse_from(words).args, &context).unwrap(), Exit::Surroundings);
        let results: Results = serde_json::from_slice(&std::fs::read(path("out")).unwrap()).unwrap();
        assert_eq!(Vec::from_iter(results.cases.iter().map(|case| case.verdict)), [Verdict::Error, Verdict::Pass]);
        assert!(results.cases[0].details.reason.as_ref().unwrap().contains("panicked"));
    }
}
