//! A Terraform provider of corner cases, over plugin protocols 5 and 6.
//!
//! A [`Catalog`] says which types a [`Provider`] has: each is a [`Schema`] and a [`Behaviour`].
//! Every call is decoded into a [`Request`] and given a correct [`Answer`] by one shared lifecycle.
//! A behaviour may adjust that answer, and a [`Tamper`] may then spoil it. [`serve`] puts a provider
//! where an engine can reach it.

mod behaviour;
mod catalog;
mod computed;
mod corners;
pub mod custom;
pub mod declared;
mod exchange;
pub mod fault;
mod journal;
mod lifecycle;
mod members;
mod objects;
pub mod plan;
mod provider;
pub mod proxy;
#[cfg(test)]
mod reference;
mod rpc;
pub mod schema;
mod semantic;
pub mod serve;
mod validate;
mod wire;

pub use behaviour::{Behaviour, Outcome, Plain};
pub use catalog::{Catalog, Definition, Function, Kind, Parameter};
pub use exchange::{Answer, Deferral, Diagnostic, Found, Request, Severity, Stored};
pub use journal::Call;
pub use objects::Objects;
pub use provider::{Delivery, Provider, Tamper};
pub use rpc::{Protocol, RPCS, Rpc};
pub use schema::Schema;
