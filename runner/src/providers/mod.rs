//! The providers of a scenario: how they are declared, and their hosting for one case.

mod address;
mod declarations;
mod host;
mod hosting;
mod install;
mod read;
pub mod real;
pub mod relay;
pub mod stand_in;

pub use address::{Address, DEFAULT_HOSTS};
pub use declarations::{Declarations, Exported};
pub use hosting::Hosting;
pub use read::declare;
