//! Walks a configuration from its root through its modules, as one product would load it.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;

use super::trust::{self, Permission, Request};
use super::{Files, Outline, Role, names, tree};
use crate::engine::Product;
use crate::providers::Address;
use crate::syntax::outline::{Constant, Node};
use crate::syntax::{Problem, Problems, Span};

const MAX_MODULE_CALLS: usize = 10_000;

#[derive(Debug, Default)]
pub struct Survey {
    /// Whether this product finds any configuration in the root.
    pub loads_root: bool,
    pub modules: Vec<ModuleCall>,
    /// Only the engine can find some module, so `modules` is not all.
    pub needs_init: bool,
    pub types: BTreeSet<(Kind, String)>,
    /// The versions that `required_providers` asks for, in any module.
    pub constraints: BTreeMap<Address, BTreeSet<String>>,
    /// The root's variables; `None` if a file there cannot be parsed.
    pub variables: Option<BTreeMap<String, Variable>>,
    /// The defaults and `.tfvars` values of sensitive and ephemeral variables.
    pub secrets: Vec<Value>,
    /// All that needs a permission. Every provider is here, ours too.
    pub requests: Vec<Request>,
}

#[derive(Debug)]
pub struct ModuleCall {
    /// The names of the calls that lead here, joined by dots.
    pub key: String,
    /// As written.
    pub source: String,
    /// From the scenario's directory.
    pub dir: String,
}

#[derive(Debug, Default)]
pub struct Variable {
    /// Sensitive or ephemeral.
    pub secret: bool,
}

/// The attributes that a survey reads, by the kind of their block.
pub(super) fn is_wanted(kind: &str, name: &str) -> bool {
    matches!(
        (kind, name),
        ("" | "required_providers", _)
            | ("module" | "component" | "stack" | "removed", "source")
            | ("variable", "sensitive" | "ephemeral" | "default")
            | ("resource" | "data" | "ephemeral" | "list" | "action" | "import", "provider")
            | ("import", "to")
    )
}

impl Survey {
    pub(super) fn new(files: &Files, root: &str, product: Product) -> Result<Self, Problems> {
        let mut walk = Walk { files, product, survey: Self::default(), seen: BTreeSet::new(), trail: Vec::new() };
        walk.module(root, "")?;
        let has_tests = files.outlines.keys().any(|path| Role::of(path) == Some(Role::Test));
        let mut survey = walk.survey;
        survey.needs_init |= has_tests;
        if survey.needs_init {
            survey.requests.extend(requests_of_all(files)?);
        }
        Ok(survey)
    }

    /// All that the configuration asks of a provider's version, as one constraint; empty for nothing.
    pub fn constraint(&self, provider: &Address) -> String {
        Vec::from_iter(self.constraints.get(provider).into_iter().flatten().map(String::as_str)).join(", ")
    }

    pub fn providers(&self) -> BTreeSet<&Address> {
        let addresses = self.requests.iter().filter_map(|request| match &request.permission {
            Permission::Provider(address) => Some(address),
            _ => None,
        });
        addresses.collect()
    }
}

/// What any file asks for, but for providers: an engine can install none that the scenario does not name.
pub(super) fn requests_of_all(files: &Files) -> Result<Vec<Request>, Problems> {
    let mut requests = Vec::new();
    for (path, outline) in files.outlines.iter().filter(|(path, _)| Role::of(path) != Some(Role::Variables)) {
        let Some(file) = guarded(outline, &mut requests)? else { continue };
        let in_tests = file.children("run").flat_map(|run| run.children("module"));
        for source in file.children("module").chain(in_tests).filter_map(|call| call.attributes.get("source")) {
            // A test's modules are found from the root, which may be any directory above it.
            let from = if Role::of(path) == Some(Role::Test) { "" } else { tree::parent(path) };
            locate(from, source, &mut requests)?;
        }
    }
    Ok(requests)
}

/// The file's blocks, if it can be parsed, with its requests noted either way.
fn guarded<'a>(outline: &'a Outline, requests: &mut Vec<Request>) -> Result<Option<&'a Node>, Problem> {
    match &outline.node {
        Ok(file) => trust::requests(file, requests),
        Err(why) => requests.extend(trust::requests_of_unparsed(&outline.source, why)?),
    }
    Ok(outline.node.as_ref().ok())
}

/// The directory that a module's source names, if it is a local path.
fn locate(from: &str, source: &Constant, requests: &mut Vec<Request>) -> Result<Option<String>, Problem> {
    let path = source.value.as_str();
    if let Some(path) = path.filter(|path| ["./", "../", ".\\", "..\\"].iter().any(|start| path.starts_with(start))) {
        return tree::resolve(from, path).map(Some).ok_or_else(|| {
            (source.at.problem("this module is outside the scenario"))
                .help("a run reaches only the scenario's own directory; copy the module into it")
        });
    }
    if path.is_some() || source.value.is_unknown() {
        requests.push(Request::new(Permission::RemoteModules, &source.at));
    }
    Ok(None)
}

struct Walk<'a> {
    files: &'a Files,
    product: Product,
    survey: Survey,
    seen: BTreeSet<String>,
    /// The directories that lead to the one in hand.
    trail: Vec<String>,
}

