//! Selectors, with which a scenario names engines: `terraform >= 1.7, < 1.10 || tofu`.

use std::fmt;
use std::str::FromStr;

use super::constraint::Constraint;
use super::parse_error::ParseError;
use super::release::{Product, Release};

/// A set of releases: alternatives joined by `||`, each a product and its constraints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    text: String,
    alternatives: Vec<(Product, Constraint)>,
}

impl Selector {
    /// The releases at which [`Self::fits`] can change its answer.
    pub fn edges(&self) -> impl Iterator<Item = Release> {
        self.alternatives
            .iter()
            .flat_map(|(product, constraint)| constraint.edges().map(|version| Release { product: *product, version }))
    }

    /// A pre-release or development build counts as the release that it leads to.
    pub fn fits(&self, release: &Release) -> bool {
        self.alternatives
            .iter()
            .any(|(product, constraint)| *product == release.product && constraint.fits(&release.version))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Selector {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let alternatives = text.split("||").map(|part| alternative(part.trim()));
        Ok(Selector { text: text.to_owned(), alternatives: alternatives.collect::<Result<_, _>>()? })
    }
}

fn alternative(text: &str) -> Result<(Product, Constraint), ParseError> {
    let rest = text.trim_start_matches(char::is_alphabetic);
    let name = &text[..text.len() - rest.len()];
    if name.is_empty() {
        return Err(ParseError::new("each alternative starts with a product, as in `terraform >= 1.7 || tofu`"));
    }
    let product = name.parse()?;
    if rest.is_empty() {
        return Ok((product, Constraint::default()));
    }
    if Product::ALL.iter().any(|other| rest.contains(other.name())) {
        return Err(ParseError::new("join products with `||`, as in `terraform >= 1.7 || tofu`"));
    }
    Ok((product, rest.strip_prefix('@').unwrap_or(rest).parse()?))
}
