//! A scenario's steps as the commands that a person would type.

use std::collections::{BTreeMap, BTreeSet};

use shell_words::quote;
use tfcorner_proto::value::Value;

use crate::config::{File, Tree, tree};
use crate::drive::cli::arguments::{self, GENERATED, IMPORT, VARIABLES, generating};
use crate::providers::{Address, Declarations, Exported};
use crate::results::Phase;
use crate::scenario::{Import, ImportBy, Mode, PlanOptions, Scenario, Step, StepKind};

const STATE: &str = "terraform.tfstate";
const START: &str = "start.tfstate";

pub fn is_template(path: &str) -> bool {
    [".tftpl", ".tpl", ".tmpl"].iter().any(|suffix| path.ends_with(suffix))
}

/// The providers that a step's configuration uses, bar the engine's own.
pub fn providers(scenario: &Scenario, step: &Step) -> BTreeMap<Address, Exported> {
    let mut all = Declarations::exported(scenario, step);
    // What one step created, a later one may destroy without naming its provider.
    let steps = scenario.steps.iter().flat_map(|step| step.config.surveys());
    let used: BTreeSet<_> = steps.flat_map(|survey| survey.providers()).collect();
    all.retain(|address, _| used.contains(address) || scenario.state.is_some());
    all
}

pub fn providers_of(scenario: &Scenario, wanted: fn(&Exported) -> bool) -> BTreeSet<Address> {
    let all = scenario.steps.iter().flat_map(|step| providers(scenario, step));
    all.filter(|(_, provider)| wanted(provider)).map(|(address, _)| address).collect()
}

pub fn is_ours(provider: &Exported) -> bool {
    !matches!(provider, Exported::Real(_))
}

/// The commands of one step, with [`CLI`] for the engine.
pub struct Section<'a> {
    pub step: &'a Step,
    pub before: Vec<String>,
    /// Each runs only if the one before it succeeded.
    pub chain: Vec<(Phase, String)>,
    pub after: Vec<String>,
    /// The file of its variables.
    pub variables: Option<String>,
}

/// A character that no quoted word holds, since a command's arguments cannot.
pub const CLI: &str = "\0";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Person,
    /// It sets the providers up itself.
    Script,
}

pub struct Recipe<'a> {
    /// The files that the commands need beside the scenario's own.
    pub files: Tree,
    pub sections: Vec<Section<'a>>,
}

