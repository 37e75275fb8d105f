//! Serves the providers of one case: ours, the declared ones, and real ones behind a proxy.

mod case_providers;
mod hosted_provider;
mod install;
mod real;
mod relay;

pub(crate) use case_providers::CaseProviders;
pub use install::provider_binary;
pub use real::schemas_of;
pub use relay::take_over as run_if_relay;
