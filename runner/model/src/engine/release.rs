//! The two products, and a release of one of them, written `terraform@1.9.8`.

use std::fmt;
use std::str::FromStr;

use semver::Version;
use serde::{Deserialize, Serialize};

use super::parse_error::ParseError;

/// Which CLI an engine is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Product {
    /// HashiCorp's Terraform.
    Terraform,
    /// OpenTofu.
    Tofu,
}

impl Product {
    /// Its first release that can be driven.
    pub fn oldest(self) -> Version {
        match self {
            Product::Terraform => Version::new(1, 0, 0),
            Product::Tofu => Version::new(1, 6, 0),
        }
    }

    /// Both, in the order in which reports show them.
    pub const ALL: [Product; 2] = [Product::Terraform, Product::Tofu];

    /// The name of the binary, which is also the name in selectors and `-e`.
    pub fn name(self) -> &'static str {
        match self {
            Product::Terraform => "terraform",
            Product::Tofu => "tofu",
        }
    }

    /// The name by which the product calls itself.
    pub fn title(self) -> &'static str {
        match self {
            Product::Terraform => "Terraform",
            Product::Tofu => "OpenTofu",
        }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Product {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Some(product) = Product::ALL.into_iter().find(|p| p.name() == text) {
            return Ok(product);
        }
        let meant = match text.to_lowercase().as_str() {
            "opentofu" => Some("tofu"),
            "tf" => Some("terraform"),
            lower => crate::suggest::nearest(lower, Product::ALL.map(Product::name)),
        };
        Err(ParseError::new(match meant {
            Some(name) => format!("unknown product `{text}`; did you mean `{name}`?"),
            None => format!("unknown product `{text}`; write `terraform` or `tofu`"),
        }))
    }
}

/// One version of one product.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Release {
    /// Which CLI.
    pub product: Product,
    /// Build metadata tells apart two binaries that claim one version.
    pub version: Version,
}

impl Release {
    /// What runs when no engine is named and none is on PATH.
    pub const PINNED: Release = Release { product: Product::Terraform, version: Version::new(1, 15, 5) };

    /// Whether this release can be driven. The JSON stream arrived late in 0.15, and
    /// Terraform's compatibility promises cover it from 1.0.
    pub fn is_supported(&self) -> bool {
        self.version.major >= 1
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}@{}", self.product, self.version))
    }
}

impl FromStr for Release {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let invalid = || ParseError::new(format!("`{text}` is not a release like `tofu@1.11.5`"));
        let (product, version) = text.split_once('@').ok_or_else(invalid)?;
        Ok(Release { product: product.parse()?, version: version.parse().map_err(|_| invalid())? })
    }
}

impl From<Release> for String {
    fn from(release: Release) -> String {
        release.to_string()
    }
}

impl TryFrom<String> for Release {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        text.parse()
    }
}
