//! The user's choice of what to probe.

use super::derivation::Family;

/// Each pattern is a run of names, such as `random_id`, `random_id.a`, `prefix` or `random_id.a.prefix`.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub only: Vec<String>,
    pub skip: Vec<String>,
    /// What may get other values although it has a guard.
    pub vary: Vec<String>,
    /// With none, all.
    pub families: Vec<Family>,
}

/// Whether a pattern fits `subject`, which is a block's address and the path of an attribute, joined by dots.
pub fn fits(pattern: &str, subject: &str) -> bool {
    format!(".{subject}.").contains(&format!(".{pattern}."))
}

impl Selection {
    pub fn takes(&self, subject: &str) -> bool {
        let any = |patterns: &[String]| patterns.iter().any(|pattern| fits(pattern, subject));
        (self.only.is_empty() || any(&self.only)) && !any(&self.skip)
    }

    pub fn takes_family(&self, family: Family) -> bool {
        self.families.is_empty() || self.families.contains(&family)
    }

    pub fn varies(&self, subject: &str) -> bool {
        self.vary.iter().any(|pattern| fits(pattern, subject))
    }

    /// Each pattern, with the option that gave it.
    pub fn patterns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [("--only", &self.only), ("--skip", &self.skip), ("--vary", &self.vary)];
        all.into_iter().flat_map(|(option, patterns)| patterns.iter().map(move |it| (option, it.as_str())))
    }
}
