//! Which releases have which parts of the language.

use tfcorner_model::engine::{Release, Selector};

use super::model::{Edit, History, Kind, Repeat};

/// Of the releases of a product that has it at all, each takes in fewer than those before it.
const SELECTORS: [&str; 7] = [
    "terraform >= 1.4 || tofu",
    "terraform >= 1.5 || tofu",
    "terraform >= 1.7 || tofu >= 1.10",
    "terraform >= 1.8 || tofu >= 1.10",
    "terraform >= 1.10 || tofu >= 1.11",
    "terraform >= 1.14",
    "tofu >= 1.11",
];

/// The position among the selectors of the releases that have `terraform_data`.
const BUILT_IN: usize = 0;

/// The position among the selectors of the releases that can take an edit, unless all can.
fn level(edit: Edit) -> Option<usize> {
    match edit {
        Edit::Import(_) | Edit::Add(_, Kind::Check) => Some(1),
        Edit::Removed { .. } => Some(2),
        Edit::Retype(_) => Some(3),
        Edit::Add(_, Kind::Ephemeral) => Some(4),
        Edit::Add(_, Kind::Action) => Some(5),
        Edit::Repeat(_, Repeat::Enabled(_)) => Some(6),
        _ => None,
    }
}

/// What one engine has.
pub struct Features([bool; SELECTORS.len()]);

impl Features {
    pub fn of(release: &Release) -> Self {
        Self(SELECTORS.map(|text| text.parse::<Selector>().expect("our own selectors are valid").fits(release)))
    }

    pub fn has(&self, edit: Edit) -> bool {
        level(edit).is_none_or(|level| self.0[level])
    }

    pub fn has_built_in_resource(&self) -> bool {
        self.0[BUILT_IN]
    }
}

/// The selector of the releases that can run a history, unless all can.
pub fn required(history: &History, is_built_in: bool) -> Option<&'static str> {
    let levels = history.entries.iter().filter_map(|entry| level(entry.edit));
    Some(SELECTORS[levels.chain(is_built_in.then_some(BUILT_IN)).max()?])
}
