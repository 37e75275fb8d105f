//! Walks a configuration from its root through its modules, as one product would load it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::address::CallKind;
use tfcorner_model::config::{Config, Declares, ModuleCall, Survey, Variable};
use tfcorner_model::engine::Product;
use tfcorner_model::permission::{Permission, Request};
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::providers::ProviderAddress;
use tfcorner_model::role::Role;
use tfcorner_model::source::Span;
use tfcorner_model::{role, tree};
use tfcorner_provider::Kind;

use super::declares;
use super::files::ParsedFiles;
use super::guards::{Requests, file_reads, guarded, locate, requests_of};
use crate::syntax::{Block, Constant};

const MAX_MODULE_CALLS: usize = 10_000;

/// The configuration whose root is `root`; `None` if no engine would find any there.
pub fn config(files: &ParsedFiles, root: &str) -> Result<Option<Config>, Problems> {
    let roles: Vec<_> = files.tree.directly_in(root).filter_map(Role::of).filter(|role| role.is_root()).collect();
    if roles.is_empty() {
        return Ok(None);
    }
    Ok(Some(Config {
        tree: Arc::clone(&files.tree),
        root: root.to_owned(),
        is_stack: roles.contains(&Role::Stack),
        terraform: survey(files, root, Product::Terraform)?,
        tofu: files.has(Role::TofuModule).then(|| survey(files, root, Product::Tofu)).transpose()?,
    }))
}

fn survey(files: &ParsedFiles, root: &str, product: Product) -> Result<Survey, Problems> {
    let mut walk = Walk::new(files, product);
    walk.module(root, "")?;
    let mut survey = walk.survey;
    if survey.needs_init || files.has(Role::Test) {
        let mut dirs = None;
        if let Some(of_tests) = modules_of_tests(files, root, product) {
            let is_provider = |request: &Request| matches!(request.permission, Permission::Provider(_));
            survey.requests.extend(of_tests.survey.requests.into_iter().filter(is_provider));
            if !survey.needs_init && !of_tests.survey.needs_init {
                dirs = Some(of_tests.seen);
            }
        }
        let is_loaded = |path: &str| {
            let is_in =
                |dirs: &BTreeSet<String>| dirs.contains(tree::parent(path)) || walk.seen.contains(tree::parent(path));
            Role::of(path) == Some(Role::Test) || dirs.as_ref().is_none_or(is_in)
        };
        (survey.needs_init, survey.is_complete) = (true, false);
        let all = requests_of(files, root, &is_loaded)?;
        survey.requests.extend(all.always);
        survey
            .requests_unless_confined
            .extend(all.unless_confined.into_iter().filter(|it| !walk.reads_inside.contains(&place(&it.at))));
    }
    Ok(survey)
}

/// A walk through the modules that test files call; `None` if only an engine can tell which those are.
fn modules_of_tests<'a>(files: &'a ParsedFiles, root: &str, product: Product) -> Option<Walk<'a>> {
    let mut walk = Walk::new(files, product);
    for (_, file) in files.parsed.iter().filter(|(path, _)| Role::of(path) == Some(Role::Test)) {
        for call in file.syntax.as_ref().ok()?.root.children("run").flat_map(|run| run.children("module")) {
            let dir = tree::resolve(root, call.value("source")?.as_str()?)?;
            walk.module(&files.tree.follow(&dir), "").ok()?;
        }
    }
    Some(walk)
}

fn place(at: &Span) -> (String, usize) {
    (at.source.name.clone(), at.range.start)
}

struct Walk<'a> {
    files: &'a ParsedFiles,
    product: Product,
    survey: Survey,
    seen: BTreeSet<String>,
    /// The directories that lead to the one in hand.
    trail: Vec<String>,
    /// The calls that read a file of the scenario, which can be told only by one who knows the root.
    reads_inside: BTreeSet<(String, usize)>,
}

impl<'a> Walk<'a> {
    fn new(files: &'a ParsedFiles, product: Product) -> Self {
        let survey = Survey { is_complete: true, ..Survey::default() };
        Self { files, product, survey, seen: BTreeSet::new(), trail: Vec::new(), reads_inside: BTreeSet::new() }
    }

