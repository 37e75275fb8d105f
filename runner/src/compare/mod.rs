//! `tfcorner compare`: runs one scenario on many engines, and groups them by what happened.
//!
//! A [`Sampler`] boils each run down to an [`Outcome`], from which noise is gone. `bisect` and `reduce` see only those.

mod comparison;
mod facts;
mod outcome;
mod panic;
mod rendered;
mod sampler;
mod value_paths;

pub use comparison::{Comparison, Group};
pub use facts::noise_of;
pub use outcome::{Fact, Key, Outcome, Topic};
pub use panic::{Panic, RECOVERED};
pub use rendered::unshown;
pub use sampler::{Depth, Sampler, THOROUGH, Trials};
