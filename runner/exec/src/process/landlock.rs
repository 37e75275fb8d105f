//! Linux: confines the calling thread, and so its children, to the paths of a sandbox.

use std::io;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::sandbox::{Access, Sandbox};

/// An older kernel enforces those of these rights that it knows.
const RIGHTS: ABI = ABI::V10;

/// Cannot be undone. An error if the kernel has no Landlock.
pub(super) fn restrict_this_thread(sandbox: &Sandbox) -> io::Result<()> {
    let handled = Ruleset::default().handle_access(AccessFs::from_all(RIGHTS));
    let mut handled = handled.and_then(|ruleset| ruleset.scope(Scope::from_all(RIGHTS)));
    if !sandbox.network {
        handled = handled.and_then(|ruleset| ruleset.handle_access(AccessNet::from_all(RIGHTS)));
    }
    let mut ruleset = handled.and_then(Ruleset::create).map_err(io::Error::other)?;
    for (path, access) in &sandbox.rules {
        let file = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::LOOP) => continue,
            opened => opened?,
        };
        let mut rights = rights(*access);
        if FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode) != FileType::Directory {
            rights &= AccessFs::from_file(RIGHTS);
        }
        ruleset = ruleset.add_rule(PathBeneath::new(file, rights)).map_err(io::Error::other)?;
    }
    match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
        RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
        RulesetStatus::NotEnforced => Err(io::Error::new(io::ErrorKind::Unsupported, "the kernel has no Landlock")),
    }
}

fn rights(access: Access) -> BitFlags<AccessFs> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    match access {
        Access::Read => read,
        Access::Execute => read | AccessFs::Execute,
        // Root could make a device for the disk, and read any file through that.
        Access::Write => read | (AccessFs::from_write(RIGHTS) & !(AccessFs::MakeBlock | AccessFs::MakeChar)),
    }
}