    fn module(&mut self, dir: &str, key: &str) -> Result<(), Problem> {
        let all = self.files;
        let here: Vec<_> = all.tree.directly_in(dir).collect();
        let loaded = role::loaded(&here, self.product);
        let mut requests = Requests::default();
        let parsed = loaded.iter().filter_map(|path| all.parsed.get(*path));
        let parsed = parsed.map(|file| guarded(file, &mut requests)).collect::<Result<Vec<_>, _>>()?;
        let files: Vec<&Block> = parsed.iter().flatten().map(|syntax| &syntax.root).collect();
        let whole = files.len() == parsed.len();

        let (mut calls, mut declared, is_new) = (BTreeMap::new(), Declares::default(), !self.seen.contains(dir));
        let blocks =
            parsed.iter().flatten().flat_map(|syntax| syntax.root.blocks.iter().map(move |block| (syntax, block)));
        for (position, (syntax, block)) in blocks.enumerate() {
            let is_call = CallKind::named(&block.kind).is_some() || block.kind == "removed";
            let source = if is_call { block.attributes.get("source") } else { None };
            let called = source.map(|source| locate(&all.tree, dir, source, &mut requests)).transpose()?.flatten();
            if is_new {
                declares::add(&mut declared, block, Role::of(&syntax.source.name), called.clone());
            }
            if let Some(source) = source {
                // An override comes later, and so wins. A stack has none, and its `removed` blocks have no names.
                let apart = (block.kind != "module").then_some(position);
                calls.insert((block.kind.as_str(), block.label(0), apart), (source, called));
            }
        }
        if self.seen.insert(dir.to_owned()) {
            // A file that cannot be parsed may be hiding modules, or the sources of providers.
            let is_stack = loaded.iter().any(|path| Role::of(path) == Some(Role::Stack));
            let calls_modules = is_stack || requests.always.iter().any(|r| r.permission == Permission::RemoteModules);
            self.survey.needs_init |= !whole && calls_modules;
            self.survey.is_complete &= whole;
            self.survey.declared.extend(whole.then(|| (dir.to_owned(), declared)));
            self.survey
                .functions
                .extend(parsed.iter().flatten().flat_map(|syntax| &syntax.calls).map(|call| call.name.clone()));
            let root = self.trail.first().map_or(dir, String::as_str);
            for (path, file) in loaded.iter().filter_map(|path| all.parsed.get_key_value(*path)) {
                self.reads_inside
                    .extend(file_reads(&all.tree, path, file, Some(root), &mut requests).iter().map(place));
            }
            self.survey.requests.append(&mut requests.always);
            self.survey.requests_unless_confined.append(&mut requests.unless_confined);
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

    fn types_and_providers(&mut self, files: &[&Block], whole: bool) {
        let top = || files.iter().flat_map(|file| &file.blocks);
        let settings = top().filter(|block| block.kind == "terraform").flat_map(|terraform| &terraform.blocks);
        let requirements = top().chain(settings).filter(|block| block.kind == "required_providers");
        let mut sources = BTreeMap::new();
        let mut uses: Vec<(String, &Span)> = Vec::new();
        for (name, requirement) in requirements.flat_map(|block| &block.attributes) {
            let source = requirement.value.str_attr("source");
            let version = requirement.value.attr("version").unwrap_or(&requirement.value).as_str();
            if let (Ok(address), Some(version)) = (source.map_or(ProviderAddress::implied(name), str::parse), version) {
                self.survey.constraints.entry(address).or_default().insert(version.to_owned());
            }
            sources.insert(name.as_str(), source);
            self.survey.sources.extend(source.map(str::to_owned));
            uses.push((name.clone(), &requirement.at));
        }
        let in_checks = top().filter(|block| block.kind == "check").flat_map(|check| &check.blocks);
        for block in top().chain(in_checks) {
            let is_about_addresses = ["import", "moved", "removed"].contains(&block.kind.as_str());
            let provider = block.attributes.get("provider").and_then(provider_name);
            if let Some(kind) = Kind::of_block(&block.kind) {
                self.survey.types.insert((kind, block.label(0).to_owned()));
                uses.extend(provider.or(block.label(0).split('_').next()).map(|name| (name.to_owned(), &block.at)));
            } else if is_about_addresses {
                let addresses =
                    ["from", "to"].into_iter().filter_map(|key| declares::address(block.attributes.get(key)?));
                self.survey.types.extend(addresses.filter_map(|it| it.resource).map(|it| (it.kind, it.type_name)));
                uses.extend(provider.map(|name| (name.to_owned(), &block.at)));
            } else if block.kind == "provider" {
                uses.push((block.label(0).to_owned(), &block.at));
            }
        }
        if !whole {
            return;
        }
        for (name, at) in uses {
            // An address that is not valid is the engine's to refuse.
            if let Ok(address) =
                sources.get(name.as_str()).copied().flatten().map_or(ProviderAddress::implied(&name), str::parse)
            {
                self.survey.requests.push(Request::new(Permission::Provider(address), at));
            }
        }
    }

    fn variables(&mut self, files: &[&Block], here: &[&str]) -> BTreeMap<String, Variable> {
        let mut variables = BTreeMap::<_, Variable>::new();
        let assignments =
            here.iter().filter_map(|path| Some(&self.files.parsed.get(*path)?.syntax.as_ref().ok()?.root));
        for block in files.iter().flat_map(|file| file.children("variable")) {
            let secret = block.is_secret();
            let variable = variables.entry(block.label(0).to_owned()).or_default();
            variable.secret |= secret;
            variable.ephemeral |= block.value("ephemeral").is_some_and(|flag| *flag != false.into());
            if secret {
                let given = assignments.clone().filter_map(|file| file.value(block.label(0)));
                self.survey.secrets.extend(given.chain(block.value("default")).cloned());
            }
        }
        variables
    }
}

/// The first name of a reference such as `aws.west`, in either syntax.
fn provider_name(reference: &Constant) -> Option<&str> {
    reference.at.text().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).find(|word| !word.is_empty())
}
