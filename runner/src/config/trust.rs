//! What configuration may do only with the user's leave, and how we notice that it would.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use crate::providers::Address;
use crate::suggest;
use crate::syntax::outline::Node;
use crate::syntax::{Problem, Source, Span};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Provisioners,
    RemoteModules,
    RemoteState,
    /// OpenTofu's state encryption can run programs and call key services.
    KeyProviders,
    /// A real provider, installed by the engine.
    Provider(Address),
}

const NAMED: [(&str, Permission, &str); 4] = [
    ("provisioners", Permission::Provisioners, "a provisioner runs commands as you"),
    ("remote_modules", Permission::RemoteModules, "a module that is not at a constant local path may be downloaded"),
    ("remote_state", Permission::RemoteState, "`terraform_remote_state` reads state from outside the scenario"),
    ("key_providers", Permission::KeyProviders, "this kind of state encryption runs programs or calls a service"),
];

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
    pub permission: Permission,
    pub at: Span,
    /// Why the file cannot be parsed, if a word in it is all that we go by.
    unparsed: Option<Problem>,
}

impl Request {
    pub(super) fn new(permission: Permission, at: &Span) -> Self {
        Self { permission, at: at.clone(), unparsed: None }
    }

    pub fn refusal(&self) -> Problem {
        let permission = &self.permission;
        if let Some(why) = self.unparsed.clone() {
            return why.help(format!(
                "tfcorner cannot tell what this file does, and it holds `{}`; mend its syntax, or pass `--allow {permission}`",
                self.at.text().trim()
            ));
        }
        match NAMED.iter().find(|(_, named, _)| named == permission) {
            Some((name, _, why)) => (self.at.problem(format!("refused: {why}")))
                .help(format!("if you trust it, put `allow = [\"{name}\"]` in scenario.hcl, or pass `--allow {name}`")),
            None => self.at.problem(format!("refused: `{permission}` is a real provider")).help(format!(
                "name it in scenario.hcl, as `provider \"{permission}\" {{ ... }}` with a `stand_in`, `binary` or \
                 `version`, or pass `--allow {permission}`"
            )),
        }
    }
}

/// The requests of one file, bar modules and providers, which depend on the rest of its directory.
pub fn requests(node: &Node, found: &mut Vec<Request>) {
    for block in &node.blocks {
        let permission = match (node.kind.as_str(), block.kind.as_str(), block.label(0)) {
            ("resource" | "removed", "provisioner", label) if !label.is_empty() => Some(Permission::Provisioners),
            ("" | "check", "data", "terraform_remote_state") => Some(Permission::RemoteState),
            ("encryption", "key_provider", kind) if kind != "pbkdf2" => Some(Permission::KeyProviders),
            ("encryption", "method", "external") => Some(Permission::KeyProviders),
            _ => None,
        };
        found.extend(permission.map(|permission| Request::new(permission, &block.at)));
        requests(block, found);
    }
}

/// The requests of a file that we cannot parse.
///
/// Most such files are wrong, and the engine should be left to say so. But an engine reads a few that we do not, so
/// any word that could open a guarded block counts as one. A backend cannot be taken out of such a file, so it is refused.
pub fn requests_of_unparsed(source: &Arc<Source>, why: &Problem) -> Result<Vec<Request>, Problem> {
    const GUARDED: &str = "provisioner|module|terraform_remote_state|encryption|backend|cloud|state_store";
    // An escape can spell any label, or any JSON key.
    let words = composed!(r"(?-u:\b)({GUARDED})(?-u:\b)[ \t]*[.=]?|\\(?:u00|U000000)[5-7]");
    let mut found = Vec::new();
    for word in words.find_iter(&source.text).filter(|word| !word.as_str().ends_with(['.', '='])) {
        let permission = match word.as_str().trim_end() {
            "provisioner" => Permission::Provisioners,
            "module" => Permission::RemoteModules,
            "terraform_remote_state" => Permission::RemoteState,
            "encryption" => Permission::KeyProviders,
            word => {
                let help =
                    format!("a file that tfcorner cannot parse is refused if it holds `{word}`; mend its syntax");
                return Err(why.clone().help(help));
            }
        };
        found.push(Request { permission, at: source.span(word.range()), unparsed: Some(why.clone()) });
    }
    Ok(found)
}
