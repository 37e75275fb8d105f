//! The publishers' own releases, from their sites or from a mirror of them.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tfcorner_model::engine::{Product, Release};

use super::error::Error;
use super::http::{Client, without_credentials};
use super::source::Source;
use super::verify;
use crate::context::Context;

/// The key that must have signed a product's releases. It is fetched each time and accepted by
/// its fingerprint, so a publisher can extend it or add a subkey without a release of ours.
#[derive(Clone, Debug)]
pub struct Signer {
    /// The only key that is trusted.
    pub fingerprint: String,
    /// Where the key is published.
    pub key_url: String,
}

/// Where and under which names a product is published.
struct Site {
    index: &'static str,
    downloads: &'static str,
    tag_prefix: &'static str,
    /// OpenTofu's `.sig` is a cosign signature, not an OpenPGP one.
    signature_suffix: &'static str,
    key: &'static str,
    fingerprint: &'static str,
}

fn site(product: Product) -> Site {
    match product {
        Product::Terraform => Site {
            index: "https://releases.hashicorp.com/terraform/index.json",
            downloads: "https://releases.hashicorp.com/terraform",
            tag_prefix: "",
            signature_suffix: "72D7468F.sig",
            key: "https://www.hashicorp.com/.well-known/pgp-key.txt",
            fingerprint: "C874011F0AB405110D02105534365D9472D7468F",
        },
        Product::Tofu => Site {
            index: "https://get.opentofu.org/tofu/api.json",
            downloads: "https://github.com/opentofu/opentofu/releases/download",
            tag_prefix: "v",
            signature_suffix: "gpgsig",
            key: "https://get.opentofu.org/opentofu.asc",
            fingerprint: "E3E6E43D84CB852EADB0051D0C0AF313E5FD9F80",
        },
    }
}

#[derive(Deserialize)]
struct TerraformIndex {
    versions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct TofuIndex {
    versions: Vec<TofuVersion>,
}

#[derive(Deserialize)]
struct TofuVersion {
    id: String,
}

pub(super) struct Official {
    mirror: Option<String>,
    client: OnceLock<Client>,
    context: Context,
    /// Replaces the pinned keys. Only a program that uses this library can set it.
    pub(super) signer: Option<Signer>,
}

impl Official {
    /// It is made only when the cache cannot answer.
    fn client(&self) -> &Client {
        self.client.get_or_init(|| Client::new(&self.context))
    }

    pub(super) fn new(mirror: Option<&str>, context: &Context) -> Result<Official, Error> {
        let mirror = mirror.filter(|url| !url.is_empty());
        if let Some(url) = mirror
            && !(url.starts_with("https://") || url.starts_with("http://"))
        {
            return Err(Error::Usage(format!(
                "the mirror `{}` must be a URL that starts with `https://` or `http://`",
                without_credentials(url)
            )));
        }
        Ok(Official {
            mirror: mirror.map(|url| url.trim_end_matches('/').to_owned()),
            client: OnceLock::new(),
            context: context.clone(),
            signer: None,
        })
    }

    /// A mirror keeps all the files of a product in one directory, under their usual names.
    fn mirrored(&self, product: Product, url: &str) -> Option<String> {
        let name = url.rsplit('/').next()?;
        Some(format!("{}/{product}/{name}", self.mirror.as_ref()?))
    }

    /// Every published version, as the index spells it.
    pub(super) fn versions(&self, product: Product) -> Result<Vec<String>, Error> {
        let index = site(product).index;
        let url = (self.mirrored(product, index)).unwrap_or_else(|| index.to_owned());
        let body = required(&url, self.client().document(&url))?;
        match product {
            Product::Terraform => {
                serde_json::from_slice(&body).map(|index: TerraformIndex| index.versions.into_keys().collect())
            }
            Product::Tofu => {
                serde_json::from_slice(&body).map(|index: TofuIndex| index.versions.into_iter().map(|v| v.id).collect())
            }
        }
        .map_err(|error| Error::Download {
            url: without_credentials(&url),
            reason: format!("it is not an index of releases ({error})"),
        })
    }

    /// Downloads and verifies a release, writes it to `binary`, and says where it came from.
    pub(super) fn obtain(&self, release: &Release, binary: &Path) -> Result<String, Error> {
        let Release { product, version } = release;
        let site = site(*product);
        let base = match &self.mirror {
            Some(mirror) => format!("{mirror}/{product}/{}{version}", site.tag_prefix),
            None => format!("{}/{}{version}", site.downloads, site.tag_prefix),
        };
        let absent = || Error::NoSuchRelease { wanted: release.to_string(), from: Source::Official.to_string() };
        let refused = |reason| Error::Refused { release: release.clone(), reason };

        let sums_url = format!("{base}/{product}_{version}_SHA256SUMS");
        let sums = self.client().document(&sums_url)?.ok_or_else(absent)?;
        let signature_url = format!("{sums_url}.{}", site.signature_suffix);
        let signature = settled(self.client().document(&signature_url))?.ok_or_else(|| {
            let url = without_credentials(&signature_url);
            refused(format!("there is no signature at {url}"))
        })?;
        let signer = self
            .signer
            .clone()
            .unwrap_or_else(|| Signer { fingerprint: site.fingerprint.to_owned(), key_url: site.key.to_owned() });
        let key = settled(self.key(*product, &signer))?;
        verify::signature(&key, &signer.fingerprint, &signature, &sums).map_err(refused)?;

        let name = format!("{product}_{version}_{}.zip", platform());
        let digest = verify::listed_digest(&sums, &name).ok_or_else(absent)?;
        let url = format!("{base}/{name}");
        let archive = required(&url, settled(self.client().archive(&url)))?;
        verify::checksum(&archive, &digest).map_err(refused)?;
        let bytes = verify::unpack(&archive, product.name()).map_err(refused)?;
        fs::write(binary, bytes)
            .and_then(|()| fs::set_permissions(binary, Permissions::from_mode(0o755)))
            .map_err(Error::cache(binary))?;
        Ok(format!("official: {}", without_credentials(&url)))
    }

    /// A mirror that proxies the download site has no key, which lives on another host.
    fn key(&self, product: Product, signer: &Signer) -> Result<Vec<u8>, Error> {
        if let Some(url) = self.mirrored(product, site(product).key)
            && let Some(key) = self.client().document(&url)?
        {
            return Ok(key);
        }
        required(&signer.key_url, self.client().document(&signer.key_url))
    }
}

fn required(url: &str, answer: Result<Option<Vec<u8>>, Error>) -> Result<Vec<u8>, Error> {
    answer?.ok_or_else(|| Error::Download {
        url: without_credentials(url),
        reason: "the server has no such file".to_owned(),
    })
}

/// Once the site has answered, a later failure must not count as "unreachable": that would let
/// whoever withholds a signature send us to another source.
fn settled<T>(answer: Result<T, Error>) -> Result<T, Error> {
    answer.map_err(|error| match error {
        Error::Unreachable { url, reason } => Error::Download { url, reason },
        other => other,
    })
}

/// This machine as Go names it, such as `linux_amd64`.
pub fn platform() -> String {
    let os = match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let arch = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "x86" => "386",
        other => other,
    };
    format!("{os}_{arch}")
}
