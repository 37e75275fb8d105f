//! The rules that tell a bug from a refusal, and what usually breaks each.

use super::derivation::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Crash,
    Inconsistent,
    Conversion,
    GeneratedRefused,
    ImportChanges,
    DeletedNotRead,
    WriteOnlyStored,
    // A provider may break those below by design, or the engine may be at fault.
    NotSettled,
    ImportIncomplete,
    Timeout,
    Limit,
    EngineFault,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Inconsistent => "inconsistent",
            Self::Conversion => "value_conversion",
            Self::GeneratedRefused => "generated_refused",
            Self::ImportChanges => "import_changes",
            Self::DeletedNotRead => "deleted_not_read",
            Self::WriteOnlyStored => "write_only_stored",
            Self::NotSettled => "not_settled",
            Self::ImportIncomplete => "import_incomplete",
            Self::Timeout => "timeout",
            Self::Limit => "limit",
            Self::EngineFault => "engine_fault",
        }
    }

    /// Whether to break it is the provider's bug, whatever the input.
    pub fn is_certain(self) -> bool {
        self < Self::NotSettled
    }

    pub fn demand(self) -> &'static str {
        match self {
            Self::Crash => "A provider must not panic or die, whatever it is sent.",
            Self::Inconsistent => "A plan must fit the configuration, and an apply must keep to its plan.",
            Self::Conversion => "A provider must take any value of the schema's type, or refuse it in its own words.",
            Self::GeneratedRefused => "A provider must accept the configuration that is generated from its own state.",
            Self::ImportChanges | Self::ImportIncomplete => {
                "An import into the configuration that made the object must change nothing."
            }
            Self::DeletedNotRead => "A refresh must drop an object that is gone, so that it can be created again.",
            Self::WriteOnlyStored => "A write-only value must not reach the state.",
            Self::NotSettled => "The plan after an apply should be empty.",
            Self::Timeout | Self::Limit => "A provider should refuse more work than it can do.",
            Self::EngineFault => "The engine itself fails here, so the case says nothing of the provider.",
        }
    }

    pub fn usual_cause(self, family: Family) -> &'static str {
        match (self, family) {
            (Self::Crash, Family::Negative | Family::Huge | Family::Zero) => {
                "a number with no validator is used as a length, an index or a bound"
            }
            (Self::Crash, Family::Empty | Family::Blocks) => "the first element is taken without a look at the length",
            (Self::Crash, Family::Type) => "a dynamic value is cast to the type that it has in the examples",
            (Self::Crash, _) => "a value is cast or dereferenced without a check for null and unknown",
            (Self::Inconsistent, Family::Unknown) => {
                "the plan takes an unknown for a zero value, or keeps a computed value that depends on it"
            }
            (Self::Inconsistent, Family::Empty | Family::NullElement | Family::Blocks) => {
                "the state is rebuilt from Go values, in which null and empty are the same"
            }
            (Self::Inconsistent, Family::Update) => "the plan keeps a computed value that the update then changes",
            (Self::Inconsistent, _) => "the provider returns its own form of a value in place of the planned one",
            (Self::Conversion, Family::Unknown) => "the model has a plain Go type, which cannot hold an unknown",
            (Self::Conversion, _) => {
                "values are read into a plain Go type, and no validator refuses those that do not fit"
            }
            (Self::GeneratedRefused, _) => {
                "the import fills attributes that conflict, or with values that fail validation"
            }
            (Self::ImportChanges, _) => {
                "the import leaves out a default, or sets an empty value where create leaves null"
            }
            (Self::ImportIncomplete, _) => {
                "the id and the remote object do not tell the attribute, which may be by design"
            }
            (Self::DeletedNotRead, _) => "Read reports \"not found\" as an error, and does not remove the resource",
            (Self::WriteOnlyStored, _) => "the value is copied to a computed attribute, or to private state",
            (Self::NotSettled, _) => "Read returns another form of the value, unless the object is meant to expire",
            (Self::Timeout | Self::Limit, _) => "a number has no upper bound",
            (Self::EngineFault, _) => "it is a bug of the engine, which `tfcorner compare` can tell",
        }
    }
}
