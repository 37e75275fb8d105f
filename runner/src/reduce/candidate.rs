//! A candidate of a reduction: the texts of a scenario, and the cuts that lead from one candidate to the next.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use regex::regex;
use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::syntax::spliced;
use tfcorner_model::role::{Role, is_template};
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::source::Source;
use tfcorner_model::tree::{File, Tree};

use super::given_files;

/// Files by path, `scenario.hcl` among them. One without text can only be kept or left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Candidate(pub BTreeMap<String, Option<Arc<str>>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Splice { path: String, range: Range<usize>, with: String },
    Delete(String),
    Move { from: String, to: String },
}

/// Edits that only make sense together.
pub type Cut = Vec<Edit>;

impl Edit {
    pub fn erase(path: &str, range: &Range<usize>) -> Self {
        Self::Splice { path: path.to_owned(), range: range.clone(), with: String::new() }
    }
}

impl Candidate {
    pub fn of(draft: &Draft) -> Self {
        let text = |path: &str, file: &File| {
            let bytes = (Role::of(path).is_some() || is_template(path))
                .then(|| tfcorner_hcl::directory::bytes(file).ok())??;
            Some(str::from_utf8(&bytes).ok()?.trim_start_matches('\u{feff}').into())
        };
        let files = draft.tree.files.iter().map(|(path, file)| (path.clone(), text(path, file)));
        let mut all: BTreeMap<_, _> = files.collect();
        if let Some(source) = &draft.source {
            let (scenario, given) = given_files::take_out(source);
            let texts = given.into_iter().chain([(FILE_NAME.to_owned(), scenario)]);
            all.extend(texts.map(|(path, text)| (path, Some(text.into()))));
        }
        Self(all)
    }

    /// The text of `scenario.hcl`, with the files that its steps give.
    pub fn scenario_text(&self) -> Option<String> {
        Some(given_files::put_back(self.text(FILE_NAME)?, |path| self.text(path)))
    }

    /// `original` has the files that have no text here.
    pub fn draft(&self, original: &Draft) -> Draft {
        let file = |(path, text): (&String, &Option<Arc<str>>)| {
            let old = original.tree.files.get(path);
            let edited = text.as_deref().map(|text| File { mode: old.and_then(|old| old.mode), ..File::new(text) });
            Some((path.clone(), edited.or_else(|| old.cloned())?))
        };
        let source = original.source.as_ref().zip(self.scenario_text()).map(|(old, text)| Source::new(&old.name, text));
        let on_disk = self.0.iter().filter(|(path, _)| *path != FILE_NAME && !given_files::is_given(path));
        let mut tree: Tree = on_disk.filter_map(file).collect();
        // A directory goes with its last file, and a link with what it leads to.
        let stays = |dir: &str| tree.under(dir).next().is_some() || original.tree.under(dir).next().is_none();
        let directories = original.tree.directories.iter().filter(|(dir, _)| stays(dir));
        let links = original.tree.links.iter().filter(|(link, target)| match original.tree.files.contains_key(*link) {
            true => tree.files.contains_key(*link),
            false => stays(target),
        });
        (tree.directories, tree.links) = (
            directories.map(|(dir, mode)| (dir.clone(), *mode)).collect(),
            links.map(|(link, target)| (link.clone(), target.clone())).collect(),
        );
        Draft { place: Arc::clone(&original.place), source, tree }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.0.get(path)?.as_deref()
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(path, text)| Some((path.as_str(), text.as_deref()?)))
    }

    /// What every step must lessen, so that the search ends.
    pub fn size(&self) -> usize {
        self.0.iter().map(|(path, text)| path.len() + text.as_deref().map_or(0, str::len)).sum()
    }

    /// The lines of configuration.
    pub fn lines(&self) -> usize {
        self.texts().filter(|(path, _)| *path != FILE_NAME).map(|(_, text)| text.lines().count()).sum()
    }

    /// Makes the cuts in order, leaving out any that touches text which an earlier one has touched, unless both only
    /// erase it.
    pub fn with<'a>(&self, cuts: impl IntoIterator<Item = &'a Cut>) -> Self {
        let mut next = self.clone();
        let mut erased = BTreeMap::<&str, Vec<(&Range<usize>, &str)>>::new();
        let mut replaced = BTreeMap::<&str, Vec<(&Range<usize>, &str)>>::new();
        for cut in cuts {
            let collides = |edit: &Edit| match edit {
                Edit::Splice { path, range, with } => {
                    let erasures = if with.is_empty() { None } else { erased.get(path.as_str()) };
                    let mut others = replaced.get(path.as_str()).into_iter().chain(erasures).flatten();
                    others.any(|(other, _)| other.start < range.end && range.start < other.end)
                }
                Edit::Move { from, .. } => !next.0.contains_key(from),
                Edit::Delete(_) => false,
            };
            if cut.iter().any(collides) {
                continue;
            }
            for edit in cut {
                match edit {
                    Edit::Splice { path, range, with } => {
                        let made = if with.is_empty() { &mut erased } else { &mut replaced };
                        made.entry(path).or_default().push((range, with));
                    }
                    Edit::Delete(path) => drop(next.0.remove(path)),
                    Edit::Move { from, to } => {
                        let text = next.0.remove(from);
                        next.0.extend(text.map(|text| (to.clone(), text)));
                    }
                }
            }
        }
        for (path, splices) in replaced {
            erased.entry(path).or_default().extend(splices);
        }
        for (path, splices) in erased {
            if let Some(Some(text)) = next.0.get_mut(path) {
                let made = spliced(text, splices.into_iter().map(|(range, with)| (range.clone(), with)));
                *text = without_last_commas(path, made).into();
            }
        }
        next
    }
}

/// JSON allows no comma after the last member, which a cut may leave.
fn without_last_commas(path: &str, text: String) -> String {
    if path.ends_with(".json") { regex!(r",(\s*[\]}])").replace_all(&text, "$1").into_owned() } else { text }
}
