//! A directory of the user's into which we write new files, and never over or outside what is there.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use tfcorner_hcl::disk;
use tfcorner_model::tree::{self, Tree};

use crate::exit::Fatal;

pub struct OutputDir {
    dir: PathBuf,
    /// What we have put there.
    held: Tree,
}

impl OutputDir {
    /// A directory that may hold other files.
    pub fn at(dir: &Path) -> Result<Self, Fatal> {
        if dir.symlink_metadata().is_ok() && !dir.is_dir() {
            return Err(Fatal::usage(format!("`{}` is there already, and is not a directory", dir.display())));
        }
        Ok(Self { dir: dir.to_owned(), held: Tree::default() })
    }

    /// A directory that is new or empty, and not in `input`.
    pub fn apart_from(dir: &Path, input: &Path) -> Result<Self, Fatal> {
        let absolute = std::path::absolute(dir)?;
        let nearest = absolute.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
        if nearest.is_some_and(|nearest| nearest.starts_with(input)) {
            let message = format!("`{}` is inside the scenario, which is never written to", dir.display());
            return Err(Fatal::usage(format!("{message}; give `--out` a directory beside it")));
        }
        Self::empty(dir)
    }

    /// A directory that is new or empty.
    pub fn empty(dir: &Path) -> Result<Self, Fatal> {
        if fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Fatal::usage(format!("`{}` is not empty; give `--out` a new directory", dir.display())));
        }
        Self::at(dir)
    }

    /// Makes our files those of `tree`. Writes nothing if any would land on, or go through, something of the user's.
    pub fn put(&mut self, tree: Tree) -> Result<(), Fatal> {
        for name in tree.files.keys().filter(|name| !self.held.files.contains_key(*name)) {
            let mut parts = Path::new(name).ancestors().filter(|part| *part != Path::new("")).enumerate();
            let in_the_way = |(up, part): &(usize, &Path)| {
                self.dir.join(part).symlink_metadata().is_ok_and(|there| *up == 0 || !there.is_dir())
            };
            if let Some((_, part)) = parts.find(in_the_way) {
                let message = format!("`{}` is there already, so nothing was written", self.dir.join(part).display());
                return Err(Fatal::usage(format!("{message}; move it, or choose another directory")));
            }
        }
        let written = self.replace(&tree);
        self.held = tree;
        written.map_err(|error| Fatal::surroundings(format!("cannot write in `{}`: {error}", self.dir.display())))
    }

    fn replace(&self, tree: &Tree) -> io::Result<()> {
        for (name, file) in &tree.files {
            let held = self.held.files.get(name);
            if held.is_none_or(|held| held.text() != file.text()) {
                self.write(name, file, held.is_some())?;
            }
        }
        // A link to a file was written as that file.
        let is_to_directory =
            |tree: &Tree, link: &String| tree.links.contains_key(link) && !tree.files.contains_key(link);
        for link in
            self.held.links.keys().filter(|link| is_to_directory(&self.held, link) && !is_to_directory(tree, link))
        {
            fs::remove_file(self.dir.join(link))?;
        }
        for name in self.held.files.keys().filter(|name| !tree.files.contains_key(*name)) {
            fs::remove_file(self.dir.join(name))?;
            let parents = Path::new(name).ancestors().skip(1).filter(|parent| *parent != Path::new(""));
            // This stops at the first that still holds something.
            let _ = parents.into_iter().try_for_each(|parent| fs::remove_dir(self.dir.join(parent)));
        }
        for dir in tree.directories.keys() {
            fs::create_dir_all(self.dir.join(dir))?;
        }
        for (link, target) in
            tree.links.iter().filter(|(link, _)| is_to_directory(tree, link) && !is_to_directory(&self.held, link))
        {
            symlink(Path::new(".").join(tree::relative(tree::parent(link), target)), self.dir.join(link))?;
        }
        Ok(())
    }

    fn write(&self, name: &str, file: &tfcorner_model::tree::File, is_ours: bool) -> io::Result<()> {
        let path = self.dir.join(name);
        let draft =
            disk::draft(&path, &tfcorner_hcl::directory::bytes(file)?, file.mode.map_or(0o666, |mode| mode | 0o600))?;
        let _: File = if is_ours { draft.persist(path) } else { draft.persist_noclobber(path) }?;
        Ok(())
    }
}
