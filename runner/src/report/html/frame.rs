//! What every page has around its content: the title, the scripts, and the policy that admits no others.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::report::case_details::Tone;

pub(super) const COPY_SCRIPT: &str = include_str!("../../../templates/copy.js");
pub(super) const GRID_SCRIPT: &str = include_str!("../../../templates/grid.js");
pub(super) const DIALOG_SCRIPT: &str = include_str!("../../../templates/dialog.js");

pub(super) struct Frame {
    pub title: String,
    scripts: Vec<String>,
}

impl Frame {
    pub fn new(title: &str, scripts: &[&str]) -> Self {
        // A browser makes the same change before it checks a script's hash, and a checkout may have either line end.
        Self { title: title.to_owned(), scripts: scripts.iter().map(|script| script.replace("\r\n", "\n")).collect() }
    }

    pub fn scripts(&self) -> &[String] {
        &self.scripts
    }

    /// The sources of scripts for the content security policy: ours alone, by their hashes.
    pub fn script_sources(&self) -> String {
        let source = |script| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)));
        self.scripts.iter().map(source).collect::<Vec<_>>().join(" ")
    }
}

impl Tone {
    pub(super) fn class(self) -> &'static str {
        match self {
            Tone::Plain => "plain",
            Tone::Strong => "strong",
            Tone::Quiet => "quiet",
            Tone::Good => "good",
            Tone::Notable => "notable",
            Tone::Bad => "bad",
        }
    }
}
