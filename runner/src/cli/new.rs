//! `tfcorner new`.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tfcorner_exec::Context;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::tree::{File, Tree};

use super::triage::ReportFile;
use crate::exit::{Exit, Fatal};
use crate::output_dir::OutputDir;
use crate::program::print;
use crate::report::text::escape_controls;
use crate::triage::{Intake, Unrun};

const EXAMPLES: &str = "\
Examples:
  tfcorner new rename
  tfcorner new bug --from report.md
  gh issue view 1234 --json body --jq .body | tfcorner new bug";

const BLANK_CONFIGURATION: &str = "resource \"corner_thing\" \"a\" {\n  name = \"first\"\n}\n";
const BLANK_CHECKS: &str = "
  expect {
    resource \"corner_thing.a\" {
      action  = \"create\"
      applied = { name = \"first\" }
    }
  }
";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to write; no file there is overwritten
    dir: PathBuf,
    /// The text of a bug report, or `-` [default: standard input, unless it is a terminal or empty]
    #[arg(long, value_name = "REPORT.md")]
    from: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let mut output_dir = OutputDir::at(&args.dir)?;
    let file = ReportFile::new(args.from.as_deref());
    let text = if args.from.is_none() && io::stdin().is_terminal() { String::new() } else { file.text(context)? };
    let dir = args.dir.to_string_lossy();
    let word = shell_words::quote(&dir);
    let mut write = |files: Tree| {
        let written: Vec<_> = files.files.keys().map(|path| args.dir.join(path).display().to_string()).collect();
        output_dir.put(files).map(|()| list("Wrote", &written))
    };
    if args.from.is_none() && text.is_empty() {
        return print(&(write(blank(&args.dir))? + &list("Next", &[format!("tfcorner run {word}")])));
    }
    let intake = Intake::of(&text).map_err(|why| file.refusal(&why))?;
    let Some(Unrun { files, assumptions, left_out, refusal }) = Unrun::of(&intake, &dir)? else {
        let left_out = list("Left out", &intake.notes.left_out_lines());
        return Err(file.refusal(format!("it holds no configuration, so nothing was written\n{left_out}").trim_end()));
    };
    let mut reported = Vec::from_iter(intake.release.as_ref().map(|release| format!("on {release}")));
    if let Some(symptom) = &intake.symptom {
        reported.extend(symptom.lines().iter().map(|line| format!("{}: {line}", symptom.noun())));
    }
    let next = match intake.release.as_ref().filter(|release| release.is_supported()) {
        Some(release) => format!("tfcorner compare {word} -e {release} -e {}@latest", release.product),
        None => format!("tfcorner compare {word} -e 'terraform@>=1.5' -e tofu@latest"),
    };
    let lists = [
        write(files)?,
        list("Reported", &reported),
        list("Assumptions", &assumptions),
        list("Left out", &left_out),
        list("Missing", refusal.as_slice()),
        list("Next", &[next]),
    ];
    print(&lists.concat())
}

/// A directory that has configuration gets only the scenario.
fn blank(dir: &Path) -> Tree {
    let mut names = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_bare = !names.any(|name| Role::of(&name.to_string_lossy()).is_some_and(Role::is_root));
    let checks = if is_bare { BLANK_CHECKS } else { "" };
    let scenario = format!("description = \"What this scenario shows.\"\n\napply \"create\" {{{checks}}}\n");
    let configuration = is_bare.then(|| ("main.tf".to_owned(), File::new(BLANK_CONFIGURATION)));
    configuration.into_iter().chain([(FILE_NAME.to_owned(), File::new(scenario))]).collect()
}

fn list(title: &str, items: &[String]) -> String {
    let item = |item: &String| format!("  {}\n", item.lines().map(escape_controls).collect::<Vec<_>>().join("\n"));
    if items.is_empty() { String::new() } else { format!("{title}:\n{}", items.iter().map(item).collect::<String>()) }
}
