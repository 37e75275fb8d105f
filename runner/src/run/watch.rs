//! Waits for a change to the files of scenarios, or to the programs that they run.
//!
//! It polls, which also works on network shares and in containers, where notifications do not arrive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tfcorner_exec::Cancellation;
use tfcorner_hcl::discover;
use tfcorner_hcl::disk::Stamp;
use walkdir::{DirEntry, WalkDir};

const POLL: Duration = Duration::from_millis(200);

/// Each file by its path. A program that is not built has no stamp.
type Stamps = BTreeMap<PathBuf, Option<Stamp>>;

pub struct Watch {
    paths: Vec<PathBuf>,
    modules: Vec<PathBuf>,
    /// The run's own reports, which must not start the next run.
    outputs: Vec<PathBuf>,
    programs: BTreeSet<PathBuf>,
    /// The files as they were before the last run began, so that an edit during it is not missed.
    seen: Stamps,
}

impl Watch {
    /// Starts to watch the scenarios under `paths`, and the directories of the `modules` that are put into them.
    pub fn new(paths: &[PathBuf], modules: Vec<PathBuf>, outputs: impl Iterator<Item = PathBuf>) -> Self {
        // Either stream may lead to a file.
        let outputs = outputs.chain(["/dev/stdout", "/dev/stderr"].map(PathBuf::from)).collect();
        let mut watch =
            Self { paths: paths.to_vec(), modules, outputs, programs: BTreeSet::new(), seen: Stamps::new() };
        watch.seen = watch.stamps();
        watch
    }

    /// Watches these engines or providers too.
    pub fn add_programs<'a>(&mut self, programs: impl IntoIterator<Item = &'a PathBuf>) {
        for program in programs {
            if self.programs.insert(program.clone()) {
                self.seen.entry(program.clone()).or_insert_with(|| Stamp::of(program).ok());
            }
        }
    }

    /// Waits until files have changed and are at rest again, and names one of them. `None` if the user stops it.
    pub fn next_change(&mut self, cancellation: &Cancellation) -> Option<PathBuf> {
        let mut last = self.seen.clone();
        while !cancellation.is_cancelled() {
            std::thread::sleep(POLL);
            let now = self.stamps();
            let changed = now.keys().chain(self.seen.keys()).find(|path| now.get(*path) != self.seen.get(*path));
            if now == last
                && let Some(changed) = changed.cloned()
            {
                self.seen = now;
                return Some(changed);
            }
            last = now;
        }
        None
    }

    fn stamps(&self) -> Stamps {
        let dirs = match discover::find(&self.paths) {
            Ok(places) => places.into_iter().map(|place| place.dir).collect(),
            // Whatever mends the search is somewhere under the paths.
            Err(_) => self.paths.clone(),
        };
        let outputs: Vec<_> = self.outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let is_output = |path: &Path| {
            outputs.iter().any(|output| output.file_name() == path.file_name())
                && path.canonicalize().is_ok_and(|path| outputs.contains(&path))
        };
        let entries = dirs
            .iter()
            .chain(&self.modules)
            .flat_map(|dir| WalkDir::new(dir).into_iter().filter_entry(|it| !is_incidental(it)));
        let files = entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path);
        let files = files.filter(|path| !is_output(path)).chain(self.programs.iter().cloned());
        files.map(|path| (path.clone(), Stamp::of(&path).ok())).collect()
    }
}

/// What editors, version control, builds and logging write all the time.
fn is_incidental(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with(['.', '#'])
            || name.ends_with('~')
            || name.ends_with(".log")
            || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()))
}
