//! Points the calls of a module that would be downloaded at a directory of the user's.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::syntax::{Block, SyntaxTree, parse_file, spliced};
use tfcorner_model::problem::Problem;
use tfcorner_model::providers::DEFAULT_HOSTS;
use tfcorner_model::role::Role;
use tfcorner_model::tree::{self, File, Tree};
use tfcorner_proto::value::Value;

/// The directory of a scenario's copy that holds these modules.
const COPIES: &str = "tfcorner_modules";

#[derive(Clone, Debug)]
pub struct LocalModule {
    /// A `source`, with no subdirectory and no query.
    pub package: String,
    /// Absolute, with no links.
    pub dir: PathBuf,
}

impl FromStr for LocalModule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (source, dir) = text.rsplit_once('=').ok_or("write it as in `terraform-aws-modules/vpc/aws=../vpc`")?;
        let (package, subdirectory) = split_source(source);
        if package.is_empty() || package.starts_with('.') || !subdirectory.is_empty() {
            return Err("name the whole of a module that is downloaded, with no `//` and subdirectory".to_owned());
        }
        match std::fs::canonicalize(dir) {
            Ok(dir) if dir.is_dir() => Ok(Self { package, dir }),
            _ => Err(format!("there is no directory `{dir}`")),
        }
    }
}

/// The package that a source names, spelt in one way, and the subdirectory in it.
fn split_source(source: &str) -> (String, &str) {
    let source = source.split('?').next().unwrap_or(source);
    let after_scheme = source.find("://").map_or(0, |at| at + "://".len());
    let (package, subdirectory) = match source[after_scheme..].find("//") {
        Some(at) => (&source[..after_scheme + at], &source[after_scheme + at + "//".len()..]),
        None => (source, ""),
    };
    let without_host = DEFAULT_HOSTS.iter().find_map(|host| package.strip_prefix(host)?.strip_prefix('/'));
    (without_host.unwrap_or(package).to_lowercase(), subdirectory)
}

/// Copies into the draft those of `modules` that it calls, directly or not, and makes each call a local one.
pub(super) fn put_in(draft: &mut Draft, modules: &[LocalModule]) -> Result<(), Problem> {
    if modules.is_empty() {
        return Ok(());
    }
    let own_dir = draft.place.dir.canonicalize().unwrap_or_default();
    // A repository's examples often call the repository itself, by its address in a registry.
    let home = |index: usize| match modules[index].dir.strip_prefix(&own_dir) {
        Ok(inside) => inside.to_string_lossy().into_owned(),
        Err(_) => format!("{COPIES}/{}", index + 1),
    };
    let (mut open, mut copied): (Vec<_>, _) = (draft.tree.files.keys().cloned().collect(), BTreeSet::new());
    while let Some(path) = open.pop() {
        if !matches!(Role::of(&path), Some(Role::Module | Role::TofuModule)) {
            continue;
        }
        let Some(syntax) = draft.tree.files[&path].text().and_then(|text| parse_file(&path, &text)) else { continue };
        let mut edits = Vec::new();
        for call in syntax.root.children("module") {
            let Some(source) = call.attributes.get("source") else { continue };
            let (package, subdirectory) = split_source(source.value.as_str().unwrap_or_default());
            let Some(index) = modules.iter().position(|module| module.package == package) else { continue };
            if !modules[index].dir.starts_with(&own_dir) && copied.insert(index) {
                open.extend(copy(&modules[index], &home(index), &mut draft.tree)?);
            }
            let way = tree::relative(tree::parent(&path), &tree::join(&home(index), subdirectory));
            edits.push((source.at.range.clone(), Value::from(format!("./{way}")).to_string()));
            edits.extend(without_version(&syntax, call));
        }
        if let (Some(file), false) = (draft.tree.files.get_mut(&path), edits.is_empty()) {
            let text = spliced(&syntax.source.text, edits.iter().map(|(range, with)| (range.clone(), with.as_str())));
            *file = File { mode: file.mode, ..File::new(text) };
        }
    }
    Ok(())
}

/// The edit that takes `version` out of a call, since a local module has none. Every line stays where it was.
fn without_version(syntax: &SyntaxTree, call: &Block) -> Option<(Range<usize>, String)> {
    let (value, text) = (&call.attributes.get("version")?.at.range, &syntax.source.text);
    let key = text[..value.start].rfind("version")?;
    Some(match syntax.source.name.ends_with(".json") {
        // This key marks a comment.
        true => (key..key + "version".len(), "//".to_owned()),
        false => (key..value.end, "\n".repeat(text[key..value.end].matches('\n').count())),
    })
}

/// Adds a module's files below `home`, but for its own tests and examples, and returns their paths.
fn copy(module: &LocalModule, home: &str, tree: &mut Tree) -> Result<Vec<String>, Problem> {
    let read = tfcorner_hcl::directory::read(&module.dir, &module.dir.display().to_string())?;
    let is_needed = |path: &str| Role::of(path) != Some(Role::Test) && !path.starts_with("examples/");
    let links = read.links.iter().filter(|(link, _)| is_needed(link));
    tree.links.extend(links.map(|(link, target)| (tree::join(home, link), tree::join(home, target))));
    let files = read.files.into_iter().filter(|(path, _)| is_needed(path));
    let files: Vec<_> = files.map(|(path, file)| (tree::join(home, &path), file)).collect();
    let paths = files.iter().map(|(path, _)| path.clone()).collect();
    tree.files.extend(files);
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::split_source;

    #[test]
    fn a_source_is_parted_into_its_package_and_its_subdirectory() {
        for (source, package, subdirectory) in [
            ("registry.terraform.io/Acme/vpc/aws", "acme/vpc/aws", ""),
            ("acme/vpc/aws//modules/endpoints", "acme/vpc/aws", "modules/endpoints"),
            ("git::https://example.com/vpc.git//a/b?ref=v1", "git::https://example.com/vpc.git", "a/b"),
        ] {
            assert_eq!(split_source(source), (package.to_owned(), subdirectory));
        }
    }
}
