//! Reads the text of a bug report. The text is a stranger's: nothing is run here, and nothing is allowed.

mod actions;
mod classify;
mod commands;
mod diffs;
mod edits;
mod landmarks;
mod layout;
mod mend;
mod pasted_plan;
mod prior;
mod reading;
mod readings;
mod releases;
mod report;
mod snippets;
mod versions;

pub use pasted_plan::PastedChange;
pub use reading::Reading;
pub use report::Intake;