fn cli<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let words: Vec<_> = words.into_iter().map(|word| word.as_ref().replace(CLI, "")).collect();
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./".contains(c));
    let quoted = words.iter().map(|word| if is_plain(word) { word.into() } else { quote(word) });
    [CLI.into()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

impl<'a> Recipe<'a> {
    /// The values of variables for which `is_hidden` holds are masked. The error says what no command can do.
    pub fn of(scenario: &'a Scenario, reader: Reader, is_hidden: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        let mut recipe = Self { files: Tree::default(), sections: Vec::new() };
        for (index, step) in scenario.steps.iter().enumerate() {
            if step.config.is_stack {
                return Err("no command of a CLI plans a stack on its own machine".to_owned());
            }
            let mut writer = Writer {
                section: Section { step, before: Vec::new(), chain: Vec::new(), after: Vec::new(), variables: None },
                files: &mut recipe.files,
                name: format!("step-{}", index + 1),
                reader,
            };
            writer.enter(scenario, index.checked_sub(1).map(|last| &scenario.steps[last]));
            writer.write_variables(is_hidden)?;
            writer.carry_out()?;
            recipe.sections.push(writer.section);
        }
        Ok(recipe)
    }

    /// For a reader, a command on each line.
    pub fn typed(&self) -> String {
        let section = |Section { step, before, chain, after, .. }: &Section| {
            let note = step.engine.iter().map(|_| "# The next commands are run with another engine.".to_owned());
            let lines = note.chain(before.iter().chain(chain.iter().map(|(_, line)| line)).chain(after).cloned());
            lines.map(|line| line.replace(CLI, "terraform") + "\n").collect::<String>()
        };
        self.sections.iter().map(section).collect::<Vec<_>>().join("\n")
    }
}

struct Writer<'a, 'f> {
    section: Section<'a>,
    files: &'f mut Tree,
    /// The stem of this step's own files.
    name: String,
    reader: Reader,
}

impl Writer<'_, '_> {
    fn add_file(&mut self, name: &str, text: impl Into<Vec<u8>>) {
        self.files.0.insert(tree::join(&self.section.step.config.root, name), File::new(text));
    }

    fn enter(&mut self, scenario: &Scenario, last: Option<&Step>) {
        let step = self.section.step;
        let way = tree::relative(last.map_or("", |last| &last.config.root), &step.config.root);
        if !way.is_empty() {
            let way = quote(&format!("./{way}")).into_owned();
            self.section.before.extend(last.map(|_| format!("[ ! -f {STATE} ] || mv {STATE} {way}")));
            self.section.before.push(format!("cd {way} || exit"));
        }
        if let (None, Some(state)) = (last, &scenario.state) {
            self.add_file(START, state.as_bytes());
            self.section.before.push(format!("cp {START} {STATE}"));
        }
        let is_new = last.is_none_or(|last| !way.is_empty() || last.engine != step.engine);
        let has_modules = step.config.surveys().any(|survey| survey.needs_init || !survey.modules.is_empty());
        let providers = providers(scenario, step);
        // `init` would look in a registry for the providers that are handed to the engine.
        let installs = self.reader == Reader::Person && !providers.is_empty() && !providers.values().any(is_ours);
        if is_new && !step.kind.is_init() && (has_modules || installs) {
            self.chain(Phase::Init, cli([if installs || providers.is_empty() { "init" } else { "get" }]));
        }
    }

    fn chain(&mut self, phase: Phase, command: String) {
        self.section.chain.push((phase, command));
    }

    fn write_variables(&mut self, is_hidden: &dyn Fn(&str) -> bool) -> Result<(), String> {
        let mut values = self.section.step.variables.clone();
        values.iter_mut().filter(|(name, _)| is_hidden(name)).for_each(|(_, value)| *value = "(sensitive)".into());
        if !values.is_empty() {
            let (text, root) = (arguments::variables(&values)?, &self.section.step.config.root);
            let is_same = |(path, file): &(&String, &File)| {
                tree::parent(path) == root && file.text().is_some_and(|own| own == text)
            };
            let earlier = self.files.0.iter().find(is_same).and_then(|(path, _)| path.rsplit('/').next());
            let name = earlier.map_or(format!("{}.tfvars.json", self.name), str::to_owned);
            self.add_file(&name, text);
            self.section.variables = Some(name);
        }
        Ok(())
    }

    /// A subcommand that takes variables, with these arguments after them.
    fn run(&mut self, phase: Phase, subcommand: &str, arguments: impl IntoIterator<Item = String>) {
        let variables = self.section.variables.iter().map(|name| format!("-var-file={name}"));
        self.chain(phase, cli([subcommand.to_owned()].into_iter().chain(variables).chain(arguments)));
    }

    /// Has a file under another name for as long as the step lasts.
    fn lend(&mut self, name: &str, as_name: &str) {
        self.section.before.push(format!("cp {name} ./{as_name}"));
        self.section.after.push(format!("rm ./{as_name}"));
    }

    fn carry_out(&mut self) -> Result<(), String> {
        let step = self.section.step;
        match &step.kind {
            StepKind::Validate => self.chain(Phase::Validate, cli(["validate"])),
            StepKind::Plan(options) => {
                self.run(
                    Phase::Plan,
                    "plan",
                    arguments::of_plan(options).into_iter().chain(generating(options.generate)),
                );
            }
            StepKind::Query { generate } => self.run(Phase::Query, "query", generating(*generate)),
            StepKind::Apply { options, .. } | StepKind::Destroy(options) => self.apply(options),
            StepKind::Import(import) => self.import(import)?,
            StepKind::Command(command) => {
                self.section.variables.clone().into_iter().for_each(|name| self.lend(&name, VARIABLES));
                let clean = |text: &str| quote(&text.replace(CLI, "")).into_owned();
                let input = (!command.stdin.is_empty()).then(|| format!("printf %s {} | ", clean(&command.stdin)));
                let settings = command.env.iter().map(|(name, value)| clean(&format!("{name}={value}")) + " ");
                let env = (!command.env.is_empty()).then(|| "env ".to_owned());
                self.chain(
                    Phase::Command,
                    input.into_iter().chain(env).chain(settings).chain([cli(&command.args)]).collect(),
                );
            }
        }
        if step.kind.generates_only_to_look() {
            self.section.after.push(format!("rm -f {GENERATED}"));
        }
        Ok(())
    }

    fn apply(&mut self, options: &PlanOptions) {
        let flags = || arguments::of_plan(options).into_iter();
        if options.generate {
            self.run(Phase::Plan, "plan", flags().chain(generating(true)));
        }
        self.run(Phase::Plan, "plan", flags().chain(["-out=tfplan".to_owned()]));
        // An ephemeral variable is not in the plan, and only a file that loads by itself suits every release.
        let is_ephemeral = self.section.step.config.files.mention("ephemeral");
        self.section
            .variables
            .clone()
            .filter(|_| is_ephemeral)
            .into_iter()
            .for_each(|name| self.lend(&name, VARIABLES));
        self.chain(Phase::Apply, cli(["apply", "tfplan"]));
        self.replan(options);
    }

    fn replan(&mut self, options: &PlanOptions) {
        if self.section.step.kind.settles() {
            // Terraform 1.15 can exit with 2 from a refresh-only plan that it says has no changes.
            let strict = (options.mode != Mode::RefreshOnly).then(|| "-detailed-exitcode".to_owned());
            self.run(Phase::Replan, "plan", arguments::of_plan(&options.again()).into_iter().chain(strict));
        }
    }

    fn import(&mut self, import: &Import) -> Result<(), String> {
        let options = PlanOptions { generate: import.generate, ..PlanOptions::default() };
        let Some(address) = &import.address else {
            self.apply(&options);
            return Ok(());
        };
        let name = &self.section.step.name;
        let (key, value) = match &import.by {
            ImportBy::Id(Some(id)) => ("id", Some(Value::from(id.as_str()))),
            ImportBy::Identity(Some(identity)) => ("identity", Some(identity.clone())),
            ImportBy::Id(None) => ("id", None),
            ImportBy::Identity(None) => {
                return Err(format!("step `{name}` takes its identity from the state; write the identity out"));
            }
        };
        if value.is_none() {
            let shown = cli(["state", "show", "-no-color", address]);
            self.section.before.push(format!(r#"id=$({shown} | sed -n 's/^    id *= "\(.*\)"$/\1/p')"#));
        }
        self.section.before.push(cli(["state", "rm", address]) + " 2>/dev/null");
        if import.by_command {
            let id = value.as_ref().and_then(Value::as_str).map(str::to_owned);
            self.run(Phase::Apply, "import", ["--".to_owned(), address.clone()].into_iter().chain(id));
            self.section
                .chain
                .last_mut()
                .filter(|_| value.is_none())
                .into_iter()
                .for_each(|(_, line)| *line += " \"$id\"");
            self.replan(&options);
            return Ok(());
        }
        self.section.before.push(match value {
            Some(value) => format!("printf %s {} >{IMPORT}", quote(&arguments::import_block(address, key, &value))),
            None => format!(r#"printf 'import {{\n  to = %s\n  id = "%s"\n}}\n' {} "$id" >{IMPORT}"#, quote(address)),
        });
        self.section.after.push(format!("rm {IMPORT}"));
        self.apply(&options);
        Ok(())
    }
}
