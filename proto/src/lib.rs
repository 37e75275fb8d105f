//! Terraform's value model and wire protocols.
//!
//! Use this crate to read or write what passes between an engine (Terraform or OpenTofu) and a provider, or what an
//! engine saves in a plan or state. It starts no process, reads no file and knows no HCL.
//!
//! ```
//! use tfcorner_proto::value::{Refinement, Type, Value, msgpack};
//!
//! let ty = Type::object([("id", Type::String), ("size", Type::Number)]);
//! let refinement = Refinement { prefix: Some("ami-".into()), ..Refinement::default() };
//! let planned = Value::object([("id", Value::refined(Type::String, refinement)), ("size", 2.into())]);
//!
//! let bytes = msgpack::encode(&planned, &ty)?;
//! assert_eq!(msgpack::decode(&bytes, &ty)?, planned);
//! assert_eq!(planned.to_string(), r#"{ id = unknown({ prefix = "ami-" }), size = 2 }"#);
//! # Ok::<(), tfcorner_proto::value::Error>(())
//! ```
//!
//! # Values
//!
//! | To | Use |
//! | --- | --- |
//! | hold a null, unknown or known value | [`value::Value`] and [`value::Type`] |
//! | say what is already known about an unknown | [`value::Refinement`] |
//! | name a part of a value | [`value::Path`] |
//! | print a value without its sensitive parts | [`value::Marked`] |
//! | read or write provider calls and saved plans | [`value::msgpack`] |
//! | read or write state | [`value::json`] |
//!
//! Numbers are exact decimals and strings are in Unicode normal form C, as in the engines. Malformed input gives a
//! [`value::Error`] with the path of the fault. Values nest at most [`value::MAX_DEPTH`] levels deep, and a thread that
//! handles such values needs a stack of [`value::STACK_SIZE`].
//!
//! # Protocols
//!
//! [`tfplugin6`], [`tfplugin5`], [`plugin`], [`planfile`] and [`stacks`] are generated from the `.proto` files in
//! `wire/`. Building them needs no `protoc`. Their attribute paths convert to a [`value::Path`] with `From`.

#![warn(missing_docs)]

mod attribute_path;
pub mod value;

/// Provider protocol 6, without state stores.
#[allow(clippy::all, missing_docs)]
pub mod tfplugin6 {
    tonic::include_proto!("tfplugin6");
}

/// The messages of provider protocol 5 whose bytes differ from protocol 6.
#[allow(clippy::all, missing_docs)]
pub mod tfplugin5 {
    tonic::include_proto!("tfplugin5");
}

/// The service through which an engine shuts a plugin down.
#[allow(clippy::all, missing_docs)]
pub mod plugin {
    tonic::include_proto!("plugin");
}

/// The contents of a saved plan.
#[allow(clippy::all, missing_docs)]
pub mod planfile {
    tonic::include_proto!("planfile");
}

/// Clients of `terraform rpcapi`, which serves the Stacks evaluator.
#[allow(clippy::all, missing_docs)]
pub mod stacks {
    tonic::include_proto!("terraform1");

    /// The handshake.
    pub mod setup {
        tonic::include_proto!("terraform1.setup");
    }

    /// Source bundles, locks and provider caches.
    pub mod dependencies {
        tonic::include_proto!("terraform1.dependencies");
    }

    /// Loading, planning and applying.
    pub mod runtime {
        tonic::include_proto!("terraform1.stacks");
    }
}
