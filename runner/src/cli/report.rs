//! `tfcorner report`: merges JSON results and renders them.

use std::path::PathBuf;

use crate::exit::{Exit, Fatal};
use crate::report;
use crate::report::{Destination, Outputs, Terminal};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tfcorner report shard-*.json --html report.html --junit junit.xml
  tfcorner report results.json --markdown \"$GITHUB_STEP_SUMMARY\"")]
pub struct Args {
    /// Files that `tfcorner run --json` wrote
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    outputs: Outputs,

    /// Write a Markdown page on which release has which known bug
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    bugs: Option<PathBuf>,
}

/// Exits as the run would have, had it not been split.
pub fn run(args: Args) -> Result<Exit, Fatal> {
    let results = report::merge_files(&args.files)?;
    spare_the_inputs(&args)?;
    args.outputs.check_with(args.bugs.as_deref())?;
    args.outputs.write(&results)?;
    if let Some(path) = &args.bugs {
        Destination(path).write(&report::known_bugs(&results))?;
    }
    let terminal = Terminal::default();
    terminal.failures(&results);
    terminal.end(&results);
    // It was a run that was interrupted, not this command, and a shell would take 130 to mean the latter.
    Ok(if results.interrupted { Exit::Failed } else { Exit::of(&results) })
}

/// Results cannot be got back from any format but JSON.
fn spare_the_inputs(args: &Args) -> Result<(), Fatal> {
    let inputs: Vec<_> = args.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let Outputs { json: _, junit, markdown, html } = &args.outputs;
    let mut renderings = [junit, markdown, html, &args.bugs].into_iter().flatten();
    match renderings.find(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
        Some(path) => {
            Err(Fatal::usage(format!("a report would replace the results in `{}`; name another file", path.display())))
        }
        None => Ok(()),
    }
}
