//! Terraform's value model and wire protocols.
//!
//! [`value`] holds types, values and their two encodings. The other modules are generated from
//! the `.proto` files in `wire/`.

mod attribute_path;
pub mod value;

/// Provider protocol 6, without state stores.
#[allow(clippy::all)]
pub mod tfplugin6 {
    tonic::include_proto!("tfplugin6");
}

/// The messages of provider protocol 5 whose bytes differ from protocol 6.
#[allow(clippy::all)]
pub mod tfplugin5 {
    tonic::include_proto!("tfplugin5");
}

/// The service through which an engine shuts a plugin down.
#[allow(clippy::all)]
pub mod plugin {
    tonic::include_proto!("plugin");
}

/// The contents of a saved plan.
#[allow(clippy::all)]
pub mod planfile {
    tonic::include_proto!("planfile");
}

/// Clients of `terraform rpcapi`, which serves the Stacks evaluator.
#[allow(clippy::all)]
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
