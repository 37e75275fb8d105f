//! What configuration may do only if the user allows it.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::problem::Problem;
use crate::providers::ProviderAddress;
use crate::source::Span;
use crate::suggest;

/// Something that a scenario can be allowed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    /// Running programs.
    Provisioners,
    /// Running the programs of `script` steps.
    Scripts,
    /// Downloading modules.
    RemoteModules,
    /// Reading state through a backend.
    RemoteState,
    /// OpenTofu's state encryption can run programs and call key services.
    KeyProviders,
    /// Reading files of the user's that are outside the scenario.
    HostFiles,
    /// Reaching other hosts, as a provisioner may need to.
    Network,
    /// A real provider, installed by the engine.
    Provider(ProviderAddress),
}

const NAMED: [(&str, Permission, &str); 7] = [
    ("provisioners", Permission::Provisioners, "a provisioner runs commands as you"),
    ("scripts", Permission::Scripts, "a `script` step runs commands as you"),
    ("remote_modules", Permission::RemoteModules, "a module that is not at a constant local path may be downloaded"),
    ("remote_state", Permission::RemoteState, "`terraform_remote_state` reads state from outside the scenario"),
    ("key_providers", Permission::KeyProviders, "this kind of state encryption runs programs or calls a service"),
    ("host_files", Permission::HostFiles, "a file outside the scenario may be one of your own"),
    ("network", Permission::Network, "a connection can reach any host that you can"),
];

impl Permission {
    /// Why it is needed, and how to give it. `None` for a provider.
    pub fn explanation(&self) -> Option<(&'static str, String)> {
        let (name, _, why) = NAMED.iter().find(|(_, named, _)| named == self)?;
        Some((why, format!("if you trust it, put `allow = [\"{name}\"]` in scenario.hcl, or pass `--allow {name}`")))
    }
}

impl FromStr for Permission {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains('/') {
            return text.parse().map(Self::Provider);
        }
        let found = NAMED.into_iter().find(|(name, ..)| *name == text).map(|(_, permission, _)| permission);
        found.ok_or_else(|| {
            let choices = NAMED.iter().map(|(name, ..)| *name).chain(["NAMESPACE/PROVIDER"]).collect::<Vec<_>>();
            format!("unknown permission `{text}`; {}", suggest::advice(text, choices))
        })
    }
}

impl Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Provider(address) => address.fmt(f),
            _ => NAMED.iter().filter(|(_, named, _)| named == self).try_for_each(|(name, ..)| f.write_str(name)),
        }
    }
}

/// A place where configuration asks for a permission.
#[derive(Clone, Debug)]
pub struct Request {
    /// What it asks for.
    pub permission: Permission,
    /// Where.
    pub at: Span,
    /// Why the file cannot be parsed, if a word in it is all that we go by.
    pub unparsed: Option<Problem>,
}

impl Request {
    /// One in a file that was parsed.
    pub fn new(permission: Permission, at: &Span) -> Self {
        Self { permission, at: at.clone(), unparsed: None }
    }

    /// What to tell a user who has not allowed it.
    pub fn refusal(&self) -> Problem {
        let permission = &self.permission;
        if let Some(why) = self.unparsed.clone() {
            return why.help(format!(
                "tfcorner cannot tell what this file does, and it holds `{}`; mend its syntax, or pass `--allow {permission}`",
                self.at.text().trim()
            ));
        }
        match permission.explanation() {
            Some((why, help)) if *permission == Permission::RemoteModules => {
                let local = "to stay offline, point it at a copy with `--module SOURCE=DIR`";
                self.at.problem(format!("refused: {why}")).help(help).help(local)
            }
            Some((why, help)) => self.at.problem(format!("refused: {why}")).help(help),
            None => self.at.problem(format!("refused: `{permission}` is a real provider")).help(format!(
                "name it in scenario.hcl, as `provider \"{permission}\" {{ ... }}` with a `stand_in`, `binary` or \
                 `version`, or pass `--allow {permission}`, `--provider {permission}=BINARY` or `--stand-ins`"
            )),
        }
    }
}
