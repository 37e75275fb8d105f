//! A scenario's directory as it was read, before it is understood.

use std::sync::Arc;

use tfcorner_model::permission::Permission;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::scenario::{FILE_NAME, Place, Scenario};
use tfcorner_model::source::Source;
use tfcorner_model::tree::Tree;

use super::read::{self, Reading};
use crate::directory;
use crate::disk::read_text;

/// What a scenario is made from.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Its directory.
    pub place: Arc<Place>,
    /// `scenario.hcl`, if there is one.
    pub source: Option<Arc<Source>>,
    /// All other files.
    pub tree: Tree,
}

impl Draft {
    /// Reads the directory.
    pub fn read(place: &Arc<Place>) -> Result<Self, Problem> {
        let (path, name) = (place.dir.join(FILE_NAME), format!("{}/{FILE_NAME}", place.shown));
        let text = path.symlink_metadata().is_ok().then(|| read_text(&path)).transpose();
        let text = text.map_err(|error| Problem::new(format!("cannot read `{name}`: {error}")))?;
        let tree = directory::read(&place.dir, &place.shown)?;
        Ok(Self { place: Arc::clone(place), source: text.map(|text| Source::new(name, text)), tree })
    }

    /// A scenario for each row, or just the one. `allow` adds to what the file allows. Whether their checks could ever
    /// fail is for the judge to say.
    pub fn parse(self, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
        self.parse_as(Reading::Whole, allow)
    }

    /// The same, with a say in what a directory with no steps is taken for.
    pub fn parse_as(self, reading: Reading, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
        read::scenarios(&self.place, self.source.as_ref(), self.tree, allow, reading)
    }
}
