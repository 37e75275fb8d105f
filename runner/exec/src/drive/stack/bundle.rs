//! The files that the server reads: a source bundle around the scenario's copy, and a cache of provider launchers.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::{fs, io};

use serde_json::json;
use tfcorner_model::role::Role;
use tfcorner_model::tree;

use crate::drive::step_context::StepContext;
use crate::engine::platform;
use crate::halt::Halt;
use crate::workspace::Workspace;

/// The bundle's one package. The address is only a key: nothing is fetched from it.
const PACKAGE: &str = "git::https://stack.invalid/scenario.git";

/// The server holds a provider's version to no constraint, but its cache needs one.
const VERSION: &str = "0.1.0";

/// The address of a directory of the scenario.
pub fn address(dir: &str) -> String {
    if dir.is_empty() { PACKAGE.to_owned() } else { format!("{PACKAGE}//{dir}") }
}

/// The server's words, with plain paths from the scenario's directory in place of addresses.
pub fn without_addresses(text: &str) -> String {
    text.replace(&format!("{PACKAGE}//"), "").replace(PACKAGE, ".")
}

/// Makes a bundle whose package is the scenario's copy.
pub fn write_manifest(workspace: &Workspace) -> io::Result<PathBuf> {
    let dir = workspace.private("bundle");
    if !fs::exists(&dir)? {
        fs::create_dir(&dir)?;
        std::os::unix::fs::symlink(workspace.copy(), dir.join("scenario"))?;
        let manifest =
            json!({ "terraform_source_bundle": 1, "packages": [{ "source": PACKAGE, "local": "scenario" }] });
        fs::write(dir.join("terraform-sources.json"), manifest.to_string())?;
    }
    Ok(dir)
}

/// Makes a cache of just the providers that the step uses, since the server launches every one that is locked.
pub fn write_provider_cache(context: &StepContext) -> Result<PathBuf, Halt> {
    let survey = context.step.config.survey(context.engine.release.product);
    let providers: Vec<_> = survey.providers().into_iter().filter(|provider| !provider.is_built_in()).collect();
    // Steps that use the same providers share a cache.
    let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(&providers);
    let cache = context.workspace.private(&format!("providers-{digest:x}"));
    if fs::exists(&cache)? {
        return Ok(cache);
    }
    fs::create_dir(&cache)?;
    for provider in providers {
        let dir = context.workspace.inside(cache.join(&provider.in_full()[0]).join(VERSION).join(platform()))?;
        fs::create_dir_all(&dir)?;
        if !context.providers.install_relay(provider, &dir.join(format!("terraform-provider-{}", provider.name)))? {
            let message = format!("the scenario has no provider `{provider}`; name it in a `provider` block");
            return Err(Halt::scenario(message));
        }
    }
    Ok(cache)
}

/// Refuses files that look like part of the stack, but would not be loaded. What is left of it could pass.
pub fn refuse_unloadable(context: &StepContext) -> Result<(), Halt> {
    let (config, release) = (&context.step.config, &context.engine.release);
    if config.root.contains('?') {
        return Err(Halt::scenario(format!(
            "a stack's address cannot hold `?`; rename the directory `{}`",
            config.root
        )));
    } else if (release.version.major, release.version.minor) < (1, 14) {
        return Ok(());
    }
    let modules = config.survey(release.product).modules.iter().map(|call| &call.dir);
    for dir in modules.chain([&config.root]) {
        let mut files = config.tree.under(dir).filter(|path| tree::parent(path) == dir);
        if let Some(file) = files.find(|path| Role::of(path) == Some(Role::Stack) && path.contains(".tfstack.")) {
            let renamed = file.replace(".tfstack.", ".tfcomponent.");
            return Err(Halt::scenario(format!("{release} would ignore `{file}`; rename it to `{renamed}`")));
        }
    }
    Ok(())
}
