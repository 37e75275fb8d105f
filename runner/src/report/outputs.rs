//! The report files that the user asked for, each written whole or not at all.

use std::io;
use std::path::{Path, PathBuf};

use tfcorner_model::results::Results;

use super::destination::Destination;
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

    /// The files that are asked for.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.wanted().map(|(destination, _)| destination.0.to_owned())
    }

    /// Fails now, and not after the run, if a report could not be written.
    pub fn check(&self) -> io::Result<()> {
        self.check_with(None)
    }

    /// The same, for a command that writes one more report.
    pub fn check_with(&self, more: Option<&Path>) -> io::Result<()> {
        Destination::check_all(self.paths().chain(more.map(Path::to_owned)))
    }

    /// Writes every report that can be written, and then tells of the first that could not.
    pub fn write(&self, results: &Results) -> io::Result<()> {
        let outcomes: Vec<_> =
            self.wanted().map(|(destination, render)| destination.write(&render(results)?)).collect();
        outcomes.into_iter().collect()
    }
}
