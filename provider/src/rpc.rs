//! The two protocol versions, and the calls that they share.

use std::fmt;
use std::str::FromStr;

use crate::Kind;

/// A major version of the plugin protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Protocol {
    /// Protocol 5, which has no nested attributes.
    V5,
    /// Protocol 6.
    V6,
}

impl Protocol {
    /// 5 or 6.
    pub fn number(self) -> u8 {
        match self {
            Self::V5 => 5,
            Self::V6 => 6,
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "5" => Ok(Self::V5),
            "6" => Ok(Self::V6),
            _ => Err(format!("there is no protocol `{text}`; use 5 or 6")),
        }
    }
}

macro_rules! rpcs {
    ($($name:ident)*) => {
        /// A call of the provider service, by its protocol 6 name. State stores are left out.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Rpc { $(#[doc = concat!("The `", stringify!($name), "` call.")] $name),* }

        /// The name of every [`Rpc`].
        pub const RPCS: &[&str] = &[$(stringify!($name)),*];

        const ALL: &[Rpc] = &[$(Rpc::$name),*];
    };
}

rpcs! {
    GetMetadata GetProviderSchema GetResourceIdentitySchemas GetFunctions
    ValidateProviderConfig ConfigureProvider StopProvider
    ValidateResourceConfig UpgradeResourceState UpgradeResourceIdentity ReadResource
    PlanResourceChange ApplyResourceChange ImportResourceState MoveResourceState
    GenerateResourceConfig
    ValidateDataResourceConfig ReadDataSource
    ValidateEphemeralResourceConfig OpenEphemeralResource RenewEphemeralResource
    CloseEphemeralResource
    ValidateListResourceConfig ListResource
    ValidateActionConfig PlanAction InvokeAction
    CallFunction
}

impl Rpc {
    /// The name in protocol 6.
    pub fn name(self) -> &'static str {
        RPCS[self as usize]
    }

    /// The name in the given protocol.
    pub(crate) fn name_in(self, protocol: Protocol) -> &'static str {
        match (protocol, self) {
            (Protocol::V5, Self::GetProviderSchema) => "GetSchema",
            (Protocol::V5, Self::ValidateProviderConfig) => "PrepareProviderConfig",
            (Protocol::V5, Self::ValidateResourceConfig) => "ValidateResourceTypeConfig",
            (Protocol::V5, Self::ValidateDataResourceConfig) => "ValidateDataSourceConfig",
            (Protocol::V5, Self::ConfigureProvider) => "Configure",
            (Protocol::V5, Self::StopProvider) => "Stop",
            _ => self.name(),
        }
    }

    /// The call that has this name in the given protocol.
    pub fn named(name: &str, protocol: Protocol) -> Option<Self> {
        ALL.iter().copied().find(|rpc| rpc.name_in(protocol) == name)
    }

    /// The kind of type that the call is about, if it is about one.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::ValidateResourceConfig
            | Self::UpgradeResourceState
            | Self::UpgradeResourceIdentity
            | Self::ReadResource
            | Self::PlanResourceChange
            | Self::ApplyResourceChange
            | Self::ImportResourceState
            | Self::MoveResourceState
            | Self::GenerateResourceConfig => Some(Kind::Resource),
            Self::ValidateDataResourceConfig | Self::ReadDataSource => Some(Kind::Data),
            Self::ValidateEphemeralResourceConfig
            | Self::OpenEphemeralResource
            | Self::RenewEphemeralResource
            | Self::CloseEphemeralResource => Some(Kind::Ephemeral),
            Self::ValidateListResourceConfig | Self::ListResource => Some(Kind::List),
            Self::ValidateActionConfig | Self::PlanAction | Self::InvokeAction => Some(Kind::Action),
            Self::GetMetadata
            | Self::GetProviderSchema
            | Self::GetResourceIdentitySchemas
            | Self::GetFunctions
            | Self::ValidateProviderConfig
            | Self::ConfigureProvider
            | Self::StopProvider
            | Self::CallFunction => None,
        }
    }
}
