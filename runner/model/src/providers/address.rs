//! Provider addresses, the same whichever product's registry is meant.

use std::fmt::{self, Display};
use std::str::FromStr;

/// The hosts that Terraform and OpenTofu assume for an address that names none.
pub const DEFAULT_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// A provider's source address, such as `hashicorp/aws`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderAddress {
    /// `None` for either of the default hosts.
    pub host: Option<String>,
    /// In lower case.
    pub namespace: String,
    /// The provider's type, in lower case.
    pub name: String,
}

impl ProviderAddress {
    /// `hashicorp/corner`, which every scenario has.
    pub fn corner() -> Self {
        Self { host: None, namespace: "hashicorp".to_owned(), name: "corner".to_owned() }
    }

    /// `hashicorp/tfcoremock`, for which there is a stand-in.
    pub fn tfcoremock() -> Self {
        Self { name: "tfcoremock".to_owned(), ..Self::corner() }
    }

    /// The provider that a local name means when no `required_providers` says.
    pub fn implied(name: &str) -> Result<Self, String> {
        if name == "terraform" { "terraform.io/builtin/terraform".parse() } else { name.parse() }
    }

    /// The address in a state's or plan's `module.m.provider["ADDRESS"].alias`.
    pub fn of_configuration(text: &str) -> Option<Self> {
        text.split_once("provider[\"")?.1.split_once('"')?.0.parse().ok()
    }

    /// Whether it is compiled into the engines.
    pub fn is_built_in(&self) -> bool {
        self.host.as_deref() == Some("terraform.io") && self.namespace == "builtin"
    }

    /// Every spelling with a host.
    pub fn in_full(&self) -> Vec<String> {
        let hosts = self.host.as_deref().map_or(DEFAULT_HOSTS.to_vec(), |host| vec![host]);
        hosts.iter().map(|host| format!("{host}/{}/{}", self.namespace, self.name)).collect()
    }
}

impl FromStr for ProviderAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || format!("`{text}` is not a provider address; write `NAMESPACE/NAME` or `HOST/NAMESPACE/NAME`");
        let lower = text.to_lowercase();
        let (host, namespace, name) = match lower.split('/').collect::<Vec<_>>()[..] {
            [name] => (None, "hashicorp", name),
            [namespace, name] => (None, namespace, name),
            [host, namespace, name] => (Some(host).filter(|host| !DEFAULT_HOSTS.contains(host)), namespace, name),
            _ => return Err(invalid()),
        };
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '-');
        // Terraform 1.16 allows underscores in a namespace.
        if !is_name(&namespace.replace('_', "-"))
            || !is_name(name)
            || host.is_some_and(|host| !host.split(['.', ':']).all(is_name))
        {
            return Err(invalid());
        }
        Ok(Self { host: host.map(str::to_owned), namespace: namespace.to_owned(), name: name.to_owned() })
    }
}

impl Display for ProviderAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.iter().try_for_each(|host| write!(f, "{host}/"))?;
        write!(f, "{}/{}", self.namespace, self.name)
    }
}
