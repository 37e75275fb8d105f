//! The report files that the user asked for, each written whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tfcorner_hcl::disk;
use tfcorner_model::results::Results;

use super::{html, junit, markdown};

type Render = fn(&Results) -> io::Result<String>;

// Not a doc comment, which clap would show as the description of each command that has these.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Outputs {
    /// Write the results as JSON, which `tfcorner report` merges and renders
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub json: Option<PathBuf>,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub junit: Option<PathBuf>,

    /// Write Markdown for a job summary or an issue comment
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub markdown: Option<PathBuf>,

    /// Write one self-contained HTML page
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub html: Option<PathBuf>,
}

impl Outputs {
    fn wanted(&self) -> impl Iterator<Item = (Destination<'_>, Render)> {
        let formats: [(_, Render); 4] = [
            (&self.json, |results| Ok(serde_json::to_string_pretty(results)? + "\n")),
            (&self.junit, junit::render),
            (&self.markdown, |results| Ok(markdown::render(results))),
            (&self.html, html::render),
        ];
        formats.into_iter().filter_map(|(path, render)| Some((Destination(path.as_deref()?), render)))
    }

    /// Fails now, and not after the run, if a report could not be written.
    pub fn check(&self) -> io::Result<()> {
        let mut files = BTreeSet::new();
        for (destination, _) in self.wanted() {
            destination.check()?;
            if !destination.is_stream() && !files.insert(destination.target()?) {
                return Err(destination.blame(io::Error::other("two reports are given this one file")));
            }
        }
        Ok(())
    }

    /// Writes every report that can be written, and then tells of the first that could not.
    pub fn write(&self, results: &Results) -> io::Result<()> {
        let outcomes: Vec<_> =
            self.wanted().map(|(destination, render)| destination.write(&render(results)?)).collect();
        outcomes.into_iter().collect()
    }
}

/// A file that the user has asked us to write.
#[derive(Clone, Copy)]
pub struct Destination<'a>(pub &'a Path);

impl Destination<'_> {
    /// Creates the file's directory if need be, and tries writing in it.
    pub fn check(&self) -> io::Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        self.target().and_then(|target| disk::draft(&target, &[], 0o600)).map(drop).map_err(|error| self.blame(error))
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        let written = if self.is_stream() {
            File::options().append(true).open(self.0).and_then(|mut stream| stream.write_all(text.as_bytes()))
        } else {
            self.target().and_then(|target| disk::replace(&target, text.as_bytes()))
        };
        written.map_err(|error| self.blame(error))
    }

    /// A pipe or a device is written to, never replaced. `/dev/stdout` is one even if it leads to a file.
    fn is_stream(&self) -> bool {
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| self.0.starts_with(start))
            || fs::metadata(self.0).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// A link is followed, so that it stays a link.
    fn target(&self) -> io::Result<PathBuf> {
        if self.0.is_dir() || self.0.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        fs::canonicalize(self.0).or_else(|_| std::path::absolute(self.0))
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write `{}`: {error}", self.0.display()))
    }
}
