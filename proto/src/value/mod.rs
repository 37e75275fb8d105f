//! Terraform's values: null, unknown or known, each with its type.
//!
//! Values are always encoded by the type that a schema gives them, never by their own, so a
//! dynamic attribute cannot lose its type wrapper by accident.

mod conform;
mod convert;
mod display;
mod error;
pub mod json;
mod literal;
mod marked;
mod model;
pub mod msgpack;
mod number;
mod path;
mod path_parser;
mod refinement;
mod serial;
mod text;
mod ty;

pub use error::{Error, MAX_DEPTH, STACK_SIZE};
pub use literal::Key;
pub use marked::Marked;
pub use model::Value;
pub use number::Number;
pub use path::{Path, Step};
pub use refinement::{Bound, Refinement, safe_prefix};
pub use text::Text;
pub use ty::Type;
