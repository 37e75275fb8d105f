//! Finds scenario directories, under the user's paths or in the binary, and loads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::{Draft, FILE_NAME, Scenario};
use crate::config::{File, Permission, Role, Tree};
use crate::exit::Fatal;
use crate::syntax::{Problem, Problems};
use crate::{pool, suggest};

/// A scenario's directory.
#[derive(Debug)]
pub struct Place {
    /// Its path from where the search began.
    pub name: String,
    /// Absolute.
    pub dir: PathBuf,
    /// Its path as the user would write it.
    pub shown: String,
    pub bundled: bool,
}

/// The scenario directories of one command.
pub struct Suite {
    pub places: Vec<Arc<Place>>,
    _unpacked: Option<TempDir>,
}

impl Suite {
    /// Searches `paths`; with none, takes the bundled suite.
    pub fn find(paths: &[PathBuf]) -> Result<Self, Fatal> {
        if paths.is_empty() {
            return Self::bundled();
        }
        let mut found = BTreeMap::new();
        let mut base: Option<PathBuf> = None;
        for path in paths {
            let unreadable = |error| Fatal::usage(format!("cannot read `{}`: {error}", path.display()));
            let is_file = path.metadata().map_err(unreadable)?.is_file();
            let shown = if is_file && path.ends_with(FILE_NAME) { path.with_file_name(".") } else { path.clone() };
            if shown.is_file() {
                return Err(Fatal::usage(format!("`{}` is a file; give the directory of a scenario", path.display())));
            }
            let dir = shown.canonicalize().map_err(unreadable)?;
            search(&dir, &shown.components().collect::<PathBuf>(), false, &mut found)?;
            base = base
                .map_or(Some(dir.clone()), |base| base.ancestors().find(|a| dir.starts_with(a)).map(Path::to_owned));
        }
        let base = base.unwrap_or_default();
        let base = base.parent().filter(|_| found.contains_key(&base)).unwrap_or(&base);
        Ok(Self { places: places(found, base, false), _unpacked: None })
    }

    fn bundled() -> Result<Self, Fatal> {
        let unpacked = tempfile::Builder::new().prefix("tfcorner-").tempdir()?;
        let files = tfcorner_scenarios::FILES.iter().map(|(path, bytes)| ((*path).to_owned(), File::new(*bytes)));
        Tree(files.collect()).write(unpacked.path())?;
        let mut found = BTreeMap::new();
        search(unpacked.path(), Path::new("scenarios"), false, &mut found)?;
        Ok(Self { places: places(found, unpacked.path(), true), _unpacked: Some(unpacked) })
    }

    /// The scenarios whose names contain any of `filters`, or all if there are none.
    pub fn load(&self, filters: &[String], allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
        let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        let loaded = pool::map(&self.places, pool::cores(), |place| Draft::read(place)?.scenarios(allow));
        let (mut scenarios, mut problems) = (Vec::new(), Problems::default());
        for (place, loaded) in self.places.iter().zip(loaded) {
            match loaded {
                Some(Ok(rows)) => scenarios.extend(rows.into_iter().filter(|scenario| wanted(&scenario.name))),
                Some(Err(Problems(found)))
                    if wanted(&place.name) || filters.iter().any(|filter| may_name_row(place, filter)) =>
                {
                    problems.0.extend(found);
                }
                Some(Err(_)) => {}
                None => return Err(Problem::new("interrupted").into()),
            }
        }
        problems.or(scenarios)
    }
}

/// Whether `filter` could pick a row of a scenario that cannot be read.
fn may_name_row(place: &Place, filter: &str) -> bool {
    let (scenario, row) = filter.split_once('[').unwrap_or(("", filter));
    let text = fs::read(place.dir.join(FILE_NAME)).unwrap_or_default();
    let is_its_row = |line: &str| line.trim_start().starts_with("row") && line.contains(row.trim_end_matches(']'));
    place.name.ends_with(scenario) && String::from_utf8_lossy(&text).lines().any(is_its_row)
}

fn places(found: BTreeMap<PathBuf, PathBuf>, base: &Path, bundled: bool) -> Vec<Arc<Place>> {
    let place = |(dir, shown): (PathBuf, PathBuf)| {
        let name = dir.strip_prefix(base).unwrap_or(&dir).display().to_string();
        Arc::new(Place { name, dir, shown: shown.display().to_string(), bundled })
    };
    found.into_iter().map(place).collect()
}

/// Inside a scenario, a directory of configuration is a module or a step's, unless it has a `scenario.hcl` of its own.
fn search(dir: &Path, shown: &Path, inside: bool, found: &mut BTreeMap<PathBuf, PathBuf>) -> Result<(), Problems> {
    let entries = fs::read_dir(dir).and_then(|entries| {
        let named = entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
        named.collect::<io::Result<Vec<_>>>()
    });
    let entries = entries.map_err(|error| Problem::new(format!("cannot read `{}`: {error}", shown.display())))?;
    let files = entries.iter().filter(|(_, kind)| !kind.is_dir()).map(|(name, _)| name.to_string_lossy());
    let files: Vec<_> = files.collect();
    if files.iter().any(|name| name == "CACHEDIR.TAG") {
        return Ok(());
    }
    let scripted = files.iter().any(|name| name == FILE_NAME);
    let bare = !scripted && !inside && files.iter().filter_map(|name| Role::of(name)).any(Role::is_root);
    let slip = |name: &str| {
        name.starts_with("scenario.hcl.")
            || (suggest::nearest(name, [FILE_NAME]).is_some() && name.to_lowercase().ends_with("hcl"))
    };
    if let Some(name) = files.iter().find(|name| !scripted && slip(name)) {
        let message = format!("`{}` would be ignored, and its checks with it", shown.join(&**name).display());
        return Err(Problem::new(message).help(format!("rename it to `{FILE_NAME}`")).into());
    }
    if scripted || bare {
        found.insert(dir.to_owned(), shown.to_owned());
    }
    let inside = inside || scripted || bare;
    for (name, kind) in entries.iter().filter(|(name, _)| !name.to_string_lossy().starts_with('.')) {
        let path = dir.join(name);
        // A link to a scenario counts as that scenario. Other links are not followed, which rules out cycles.
        if kind.is_dir() || (!inside && kind.is_symlink() && path.join(FILE_NAME).exists()) {
            search(&path, &shown.join(name), inside, found)?;
        }
    }
    Ok(())
}
