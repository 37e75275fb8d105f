//! What is wrong with a value, and where in it.

use std::fmt;

use super::{Path, Step};

/// How deeply values and types may nest. The engines have been seen to handle 400 levels.
pub const MAX_DEPTH: usize = 512;

/// The stack to give a thread that handles values. At [`MAX_DEPTH`] a debug build takes up to
/// 3 MiB in this crate alone, more than a new thread has by default.
pub const STACK_SIZE: usize = 16 << 20;

/// A fault in a value or its encoding. Messages name types and keys but never quote a value,
/// which may be sensitive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where in the value the fault is.
    pub path: Path,
    /// What is wrong there.
    pub message: String,
}

impl Error {
    /// A fault in the value as a whole.
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Path::default(), message: message.into() }
    }

    /// The same fault, seen from the value that holds this one at `step`.
    #[must_use]
    pub fn within(mut self, step: Step) -> Self {
        self.path.0.insert(0, step);
        self
    }

    pub(super) fn truncated() -> Self {
        Self::new("the MessagePack data ends too soon")
    }

    pub(super) fn mismatch(expected: &str, found: &str) -> Self {
        Self::new(format!("expected {expected}, found {found}"))
    }
}

/// The depth of the children of a value at `depth`.
pub(super) fn descend(depth: usize) -> Result<usize, Error> {
    if depth < MAX_DEPTH { Ok(depth + 1) } else { Err(Error::new(format!("nested more than {MAX_DEPTH} levels deep"))) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// More steps than this would bury the message.
        const SHOWN: usize = 24;
        match self.path.0.len() {
            0 => {}
            1..=SHOWN => write!(f, "{}: ", self.path)?,
            _ => write!(f, "{}...: ", Path(self.path.0[..SHOWN].to_vec()))?,
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
