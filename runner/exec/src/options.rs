//! How a case is to be run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tfcorner_model::engine::Release;

/// The time that a launch of an engine may take.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// The bytes of memory that a launch of an engine may take.
pub const DEFAULT_MEMORY: u64 = 2 << 30;

/// All that bears on a case beside its scenario, its engine and its protocol.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the run is for.
    pub goal: Goal,
    /// For each launch of an engine.
    pub timeout: Duration,
    /// For each launch of an engine, in bytes.
    pub memory: u64,
    /// For each process of a real provider that is not confined, in bytes. By default those have no limit.
    pub provider_memory: Option<u64>,
    /// Leave the working directory behind.
    pub keep: bool,
    /// Put the providers' calls in the results.
    pub trace: bool,
    /// Also give the results with nothing masked, in [`crate::Execution::revealed`].
    pub show_sensitive: bool,
    /// Fail a step on any warning that it does not list.
    pub strict_warnings: bool,
    /// Leave out the launches and the provider types that cannot bear on the verdict. Only tests turn this off.
    pub saves_launches: bool,
    /// Read plans and states from their files where that is certain. Only tests turn this off.
    pub reads_files: bool,
}

/// What a run is for.
#[derive(Clone, Debug)]
pub enum Goal {
    /// A verdict: stop at the first step that does not pass, and try a step again as its `attempts` say.
    Verdict,
    /// The same, but snapshots take the texts that are seen.
    Bless(Blessed),
    /// Observations: run each step once, whatever it expects, until an engine dies.
    Observe {
        /// Also get the text that a person would read.
        text: bool,
        /// Also plan again after an apply that should settle.
        replan: bool,
    },
}

/// The texts to write, by the snapshot's file and the engine. Cases that run at once share it.
pub type Blessed = Arc<Mutex<BTreeMap<PathBuf, BTreeMap<Release, String>>>>;

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::Verdict,
            timeout: DEFAULT_TIMEOUT,
            memory: DEFAULT_MEMORY,
            provider_memory: None,
            keep: false,
            trace: false,
            show_sensitive: false,
            strict_warnings: false,
            saves_launches: true,
            reads_files: true,
        }
    }
}
