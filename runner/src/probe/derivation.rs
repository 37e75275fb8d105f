//! The kinds of case, in the order of how many bugs each has found for its cost.

use std::fmt;

use clap::ValueEnum;

/// One way to get a case from a configuration that works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Derivation {
    Base,
    Twin,
    /// The control of all that use an ordinary value of ours. It runs before the first of them.
    OtherValue,
    UnknownSameInUpdate,
    UnknownOtherInUpdate,
    Negative,
    Huge,
    Empty,
    NullElement,
    NullElementInUpdate,
    NullElementFromUnknown,
    Unknown,
    Absent,
    Added,
    Changed,
    Removed,
    Import,
    ImportByIdentity,
    ImportWhole,
    Generate,
    Deleted,
    WriteOnly,
    BlockAbsent,
    BlockEmpty,
    BlockExtra,
    BlockCountUnknown,
    BlockCountUnknownInUpdate,
    BlockAdded,
    BlockRemoved,
    BlocksMerge,
    OtherType(&'static str),
    OtherTypeInUpdate,
    Refined,
    UnknownElement,
    UnknownNull,
    EmptiedInUpdate,
    EmptyElement,
    Zero,
    Replace,
    Destroy,
}

/// Derivations that tend to trip over the same line of a provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Family {
    Ordinary,
    Unknown,
    Negative,
    Huge,
    Zero,
    Empty,
    NullElement,
    Update,
    Import,
    Blocks,
    Type,
    WriteOnly,
    Deletion,
}

impl Derivation {
    /// What the case does, said after the name of the attribute or the block.
    pub fn words(self) -> String {
        let words = match self {
            Self::Base => "as it is written",
            Self::Twin => "beside a copy of itself",
            Self::OtherValue => "has another ordinary value",
            Self::UnknownSameInUpdate => "becomes unknown in an update, and turns out the same",
            Self::UnknownOtherInUpdate => "becomes unknown in an update, and turns out another value",
            Self::Negative => "is -1",
            Self::Huge => "is 2^63-1",
            Self::Empty => "is empty",
            Self::NullElement => "has a null element",
            Self::NullElementInUpdate => "gets a null element in an update",
            Self::NullElementFromUnknown => "has an unknown element that turns out null",
            Self::Unknown => "is unknown",
            Self::Absent => "is left out",
            Self::Added => "is added in an update",
            Self::Changed => "is changed in an update",
            Self::Removed => "is removed in an update",
            Self::Import => "is imported",
            Self::ImportByIdentity => "is imported by its identity",
            Self::ImportWhole => "is imported with its optional attributes",
            Self::Generate => "is imported with generated configuration",
            Self::Deleted => "is deleted behind the engine's back",
            Self::WriteOnly => "is write-only, and looked for in the state",
            Self::BlockAbsent => "has no block",
            Self::BlockEmpty => "has an empty block",
            Self::BlockExtra => "has one more block",
            Self::BlockCountUnknown => "has an unknown number of blocks",
            Self::BlockCountUnknownInUpdate => "gets an unknown number of blocks in an update",
            Self::BlockAdded => "gets one more block in an update",
            Self::BlockRemoved => "loses a block in an update",
            Self::BlocksMerge => "has two blocks that turn out equal",
            Self::OtherType(what) => return format!("is {what}"),
            Self::OtherTypeInUpdate => "changes its type in an update",
            Self::Refined => "is a refined unknown",
            Self::UnknownElement => "has an unknown element",
            Self::UnknownNull => "is unknown, and turns out null",
            Self::EmptiedInUpdate => "becomes empty in an update",
            Self::EmptyElement => "has an empty element",
            Self::Zero => "is 0",
            Self::Replace => "is replaced",
            Self::Destroy => "is destroyed",
        };
        words.to_owned()
    }

    pub fn family(self) -> Family {
        use Derivation::*;
        match self {
            Base | Twin | OtherValue => Family::Ordinary,
            WriteOnly => Family::WriteOnly,
            UnknownSameInUpdate | UnknownOtherInUpdate | Unknown | Refined | UnknownElement | UnknownNull => {
                Family::Unknown
            }
            BlockCountUnknown | BlockCountUnknownInUpdate | BlocksMerge => Family::Unknown,
            Negative => Family::Negative,
            Huge => Family::Huge,
            Zero => Family::Zero,
            Empty | Absent | EmptiedInUpdate | EmptyElement => Family::Empty,
            NullElement | NullElementInUpdate | NullElementFromUnknown => Family::NullElement,
            Added | Changed | Removed | BlockAdded | BlockRemoved => Family::Update,
            Import | ImportByIdentity | ImportWhole | Generate => Family::Import,
            BlockAbsent | BlockEmpty | BlockExtra => Family::Blocks,
            OtherType(_) | OtherTypeInUpdate => Family::Type,
            Deleted | Replace | Destroy => Family::Deletion,
        }
    }

    /// Whether it runs before all others, to learn how those can be run.
    pub fn is_groundwork(self) -> bool {
        matches!(self, Self::Base | Self::Twin)
    }

    /// Whether it has found so little that it is tried on only a few of a block's unset attributes.
    pub fn is_marginal(self) -> bool {
        self >= Self::Refined
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().iter().try_for_each(|value| f.write_str(value.get_name()))
    }
}
