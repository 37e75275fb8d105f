//! What there is to check in a module's repository: the module, its examples and submodules, and each test file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::config::Config;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Invocation, ModulePart, StepKind};
use tfcorner_model::tree::{self, File, Tree};

use super::configs::{Configs, Revision};
use super::steps::Steps;
use crate::syntax::{Block, parse_file};

/// The directories at the top of a repository in which its parts lie.
pub const PART_DIRECTORIES: [&str; 4] = ["examples", "modules", "tests", "test"];

/// One scenario of a repository.
pub(super) struct Part {
    /// The directory that the engine runs in.
    root: String,
    task: Task,
}

enum Task {
    /// It is meant to be called, so it is only validated.
    Module,
    /// It is applied, if its variables have values.
    Root,
    /// The path of a test file, and that file.
    Test(String, File),
}

/// The parts of `tree`, which `configs` holds without its tests. Empty unless it has an example or a test.
pub(super) fn parts(tree: &Tree, configs: &mut Configs) -> Vec<Part> {
    let is_configuration = |path: &&String| matches!(Role::of(path), Some(Role::Module | Role::TofuModule));
    let all: BTreeSet<_> = tree.files.keys().filter(is_configuration).map(|path| tree::parent(path)).collect();
    let is_scenario = |dir: &str| !dir.is_empty() && tree.left_out.contains(&tree::join(dir, FILE_NAME));
    let is_part = |dir: &str| {
        let is_hidden = dir.split('/').any(|name| name.starts_with('.'));
        let top = dir.split('/').next().unwrap_or_default();
        dir.is_empty() || (PART_DIRECTORIES.contains(&top) && !is_hidden && !ancestors(dir).any(is_scenario))
    };
    let dirs: Vec<_> = all.iter().copied().filter(|dir| is_part(dir)).collect();

    let mut tests = Vec::new();
    for (path, file) in tree.files.iter().filter(|(path, _)| Role::of(path) == Some(Role::Test)) {
        // A file with no `run` block tests nothing.
        let is_idle = runs(path, file).is_some_and(|runs| runs.is_empty());
        if let (Some(root), true) = (root_of_test(path, &all), is_part(tree::parent(path)) && !is_idle) {
            tests.push(Part { root: root.to_owned(), task: Task::Test(path.clone(), file.clone()) });
        }
    }
    if tests.is_empty() && !dirs.iter().any(|dir| is_example(dir)) {
        return Vec::new();
    }
    let is_submodule = |dir: &str| tree::parent(dir) == "modules";
    let roots: Vec<_> = dirs.into_iter().filter(|dir| dir.is_empty() || is_example(dir) || is_submodule(dir)).collect();
    let mut called = BTreeSet::new();
    for config in roots.iter().filter_map(|root| configs.load(Revision::default(), root).ok()) {
        if config.is_stack && config.root.is_empty() {
            return Vec::new();
        }
        called.extend(config.surveys().flat_map(|survey| &survey.modules).map(|call| call.dir.clone()));
    }
    // Such a module is not valid without a caller that hands it its providers.
    let needs_a_caller = |dir: &str| blocks(tree, dir).any(|block| has_configuration_aliases(&block));
    let part = |dir: &str| {
        let task = match (called.contains(dir), is_submodule(dir)) {
            (true, _) if !dir.is_empty() => return None,
            (false, false) if is_example(dir) => Task::Root,
            _ if needs_a_caller(dir) => return None,
            (false, false) => Task::Root,
            _ => Task::Module,
        };
        Some(Part { root: dir.to_owned(), task })
    };
    roots.into_iter().filter_map(part).chain(tests).collect()
}

impl Part {
    /// Its path, which sets it apart from the others as a row's name does. The module itself has none.
    pub fn row(&self) -> Option<&str> {
        match &self.task {
            Task::Test(path, _) => Some(path),
            Task::Module | Task::Root => Some(self.root.as_str()).filter(|root| !root.is_empty()),
        }
    }

