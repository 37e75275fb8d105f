//! Reads a scenario's directory into a tree, and writes a tree out as a copy of it.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use tfcorner_model::problem::Problem;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::tree::{self, Content, File, Tree};
use walkdir::{DirEntry, WalkDir};

const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: u64 = 1 << 30;
const MAX_CONFIG_FILE: u64 = 32 << 20;
/// Other files than configuration stay on disk from this size.
const LARGE: u64 = 256 << 10;

/// Reads all under `dir` but the user's own state, working data and version control. `shown` names it in errors.
///
/// No link to a directory is followed, so the work is bounded by what is really there.
pub fn read(dir: &Path, shown: &str) -> Result<Tree, Problem> {
    let unreadable = |error: &dyn Display| Problem::new(format!("cannot read `{shown}`: {error}"));
    let (mut tree, mut total) = (Tree::default(), 0);
    let mut walk = WalkDir::new(dir).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| unreadable(&error))?;
        let name = entry.path().strip_prefix(dir).ok().and_then(Path::to_str);
        let name = name.ok_or_else(|| unreadable(&format!("the name {:?} is not UTF-8", entry.file_name())))?;
        let unreadable = |error: io::Error| unreadable(&format!("`{name}`: {error}"));
        if is_left_out(&entry) {
            tree.left_out.insert(name.to_owned());
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            continue;
        }
        let metadata = match entry.path().metadata() {
            Err(_) if entry.path_is_symlink() && !is_loaded(name) => continue,
            metadata => metadata.map_err(unreadable)?,
        };
        if entry.path_is_symlink() {
            let Some(target) = target_inside(entry.path(), dir).map_err(unreadable)? else {
                return Err(Problem::new(format!("`{shown}/{name}` is a link that leads out of the scenario"))
                    .help("a run reaches only the scenario's own directory; copy the file into it"));
            };
            tree.links.insert(name.to_owned(), target);
        }
        let (is_config, mode) = (Role::of(name).is_some(), metadata.permissions().mode() & 0o777);
        total += if metadata.is_file() { metadata.len() } else { 0 };
        if total > MAX_BYTES || tree.files.len().max(tree.directories.len()).max(tree.links.len()) >= MAX_ENTRIES {
            return Err(Problem::new(format!("`{shown}` holds more than the limit of 20,000 files or 1 GiB"))
                .help("give the scenario a directory of its own"));
        } else if entry.file_type().is_dir() {
            tree.directories.insert(name.to_owned(), mode);
        } else if is_config && metadata.len() > MAX_CONFIG_FILE {
            return Err(Problem::new(format!("`{shown}/{name}` is larger than the limit of 32 MiB")));
        } else if metadata.is_file() {
            let content = match is_config || metadata.len() < LARGE {
                true => Content::Held(fs::read(entry.path()).map_err(unreadable)?.into()),
                false => Content::OnDisk(entry.path().canonicalize().map_err(unreadable)?),
            };
            tree.files.insert(name.to_owned(), File { content, mode: Some(mode) });
        }
    }
    Ok(tree)
}

/// Where a link finally leads, from `dir`; `None` if that is outside it.
fn target_inside(link: &Path, dir: &Path) -> io::Result<Option<String>> {
    let target = link.canonicalize()?;
    Ok(target.strip_prefix(dir.canonicalize()?).ok().and_then(Path::to_str).map(str::to_owned))
}

/// Whether an engine would try to load this, and so fail if it is a dangling link. Editors leave hidden ones as locks.
fn is_loaded(path: &str) -> bool {
    Role::of(path).is_some() && !path.rsplit('/').next().is_some_and(|name| name.starts_with(".#"))
}

fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_dir = entry.file_type().is_dir();
    // Files such as `.terraform-version` are the user's own, and configuration may read them.
    let is_working_data = name.starts_with("terraform.tfstate")
        || name.strip_prefix(".terraform").is_some_and(|rest| is_dir || !(rest.starts_with('-') || rest == "ignore"));
    [".git", ".direnv", FILE_NAME].contains(&&*name)
        || (is_working_data && (is_dir || Role::of(&name).is_none()))
        || (is_dir && entry.path().join("CACHEDIR.TAG").exists())
}

/// Writes the tree under `dir`, with its modes, its empty directories and its links.
pub fn write(tree: &Tree, dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    for (name, mode) in &tree.directories {
        fs::create_dir_all(dir.join(name))?;
        // Engines write beside the configuration, and we remove it all afterwards.
        fs::set_permissions(dir.join(name), Permissions::from_mode(mode | 0o700))?;
    }
    // A link whose file has been edited apart from its target, or whose target was left out, becomes that file.
    let is_intact =
        |name: &str, target: &str| tree.files.get(name).is_none_or(|file| tree.files.get(target) == Some(file));
    let mut made = "";
    for (name, file) in &tree.files {
        let parent = tree::parent(name);
        if std::mem::replace(&mut made, parent) != parent && !tree.directories.contains_key(parent) {
            fs::create_dir_all(dir.join(parent))?;
        }
        if !tree.links.get(name).is_some_and(|target| is_intact(name, target)) {
            write_file(file, &dir.join(name))?;
        }
    }
    for (name, target) in tree.links.iter().filter(|(name, target)| is_intact(name, target)) {
        let way = tree::relative(tree::parent(name), target);
        symlink(if way.is_empty() { "." } else { &way }, dir.join(name))?;
    }
    Ok(())
}

fn write_file(file: &File, path: &Path) -> io::Result<()> {
    match &file.content {
        Content::Held(bytes) => fs::write(path, bytes)?,
        Content::OnDisk(from) => drop(io::copy(&mut fs::File::open(from)?, &mut fs::File::create(path)?)?),
    }
    file.mode.map_or(Ok(()), |mode| fs::set_permissions(path, Permissions::from_mode(mode | 0o400)))
}

/// All bytes of a file, wherever they are.
pub fn bytes(file: &File) -> io::Result<Cow<'_, [u8]>> {
    match &file.content {
        Content::Held(bytes) => Ok(Cow::Borrowed(bytes)),
        Content::OnDisk(path) => fs::read(path).map(Cow::Owned),
    }
}
