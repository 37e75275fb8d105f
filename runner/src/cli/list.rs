//! `tfcorner list`, and the choice of scenarios that it shares with `run`.

use std::path::PathBuf;

use tfcorner_exec::Context;
use tfcorner_model::scenario::Scenario;

use crate::exit::{Exit, Fatal};
use crate::program::print;
use crate::report::notice;
use crate::suite::{Overrides, Suite};

#[derive(clap::Args)]
#[group(id = "selection")]
pub struct Args {
    /// Directories to search for scenarios [default: the bundled suite]
    pub paths: Vec<PathBuf>,
    /// Only scenarios whose name contains this; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
}

impl Args {
    /// At least one scenario for each path and each filter. The suite must outlive their use, since the bundled one is
    /// in a temporary directory.
    pub fn select(&self, overrides: &Overrides, context: &Context) -> Result<(Suite, Vec<Scenario>), Fatal> {
        if self.paths.is_empty() && std::path::Path::new("main.tf").exists() {
            notice("with no path, this is tfcorner's own suite; for the configuration here, give `.`");
        }
        let suite = Suite::find(&self.paths)?;
        let scenarios = suite.load(&self.filter, overrides, &context.cancellation)?;
        match self.filter.iter().find(|filter| !scenarios.iter().any(|scenario| scenario.name.contains(*filter))) {
            Some(filter) => Err(Fatal::nothing_ran(format!(
                "no scenario's name contains `{filter}`; `tfcorner list` shows the names"
            ))),
            None => overrides.check_used(&scenarios).map(|()| (suite, scenarios)),
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let (_suite, scenarios) = args.select(&Overrides::default(), context)?;
    let width = scenarios.iter().map(|scenario| scenario.name.chars().count()).max().unwrap_or(0);
    let line = |Scenario { name, description, upstream, .. }: &Scenario| {
        let upstream = if upstream.is_empty() { String::new() } else { format!(" ({})", upstream.join(", ")) };
        format!("{name:width$}  {description}{upstream}").replace(char::is_control, " ").trim_end().to_owned() + "\n"
    };
    print(&scenarios.iter().map(line).collect::<String>())
}
