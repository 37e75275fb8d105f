//! Finds scenario directories under the user's paths.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use regex::regex;
use tfcorner_model::problem::Problem;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Place};
use tfcorner_model::suggest;

use crate::disk::read_text;
use crate::repository;

/// Why a search gave no scenarios.
#[derive(Debug)]
pub enum FindError {
    /// A path cannot be searched, or holds a file whose checks would be lost.
    Invalid(Problem),
    /// This path holds no scenario.
    Empty(PathBuf),
}

impl From<Problem> for FindError {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}

/// The scenarios under `paths`, each of which must hold one. They are named from the directory that all share.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Place>, FindError> {
    let mut found = BTreeMap::new();
    let mut base: Option<PathBuf> = None;
    for path in paths {
        let is_file = path.metadata().map_err(|error| unreadable(path, error))?.is_file();
        let shown = if is_file && path.ends_with(FILE_NAME) { path.with_file_name(".") } else { path.clone() };
        if shown.is_file() {
            return Err(
                Problem::new(format!("`{}` is a file; give the directory of a scenario", path.display())).into()
            );
        }
        let dir = shown.canonicalize().map_err(|error| unreadable(path, error))?;
        let here = Search::under(&dir, &shown.components().collect::<PathBuf>())?;
        if here.is_empty() {
            return Err(FindError::Empty(path.clone()));
        }
        found.extend(here);
        base = base.map_or(Some(dir.clone()), |base| base.ancestors().find(|a| dir.starts_with(a)).map(Path::to_owned));
    }
    let mut base = base.unwrap_or_default();
    if found.contains_key(&base) {
        base.pop();
    }
    let place = |(dir, shown): (PathBuf, PathBuf)| {
        let name = dir.strip_prefix(&base).unwrap_or(&dir).display().to_string();
        Place { name, dir, shown: shown.display().to_string(), bundled: false }
    };
    Ok(found.into_iter().map(place).collect())
}

fn unreadable(path: &Path, error: io::Error) -> Problem {
    Problem::new(format!("cannot read `{}`: {error}", path.display()))
}

#[derive(Default)]
struct Search {
    /// Each scenario's directory, and its path as the user would write it.
    found: BTreeMap<PathBuf, PathBuf>,
    /// The links that are still to be followed, in the same two forms.
    links: VecDeque<(PathBuf, PathBuf)>,
    /// The real directories at which a walk has begun.
    roots: BTreeSet<PathBuf>,
}

impl Search {
    /// Links come last, so that a directory which is reached both ways is found once, by its own name.
    fn under(dir: &Path, shown: &Path) -> Result<BTreeMap<PathBuf, PathBuf>, Problem> {
        let mut search = Self { roots: [dir.to_owned()].into(), ..Self::default() };
        search.walk(dir, shown, false)?;
        while let Some((link, shown)) = search.links.pop_front() {
            let target = link.canonicalize().map_err(|error| {
                unreadable(&shown, error).help("it is a link that leads nowhere; mend it or remove it")
            })?;
            let overlaps = search.roots.iter().any(|root| target.starts_with(root) || root.starts_with(&target));
            // A link to a scenario counts as a scenario of its own.
            if target.is_dir() && (!overlaps || target.join(FILE_NAME).exists()) {
                search.roots.insert(target);
                search.walk(&link, &shown, false)?;
            }
        }
        Ok(search.found)
    }

    /// `inside` a scenario, a directory of configuration is a module or a step's, unless it has its own `scenario.hcl`.
    fn walk(&mut self, dir: &Path, shown: &Path, inside: bool) -> Result<(), Problem> {
        let entries = fs::read_dir(dir).and_then(|entries| {
            let named = entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
            named.collect::<io::Result<Vec<_>>>()
        });
        let mut entries = entries.map_err(|error| unreadable(shown, error))?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let files = entries.iter().filter(|(_, kind)| !kind.is_dir()).map(|(name, _)| name.to_string_lossy());
        let files: Vec<_> = files.collect();
        if files.iter().any(|name| name == "CACHEDIR.TAG") {
            return Ok(());
        }
        let scripted = files.iter().any(|name| name == FILE_NAME);
        let has_root = || files.iter().filter_map(|name| Role::of(name)).any(Role::is_root);
        let bare = !scripted && !inside && (has_root() || repository::holds_only_submodules(dir));
        if !scripted && let Some(name) = files.iter().find(|name| is_misnamed_scenario(dir, name)) {
            let message = format!("`{}` would be ignored, and its checks with it", shown.join(&**name).display());
            return Err(Problem::new(message).help(format!("rename it to `{FILE_NAME}`")));
        }
        if scripted || bare {
            self.found.insert(dir.to_owned(), shown.to_owned());
        }
        let inside = inside || scripted || bare;
        for (name, kind) in entries.iter().filter(|(name, _)| !name.to_string_lossy().starts_with('.')) {
            if kind.is_dir() {
                self.walk(&dir.join(name), &shown.join(name), inside)?;
            } else if kind.is_symlink() && !inside {
                self.links.push_back((dir.join(name), shown.join(name)));
            }
        }
        Ok(())
    }
}

/// Whether a file was plainly meant as `scenario.hcl`: by its name, or by the steps that it holds.
fn is_misnamed_scenario(dir: &Path, name: &str) -> bool {
    let is_editors_own = name.starts_with(".#") || name.ends_with(['#', '~']) || name.ends_with(".swp");
    if is_editors_own || Role::of(name).is_some() {
        return false;
    }
    let name_in_lower_case = name.to_lowercase();
    let is_near = suggest::nearest(name, [FILE_NAME]).is_some();
    if name_in_lower_case.starts_with("scenario.hcl") || (is_near && name_in_lower_case.ends_with("hcl")) {
        return true;
    }
    let words = || name_in_lower_case.split(|c: char| !c.is_alphabetic());
    let may_be_one = is_near || words().any(|word| word == "hcl" || suggest::nearest(word, ["scenario"]).is_some());
    let step = regex!(r#"(?m)^\s*(?:validate|plan|apply|destroy|import|query|command)\s+"[^"\n]*"\s*\{"#);
    let is_prose = name_in_lower_case.ends_with(".md");
    may_be_one && !is_prose && read_text(&dir.join(name)).is_ok_and(|text| step.is_match(&text))
}
