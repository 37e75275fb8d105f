//! Version constraints such as `>= 1.7, < 1.10`.
//!
//! `semver::VersionReq` will not do: it rejects `~>` and `!=`, and reads `1.5.0` as `^1.5.0`.

use std::str::FromStr;

use semver::Version;

use super::parse_error::ParseError;

/// Comparisons that must all hold. A pre-release counts as the release that it leads to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraint(Vec<Comparison>);

/// A version of one to three parts stands for every version that starts with those parts.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Comparison {
    operator: Operator,
    parts: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `~>`: only the last part that is written may grow.
    Pessimistic,
}

const OPERATORS: [(&str, Operator); 9] = [
    ("", Operator::Equal),
    ("=", Operator::Equal),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::AtMost),
    (">", Operator::Greater),
    (">=", Operator::AtLeast),
    ("~>", Operator::Pessimistic),
];

impl Constraint {
    /// Whether every comparison holds for `version`.
    pub fn fits(&self, version: &Version) -> bool {
        let version = [version.major, version.minor, version.patch];
        self.0.iter().all(|comparison| comparison.holds(version))
    }

    /// Whether this is a single version with parts left out, such as `1.11` or `1`.
    pub(super) fn names_one_series(&self) -> bool {
        matches!(self.0.as_slice(), [only] if only.operator == Operator::Equal)
    }

    /// A version that fits, if any does: then so does one at the edge of a comparison.
    pub fn example(&self) -> Option<Version> {
        self.edges().chain([Version::new(0, 0, 0)]).find(|version| self.fits(version))
    }

    /// The versions at which a comparison can change its answer.
    pub(super) fn edges(&self) -> impl Iterator<Item = Version> {
        let padded = |parts: &[u64], step: u64| {
            let mut version = [0; 3];
            version[..parts.len()].copy_from_slice(parts);
            version[parts.len() - 1] = version[parts.len() - 1].saturating_add(step);
            Version::new(version[0], version[1], version[2])
        };
        self.0.iter().flat_map(move |Comparison { parts, .. }| {
            [padded(parts, 0), padded(parts, 1), padded(&parts[..(parts.len() - 1).max(1)], 1)]
        })
    }

    /// Reads a provider's version as Terraform does: parts that are left out are zero, so `3.5` is `3.5.0` alone.
    pub fn of_provider(text: &str) -> Result<Self, ParseError> {
        let comparisons = text.split(',').map(|part| part.trim().parse());
        let mut comparisons: Vec<Comparison> = comparisons.collect::<Result<_, _>>()?;
        for comparison in comparisons.iter_mut().filter(|it| it.operator != Operator::Pessimistic) {
            comparison.parts.resize(3, 0);
        }
        Self(comparisons).possible(text)
    }

    fn possible(self, text: &str) -> Result<Self, ParseError> {
        if self.example().is_none() {
            return Err(ParseError::new(format!("no version can fit `{}`: a comma means \"and\"", text.trim())));
        }
        Ok(self)
    }
}

impl Comparison {
    fn holds(&self, version: [u64; 3]) -> bool {
        let written = self.parts.as_slice();
        let order = version[..written.len()].cmp(written);
        match self.operator {
            Operator::Equal => order.is_eq(),
            Operator::NotEqual => order.is_ne(),
            Operator::Less => order.is_lt(),
            Operator::AtMost => order.is_le(),
            Operator::Greater => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
            Operator::Pessimistic => order.is_ge() && version.starts_with(&written[..(written.len() - 1).max(1)]),
        }
    }
}

impl FromStr for Constraint {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let comparisons = text.split(',').map(|part| part.trim().parse());
        Constraint(comparisons.collect::<Result<_, _>>()?).possible(text)
    }
}

impl FromStr for Comparison {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let version = text.trim_start_matches(['<', '>', '=', '!', '~', '^']);
        let symbol = &text[..text.len() - version.len()];
        let Some(&(_, operator)) = OPERATORS.iter().find(|(known, _)| *known == symbol) else {
            return Err(ParseError::new(format!(
                "unknown operator `{symbol}`; use `=`, `!=`, `<`, `<=`, `>`, `>=` or `~>`"
            )));
        };
        let version = version.trim_start();
        let parts: Option<Vec<u64>> = (version.strip_prefix('v').unwrap_or(version).split('.'))
            .map(|part| if part.starts_with('+') { None } else { part.parse().ok() })
            .collect();
        let problem = match parts {
            Some(parts) if parts.len() <= 3 => return Ok(Comparison { operator, parts }),
            _ if version.is_empty() => "a version is missing, as in `>= 1.7`".to_owned(),
            _ if Version::parse(version).is_ok() => {
                format!("leave the suffix off `{version}`: a pre-release counts as the release it leads to")
            }
            _ => format!(
                "`{version}` is not a version like `1.9` or `1.9.8`; \
                 separate comparisons with a comma, as in `>= 1.7, < 1.10`"
            ),
        };
        Err(ParseError::new(problem))
    }
}
