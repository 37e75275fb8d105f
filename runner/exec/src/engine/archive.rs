//! Takes a binary out of a release's archive. No path in an archive is ever written to, but one that leads outside shows
//! that the archive is not a release.

use std::fmt::Display;
use std::io::{Cursor, Read};

/// The binaries have about 100 MB.
const SIZE_LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Zip,
    TarGz,
}

impl Format {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::TarGz => "tar.gz",
        }
    }

    /// The file `name` at the top of `archive`.
    pub(super) fn unpack(self, archive: &[u8], name: &str) -> Result<Vec<u8>, String> {
        let found = match self {
            Self::Zip => from_zip(archive, name),
            Self::TarGz => from_tar_gz(archive, name),
        };
        found?.ok_or_else(|| format!("the archive holds no `{name}`"))
    }
}

fn from_zip(archive: &[u8], name: &str) -> Result<Option<Vec<u8>>, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).map_err(damaged)?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        confirm_inside(entry.name_raw(), entry.is_symlink())?;
    }
    archive.by_name(name).ok().map(|entry| contents(entry, name)).transpose()
}

fn from_tar_gz(archive: &[u8], name: &str) -> Result<Option<Vec<u8>>, String> {
    // Entries that are passed over are unpacked too, so there is a limit on the whole.
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(archive).take(2 * SIZE_LIMIT));
    let mut found = None;
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let (path, kind) = (entry.path_bytes().into_owned(), entry.header().entry_type());
        confirm_inside(&path, kind.is_symlink() || kind.is_hard_link())?;
        if kind.is_file() && path.strip_prefix(b"./").unwrap_or(&path) == name.as_bytes() {
            found = Some(contents(entry, name)?);
        }
    }
    Ok(found)
}

fn confirm_inside(path: &[u8], is_link: bool) -> Result<(), String> {
    let path = String::from_utf8_lossy(path);
    if is_link || path.starts_with(['/', '\\']) || path.split(['/', '\\']).any(|part| part == "..") {
        return Err(format!("the path {path:?} escapes from the archive"));
    }
    Ok(())
}

fn contents(entry: impl Read, name: &str) -> Result<Vec<u8>, String> {
    let mut binary = Vec::new();
    entry.take(SIZE_LIMIT).read_to_end(&mut binary).map_err(damaged)?;
    if binary.len() as u64 == SIZE_LIMIT {
        return Err(format!("`{name}` unpacks to 1 GiB or more"));
    }
    Ok(binary)
}

fn damaged(error: impl Display) -> String {
    format!("the archive is damaged ({error})")
}
