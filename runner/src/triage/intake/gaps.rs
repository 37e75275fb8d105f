//! What a scenario that was made from a report still lacks before it can run.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;
use tfcorner_hcl::syntax::{Block, parse_file};
use tfcorner_model::permission::Permission;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::tree;

/// A line for each gap. `dir` is the scenario's directory as a word of a command.
pub fn find(scenario: &Scenario, dir: &str) -> Vec<String> {
    let (step, files) = (&scenario.steps[0], &scenario.tree);
    let texts = files.files.iter().filter_map(|(path, file)| Some((path.as_str(), Role::of(path)?, file.text()?)));
    let mut modules = BTreeMap::<&str, Module>::new();
    for (path, role, text) in texts.filter(|(_, role, _)| *role != Role::Test) {
        let module = modules.entry(tree::parent(path)).or_default();
        match parse_file(path, &text) {
            Some(file) if role == Role::Variables => module.given.extend(file.root.attributes.into_keys()),
            Some(file) => module.blocks.extend(file.root.blocks),
            None => module.is_partial = true,
        }
        module.text.extend(
            text.lines().filter(|line| !line.trim_start().starts_with(['#', '/'])).flat_map(|line| [line, "\n"]),
        );
    }
    let mut gaps = Vec::new();
    for (at, module) in &modules {
        let is_given =
            |name: &str| *at != step.config.root || module.given.contains(name) || step.variables.contains_key(name);
        let required =
            module.blocks.iter().filter(|block| block.kind == "variable" && block.value("default").is_none());
        gaps.extend(required.map(|block| block.label(0)).filter(|name| !is_given(name)).map(|name| {
            format!("a value for the variable `{name}`: put it in `{}`", tree::join(at, "terraform.tfvars"))
        }));
        gaps.extend(
            module.undefined().into_iter().map(|name| format!("the definition of `{name}`, which is referred to")),
        );
        gaps.extend(
            module.paths(at).filter(|(_, path)| !files.has(path)).map(|(what, path)| format!("the {what} `{path}`")),
        );
    }
    let requests = step.config.surveys().flat_map(|survey| &survey.requests);
    let refused = requests.filter(|request| scenario.permit([*request].into_iter()).is_err());
    for permission in refused.map(|request| &request.permission).collect::<BTreeSet<_>>() {
        gaps.push(match permission {
            Permission::Provider(address) => format!(
                "the provider `{address}`: make a stand-in with\n      tfcorner schema {address} {dir}\n    \
                 and add to {FILE_NAME}\n      provider \"{address}\" {{ stand_in = \"{}.schema.json\" }}",
                address.name
            ),
            _ => format!(
                "your leave to use `{permission}`: read the files, and if you trust them pass `--allow {permission}`"
            ),
        });
    }
    let mut seen = BTreeSet::new();
    gaps.retain(|gap| seen.insert(gap.clone()));
    gaps
}

#[derive(Default)]
struct Module {
    blocks: Vec<Block>,
    /// The keys of its `.tfvars` files.
    given: BTreeSet<String>,
    text: String,
    /// A file does not parse.
    is_partial: bool,
}

impl Module {
    fn undefined(&self) -> BTreeSet<&str> {
        let mention = regex!(
            r#"(?:^|[\s(\[{,!=])((var|local|module)\.([\w-]+)|(data)\.\w+\.([\w-]+)|([a-z]+_\w+)\.([\w-]+)\.[a-z])"#
        );
        let mut defined = BTreeSet::new();
        for block in self.blocks.iter().chain(self.blocks.iter().flat_map(|block| &block.blocks)) {
            match block.kind.as_str() {
                "locals" => defined.extend(block.attributes.keys().map(|name| ("local", name.as_str()))),
                "variable" => drop(defined.insert(("var", block.label(0)))),
                "module" => drop(defined.insert(("module", block.label(0)))),
                "data" => drop(defined.insert(("data", block.label(1)))),
                _ => drop(defined.insert((block.label(0), block.label(1)))),
            }
        }
        let references = mention.captures_iter(&self.text).filter(|_| !self.is_partial).filter_map(|found| {
            let mut parts = found.iter().skip(1).flatten();
            let (whole, kind, name) = (parts.next()?, parts.next()?.as_str(), parts.next()?);
            // A `for` or a `dynamic` block makes names that look like a resource's.
            let is_bound = name.as_str() == "value"
                || [" in ", ", "].iter().any(|end| kind.contains('_') && self.text.contains(&format!("{kind}{end}")));
            (!is_bound && !defined.contains(&(kind, name.as_str()))).then(|| &self.text[whole.start()..name.end()])
        });
        references.collect()
    }

    /// The modules and files that it reads, from the scenario's directory.
    fn paths<'a>(&'a self, dir: &'a str) -> impl Iterator<Item = (&'static str, String)> + 'a {
        let read = regex!(r#"\b(?:template)?file(?:base64)?\(\s*"(?:\$\{path\.module\}/)?([^"$~]+)""#);
        let sources = self.blocks.iter().filter_map(|block| block.value("source")?.as_str());
        let modules = sources.filter(|source| source.starts_with('.')).map(|source| ("module", source));
        let files = read.captures_iter(&self.text).filter_map(|found| Some(("file", found.get(1)?.as_str())));
        modules.chain(files).filter_map(move |(what, path)| Some((what, tree::resolve(dir, path)?)))
    }
}
