//! Serves the providers of one case: ours, the declared ones, and real ones behind a proxy.

mod case_providers;
mod hosted_provider;
mod install;
mod log;
mod real;
mod relay;
mod versions;

pub(crate) use case_providers::CaseProviders;
pub use install::{provider_binary, published_schema};
pub(crate) use log::last_lines;
pub use real::schemas_of;
pub use relay::take_over as run_if_relay;
pub use versions::{Versions, published_versions};
