//! The files of snapshots, which lie in `snapshots/` in a scenario's directory.

use std::io;
use std::path::Path;

use tfcorner_model::snapshot::Snapshot;

use crate::disk;

/// Empty if there is no file.
pub fn read(path: &Path) -> io::Result<Snapshot> {
    match disk::read_text(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Snapshot::default()),
        text => Snapshot::parse(&text?).map_err(io::Error::other),
    }
}

/// Replaces the file, unless its directory leads out of the scenario.
pub fn write(snapshot: &Snapshot, path: &Path) -> io::Result<()> {
    let (dir, scenario) = path.parent().zip(path.ancestors().nth(2)).ok_or(io::ErrorKind::InvalidInput)?;
    std::fs::create_dir_all(dir)?;
    if !disk::is_inside(dir, scenario)? {
        return Err(io::Error::other("`snapshots` leads out of the scenario"));
    }
    disk::replace(path, snapshot.render().as_bytes())
}
