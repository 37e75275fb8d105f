//! Finds the files that a program needs in order to start: itself, its loader and its libraries.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use elf::ElfStream;
use elf::endian::AnyEndian;
use parking_lot::Mutex;
use regex::regex;
use tfcorner_hcl::disk::Stamp;

use super::system_paths;
use crate::context::Cancellation;
use crate::process::{self, Access, Limits, Restrictions, Sandbox};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Whether the program is a script, whose needs cannot be known.
pub fn is_script(program: &Path) -> bool {
    starts_with(program, b"#!")
}

/// A sandbox in which `program` can start, and no more. The answer is remembered.
pub fn sandbox_for(program: &Path) -> io::Result<Sandbox> {
    static KNOWN: Mutex<BTreeMap<Stamp, Sandbox>> = Mutex::new(BTreeMap::new());
    let (stamp, mut known) = (Stamp::of_target(program)?, KNOWN.lock());
    if let Some(sandbox) = known.get(&stamp) {
        return Ok(sandbox.clone());
    }
    let mut sandbox = Sandbox::default();
    sandbox.allow(Access::Execute, [program]);
    sandbox.allow(Access::Write, ["/dev/null"]);
    sandbox.allow(Access::Read, [system_paths::TIME_ZONES]);
    if let Some(loader) = loader(File::open(program)?) {
        sandbox.allow(Access::Execute, [&loader]);
        sandbox.allow(Access::Read, ["/etc/ld.so.cache"]);
        sandbox.allow(Access::Read, libraries(program, &loader, &sandbox)?);
    }
    known.insert(stamp, sandbox.clone());
    Ok(sandbox)
}

/// The program that links this one as it starts, if it is an ELF file that has one.
fn loader(program: File) -> Option<PathBuf> {
    let elf = ElfStream::<AnyEndian, _>::open_stream(&program).ok()?;
    let segment = elf.segments().iter().find(|segment| segment.p_type == elf::abi::PT_INTERP)?;
    let mut name = vec![0; usize::try_from(segment.p_filesz.min(4096)).ok()?];
    program.read_exact_at(&mut name, segment.p_offset).ok()?;
    Some(PathBuf::from(OsStr::from_bytes(name.split(|byte| *byte == 0).next()?))).filter(|path| is_elf(path))
}

/// Asks the loader, as `ldd` does. The program chooses its loader, so that is confined too, and may name only libraries.
fn libraries(program: &Path, loader: &Path, without_libraries: &Sandbox) -> io::Result<Vec<PathBuf>> {
    let mut sandbox = without_libraries.clone();
    sandbox.allow(Access::Read, system_paths::host_files());
    // An answer that was cut short must not be remembered.
    let never = Cancellation::default();
    let restrictions = Restrictions { sandbox: Some(&sandbox), memory: None };
    let limits = Limits { restrictions, ..Limits::new(TIMEOUT, &never) };
    let listed =
        process::run(Command::new(loader).arg("--list").arg(program.canonicalize()?).env_clear(), &[], &limits)?;
    let paths = regex!(r"(?m) => (/.*) \(0x[0-9a-f]+\)$").captures_iter(&listed.stdout);
    Ok(paths.map(|found| PathBuf::from(&found[1])).filter(|path| is_elf(path)).collect())
}

fn is_elf(path: &Path) -> bool {
    path.is_file() && starts_with(path, &elf::abi::ELFMAGIC)
}

fn starts_with<const N: usize>(path: &Path, magic: &[u8; N]) -> bool {
    let mut start = [0; N];
    File::open(path).and_then(|file| file.read_exact_at(&mut start, 0)).is_ok() && start == *magic
}
