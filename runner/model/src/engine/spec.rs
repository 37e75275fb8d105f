//! The forms of `-e`, and which of the published releases each one means.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use semver::Version;

use super::constraint::Constraint;
use super::parse_error::ParseError;
use super::release::{Product, Release};

/// One value of `-e`: a path, a product on PATH, or `PRODUCT@VERSIONS`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    text: String,
    /// What the text means.
    pub kind: SpecKind,
}

/// The ways to name an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpecKind {
    /// A binary or a wrapper, by its path.
    File(PathBuf),
    /// Whichever release of the product is on `PATH`.
    OnPath(Product),
    /// One published release.
    Exact(Release),
    /// A choice among a product's published releases.
    Published(Product, Wanted),
}

/// A choice among the releases of one product.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// `latest`, `1.11`: the newest release that fits.
    Newest(Constraint),
    /// `prerelease`: the newest of all, be it an alpha, a beta or a release.
    Prerelease,
    /// `>=1.5`: the newest patch of each minor that fits.
    EachMinor(Constraint),
}

impl Spec {
    /// Whether this names a binary on this machine, and not a published release.
    pub fn is_local(&self) -> bool {
        matches!(self.kind, SpecKind::File(_) | SpecKind::OnPath(_))
    }

    /// The same spec, with a relative path taken from `dir`.
    pub fn relative_to(&self, dir: &Path) -> Spec {
        match &self.kind {
            SpecKind::File(path) => {
                Spec { text: dir.join(path).display().to_string(), kind: SpecKind::File(dir.join(path)) }
            }
            _ => self.clone(),
        }
    }
}

impl Wanted {
    /// Whether `version` may be chosen.
    pub fn admits(&self, version: &Version) -> bool {
        match self {
            Wanted::Prerelease => true,
            Wanted::Newest(constraint) | Wanted::EachMinor(constraint) => {
                version.pre.is_empty() && constraint.fits(version)
            }
        }
    }

    /// Of the admitted releases, oldest first, those that a run uses.
    pub fn pick(&self, admitted: &[Release]) -> Vec<Release> {
        let minor = |release: &Release| (release.version.major, release.version.minor);
        admitted
            .chunk_by(|a, b| !matches!(self, Wanted::EachMinor(_)) || minor(a) == minor(b))
            .filter_map(|series| series.last().cloned())
            .collect()
    }
}

impl From<Release> for Spec {
    fn from(release: Release) -> Spec {
        Spec { text: release.to_string(), kind: SpecKind::Exact(release) }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Spec {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let kind = if text.contains('/') {
            SpecKind::File(text.into())
        } else if let Some((product, versions)) = text.split_once('@') {
            published(product.trim().parse()?, versions.trim())?
        } else {
            SpecKind::OnPath(text.parse().map_err(|error| not_a_product(text, error))?)
        };
        Ok(Spec { text: text.to_owned(), kind })
    }
}

fn published(product: Product, versions: &str) -> Result<SpecKind, ParseError> {
    if let Ok(version) = Version::parse(versions.trim_start_matches(['=', 'v', ' '])) {
        return Ok(SpecKind::Exact(Release { product, version }));
    }
    let wanted = match versions {
        "latest" => Wanted::Newest(Constraint::default()),
        "prerelease" => Wanted::Prerelease,
        word if word.chars().all(char::is_alphabetic) => {
            return Err(ParseError::new(format!(
                "after `{product}@` write a version, a range such as `>=1.5`, \
                 `latest` or `prerelease`"
            )));
        }
        _ => match versions.parse::<Constraint>()? {
            series if series.names_one_series() => Wanted::Newest(series),
            range => Wanted::EachMinor(range),
        },
    };
    Ok(SpecKind::Published(product, wanted))
}

fn not_a_product(text: &str, error: ParseError) -> ParseError {
    if text.chars().all(char::is_alphabetic) && !Path::new(text).is_file() {
        return error;
    }
    ParseError::new(format!("`{text}` names no engine; write a release as `terraform@1.9.8`, or a file as `./{text}`"))
}
