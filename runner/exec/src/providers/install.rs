//! Has an engine install a published provider, once, into a cache that runs share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use semver::Version;
use serde_json::json;
use tfcorner_judge::noise::normalise::unwrapped;
use tfcorner_model::engine::{Constraint, Product};
use tfcorner_model::providers::{DEFAULT_HOSTS, Origin, ProviderAddress};

use super::real::schemas_of;
use crate::context::Context;
use crate::engine::{Engine, Engines, SourceSettings, platform};
use crate::halt::Halt;
use crate::process::{End, Limits};
use crate::{engine, process};

const TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// The variables of the user's that would make `init` do something else. The rest, with the CLI configuration, say
/// where providers come from.
const MISLEADING: [&str; 6] =
    ["TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_DATA_DIR", "TF_PLUGIN_CACHE_DIR", "TF_REATTACH_PROVIDERS", "TF_WORKSPACE"];

/// A real provider's binary, installed if need be. `constraints` are the configuration's.
pub fn provider_binary(
    origin: &Origin,
    address: &ProviderAddress,
    constraints: &str,
    engine: &Engine,
    context: &Context,
) -> Result<PathBuf, Halt> {
    match origin {
        Origin::Binary(path) => Ok(path.clone()),
        Origin::UnderTest | Origin::Attached { .. } => {
            Err(Halt::scenario(format!("no build of `{address}` is named; pass `--provider {address}=BINARY`")))
        }
        Origin::Published { source, version } => {
            published(address, source, version.as_deref().unwrap_or(constraints), engine, context)
        }
    }
}

/// The version of a published provider that fits `wanted`, and a file with its schemas, which stays in the cache beside
/// it. Either product's registry will do.
pub fn published_schema(
    address: &ProviderAddress,
    wanted: &str,
    engine: &Engine,
    context: &Context,
) -> Result<(String, PathBuf), Halt> {
    let mut sources = address.in_full();
    sources
        .sort_by_key(|source| cache_dir(source, context).ok().and_then(|dir| cached(&dir, address, wanted)).is_none());
    let binary = published(address, &sources[0], wanted, engine, context).or_else(|why| match sources.get(1) {
        Some(other) => published(address, other, wanted, engine, context).map_err(|_| why),
        None => Err(why),
    })?;
    let file = binary.with_file_name("schema.json");
    if !file.exists() {
        let text = schemas_of(&binary, &context.cancellation)?.to_file(&sources[0]);
        tfcorner_hcl::disk::replace(&file, text.as_bytes())
            .map_err(|error| Halt::io(&format!("cannot write `{}`", file.display()), &error))?;
    }
    let version = binary.parent().and_then(Path::file_name).unwrap_or_default();
    Ok((version.to_string_lossy().into_owned(), file))
}

/// An address with its host, which is the product's own registry unless `written` names one.
pub(super) fn in_full(address: &ProviderAddress, written: &str, product: Product) -> String {
    let host = DEFAULT_HOSTS[usize::from(product == Product::Tofu)];
    if written.split('/').count() == 3 { written.to_lowercase() } else { format!("{host}/{address}") }
}

/// The directory that holds each cached version of the provider with this full address.
pub(super) fn cache_dir(source: &str, context: &Context) -> Result<PathBuf, Halt> {
    let engines = Engines::new(&SourceSettings::default(), context).map_err(|it| Halt::surroundings(it.to_string()))?;
    Ok(engines.cache_dir().join("providers").join(platform()).join(source))
}

