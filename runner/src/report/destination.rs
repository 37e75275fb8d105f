//! A file that the user has asked us to write. It never replaces a file of another kind.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tfcorner_hcl::disk;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;

use crate::exit::Fatal;

/// Every report but JSON says what it is within this many bytes.
const HEAD: u64 = 1024;

/// A file that the user has asked us to write.
#[derive(Clone, Copy)]
pub struct Destination<'a>(pub &'a Path);

#[derive(Clone, Copy)]
enum Kind {
    Report,
    Schema,
}

impl Destination<'_> {
    /// Fails if a report may not be written here. Creates the file's directory if need be, and tries writing in it.
    pub fn check(&self) -> io::Result<()> {
        if self.is_appended_to() {
            return Ok(());
        }
        let target = self.replaceable(Kind::Report)?;
        disk::draft(&target, &[], 0o600).map(drop).map_err(|error| self.blame(error))
    }

    /// The same for the reports of one command, no two of which may share a file.
    pub fn check_all(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
        let mut files = BTreeSet::new();
        for path in paths {
            let destination = Destination(path.as_ref());
            destination.check()?;
            if destination.file()?.is_some_and(|file| !files.insert(file)) {
                return Err(destination.blame(io::Error::other("two reports are given this one file")));
            }
        }
        Ok(())
    }

    /// Writes a report, whole or not at all.
    pub fn write(&self, text: &str) -> io::Result<()> {
        self.put(text, Kind::Report)
    }

    /// Writes a provider's schemas, whole or not at all.
    pub fn write_schema(&self, text: &str) -> io::Result<()> {
        self.put(text, Kind::Schema)
    }

    /// The file that would be replaced; `None` if what is written is added at the end.
    fn file(&self) -> io::Result<Option<PathBuf>> {
        if self.is_appended_to() { Ok(None) } else { self.target().map(Some) }
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write `{}`: {error}", self.0.display()))
    }

    fn put(&self, text: &str, kind: Kind) -> io::Result<()> {
        let written = if self.is_appended_to() {
            let gap =
                if self.is_step_summary() && self.0.metadata().is_ok_and(|file| file.len() > 0) { "\n" } else { "" };
            let stream = File::options().append(true).create(true).open(self.0);
            stream.and_then(|mut stream| stream.write_all(format!("{gap}{text}").as_bytes()))
        } else {
            disk::replace(&self.replaceable(kind)?, text.as_bytes())
        };
        written.map_err(|error| self.blame(error))
    }

    /// A pipe or a device is written to, never replaced. `/dev/stdout` is one even if it leads to a file.
    fn is_appended_to(&self) -> bool {
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| self.0.starts_with(start))
            || fs::metadata(self.0).is_ok_and(|file| !file.is_file() && !file.is_dir())
            || self.is_step_summary()
    }

    /// Other commands of a GitHub Actions step write there too.
    fn is_step_summary(&self) -> bool {
        let target = |path: &Path| Destination(path).target().ok();
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY").and_then(|summary| target(summary.as_ref()));
        summary.is_some() && summary == target(self.0)
    }

    /// A link is followed, so that it stays a link.
    fn target(&self) -> io::Result<PathBuf> {
        if self.0.is_dir() || self.0.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(self.blame(io::ErrorKind::IsADirectory.into()));
        }
        fs::canonicalize(self.0).or_else(|_| std::path::absolute(self.0))
    }

    /// The target, if nothing is there but an empty file or one of this kind.
    fn replaceable(&self, kind: Kind) -> io::Result<PathBuf> {
        let target = self.target()?;
        if !target.exists() || kind.is_in(&target).map_err(|error| self.blame(error))? {
            return Ok(target);
        }
        let (what, path) = (kind.description(), self.0.display());
        let message =
            format!("`{path}` is not {what}, so it was not written over; name another file, or remove it first");
        Err(io::Error::other(Fatal::usage(message)))
    }
}

/// What the JSON of every command has. An engine's own JSON has a string for its version.
#[derive(Deserialize)]
struct JsonReport {
    #[serde(rename = "format_version")]
    _version: u32,
    cases: Option<IgnoredAny>,
    groups: Option<IgnoredAny>,
    verdict: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct SchemaFile {
    #[serde(rename = "provider_schemas")]
    _schemas: IgnoredAny,
}

impl Kind {
    fn description(self) -> &'static str {
        match self {
            Self::Report => "a report of tfcorner",
            Self::Schema => "a file of provider schemas",
        }
    }

    fn is_in(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD).read_to_end(&mut head)?;
        let is_whole = (head.len() as u64) < HEAD;
        let head = String::from_utf8_lossy(&head);
        let head = head.trim_start_matches('\u{feff}').trim_start();
        if head.is_empty() && is_whole {
            // An empty `scenario.hcl` or `.tf` file still means something.
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Ok(name != FILE_NAME && Role::of(&name).is_none());
        }
        match self {
            Self::Schema => Ok(parsed::<SchemaFile>(path)?.is_some()),
            Self::Report if head.starts_with('{') => {
                Ok(parsed::<JsonReport>(path)?
                    .is_some_and(|json| json.cases.or(json.groups).or(json.verdict).is_some()))
            }
            Self::Report => Ok(["## tfcorner: ", "### tfcorner: "].iter().any(|title| head.starts_with(title))
                || (head.starts_with("# ") && head.contains("Written by `tfcorner report --bugs`"))
                || (head.starts_with("<?xml") && head.contains("<testsuites name=\"tfcorner\""))
                || (head.starts_with("<!DOCTYPE html>") && head.contains("<title>tfcorner: "))),
        }
    }
}

fn parsed<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        file.consume(3);
    }
    Ok(serde_json::from_reader(file).ok())
}
