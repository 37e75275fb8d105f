//! `tfcorner run`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use tfcorner_provider::Protocol;

use crate::config::Permission;
use crate::engine::{Engines, SourceArgs, Spec};
use crate::exit::{Exit, Fatal};
use crate::pool;
use crate::report::{Live, Outputs};
use crate::run::{self, DEFAULT_TIMEOUT, Options, Runner, Share, StepEngines};
use crate::syntax::Problems;

const EXAMPLES: &str = "\
Examples:
  tfcorner run --filter refinements -e terraform@1.15.5
  tfcorner run tests -e 'terraform@>=1.5' -e tofu@latest --protocol both --junit results.xml
  tfcorner run tests/rename -e ./terraform --trace --keep";

/// How engines are chosen and let loose; shared by every command that runs one.
#[derive(clap::Args)]
pub struct Launching {
    /// An engine: a path, `terraform`, `tofu`, `terraform@1.9.8`, `tofu@latest`, 'terraform@>=1.5'; may be repeated
    #[arg(short, long, value_name = "ENGINE")]
    pub engine: Vec<Spec>,
    #[command(flatten)]
    pub source: SourceArgs,
    /// How many cases run at once [default: a few more than there are cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The limit for each launch of an engine [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Let configuration use `provisioners`, `remote_modules`, `remote_state`, `key_providers` or a real provider,
    /// named as `NAMESPACE/NAME`
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub allow: Vec<Permission>,
}

impl Launching {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(pool::default_jobs, usize::from)
    }

    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }
}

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
    /// Fail a step on any warning that it does not list
    #[arg(long)]
    strict_warnings: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Args {
    fn options(&self) -> Options {
        let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
        let Launching { timeout, allow, .. } = &self.launching;
        let flags = (allow.iter().map(|permission| format!("--allow={permission}")))
            .chain(timeout.map(|timeout| format!("--timeout={}", humantime::format_duration(timeout))))
            .chain(self.strict_warnings.then(|| "--strict-warnings".to_owned()));
        Options {
            timeout: self.launching.timeout(),
            repeat: self.repeat.get(),
            keep: self.keep,
            bless: self.bless,
            trace: self.trace,
            strict_warnings: self.strict_warnings,
            rerun: [program, "run".to_owned()].into_iter().chain(flags).collect(),
        }
    }
}

pub fn run(args: Args) -> Result<Exit, Fatal> {
    let (_suite, scenarios) = args.selection.load(&args.launching.allow)?;
    Problems(scenarios.iter().filter_map(|scenario| scenario.vet().err()).flat_map(|refused| refused.0).collect())
        .or(())?;
    args.outputs.check()?;
    let source = Engines::new(&args.launching.source)?;
    let engines = source.resolve(&args.launching.engine)?;
    let protocols = args.protocol.parse().map_or(vec![Protocol::V6, Protocol::V5], |protocol| vec![protocol]);
    let cases = run::cases(&scenarios, &engines, &protocols);
    let (cases, shard) = match args.shard.map(|share| share.take(cases.clone())) {
        Some((cases, shard)) => (cases, Some(shard)),
        None => (cases, None),
    };
    let wanted = cases.iter().filter(|case| case.scenario.rules_out(&case.engine.release).is_none());
    let runner = Runner::new(args.options(), StepEngines::resolve(&source, wanted.map(|case| case.scenario))?);

    let live = Live::new(cases.len());
    let mut results = runner.run(&cases, args.launching.jobs(), &live);
    results.shard = shard;
    live.end(&results);
    let blessed = runner.write_snapshots();
    args.outputs.write(&results)?;
    blessed.map(|()| results.exit())
}
