//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tfcorner_exec::engine::{Engines, Source, SourceSettings};
use tfcorner_exec::{Context, DEFAULT_MEMORY, DEFAULT_TIMEOUT, Options, pool};
use tfcorner_model::engine::Spec;
use tfcorner_model::permission::Permission;
use tfcorner_model::providers::{Origin, ProviderAddress};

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
        Ok(Engines::new(
            &SourceSettings { source: self.source, mirror: self.mirror.clone(), cache_dir: None },
            context,
        )?)
    }
}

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

// What holds for every scenario, whatever its own files say.
#[derive(clap::Args)]
pub struct OverrideArgs {
    /// Your build of a provider, for every scenario that uses that address; may be repeated
    #[arg(long, value_name = "ADDRESS=BINARY", value_parser = provider)]
    provider: Vec<(ProviderAddress, PathBuf)>,
}

fn provider(text: &str) -> Result<(ProviderAddress, PathBuf), String> {
    let (address, binary) = text.split_once('=').ok_or("write it as in `acme/widget=./terraform-provider-widget`")?;
    let absolute = std::path::absolute(binary).map_err(|error| error.to_string())?;
    if which::which(&absolute).is_err() {
        return Err(format!("there is no program at `{binary}`; build it first"));
    }
    Ok((address.parse()?, absolute))
}

impl OverrideArgs {
    pub fn resolve(&self, allow: &[Permission]) -> Result<Overrides, Fatal> {
        let mut overrides = Overrides { allow: allow.to_vec(), ..Overrides::default() };
        for (address, binary) in &self.provider {
            if overrides.providers.insert(address.clone(), Origin::Binary(binary.clone())).is_some() {
                return Err(Fatal::usage(format!("`--provider` names `{address}` twice")));
            }
        }
        Ok(overrides)
    }

    fn flags(&self) -> impl Iterator<Item = String> {
        self.provider.iter().map(|(address, binary)| format!("--provider={address}={}", binary.display()))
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
    /// Let configuration use `provisioners`, `remote_modules`, `remote_state`, `key_providers`, `host_files`,
    /// `network` or a real provider, named as `NAMESPACE/NAME`
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub allow: Vec<Permission>,
    #[command(flatten)]
    overrides: OverrideArgs,
}

impl Launching {
    /// What the command line says of every scenario.
    pub fn overrides(&self) -> Result<Overrides, Fatal> {
        self.overrides.resolve(&self.allow)
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(pool::default_jobs, usize::from)
    }

    /// The defaults, with the limits that were given.
    pub fn options(&self) -> Options {
        let memory = self.memory.map_or(DEFAULT_MEMORY, |size| size.as_u64());
        Options { timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT), memory, ..Options::default() }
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
