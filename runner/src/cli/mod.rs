//! The command line.

mod bisect;
mod compare;
mod engines;
mod export;
mod list;
mod new;
mod reduce;
mod report;
mod run;
mod schema;
mod serve;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::exit::{Exit, Fatal};
use crate::{interrupt, pool, process, providers};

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
    fn run(self) -> Result<Exit, Fatal> {
        match self {
            Self::Run(args) => run::run(args),
            Self::List(args) => list::run(args),
            Self::New(args) => new::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Bisect(args) => bisect::run(args),
            Self::Reduce(args) => reduce::run(args),
            Self::Export(args) => export::run(args),
            Self::Report(args) => report::run(args),
            Self::Engines(args) => engines::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Serve(args) => serve::run(args),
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
    supervised(|| Command::parse().run())
}

/// Does a program's work with signals counted and a deep stack, reports its error, and leaves no process behind.
/// Any `main` that runs cases goes through this, since engines start the program again as a provider.
pub fn supervised(work: impl FnOnce() -> Result<Exit, Fatal> + Send + 'static) -> ExitCode {
    if let Some(exit) = providers::relay::take_over() {
        return exit;
    }
    let thread =
        interrupt::listen().and_then(|()| std::thread::Builder::new().stack_size(pool::STACK_SIZE).spawn(work));
    let outcome = thread
        .map_err(Fatal::from)
        .and_then(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    process::dismiss_watchdog();
    match outcome {
        Ok(exit) => exit.into(),
        Err(_) if interrupt::requested() => Exit::Interrupted.into(),
        Err(Fatal { exit, message }) => {
            crate::report::notice(&format!("error: {message}"));
            exit.into()
        }
    }
}

/// Prints a command's whole answer. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Result<Exit, Fatal> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Fatal::surroundings(format!("cannot print: {error}")))
        }
        _ => Ok(Exit::Success),
    }
}