    /// The one product that reads it, if the other does not.
    pub fn product(&self, tree: &Tree) -> Option<&'static str> {
        let Task::Test(path, _) = &self.task else { return None };
        if path.contains(".tofutest.") {
            return Some("tofu");
        }
        tree.has(&path.replace(".tftest.", ".tofutest.")).then_some("terraform")
    }

    /// Adds its step, and says what that does. `shown` is the name of the repository in messages.
    pub fn read(
        &self,
        steps: &mut Steps,
        configs: &mut Configs,
        shown: &str,
    ) -> Result<(ModulePart, String), Problems> {
        let config = self.config(steps, configs, shown)?;
        let Task::Test(path, file) = &self.task else {
            let lacking = variables_without_values(&config).into_iter().find(|it| !steps.for_all.contains_key(it));
            let description = match (&self.task, lacking) {
                (Task::Root, None) => {
                    steps.imply("apply", StepKind::Apply { options: Default::default(), settles: true }, &config);
                    return Ok((ModulePart::default(), String::new()));
                }
                (Task::Root, Some(name)) => format!("Only validated, since its variable `{name}` has no value."),
                _ => "Only validated, since it is meant to be called.".to_owned(),
            };
            steps.imply("validate", StepKind::Validate, &config);
            return Ok((ModulePart::default(), description));
        };
        let mut args = vec!["test".to_owned(), "-json".to_owned()];
        let dir = tree::relative(&self.root, tree::parent(path));
        if !["", "tests"].contains(&dir.as_str()) {
            args.push(format!("-test-directory={dir}"));
        }
        let test = Invocation { args, stdin: String::new(), env: BTreeMap::new(), is_implied: true };
        steps.imply("test", StepKind::Command(test), &config);
        Ok((ModulePart { runs: runs(path, file).unwrap_or_default() }, String::new()))
    }

    /// The configuration in its root. Beside a module that is downloaded, every file of the copy counts as one that may
    /// be loaded, so the examples that it has no use for are taken out, lest it be refused for what they do.
    fn config(&self, steps: &mut Steps, configs: &mut Configs, shown: &str) -> Result<Arc<Config>, Problems> {
        let (mut revision, mut test) = (Revision::default(), String::new());
        if let Task::Test(path, file) = &self.task {
            // An engine loads every test file, whichever it is to run, so each gets a copy without the others.
            revision = configs.revise(revision, &BTreeMap::from([(path.clone(), Some(file.clone()))]), shown)?;
            test = file.text().unwrap_or_default().into_owned();
        }
        let loaded = configs.load(revision, &self.root);
        let surveys = || loaded.iter().flat_map(|config| config.surveys());
        let mut requests = surveys().flat_map(|survey| &survey.requests);
        if loaded.is_err() || requests.any(|request| request.permission == Permission::RemoteModules) {
            let called: BTreeSet<_> = surveys().flat_map(|survey| &survey.modules).map(|call| &*call.dir).collect();
            let is_unused = |path: &&String| {
                let dir = tree::parent(path);
                let is_used = dir == self.root || called.contains(dir) || test.contains(dir);
                Role::of(path).is_some_and(Role::is_root) && is_example(dir) && !is_used
            };
            let files = configs.files(revision).tree.files.keys();
            let unused = files.filter(is_unused).map(|path| (path.clone(), None)).collect();
            revision = configs.revise(revision, &unused, shown)?;
        }
        if revision != Revision::default() {
            steps.revisions.push(revision);
        }
        Ok(steps.config(configs, revision, &self.root))
    }
}

fn is_example(dir: &str) -> bool {
    dir.split('/').any(|name| name == "examples")
}

/// The names of a test file's `run` blocks; `None` if it cannot be parsed.
fn runs(path: &str, file: &File) -> Option<Vec<String>> {
    let syntax = parse_file(path, &file.text()?)?;
    Some(syntax.root.children("run").map(|run| run.label(0).to_owned()).collect())
}

/// `dir` and all directories above it, the top last.
fn ancestors(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dir), |dir| (!dir.is_empty()).then(|| tree::parent(dir)))
}

/// The configuration that a test file is about. A `tests` directory may hold modules of its own.
fn root_of_test<'a>(path: &'a str, configurations: &BTreeSet<&str>) -> Option<&'a str> {
    let dir = tree::parent(path);
    let is_tests = dir.rsplit('/').next() == Some("tests") && configurations.contains(tree::parent(dir));
    ancestors(dir).skip(usize::from(is_tests)).find(|dir| configurations.contains(dir))
}

/// The top-level blocks of the module in `dir`.
fn blocks<'a>(tree: &'a Tree, dir: &'a str) -> impl Iterator<Item = Block> {
    let paths = tree.directly_in(dir).filter(|path| matches!(Role::of(path), Some(Role::Module | Role::TofuModule)));
    paths.filter_map(|path| parse_file(path, &tree.files[path].text()?)).flat_map(|syntax| syntax.root.blocks)
}

fn has_configuration_aliases(block: &Block) -> bool {
    let requirements = block.children("required_providers").flat_map(|it| it.attributes.values());
    requirements.into_iter().any(|it| it.value.attr("configuration_aliases").is_some())
}

/// The variables of the root that have no default, and are in no file that an engine loads by itself.
fn variables_without_values(config: &Config) -> Vec<String> {
    let Config { tree, root, .. } = config;
    let mut declared = BTreeMap::<String, bool>::new();
    for block in blocks(tree, root).filter(|block| block.kind == "variable") {
        *declared.entry(block.label(0).to_owned()).or_default() |= block.attributes.contains_key("default");
    }
    let is_loaded = |path: &&str| {
        let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".json");
        name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
    };
    let files = tree.directly_in(root).filter(is_loaded).filter_map(|it| parse_file(it, &tree.files[it].text()?));
    let given: BTreeSet<_> = files.flat_map(|syntax| syntax.root.attributes.into_keys()).collect();
    declared.into_iter().filter(|(name, has_default)| !has_default && !given.contains(name)).map(|it| it.0).collect()
}
