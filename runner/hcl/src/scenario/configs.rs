//! The configurations of a scenario: each root, with each state of the files that steps give.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_model::config::Config;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::tree::File;

use crate::config::{self, ParsedFiles};

/// One state of the scenario's files. The default is the directory as it was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Revision(usize);

pub(super) struct Configs<'a> {
    /// The name of the scenario's directory in messages.
    shown: &'a str,
    revisions: Vec<ParsedFiles>,
    loaded: BTreeMap<(Revision, String), Result<Arc<Config>, Problems>>,
}

impl<'a> Configs<'a> {
    pub fn new(shown: &'a str, files: ParsedFiles) -> Self {
        Self { shown, revisions: vec![files], loaded: BTreeMap::new() }
    }

    pub fn files(&self, revision: Revision) -> &ParsedFiles {
        &self.revisions[revision.0]
    }

    /// A revision with these changes. `shown` is the name of the directory that messages give the new files.
    pub fn revise(
        &mut self,
        from: Revision,
        changes: &BTreeMap<String, Option<File>>,
        shown: &str,
    ) -> Result<Revision, Problems> {
        self.revisions.push(self.files(from).with(changes, shown)?);
        Ok(Revision(self.revisions.len() - 1))
    }

    pub fn load(&mut self, revision: Revision, root: &str) -> Result<Arc<Config>, Problems> {
        let none = || {
            let dir = [self.shown, root].join("/");
            Problem::new(format!("`{}` has no configuration that an engine would read", dir.trim_end_matches('/'))).help(
                "engines read `*.tf`, `*.tf.json` and `*.tofu` there: in lower case, not hidden, not in subdirectories",
            )
        };
        let load = || Ok(Arc::new(config::config(&self.revisions[revision.0], root)?.ok_or_else(none)?));
        self.loaded.entry((revision, root.to_owned())).or_insert_with(load).clone()
    }

    /// All that have been asked for; `None` if one could not be loaded.
    pub fn all(&self) -> Option<Vec<&Config>> {
        self.loaded.values().map(|config| config.as_deref().ok()).collect()
    }
}
