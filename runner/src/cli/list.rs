//! `tfcorner list`, and the choice of scenarios that it shares with `run`.

use std::path::PathBuf;

use crate::config::Permission;
use crate::exit::{Exit, Fatal};
use crate::scenario::{Scenario, Suite};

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
    /// At least one scenario. The suite must outlive their use, since the bundled one is in a temporary directory.
    pub fn load(&self, allow: &[Permission]) -> Result<(Suite, Vec<Scenario>), Fatal> {
        let suite = Suite::find(&self.paths)?;
        let scenarios = suite.load(&self.filter, allow)?;
        let message = match suite.places.len() {
            _ if !scenarios.is_empty() => return Ok((suite, scenarios)),
            0 => "no scenario found: a scenario is a directory with a `scenario.hcl`, or with `*.tf` files".to_owned(),
            _ => {
                format!("no scenario's name contains `{}`; `tfcorner list` shows the names", self.filter.join("` or `"))
            }
        };
        Err(Fatal::nothing_ran(message))
    }
}

pub fn run(args: Args) -> Result<Exit, Fatal> {
    let (_suite, scenarios) = args.load(&[])?;
    let width = scenarios.iter().map(|scenario| scenario.name.chars().count()).max().unwrap_or(0);
    let line = |Scenario { name, description, upstream, .. }: &Scenario| {
        let upstream = if upstream.is_empty() { String::new() } else { format!(" ({})", upstream.join(", ")) };
        format!("{name:width$}  {description}{upstream}").replace(char::is_control, " ").trim_end().to_owned() + "\n"
    };
    super::print(&scenarios.iter().map(line).collect::<String>())
}
