//! Values as MessagePack, the form that they have in provider calls and saved plans.
//!
//! A refinement's payload and a number have fixed shapes, so they are serde types for `rmp-serde`. The shape of a value
//! comes from a [`Type`](super::Type) that is known only at run time, and each error must carry its path and never
//! quote the data, so values are read and written token by token with `rmp` and `rmpv`.

mod decode;
mod encode;
mod number;
mod refinement;

pub use decode::{decode, decode_untyped};
pub use encode::encode;
