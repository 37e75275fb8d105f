//! Decides what a launch may reach, and recognises in its errors what the sandbox has denied it.

mod denial;
mod grants;
mod program_files;
mod system_paths;

pub(crate) use denial::Denial;
pub(crate) use grants::Grants;
pub(crate) use program_files::{is_script, sandbox_for};
