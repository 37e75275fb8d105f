//! `tfcorner engines`: shows and fetches engines.

use tfcorner_exec::Context;
use tfcorner_exec::engine::{Engine, Engines, Error};
use tfcorner_model::engine::{Product, Release, Spec};

use super::options::SourceArgs;
use crate::exit::{Exit, Fatal};
use crate::program::print;
use crate::report::text::escape_controls;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tfcorner engines list
  tfcorner engines list --available
  tfcorner engines list 'terraform@>=1.9'
  tfcorner engines install terraform@1.9.8 tofu@latest")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show the engines on PATH and in the cache, or the releases that can be fetched
    List {
        /// Show every release that the source has
        #[arg(long)]
        available: bool,
        #[command(flatten)]
        choice: Choice,
    },
    /// Fetch engines into the cache and print their paths; with none named, the pinned Terraform
    Install(Choice),
}

#[derive(Debug, clap::Args)]
struct Choice {
    /// An engine, in any form that `run -e` takes
    #[arg(value_name = "ENGINE")]
    specs: Vec<Spec>,
    /// The same, as `run` spells it
    #[arg(short, long = "engine", value_name = "ENGINE")]
    engines: Vec<Spec>,
    #[command(flatten)]
    source: SourceArgs,
}

impl Choice {
    fn open(self, context: &Context) -> Result<(Engines, Vec<Spec>), Fatal> {
        Ok((self.source.engines(context)?, [self.specs, self.engines].concat()))
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let lines = match args.command {
        Command::Install(choice) => {
            let (engines, mut specs) = choice.open(context)?;
            if specs.is_empty() {
                specs.push(Release::PINNED.into());
            }
            engines.resolve(&specs)?.iter().map(describe).collect()
        }
        Command::List { available, choice } => match choice.open(context)? {
            (engines, specs) if available || !specs.is_empty() => fetchable(&engines, &specs)?,
            (engines, _) => present(&engines),
        },
    };
    print(&lines.iter().map(|line| format!("{}\n", escape_controls(line))).collect::<String>())
}

fn describe(engine: &Engine) -> String {
    let path = engine.path.display().to_string();
    format!("{:18} {path}  ({})", engine.release, engine.origin.trim_end_matches(&format!(": {path}")))
}

fn present(engines: &Engines) -> Vec<String> {
    let mut lines = Vec::new();
    for product in Product::ALL {
        match engines.on_path(product) {
            Ok(engine) => lines.push(describe(&engine)),
            Err(Error::NotOnPath(_)) => {}
            Err(error) => lines.push(format!("{product:18} on PATH, but {error}")),
        }
    }
    lines.extend(engines.cached().iter().map(describe));
    if lines.is_empty() {
        let cache = engines.cache_dir().display();
        lines.push(format!("no engine is on PATH or in `{cache}`; `tfcorner engines install` fetches one"));
    }
    lines
}

fn fetchable(engines: &Engines, specs: &[Spec]) -> Result<Vec<String>, Error> {
    let mut releases = Vec::new();
    for spec in specs {
        releases.extend(engines.releases(spec)?);
    }
    if specs.is_empty() {
        for product in Product::ALL {
            releases.extend(engines.published(product)?.into_iter().filter(Release::is_supported));
        }
    }
    let cached = engines.cached();
    let line = |release: &Release| match cached.iter().find(|engine| engine.release == *release) {
        Some(engine) => describe(engine),
        None => release.to_string(),
    };
    Ok(releases.iter().map(line).collect())
}
