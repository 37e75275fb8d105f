//! Lists the versions of a published provider, in the places from which an engine would install it. No engine has a
//! command for that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use semver::Version;
use serde_json::Value as Json;
use tfcorner_hcl::disk::read_text;
use tfcorner_hcl::syntax::{Block, parse_file};
use tfcorner_model::engine::Product;
use tfcorner_model::providers::ProviderAddress;
use tfcorner_proto::value::Value;

use super::install::{cache_dir, in_full};
use crate::context::Context;
use crate::engine::{Client, platform};
use crate::halt::Halt;

/// What a search for versions has found.
#[derive(Debug, Default)]
pub struct Versions {
    /// In tfcorner's cache, in the mirrors of the user's CLI configuration, or in the registry.
    pub found: BTreeSet<Version>,
    /// Why some of those could not be asked.
    pub troubles: Vec<String>,
}

/// The versions of the provider that is written as `source`, as `product` would find them.
pub fn published_versions(source: &str, product: Product, context: &Context) -> Result<Versions, Halt> {
    let address: ProviderAddress = source.parse().map_err(Halt::scenario)?;
    let source = in_full(&address, source, product);
    let mut versions = Versions { found: in_directory(&cache_dir(&source, context)?), troubles: Vec::new() };
    let client = Client::new(context);
    let get = |url: &str| -> Result<Json, String> {
        let bytes = client.document(url).map_err(|error| error.to_string())?;
        bytes.map_or(Ok(Json::Null), |bytes| serde_json::from_slice(&bytes).map_err(|error| error.to_string()))
    };
    let settings = cli_configuration(product);
    let methods: Vec<_> = settings.iter().flat_map(|it| it.children("provider_installation")).collect();
    let mut answers = Vec::new();
    if methods.is_empty() {
        let implied = env::home_dir().unwrap_or_default().join(".terraform.d/plugins");
        answers.extend([Ok(in_directory(&implied.join(&source))), in_registry(&source, &get)]);
    }
    for method in methods.iter().flat_map(|it| &it.blocks).filter(|method| applies(method, &source)) {
        let setting = |name| method.value(name).and_then(Value::as_str).unwrap_or_default();
        answers.push(match method.kind.as_str() {
            "filesystem_mirror" => Ok(in_directory(&Path::new(setting("path")).join(&source))),
            "network_mirror" => in_network_mirror(setting("url"), &source, &get),
            "direct" => in_registry(&source, &get),
            other => Err(format!("the versions in a `{other}` cannot be listed")),
        });
    }
    for answer in answers {
        match answer {
            Ok(found) => versions.found.extend(found),
            Err(why) => versions.troubles.push(why),
        }
    }
    if context.cancellation.is_cancelled() { Err(Halt::Interrupted) } else { Ok(versions) }
}

fn cli_configuration(product: Product) -> Option<Block> {
    let names: &[_] = if product == Product::Tofu { &[".tofurc", ".terraformrc"] } else { &[".terraformrc"] };
    let named = env::var_os("TF_CLI_CONFIG_FILE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let path =
        named.or_else(|| names.iter().filter_map(|name| Some(env::home_dir()?.join(name))).find(|it| it.exists()));
    Some(parse_file("cli.tf", &read_text(&path?).ok()?)?.root)
}

/// Whether the `include` and `exclude` of an installation method let it serve this provider.
fn applies(method: &Block, source: &str) -> bool {
    let fits = |pattern: &str| pattern.rsplit('/').zip(source.rsplit('/')).all(|(it, name)| it == "*" || it == name);
    let lists = |key| Some(method.value(key)?.members().filter_map(Value::as_str).any(fits));
    lists("include").unwrap_or(true) && !lists("exclude").unwrap_or(false)
}

/// A mirror has a directory for each version, or an archive for each version and platform.
fn in_directory(dir: &Path) -> BTreeSet<Version> {
    let archive = format!("_{}.zip", platform());
    let version =
        |name: String| name.strip_suffix(&archive).map_or(Some(&*name), |it| it.rsplit('_').next())?.parse().ok();
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| version(entry.file_name().into_string().ok()?)).collect()
}

type Get<'a> = &'a dyn Fn(&str) -> Result<Json, String>;

fn in_network_mirror(url: &str, source: &str, get: Get) -> Result<BTreeSet<Version>, String> {
    let index = get(&format!("{}/{source}/index.json", url.trim_end_matches('/')))?;
    Ok(index["versions"].as_object().into_iter().flatten().filter_map(|(version, _)| version.parse().ok()).collect())
}

fn in_registry(source: &str, get: Get) -> Result<BTreeSet<Version>, String> {
    let (host, provider) = source.split_once('/').unwrap_or_default();
    let services = get(&format!("https://{host}/.well-known/terraform.json"))?;
    let base = services["providers.v1"].as_str().ok_or(format!("`{host}` is no registry of providers"))?;
    let base = if base.contains("://") { base.to_owned() } else { format!("https://{host}{base}") };
    let list = get(&format!("{}/{provider}/versions", base.trim_end_matches('/')))?;
    Ok(list["versions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|it| it["version"].as_str()?.parse().ok())
        .collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SOURCE: &str = "example.com/acme/box";

    fn spelt(versions: BTreeSet<Version>) -> Vec<String> {
        versions.iter().map(Version::to_string).collect()
    }

    #[test]
    fn a_registry_and_a_network_mirror_are_asked_as_their_protocols_say() {
        let get = |url: &str| match url.strip_prefix("https://example.com/").unwrap() {
            ".well-known/terraform.json" => Ok(json!({ "providers.v1": "/v1/providers/" })),
            "v1/providers/acme/box/versions" => {
                Ok(json!({ "versions": [{ "version": "1.10.0" }, { "version": "1.2.0" }] }))
            }
            "mirror/example.com/acme/box/index.json" => Ok(json!({ "versions": { "2.0.0": {} } })),
            other => Err(other.to_owned()),
        };
        assert_eq!(spelt(in_registry(SOURCE, &get).unwrap()), ["1.2.0", "1.10.0"]);
        assert_eq!(spelt(in_network_mirror("https://example.com/mirror/", SOURCE, &get).unwrap()), ["2.0.0"]);
    }

    #[test]
    fn a_directory_has_unpacked_and_packed_versions() {
        let dir = tempfile::tempdir().unwrap();
        let packed = format!("terraform-provider-box_1.1.0_{}.zip", platform());
        for name in ["1.0.0", &packed, "terraform-provider-box_1.2.0_plan9_386.zip", "index.json"] {
            fs::write(dir.path().join(name), "").unwrap();
        }
        assert_eq!(spelt(in_directory(dir.path())), ["1.0.0", "1.1.0"]);
    }

    #[test]
    fn a_method_serves_what_it_includes_and_does_not_exclude() {
        let text =
            "a {}\nb { include = [\"acme/*\"] }\nc { include = [\"other/*\"] }\nd { exclude = [\"example.com/*/*\"] }";
        let methods = parse_file("cli.tf", text).unwrap().root.blocks;
        assert_eq!(Vec::from_iter(methods.iter().map(|it| applies(it, SOURCE))), [true, true, false, false]);
    }
}