/// The newest cached version that fits `wanted`, or else the one that the engine installs. `source` is the address as
/// it was written.
fn published(
    address: &ProviderAddress,
    source: &str,
    wanted: &str,
    engine: &Engine,
    context: &Context,
) -> Result<PathBuf, Halt> {
    let source = in_full(address, source, engine.release.product);
    let failed = |why: String| match context.cancellation.is_cancelled() {
        true => Halt::Interrupted,
        false => Halt::surroundings(format!("{}: {why}", format!("cannot install `{source}` {wanted}").trim_end())),
    };
    let dir = cache_dir(&source, context)?;
    let find = || -> Result<_, Box<dyn std::error::Error>> {
        if let Some(binary) = cached(&dir, address, wanted) {
            return Ok(binary);
        }
        fs::create_dir_all(&dir)?;
        let _lock = engine::lock_cache(&dir, context)?;
        if let Some(binary) = cached(&dir, address, wanted) {
            return Ok(binary);
        }
        let staging = tempfile::Builder::new().prefix(engine::STAGING_PREFIX).tempdir_in(&dir)?;
        init(staging.path(), &source, wanted, engine, context)?;
        let installed = fs::read_dir(staging.path().join(".terraform/providers").join(&source));
        let version = installed.into_iter().flatten().flatten().next();
        let version = version.ok_or("the engine installed nothing; is it in `dev_overrides`? Then give `binary`")?;
        let (package, entry) =
            (own_copy(&version.path().join(platform()), staging.path())?, dir.join(version.file_name()));
        if !entry.exists() {
            fs::rename(package, &entry)?;
        }
        Ok(program(&entry, address).ok_or("its package holds no program")?)
    };
    find().map_err(|error| failed(error.to_string()))
}

fn cached(dir: &Path, address: &ProviderAddress, wanted: &str) -> Option<PathBuf> {
    let constraint = if wanted.is_empty() { Some(Constraint::default()) } else { Constraint::of_provider(wanted).ok() };
    let fits = |version: &Version| {
        version.to_string() == wanted
            || (version.pre.is_empty() && constraint.as_ref().is_some_and(|it| it.fits(version)))
    };
    let versions = fs::read_dir(dir).ok()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    program(&dir.join(versions.filter(fits).max()?.to_string()), address)
}

fn program(package: &Path, address: &ProviderAddress) -> Option<PathBuf> {
    let prefix = format!("terraform-provider-{}", address.name);
    let named =
        fs::read_dir(package).ok()?.flatten().filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
    named.map(|file| file.path()).filter(|path| path.is_file()).min()
}

fn init(
    dir: &Path,
    source: &str,
    wanted: &str,
    engine: &Engine,
    context: &Context,
) -> Result<(), Box<dyn std::error::Error>> {
    let version = if wanted.is_empty() { ">= 0" } else { wanted };
    let required = json!({ "terraform": { "required_providers": { "it": { "source": source, "version": version } } } });
    fs::write(dir.join("main.tf.json"), required.to_string())?;
    let mut command = Command::new(&engine.path);
    command.current_dir(dir).args(["init", "-no-color", "-input=false"]).env("CHECKPOINT_DISABLE", "1");
    for name in MISLEADING {
        command.env_remove(name);
    }
    // An engine goes on without a configuration that it cannot find, and so past the user's mirror.
    if let Some(settings) = env::var_os("TF_CLI_CONFIG_FILE").filter(|path| !path.is_empty()) {
        let missing = |error| format!("TF_CLI_CONFIG_FILE names `{}`: {error}", settings.display());
        command.env("TF_CLI_CONFIG_FILE", fs::canonicalize(&settings).map_err(missing)?);
    }
    let output = process::run(&mut command, &[], &Limits::new(TIMEOUT, &context.cancellation))?;
    match output.end {
        End::Exited(status) if status.success() && !output.stderr.contains("problems with the CLI configuration") => {
            Ok(())
        }
        End::Exited(_) => Err(unwrapped(&output.stderr).into()),
        End::TimedOut | End::Interrupted | End::Reached(_) => Err("`init` did not finish".into()),
    }
}

/// From an unpacked mirror an engine installs only a link, which the cache must not depend on.
fn own_copy(package: &Path, staging: &Path) -> io::Result<PathBuf> {
    if !package.is_symlink() {
        return Ok(package.to_owned());
    }
    let copy = staging.join("copy");
    for entry in walkdir::WalkDir::new(package).follow_links(true) {
        let entry = entry?;
        let to = copy.join(entry.path().strip_prefix(package).map_err(io::Error::other)?);
        if entry.file_type().is_dir() { fs::create_dir_all(to)? } else { fs::copy(entry.path(), to).map(drop)? }
    }
    Ok(copy)
}
