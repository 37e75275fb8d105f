//! A Terraform provider of corner cases, over plugin protocols 5 and 6.
//!
//! A [`Provider`] answers an engine's calls from a [`Catalog`] of types and functions. It keeps its remote objects in
//! memory, can record every call, and can be told to misbehave. This crate reads no HCL and launches no engine: that is
//! the work of `tfcorner`, which most users want instead.
//!
//! ```
//! use tfcorner_provider::declared::{Declaration, DeclaredType, Member, mock};
//! use tfcorner_provider::serve::{self, Hosted};
//! use tfcorner_provider::{Kind, Protocol, Provider};
//!
//! let mut declaration = Declaration::default();
//! declaration.add(Kind::Resource, "cloud_server", DeclaredType::new([("id".to_owned(), Member::id())].into()));
//! let provider = Provider::new(declaration.catalog(&mock::Place::default())?);
//! assert!(provider.schema(Kind::Resource, "cloud_server").is_some());
//!
//! let (runtime, directory) = (tokio::runtime::Runtime::new()?, tempfile::tempdir()?);
//! let socket = directory.path().join("socket");
//! let _server = Hosted::start(runtime.handle(), provider, Protocol::V6, &socket)?;
//!
//! // An engine that is given this as `TF_REATTACH_PROVIDERS` uses the provider.
//! let reattach = serve::reattach(&[("example.com/acme/cloud", Protocol::V6, &socket)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What to use
//!
//! | To | Use |
//! | --- | --- |
//! | get the built-in `corner_*` types | [`Provider::corner`] |
//! | describe other types as data, or read them from a schema file | [`declared`] |
//! | forward calls to a real provider | [`proxy`] |
//! | inject faults and drift | [`fault`] |
//! | see what the engine sent | [`Provider::record`] and [`Provider::take_calls`] |
//! | let an engine reach the provider | [`serve`] |
//!
//! # The path of a call
//!
//! 1. `serve` routes the gRPC request, and `journal` records its bytes. A proxied call is forwarded here.
//! 2. `wire` decodes it into a request that is the same for both protocols.
//! 3. `lifecycle` works out the correct response from the [`Schema`] alone. One walker, in `plan`, plans every node.
//! 4. The type's `Behaviour` adjusts that response. Each built-in one is a file in `corners/`.
//! 5. [`fault`] changes the response where it is told to.
//! 6. The remote object is updated, and `wire` encodes the response by the schema's type.

#![warn(missing_docs)]

mod behaviour;
mod call;
mod catalog;
mod computed;
mod corners;
pub mod custom;
mod custom_type;
pub mod declared;
mod diagnostic;
pub mod fault;
mod handshake;
mod journal;
mod kind;
mod lifecycle;
mod members;
pub mod modifier;
mod objects;
mod outline;
mod plan;
mod provider;
pub mod proxy;
#[cfg(test)]
mod reference_pages;
mod request;
mod response;
mod rpc;
pub mod schema;
pub mod script;
mod semantic_equality;
pub mod serve;
mod validate;
mod wire;

use behaviour::{Behaviour, DefaultBehaviour, Outcome};
pub use call::Call;
pub use catalog::{Catalog, Definition, Function, Parameter};
pub use diagnostic::{Diagnostic, Severity};
pub use kind::Kind;
use objects::Objects;
use provider::Interceptor;
pub use provider::Provider;
use request::{Operation, Request, Stored};
pub use response::{Deferral, Delivery};
use response::{ListResult, Response};
pub use rpc::{Protocol, RPCS, Rpc};
pub use schema::Schema;