impl Walk<'_> {
    fn module(&mut self, dir: &str, key: &str) -> Result<(), Problem> {
        let all = self.files;
        let here: Vec<_> = all.tree.under(dir).filter(|path| tree::parent(path) == dir).collect();
        let loaded = names::loaded(&here, self.product);
        let mut requests = Vec::new();
        let outlines = loaded.iter().filter_map(|path| all.outlines.get(*path));
        let parsed = outlines.map(|outline| guarded(outline, &mut requests)).collect::<Result<Vec<_>, _>>()?;
        let files: Vec<&Node> = parsed.iter().flatten().copied().collect();
        let whole = files.len() == parsed.len();

        let mut calls = BTreeMap::new();
        for (position, call) in files.iter().flat_map(|file| &file.blocks).enumerate() {
            if let Some(source) = call.attributes.get("source") {
                // An override comes later, and so wins. A stack has none, and its `removed` blocks have no names.
                let apart = (call.kind != "module").then_some(position);
                calls.insert((call.kind.as_str(), call.label(0), apart), (source, locate(dir, source, &mut requests)?));
            }
        }
        if self.seen.insert(dir.to_owned()) {
            // A file that cannot be parsed may be hiding modules, or the sources of providers.
            let is_stack = loaded.iter().any(|path| Role::of(path) == Some(Role::Stack));
            let calls_modules = is_stack || requests.iter().any(|r| r.permission == Permission::RemoteModules);
            self.survey.needs_init |= !whole && calls_modules;
            self.survey.requests.append(&mut requests);
            self.types_and_providers(&files, whole);
            let variables = self.variables(&files, &here);
            if self.trail.is_empty() {
                self.survey.loads_root = loaded.iter().any(|path| Role::of(path).is_some_and(Role::is_root));
                self.survey.variables = whole.then_some(variables);
            }
        }

        self.trail.push(dir.to_owned());
        for ((kind, name, _), (source, dir)) in calls {
            let (Some(dir), Some(written)) = (dir.filter(|dir| all.tree.has(dir)), source.value.as_str()) else {
                self.survey.needs_init = true;
                continue;
            };
            if self.trail.contains(&dir) && matches!(kind, "component" | "removed") {
                // Its module shares a directory with the stack, and has been read with it.
                continue;
            } else if self.trail.contains(&dir) {
                return Err(source.at.problem("this module calls itself, so no engine would finish loading it"));
            } else if self.survey.modules.len() == MAX_MODULE_CALLS {
                return Err(source.at.problem("the configuration has more than the limit of 10,000 module calls"));
            }
            let key = if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
            self.survey.modules.push(ModuleCall { key: key.clone(), source: written.to_owned(), dir: dir.clone() });
            self.module(&dir, &key)?;
        }
        self.trail.pop();
        Ok(())
    }

    fn types_and_providers(&mut self, files: &[&Node], whole: bool) {
        let top = || files.iter().flat_map(|file| &file.blocks);
        let settings = top().filter(|block| block.kind == "terraform").flat_map(|terraform| &terraform.blocks);
        let requirements = top().chain(settings).filter(|block| block.kind == "required_providers");
        let mut sources = BTreeMap::new();
        let mut uses: Vec<(String, &Span)> = Vec::new();
        for (name, requirement) in requirements.flat_map(|block| &block.attributes) {
            let source = requirement.value.str_attr("source");
            let version = requirement.value.attr("version").unwrap_or(&requirement.value).as_str();
            if let (Ok(address), Some(version)) = (source.map_or(Address::implied(name), str::parse), version) {
                self.survey.constraints.entry(address).or_default().insert(version.to_owned());
            }
            sources.insert(name.as_str(), source);
            uses.push((name.clone(), &requirement.at));
        }
        let in_checks = top().filter(|block| block.kind == "check").flat_map(|check| &check.blocks);
        for block in top().chain(in_checks) {
            let typed = match Kind::of_block(&block.kind) {
                Some(kind) => Some((kind, block.label(0))),
                None => block.attributes.get("to").and_then(imported_type).map(|name| (Kind::Resource, name)),
            };
            if let Some((kind, type_name)) = typed {
                self.survey.types.insert((kind, type_name.to_owned()));
                let chosen = block.attributes.get("provider").and_then(|provider| words(provider).next());
                let implied = type_name.split('_').next().filter(|_| block.kind != "import");
                uses.extend(chosen.or(implied).map(|name| (name.to_owned(), &block.at)));
            } else if block.kind == "provider" {
                uses.push((block.label(0).to_owned(), &block.at));
            }
        }
        for (name, at) in uses.into_iter().filter(|_| whole) {
            // An address that is not valid is the engine's to refuse.
            if let Ok(address) =
                sources.get(name.as_str()).copied().flatten().map_or(Address::implied(&name), str::parse)
            {
                self.survey.requests.push(Request::new(Permission::Provider(address), at));
            }
        }
    }

    fn variables(&mut self, files: &[&Node], here: &[&str]) -> BTreeMap<String, Variable> {
        let mut variables = BTreeMap::<_, Variable>::new();
        let assignments = here.iter().filter_map(|path| self.files.outlines.get(*path)?.node.as_ref().ok());
        for block in files.iter().flat_map(|file| file.children("variable")) {
            let secret = block.is_secret();
            variables.entry(block.label(0).to_owned()).or_default().secret |= secret;
            if secret {
                let given = assignments.clone().filter_map(|file| file.value(block.label(0)));
                self.survey.secrets.extend(given.chain(block.value("default")).cloned());
            }
        }
        variables
    }
}

/// The names in a reference such as `aws.west`, in either syntax.
fn words(reference: &Constant) -> impl DoubleEndedIterator<Item = &str> {
    let without_key = reference.at.text().trim_matches('"');
    let without_key =
        without_key.strip_suffix(']').and_then(|text| text.rsplit_once('[')).map_or(without_key, |(t, _)| t);
    without_key.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).filter(|word| !word.is_empty())
}

fn imported_type(to: &Constant) -> Option<&str> {
    words(to).nth_back(1)
}
