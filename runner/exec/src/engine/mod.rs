//! Finds engines on this machine, and fetches and verifies published ones.

mod archive;
mod binary;
mod built_in;
mod cache;
mod conda;
mod error;
mod http;
mod integrity;
mod local;
mod official;
mod probe;
mod proxy;
mod resolve;
mod source;
mod verify;

pub use binary::Engine;
pub(crate) use built_in::BuiltInTypes;
pub(crate) use cache::{STAGING_PREFIX, lock as lock_cache};
pub use error::Error;
pub(crate) use http::Client;
pub(crate) use integrity::damage;
pub use official::{Signer, platform};
pub use resolve::Engines;
pub use source::{Source, SourceSettings};
