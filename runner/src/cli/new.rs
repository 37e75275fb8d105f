//! `tfcorner new`.

use std::fs;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use tfcorner_exec::Context;
use tfcorner_hcl::disk;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::tree::{File, Tree};

use crate::exit::{Exit, Fatal};
use crate::output_dir::OutputDir;
use crate::program::print;
use crate::report::text::escape_controls;
use crate::triage::intake::Intake;

const EXAMPLES: &str = "\
Examples:
  tfcorner new rename
  tfcorner new bug --from report.md
  gh issue view 1234 --json body --jq .body | tfcorner new bug";

/// GitHub takes 65,536 characters in a comment, so this is a long thread.
const MOST_MIB: u64 = 4;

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
    let file = args.from.as_deref().filter(|path| *path != Path::new("-"));
    let name = file.map_or("standard input".to_owned(), |path| format!("`{}`", path.display()));
    let refusal = |why: String| Fatal::usage(format!("cannot take a report from {name}: {why}"));
    let read = |file: io::Result<fs::File>| disk::text(file?, MOST_MIB);
    let text = match file.map(Path::to_owned) {
        Some(path) => context.cancellation.interruptible(move || read(fs::File::open(path))),
        None if args.from.is_none() && io::stdin().is_terminal() => Ok(Ok(String::new())),
        None => context
            .cancellation
            .interruptible(move || read(io::stdin().as_fd().try_clone_to_owned().map(fs::File::from))),
    };
    let text = text.flatten().map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => refusal(format!("{error}; cut its logs")),
        _ => refusal(error.to_string()),
    })?;
    let dir = args.dir.to_string_lossy();
    let intake = match args.from.is_none() && text.is_empty() {
        true => Intake { files: blank(&args.dir), ..Intake::default() },
        false => Intake::of(&text, &dir).map_err(refusal)?,
    };
    if intake.files.files.is_empty() {
        let left_out = list("Left out", &intake.left_out);
        return Err(refusal(
            format!("it holds no configuration, so nothing was written\n{left_out}").trim_end().to_owned(),
        ));
    }
    let written: Vec<_> = intake.files.files.keys().map(|path| args.dir.join(path).display().to_string()).collect();
    output_dir.put(intake.files)?;

    let reported = intake.release.iter().map(|release| format!("on {release}")).chain(intake.symptom);
    let word = shell_words::quote(&dir);
    let next = match intake.release.as_ref().filter(|release| release.is_supported()) {
        Some(release) => format!("tfcorner compare {word} -e {release} -e {}@latest", release.product),
        None if text.is_empty() => format!("tfcorner run {word}"),
        None => format!("tfcorner compare {word} -e 'terraform@>=1.5' -e tofu@latest"),
    };
    let lists = [
        list("Wrote", &written),
        list("Reported", &reported.collect::<Vec<_>>()),
        list("Changed", &intake.changed),
        list("Left out", &intake.left_out),
        list("Missing", &intake.missing),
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
