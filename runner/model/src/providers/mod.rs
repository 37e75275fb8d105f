//! The providers of a scenario: their addresses, and what answers for each.

mod address;
mod declarations;

pub use address::{DEFAULT_HOSTS, ProviderAddress};
pub use declarations::{Declarations, Declared, Handshake, Origin, Real, StandIn};
