//! `tfcorner run`.

use std::num::NonZeroU32;

use tfcorner_exec::{Case, Context, Goal, Options, StepEngines};
use tfcorner_model::problem::Problems;
use tfcorner_provider::Protocol;

use super::options::Launching;
use crate::exit::{Exit, Fatal};
use crate::report::{Live, Outputs};
use crate::run;
use crate::run::{Runner, Share};
use crate::suite::admit;

const EXAMPLES: &str = "\
Examples:
  tfcorner run --filter refinements -e terraform@1.15.5
  tfcorner run tests -e 'terraform@>=1.5' -e tofu@latest --protocol both --junit results.xml
  tfcorner run tests/rename -e ./terraform --trace --keep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: super::list::Args,
    #[command(flatten)]
    launching: Launching,
    /// The plugin protocol that our providers speak
    #[arg(long, default_value = "6", value_parser = ["5", "6", "both"])]
    protocol: String,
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
    fn runner(&self) -> Runner {
        let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
        let flags =
            self.launching.flags().into_iter().chain(self.strict_warnings.then(|| "--strict-warnings".to_owned()));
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
            rerun: [program, "run".to_owned()].into_iter().chain(flags).collect(),
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let (_suite, scenarios) = args.selection.select(&args.launching.overrides()?, context)?;
    Problems(scenarios.iter().filter_map(|scenario| admit(scenario).err()).flat_map(|refused| refused.0).collect())
        .or(())?;
    args.outputs.check()?;
    let source = args.launching.source.engines(context)?;
    let engines = source.resolve(&args.launching.engine)?;
    let protocols = args.protocol.parse().map_or(vec![Protocol::V6, Protocol::V5], |protocol| vec![protocol]);
    let none = StepEngines::default();
    let cases = run::cases(&scenarios, &engines, &none, &protocols);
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
