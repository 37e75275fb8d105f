//! `tfcorner new`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};

use crate::config::{File, Role, Tree};
use crate::exit::{Exit, Fatal};
use crate::report::text::harmless;
use crate::scenario::FILE_NAME;
use crate::triage::Shelf;
use crate::triage::intake::{Intake, LONGEST_REPORT};
use crate::{interrupt, process};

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

pub fn run(args: Args) -> Result<Exit, Fatal> {
    let mut shelf = Shelf::at(&args.dir)?;
    let file = args.from.as_deref().filter(|path| *path != Path::new("-"));
    let name = file.map_or("standard input".to_owned(), |path| format!("`{}`", path.display()));
    let refusal = |why: String| Fatal::usage(format!("cannot take a report from {name}: {why}"));
    let text = match file {
        Some(path) => {
            let path = path.to_owned();
            patiently(move || std::fs::File::open(path).and_then(read))
        }
        None if args.from.is_none() && io::stdin().is_terminal() => Ok(String::new()),
        None => patiently(|| read(io::stdin())),
    };
    let text = text.map_err(|error| refusal(error.to_string()))?;
    let dir = args.dir.to_string_lossy();
    let intake = match args.from.is_none() && text.is_empty() {
        true => Intake { files: blank(&args.dir), ..Intake::default() },
        false => Intake::of(&text, &dir).map_err(refusal)?,
    };
    if intake.files.0.is_empty() {
        let left_out = list("Left out", &intake.left_out);
        return Err(refusal(
            format!("it holds no configuration, so nothing was written\n{left_out}").trim_end().to_owned(),
        ));
    }
    let written: Vec<_> = intake.files.0.keys().map(|path| args.dir.join(path).display().to_string()).collect();
    shelf.put(intake.files)?;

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
    super::print(&lists.concat())
}

/// Waits for a reader that may never end, such as a pipe, until Ctrl-C.
fn patiently(reader: impl FnOnce() -> io::Result<String> + Send + 'static) -> io::Result<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(reader()))?;
    loop {
        match receiver.recv_timeout(process::POLL) {
            Err(RecvTimeoutError::Timeout) if !interrupt::requested() => {}
            read => return read.map_err(io::Error::other)?,
        }
    }
}

fn read(from: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if from.take(LONGEST_REPORT + 1).read_to_end(&mut bytes)? as u64 > LONGEST_REPORT {
        return Err(io::Error::other("it is larger than the limit of 4 MiB; cut its logs"));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}

/// A directory that has configuration gets only the scenario.
fn blank(dir: &Path) -> Tree {
    let mut names = std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_bare = !names.any(|name| Role::of(&name.to_string_lossy()).is_some_and(Role::is_root));
    let checks = if is_bare { BLANK_CHECKS } else { "" };
    let scenario = format!("description = \"What this scenario shows.\"\n\napply \"create\" {{{checks}}}\n");
    let configuration = is_bare.then(|| ("main.tf".to_owned(), File::new(BLANK_CONFIGURATION)));
    Tree(configuration.into_iter().chain([(FILE_NAME.to_owned(), File::new(scenario))]).collect())
}

fn list(title: &str, items: &[String]) -> String {
    let item = |item: &String| format!("  {}\n", item.lines().map(harmless).collect::<Vec<_>>().join("\n"));
    if items.is_empty() { String::new() } else { format!("{title}:\n{}", items.iter().map(item).collect::<String>()) }
}
