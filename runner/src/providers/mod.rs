//! The providers of a scenario: how they are declared, and their hosting for one case.

mod address;
mod declarations;
mod host;
mod hosting;
mod install;
mod read;
pub mod real;
pub mod relay;
pub mod stand_in;

use std::io;
use std::sync::LazyLock;

pub use address::{Address, DEFAULT_HOSTS};
pub use declarations::{Declarations, Exported};
pub use hosting::Hosting;
pub use read::declare;
use tokio::runtime::{Builder, Runtime};

/// The one runtime on which every case's providers are served.
pub fn runtime() -> io::Result<&'static Runtime> {
    static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
        // Serving is a few percent of the work, and more threads would spend as much again on waking one another.
        Builder::new_multi_thread()
            .worker_threads(crate::pool::cores().div_ceil(4))
            .thread_stack_size(tfcorner_proto::value::STACK_SIZE)
            .enable_all()
            .build()
    });
    RUNTIME.as_ref().map_err(|error| io::Error::new(error.kind(), format!("cannot start threads: {error}")))
}
