//! The options that several commands share.

mod overrides;

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tfcorner_exec::engine::{Engines, Source, SourceSettings};
use tfcorner_exec::{Context, DEFAULT_MEMORY, DEFAULT_TIMEOUT, Options, pool};
use tfcorner_model::engine::Spec;
use tfcorner_model::permission::Permission;

pub use self::overrides::OverrideArgs;
use crate::exit::Fatal;
use crate::suite::Overrides;

// Not a doc comment, which clap would show as the description of each command that has these.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SourceArgs {
    /// Where releases come from [default: official, or conda-forge if that cannot be reached]
    #[arg(long, env = "TFCORNER_SOURCE", value_name = "SOURCE", value_parser = sources())]
    source: Option<Source>,
    /// Fetch official releases from this mirror; signatures are still verified
    #[arg(long, env = "TFCORNER_MIRROR", hide_env_values = true, value_name = "URL")]
    mirror: Option<String>,
}

fn sources() -> impl TypedValueParser<Value = Source> {
    let official =
        PossibleValue::new("official").help("The publishers' own builds, with checksum and signature verified");
    let conda_forge = PossibleValue::new("conda-forge").help("conda-forge's builds, through `micromamba`");
    PossibleValuesParser::new([official, conda_forge]).try_map(|name| name.parse::<Source>())
}

impl SourceArgs {
    pub fn engines(&self, context: &Context) -> Result<Engines, Fatal> {
        Ok(Engines::new(&self.settings(), context)?)
    }

    pub fn settings(&self) -> SourceSettings {
        SourceSettings { source: self.source, mirror: self.mirror.clone(), cache_dir: None }
    }
}

/// The limit for a launch while a provider is being debugged.
const AT_A_BREAKPOINT: Duration = Duration::from_secs(24 * 60 * 60);

/// No engine starts with less, and a small number is most likely one without its unit.
const LEAST_MEMORY: ByteSize = ByteSize::mib(32);

fn memory(text: &str) -> Result<ByteSize, String> {
    match text.parse()? {
        size if size < LEAST_MEMORY => {
            Err(format!("an engine needs at least {LEAST_MEMORY}; write a size such as `8GiB`"))
        }
        size => Ok(size),
    }
}

// How engines are chosen and what they may do.
#[derive(clap::Args)]
pub struct Launching {
    /// An engine: a path, `terraform`, `tofu`, `terraform@1.9.8`, `tofu@latest`, 'terraform@>=1.5'; may be repeated
    #[arg(short, long, value_name = "ENGINE")]
    pub engine: Vec<Spec>,
    #[command(flatten)]
    pub source: SourceArgs,
    /// How many cases run at once [default: a few more than there are cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The limit for each launch of an engine [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// The memory that each launch of an engine may take, such as `8GiB` [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<ByteSize>,
    /// Let configuration use `provisioners`, `scripts`, `remote_modules`, `remote_state`, `key_providers`, `host_files`,
    /// `network` or a real provider, named as `NAMESPACE/NAME`
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub allow: Vec<Permission>,
    #[command(flatten)]
    overrides: OverrideArgs,
}

impl Launching {
    /// What the command line says of every scenario.
    pub fn overrides(&self) -> Result<Overrides, Fatal> {
        self.overrides.resolve(&self.allow, self.engine.first(), self.source.settings())
    }

    pub fn jobs(&self) -> usize {
        // Cases would overwrite one another's configuration in a provider that they share.
        if self.overrides.attaches() {
            return 1;
        }
        self.jobs.map_or_else(pool::default_jobs, usize::from)
    }

    /// The defaults, with the limits that were given.
    pub fn options(&self) -> Options {
        let memory = self.memory.map_or(DEFAULT_MEMORY, |size| size.as_u64());
        let usual = if self.overrides.attaches() { AT_A_BREAKPOINT } else { DEFAULT_TIMEOUT };
        Options { timeout: self.timeout.unwrap_or(usual), memory, ..Options::default() }
    }

    /// Those that bear on a verdict, as they are given again to rerun a case.
    pub fn flags(&self) -> Vec<String> {
        (self.allow.iter().map(|permission| format!("--allow={permission}")))
            .chain(self.overrides.flags())
            .chain(self.timeout.map(|timeout| format!("--timeout={}", humantime::format_duration(timeout))))
            .chain(self.memory.map(|size| format!("--memory={}", size.as_u64())))
            .collect()
    }
}
