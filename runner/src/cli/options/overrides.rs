//! The options that hold for every scenario, whatever its own files say.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use tfcorner_exec::engine::SourceSettings;
use tfcorner_model::engine::Spec;
use tfcorner_model::permission::Permission;
use tfcorner_model::providers::{Origin, ProviderAddress};

use crate::exit::Fatal;
use crate::suite::{LocalModule, Overrides, StandIns};
use crate::triage::inferred_stand_ins;

/// What a provider prints, for the user to set, when it is started for a debugger.
const REATTACH: &str = "TF_REATTACH_PROVIDERS";

// Not a doc comment, which clap would show as the description of each command that has these.
#[derive(clap::Args)]
pub struct OverrideArgs {
    /// Your build of a provider, for every scenario that uses that address; may be repeated
    #[arg(long, value_name = "ADDRESS=BINARY", value_parser = provider, help_heading = "Providers and modules")]
    provider: Vec<(ProviderAddress, PathBuf)>,
    /// Give those providers these variables of your environment
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Providers and modules")]
    provider_env: Vec<String>,
    /// Use the providers that TF_REATTACH_PROVIDERS names, which you have started under a debugger
    #[arg(long, help_heading = "Providers and modules")]
    attach: bool,
    /// Have a stand-in answer for each provider that nothing else does; FILE is the output of `providers schema -json`
    #[arg(long, value_name = "FILE", require_equals = true, help_heading = "Providers and modules")]
    stand_ins: Option<Option<PathBuf>>,
    /// Take a module from this directory instead of downloading it; may be repeated
    #[arg(long, value_name = "SOURCE=DIR", help_heading = "Providers and modules")]
    module: Vec<LocalModule>,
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
    /// `engine`, from `source`, installs the providers whose schemas stand-ins need.
    pub fn resolve(
        &self,
        allow: &[Permission],
        engine: Option<&Spec>,
        source: SourceSettings,
    ) -> Result<Overrides, Fatal> {
        let mut providers = if self.attach { attached()? } else { BTreeMap::new() };
        for (address, binary) in &self.provider {
            if providers.insert(address.clone(), Origin::Binary(binary.clone())).is_some() {
                return Err(Fatal::usage(format!("the provider `{address}` is named twice")));
            }
        }
        let mut stand_ins = None;
        if let Some(file) = &self.stand_ins {
            let (file, asked) = (file.as_ref().map(std::path::absolute).transpose()?, Default::default());
            stand_ins = Some(StandIns { file, engine: engine.cloned(), source, infer: inferred_stand_ins, asked });
        }
        let (provider_env, modules) = (self.provider_env.clone(), self.module.clone());
        Ok(Overrides { allow: allow.to_vec(), providers, provider_env, modules, stand_ins })
    }

    /// Whether a provider is one process of the user's, which all cases share.
    pub fn attaches(&self) -> bool {
        self.attach
    }

    /// As they are given again to rerun a case.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        flags.extend(self.provider.iter().map(|(address, it)| format!("--provider={address}={}", it.display())));
        flags.extend(self.provider_env.iter().map(|name| format!("--provider-env={name}")));
        flags.extend(self.module.iter().map(|it| format!("--module={}={}", it.package, it.dir.display())));
        flags.extend(self.stand_ins.iter().map(|file| match file {
            Some(file) => format!("--stand-ins={}", file.display()),
            None => "--stand-ins".to_owned(),
        }));
        if self.attach {
            flags.push("--attach".to_owned());
        }
        flags
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Reattach {
    protocol_version: Option<u8>,
    addr: Listener,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Listener {
    network: String,
    string: String,
}

fn attached() -> Result<BTreeMap<ProviderAddress, Origin>, Fatal> {
    let wrong = |why: String| {
        Fatal::usage(format!(
            "cannot attach: {why}; start the provider with `-debug`, and set `{REATTACH}` to what it prints"
        ))
    };
    let text = std::env::var(REATTACH).map_err(|_| wrong("the variable is not set".to_owned()))?;
    let all: BTreeMap<String, Reattach> = serde_json::from_str(&text).map_err(|error| wrong(error.to_string()))?;
    if all.is_empty() {
        return Err(wrong("the variable names no provider".to_owned()));
    }
    let origin = |(address, Reattach { protocol_version, addr }): (String, Reattach)| {
        // Providers that were built before protocol 6 name none.
        let protocol = protocol_version.unwrap_or(5).to_string().parse().map_err(wrong)?;
        Ok((
            address.parse().map_err(wrong)?,
            Origin::Attached { protocol, network: addr.network, address: addr.string },
        ))
    };
    all.into_iter().map(origin).collect()
}
