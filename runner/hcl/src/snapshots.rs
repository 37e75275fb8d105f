//! The files of snapshots, which lie in `snapshots/` in a scenario's directory.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use tfcorner_model::engine::Release;
use tfcorner_model::snapshot::Snapshot;

use crate::disk;

/// Empty if there is no file.
pub fn read(path: &Path) -> io::Result<Snapshot> {
    match disk::read_text(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Snapshot::default()),
        text => Snapshot::parse(&text?).map_err(io::Error::other),
    }
}

/// Gives these engines their new texts, and keeps the sections of all others. `read` is what the file held when the run
/// began: a section that has changed since is somebody's edit, and is not written over.
pub fn update(path: &Path, read: &Snapshot, texts: BTreeMap<Release, String>) -> io::Result<()> {
    let dir = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    if dir.is_symlink() {
        return Err(io::Error::other("`snapshots` is a symbolic link, which is not followed; make it a directory"));
    }
    std::fs::create_dir_all(dir)?;
    disk::edit(path, |old| {
        let mut snapshot = old.map_or(Ok(Snapshot::default()), Snapshot::parse).map_err(io::Error::other)?;
        let mut is_changed = false;
        for (release, text) in texts {
            let now = snapshot.0.get(&release);
            if now == Some(&text) {
                continue;
            } else if now != read.0.get(&release) {
                return Err(io::Error::other(format!("its text for {release} changed during the run; bless again")));
            }
            snapshot.0.insert(release, text);
            is_changed = true;
        }
        Ok(match old {
            Some(old) if !is_changed => old.to_owned(),
            Some(old) if old.contains("\r\n") => snapshot.render().replace('\n', "\r\n"),
            _ => snapshot.render(),
        })
    })
}
