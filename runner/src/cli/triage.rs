//! `tfcorner triage`.

use std::fs;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use tfcorner_exec::Context;
use tfcorner_hcl::disk;

use super::compare::Answers;
use super::options::Launching;
use crate::exit::{Exit, Fatal};
use crate::output_dir::OutputDir;
use crate::program::print;
use crate::report::Destination;
use crate::triage::{Findings, Intake, Investigation};

const EXAMPLES: &str = "\
With no -e, the reported release or the nearest that can be fetched is tried, and so are the cached engines.

Examples:
  tfcorner triage report.md --out bug
  gh issue view 1234 | tfcorner triage --out bug --json verdict.json
  tfcorner triage report.md --out bug -e 'terraform@>=1.5' -e tofu@latest --allow provisioners";

/// GitHub takes 65,536 characters in a comment, so this is a long thread.
const MOST_MIB: u64 = 4;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The text of a bug report, or `-` [default: standard input]
    #[arg(value_name = "REPORT.md")]
    report: Option<PathBuf>,
    /// A new directory, for the scenario and the comment
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    launching: Launching,
    #[command(flatten)]
    answers: Answers,
    /// Write the answer as one self-contained HTML page
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
}

/// A report's file, or standard input.
pub struct ReportFile<'a>(Option<&'a Path>);

impl<'a> ReportFile<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        Self(path.filter(|path| *path != Path::new("-")))
    }

    pub fn refusal(&self, why: &str) -> Fatal {
        let name = self.0.map_or("standard input".to_owned(), |path| format!("`{}`", path.display()));
        Fatal::usage(format!("cannot take a report from {name}: {why}"))
    }

    pub fn text(&self, context: &Context) -> Result<String, Fatal> {
        let path = self.0.map(Path::to_owned);
        let text = context.cancellation.interruptible(move || {
            let file =
                path.map_or_else(|| io::stdin().as_fd().try_clone_to_owned().map(fs::File::from), fs::File::open);
            disk::text(file?, MOST_MIB)
        });
        text.flatten().map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => self.refusal(&format!("{error}; cut its logs")),
            _ => self.refusal(&error.to_string()),
        })
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let mut output_dir = OutputDir::empty(&args.out)?;
    args.answers.check()?;
    Destination::check_all(&args.html)?;
    let file = ReportFile::new(args.report.as_deref());
    if args.report.is_none() && io::stdin().is_terminal() {
        return Err(file.refusal("it is a terminal; name a file, or pipe the report in"));
    }
    let text = file.text(context)?;
    if text.trim().is_empty() {
        return Err(file.refusal("it is empty"));
    }
    let intake = Intake::of(&text).map_err(|why| file.refusal(&why))?;
    let (Launching { engine, source, .. }, overrides) = (&args.launching, &args.launching.overrides()?);
    if overrides.stand_ins.is_some() || !overrides.modules.is_empty() {
        return Err(Fatal::usage(
            "`triage` makes its own stand-ins and modules; leave out `--stand-ins` and `--module`",
        ));
    }
    let investigation = Investigation {
        text: &text,
        dir: &args.out.to_string_lossy(),
        source: &source.engines(context)?,
        specs: engine,
        allowed: &overrides.permissions(),
        overrides,
        options: args.launching.options(),
        jobs: args.launching.jobs(),
        context,
    };
    let Findings { files, terminal, json, comment, page } = investigation.run(intake)?;
    output_dir.put(files)?;
    args.answers.write(&json, &comment)?;
    args.html.iter().try_for_each(|path| Destination(path).write(&page.render()))?;
    print(&terminal)
}
