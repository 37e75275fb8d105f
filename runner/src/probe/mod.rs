//! `tfcorner probe`: derives a provider's corner cases from its schema and one configuration that works.
//!
//! A [`Survey`] finds the blocks. A [`Schedule`] derives their cases, each of which changes one thing. A [`Prober`] runs
//! them and holds each against the rules. Those that break one are grouped by cause, and confirmed as findings.

mod attempt;
mod base;
mod case;
mod confirm;
mod derivation;
mod derive;
mod engine_check;
mod examine;
mod facts;
mod group;
mod guard;
mod item;
mod json_syntax;
mod observer;
mod prober;
mod record;
mod root_module;
mod rule;
mod schedule;
mod screen;
mod selection;
mod site;
mod summary;
mod survey;
mod target;
mod values;
mod variant;

pub use base::Base;
pub use confirm::{Conclusion, confirm};
pub use derivation::Family;
pub use group::groups;
pub use observer::Observer;
pub use prober::Prober;
pub use record::title;
pub use schedule::{Schedule, Settings};
pub use selection::{Selection, fits};
pub use summary::{Summary, line};
pub use survey::{Survey, survey};
