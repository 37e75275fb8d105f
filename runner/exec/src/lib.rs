//! Runs tfcorner's scenarios on real engines. This is the only layer that starts a process. It prints nothing and knows
//! no exit code.
//!
//! [`execute`] is the one way to run a case. It is handed a [`Context`]: the token that cancels it, and the sink that
//! hears of its progress.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`engine`] | finds, fetches and verifies engines |
//! | [`commands`] | the commands that a step means |
//! | `drive` | takes a step to an engine, through its command line or, for a stack, through `rpcapi` |
//! | [`observe`] | reads what the engine printed and stored |
//! | [`providers`] | serves a case's providers, and starts real ones |
//! | `workspace`, [`scratch`] | the private directory of a case; directories that outlive no run |
//! | `confine` | decides what a launch may reach, and recognises a denial |
//! | [`process`], [`pool`] | starts processes, with their sandboxes, limits and watchdog; threads |

#![warn(missing_docs)]

mod case;
pub mod commands;
mod confine;
mod context;
mod drive;
pub mod engine;
mod execute;
mod halt;
pub mod observe;
mod options;
pub mod pool;
pub mod process;
pub mod providers;
pub mod scratch;
mod workspace;

pub use case::{Case, StepEngines};
pub use context::{Cancellation, Context, Event, POLL};
pub use execute::{Execution, execute};
pub use halt::Halt;
pub use options::{Blessed, DEFAULT_MEMORY, DEFAULT_TIMEOUT, Goal, Options};
