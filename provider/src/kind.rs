//! The kinds of type that a provider can have.

use std::fmt;

/// A kind of provider type. Types of different kinds may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    /// A managed resource.
    Resource,
    /// A data source.
    Data,
    /// An ephemeral resource.
    Ephemeral,
    /// A list resource, which `terraform query` reads.
    List,
    /// An action.
    Action,
}

impl Kind {
    /// The kind that a block of configuration has, by its first word.
    pub fn of_block(word: &str) -> Option<Self> {
        Some(match word {
            "resource" => Self::Resource,
            "data" => Self::Data,
            "ephemeral" => Self::Ephemeral,
            "list" => Self::List,
            "action" => Self::Action,
            _ => return None,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Resource => "resource",
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::List => "list resource",
            Self::Action => "action",
        })
    }
}
