//! The command line.

mod bisect;
mod compare;
mod engines;
mod export;
mod hunt;
mod list;
mod new;
mod options;
mod probe;
mod reduce;
mod report;
mod run;
mod schema;
mod serve;
mod triage;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tfcorner_exec::Context;

use crate::exit::{Exit, Fatal};
use crate::program::{print, supervised};

const EXAMPLES: &str = "\
Examples:
  tfcorner run                                      the bundled suite, on the engine on PATH
  tfcorner run tests -e terraform@1.9.8 -e tofu     your scenarios, on two engines
  tfcorner run tests -e 'terraform@>=1.5' --html matrix.html

Exit codes: 0 all as expected, 1 a case failed, 2 wrong usage or an invalid scenario,
3 broken surroundings, 4 nothing ran, 130 interrupted.";

/// Drives Terraform and OpenTofu through scenarios, and checks what they plan and apply
#[derive(Parser)]
#[command(name = "tfcorner", version, after_help = EXAMPLES)]
enum Command {
    /// Run every scenario under the paths, or the bundled suite
    Run(run::Args),
    /// Name the scenarios, with description and upstream references
    List(list::Args),
    /// Reproduce a bug report as it was filed, and give a verdict
    Triage(triage::Args),
    /// Generate configurations, and find the bugs that an engine shows with them
    Hunt(hunt::Args),
    /// Find a provider's bugs, from its schema and one configuration that works
    Probe(probe::Args),
    /// Start a scenario, blank or from the text of a bug report
    New(new::Args),
    /// Run one configuration on many engines, and group them by what happened
    Compare(compare::Args),
    /// Find the releases at which the outcome changes
    Bisect(bisect::Args),
    /// Shrink a configuration while it still shows the same outcome
    Reduce(reduce::Args),
    /// Write plain files and a shell script that reproduce a case without the runner
    Export(export::Args),
    /// Merge JSON results and render them
    Report(report::Args),
    /// Show and fetch engines
    Engines(engines::Args),
    /// Write a stand-in's schema file from a real provider, which is never configured
    Schema(schema::Args),
    /// Serve the provider, and print the variable that attaches an engine to it
    Serve(serve::Args),
    /// Print a script of shell completions
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self, context: &Context) -> Result<Exit, Fatal> {
        match self {
            Self::Run(args) => run::run(args, context),
            Self::List(args) => list::run(args, context),
            Self::Triage(args) => triage::run(args, context),
            Self::Hunt(args) => hunt::run(args, context),
            Self::Probe(args) => probe::run(args, context),
            Self::New(args) => new::run(args, context),
            Self::Compare(args) => compare::run(args, context),
            Self::Bisect(args) => bisect::run(args, context),
            Self::Reduce(args) => reduce::run(args, context),
            Self::Export(args) => export::run(args, context),
            Self::Report(args) => report::run(args),
            Self::Engines(args) => engines::run(args, context),
            Self::Schema(args) => schema::run(args, context),
            Self::Serve(args) => serve::run(args, context),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "tfcorner", &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// The whole of the `tfcorner` program.
pub fn main() -> ExitCode {
    supervised(|context| Command::parse().run(context))
}
