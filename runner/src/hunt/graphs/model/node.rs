//! One block of a graph, and the ways in which it depends on others.

use std::collections::BTreeMap;
use std::fmt;

use tfcorner_model::address::InstanceKey;

/// Which block is meant, through every rename and move. It is shown as a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub u8);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(b'a' + self.0))
    }
}

/// The type of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Managed,
    Data,
    Ephemeral,
    Module,
    Local,
    Output,
    /// A provider configuration with an alias.
    Provider,
    Check,
    Action,
}

impl Kind {
    /// Whether it has a provider and a `lifecycle` block.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Managed | Self::Data | Self::Ephemeral)
    }

    /// Whether it takes `count`, `for_each` and `depends_on`.
    pub fn has_instances(self) -> bool {
        self.is_resource() || self == Self::Module
    }
}

/// The instances of a resource or a module call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repeat {
    Single,
    Count(usize),
    /// OpenTofu's `enabled`.
    Enabled(bool),
    /// `for_each` over so many of the keys `x`, `y` and `z`, after skipping some.
    Each {
        skip: usize,
        take: usize,
    },
}

impl Repeat {
    /// The key of each instance.
    pub fn keys(self) -> Vec<Option<InstanceKey>> {
        match self {
            Self::Single | Self::Enabled(true) => vec![None],
            Self::Enabled(false) => Vec::new(),
            Self::Count(count) => (0..count).map(|index| Some(InstanceKey::Index(index))).collect(),
            Self::Each { skip, take } => {
                ["x", "y", "z"].iter().skip(skip).take(take).map(|key| Some(InstanceKey::Name((*key).into()))).collect()
            }
        }
    }

    /// Whether it is `count` or `for_each`.
    pub fn has_keys(self) -> bool {
        matches!(self, Self::Count(_) | Self::Each { .. })
    }

    /// The key of the first instance, if there is an instance.
    pub fn first(self) -> Option<Option<InstanceKey>> {
        self.keys().into_iter().next()
    }
}

/// Where a block names what it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Via {
    /// In its value. A managed resource is updated in place when that changes.
    Input,
    /// In an argument that forces replacement.
    Replacing,
    DependsOn,
    /// In `replace_triggered_by`.
    Trigger,
    Precondition,
    /// In `count` or `for_each`, so that both have the same keys.
    Repeat,
    /// In `provider` or `providers`.
    Provider,
    /// In an `action_trigger` that comes before a create or an update.
    Before,
    /// In one that comes after.
    After,
}

/// What is read of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    /// Unknown until the object is created.
    Id,
    /// Known as soon as all that goes into it is.
    Input,
}

impl Attribute {
    pub fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Input => "input",
        }
    }
}

/// Which instances are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pick {
    All,
    First,
    /// The one with the reader's own key.
    Same,
}

/// How one block depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub via: Via,
    pub attribute: Attribute,
    pub pick: Pick,
}

impl Link {
    /// The plainest link of its kind.
    pub fn plain(via: Via) -> Self {
        Self { via, attribute: Attribute::Id, pick: Pick::All }
    }
}

/// What `ignore_changes` lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ignored {
    Nothing,
    Input,
    Replacing,
    All,
}

/// One block.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    pub kind: Kind,
    /// The module call that it lies in; `None` for the root module.
    pub parent: Option<Id>,
    /// How often it has been renamed.
    pub renames: usize,
    /// Whether a managed resource is of the second type, which has the schema of the first.
    pub is_retyped: bool,
    pub repeat: Repeat,
    /// What it depends on.
    pub links: BTreeMap<Id, Link>,
    /// How often the constant part of its input has changed.
    pub updates: usize,
    /// The same for the argument that forces replacement.
    pub replacements: usize,
    pub create_before_destroy: bool,
    pub ignored: Ignored,
    /// Whether it has the conditions of its kind, which always hold: a resource's postcondition, an output's
    /// precondition, those of a module's variables and outputs, or a data source in a `check` block.
    pub has_conditions: bool,
}

impl Node {
    /// An empty block in the root module.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            parent: None,
            renames: 0,
            is_retyped: false,
            repeat: Repeat::Single,
            links: BTreeMap::new(),
            updates: 0,
            replacements: 0,
            create_before_destroy: false,
            ignored: Ignored::Nothing,
            has_conditions: false,
        }
    }

    /// Its links of one kind.
    pub fn links_via(&self, via: Via) -> impl Iterator<Item = (Id, Link)> {
        self.links.iter().filter(move |(_, link)| link.via == via).map(|(to, link)| (*to, *link))
    }
}
