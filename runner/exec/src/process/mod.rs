//! Runs a child to its end, in a sandbox and within limits, and leaves nothing of it behind.

mod group;
#[cfg(target_os = "linux")]
mod landlock;
mod launch;
mod memory;
mod quota;
mod run;
mod sandbox;
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
mod watchdog;

pub(crate) use group::Group;
pub use launch::can_confine;
pub(crate) use launch::{Restrictions, Streams};
pub(crate) use memory::MEMORY_POLL;
pub(crate) use quota::{MAX_FILE_SIZE, has_reached_max_size};
pub(crate) use run::text;
pub use run::{End, Limits, Output, run};
pub(crate) use sandbox::{Access, Sandbox};
pub use watchdog::dismiss as dismiss_watchdog;
pub(crate) use watchdog::{KEPT_MARK, REAL_OBJECTS_MARK, SHORT_TEMP_DIR, directory_prefix};
