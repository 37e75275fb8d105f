//! From a bug report to a verdict: taking a report in, comparing engines, bisecting, reducing and exporting.
//!
//! A [`Lab`] runs one scenario and boils each run down to an [`Outcome`], from which noise is gone. The searches see
//! only outcomes, through callbacks.

pub mod account;
pub mod bisect;
pub mod bless;
pub mod comment;
pub mod compare;
mod expectation;
pub mod export;
mod facts;
pub mod intake;
mod lab;
mod leaves;
mod noise;
mod outcome;
mod panic;
pub mod redact;
pub mod reduce;
mod rendered;
pub mod script;
mod shelf;
mod subject;

pub use lab::{Lab, Trials};
pub use outcome::Outcome;
pub use shelf::Shelf;
pub use subject::Subject;
