//! Recognises a module's repository on disk, whose examples reach out of their own directories.

use std::path::{Path, PathBuf};

use regex::regex;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Place};
use walkdir::WalkDir;

use crate::disk::read_text;
use crate::scenario::PART_DIRECTORIES;

/// Whether `dir` holds modules and examples that call them, though it has no configuration of its own.
pub(crate) fn holds_only_submodules(dir: &Path) -> bool {
    has_configuration(&dir.join("modules"), 2) && reaches_out(&dir.join("examples"))
}

/// The repository that `place` is an example or a submodule of, and its path in there. `None` if it stands by itself.
pub fn around(place: &Place) -> Option<(Place, String)> {
    if place.dir.join(FILE_NAME).exists() || !reaches_out(&place.dir) {
        return None;
    }
    let is_repository = |dir: &&Path| {
        let top = place.dir.strip_prefix(dir).ok().and_then(|rest| rest.iter().next()?.to_str());
        top.is_some_and(|top| PART_DIRECTORIES.contains(&top))
            && (has_configuration(dir, 1) || holds_only_submodules(dir))
    };
    let dir = place.dir.ancestors().filter(is_repository).last()?;
    let inside = place.dir.strip_prefix(dir).ok()?;
    let mut shown = PathBuf::from(&place.shown);
    for _ in inside {
        if shown.file_name().is_some() {
            shown.pop();
        } else {
            shown.push("..");
        }
    }
    let shown = if shown.as_os_str().is_empty() { ".".to_owned() } else { shown.display().to_string() };
    let name = dir.file_name()?.to_string_lossy().into_owned();
    Some((Place { name, dir: dir.to_owned(), shown, bundled: false }, inside.to_str()?.to_owned()))
}

/// The files of configuration at most `depth` levels below `dir`.
fn configuration(dir: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(dir).max_depth(depth).into_iter().filter_entry(is_visible).flatten();
    let is_module = |path: &PathBuf| matches!(Role::of(&path.to_string_lossy()), Some(Role::Module | Role::TofuModule));
    entries.map(walkdir::DirEntry::into_path).filter(is_module)
}

fn has_configuration(dir: &Path, depth: usize) -> bool {
    configuration(dir, depth).next().is_some()
}

/// Whether a file in or just below `dir` calls a module above it.
fn reaches_out(dir: &Path) -> bool {
    let source = regex!(r#"source"?\s*[=:]\s*"(?:\./)?((?:\.\./?)+)"#);
    configuration(dir, 3).any(|path| {
        let depth = path.strip_prefix(dir).map_or(0, |rest| rest.iter().count());
        let climbs_out = |text: String| source.captures_iter(&text).any(|it| it[1].matches("..").count() >= depth);
        read_text(&path).is_ok_and(climbs_out)
    })
}
