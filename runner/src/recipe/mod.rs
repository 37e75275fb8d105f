//! A scenario's steps as the commands that a person would type.

mod providers;

pub use providers::{Exported, is_ours, providers, providers_of};
use shell_words::quote;
use tfcorner_exec::commands::{
    self, GENERATED, IMPORT, OUTPUT_PREFIX, OUTPUTS_VARIABLE, STATE_VARIABLE, StepCommand, VARIABLES,
};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::scenario::{ImportBy, Invocation, Mode, Scenario, Step, StepKind};
use tfcorner_model::secrets::MASK;
use tfcorner_model::tree::{self, File, Tree};
use tfcorner_proto::value::Value;

const STATE: &str = "terraform.tfstate";
const BEFORE: &str = "before.tfstate";
const START: &str = "start.tfstate";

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

/// A word of a command, without the value if it gives one to a hidden variable.
fn masked(word: &str, is_hidden: &dyn Fn(&str) -> bool) -> String {
    let assignment = word.trim_start_matches('-').trim_start_matches("var=").trim_start_matches("TF_VAR_");
    match assignment.split_once('=') {
        Some((name, value)) if is_hidden(name) => format!("{}{MASK}", &word[..word.len() - value.len()]),
        _ => word.to_owned(),
    }
}

/// The line that gives the engine these arguments, with their input and environment.
fn invoked(Invocation { args, stdin, env, .. }: &Invocation, is_hidden: &dyn Fn(&str) -> bool) -> String {
    let clean = |text: &str| quote(&text.replace(CLI, "")).into_owned();
    let input = (!stdin.is_empty()).then(|| format!("printf %s {} | ", clean(stdin)));
    let settings = env.iter().map(|(name, value)| clean(&masked(&format!("{name}={value}"), is_hidden)) + " ");
    let arguments = args.iter().map(|word| masked(word, is_hidden));
    let env = (!env.is_empty()).then(|| "env ".to_owned());
    input.into_iter().chain(env).chain(settings).chain([cli(arguments)]).collect()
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
            writer.give_files(index + 1)?;
            writer.write_variables(is_hidden)?;
            writer.carry_out(is_hidden)?;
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
        self.files.files.insert(tree::join(&self.section.step.config.root, name), File::new(text));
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
            self.add_file(START, state.text.as_bytes());
            self.section.before.push(format!("cp {START} {STATE}"));
        }
        let is_new = last.is_none_or(|last| !way.is_empty() || !step.files.is_empty() || last.engine != step.engine);
        let has_modules = step.config.surveys().any(|survey| survey.needs_init || !survey.modules.is_empty());
        let providers = providers(scenario, step);
        // `init` would look in a registry for the providers that are handed to the engine.
        let installs = self.reader == Reader::Person && !providers.is_empty() && !providers.values().any(is_ours);
        if is_new && !step.kind.runs("init") && (has_modules || installs) {
            self.chain(Phase::Init, cli([if installs || providers.is_empty() { "init" } else { "get" }]));
        }
    }

    /// Writes down what happens before the step with this number runs.
    fn give_files(&mut self, number: usize) -> Result<(), String> {
        let Step { name, derived, files, wait, config, .. } = self.section.step;
        if !derived.is_empty() {
            return Err(format!("step `{name}` takes a value from an earlier step; write the value out"));
        }
        let from_root = |path: &str| quote(&format!("./{}", tree::relative(&config.root, path))).into_owned();
        for (path, file) in files {
            let Some(file) = file else {
                self.section.before.push(format!("rm -f {}", from_root(path)));
                continue;
            };
            let kept = tree::join(&Step::files_dir(number), path);
            if tree::parent(path) != config.root {
                self.section.before.push(format!("mkdir -p {}", from_root(tree::parent(path))));
            }
            self.section.before.push(format!("cp -pf {} {}", from_root(&kept), from_root(path)));
            self.files.files.insert(kept, file.clone());
        }
        if !wait.is_zero() {
            self.section.before.push(format!("sleep {}", wait.as_secs_f64().ceil()));
        }
        Ok(())
    }

    fn chain(&mut self, phase: Phase, command: String) {
        self.section.chain.push((phase, command));
    }

    fn write_variables(&mut self, is_hidden: &dyn Fn(&str) -> bool) -> Result<(), String> {
        let mut values = self.section.step.variables.clone();
        for (_, value) in values.iter_mut().filter(|(name, _)| is_hidden(name)) {
            *value = MASK.into();
        }
        if !values.is_empty() {
            let (text, root) = (commands::variables(&values)?, &self.section.step.config.root);
            let is_same = |(path, file): &(&String, &File)| {
                tree::parent(path) == root && file.text().is_some_and(|own| own == text)
            };
            let earlier = self.files.files.iter().find(is_same).and_then(|(path, _)| path.rsplit('/').next());
            let name = earlier.map_or(format!("{}.tfvars.json", self.name), str::to_owned);
            self.add_file(&name, text);
            self.section.variables = Some(name);
        }
        Ok(())
    }

    /// Has the step's variables in a file that loads by itself, for as long as the step lasts.
    fn lend_variables(&mut self) {
        if let Some(name) = &self.section.variables {
            self.section.before.push(format!("cp {name} ./{VARIABLES}"));
            self.section.after.push(format!("rm ./{VARIABLES}"));
        }
    }

    /// Writes down the commands that the runner would run, as a person would type them.
    fn carry_out(&mut self, is_hidden: &dyn Fn(&str) -> bool) -> Result<(), String> {
        let step = self.section.step;
        let variables = Vec::from_iter(self.section.variables.iter().map(|name| format!("-var-file={name}")));
        let with_variables = |command: &StepCommand, flags: &[&str]| {
            cli(command.arguments(&Vec::from_iter(variables.iter().map(String::as_str).chain(flags.iter().copied()))))
        };
        let commands = commands::of_step(&step.kind, step.kind.settles());
        if step.kind.restores_state() {
            self.section.before.push(format!("[ ! -f {STATE} ] || cp {STATE} {BEFORE}"));
            self.section.after.push(format!("rm -f {STATE}; [ ! -f {BEFORE} ] || mv {BEFORE} {STATE}"));
        }
        let mut id = String::new();
        for (index, command) in commands.iter().enumerate() {
            let line = match command {
                StepCommand::Validate => cli(command.arguments(&[])),
                StepCommand::Forget(address) => {
                    id = self.prepare_import(address, &cli(command.arguments(&[])))?;
                    continue;
                }
                StepCommand::Plan(_) if matches!(commands.get(index + 1), Some(StepCommand::Apply)) => {
                    with_variables(command, &[]) + " -out=tfplan"
                }
                StepCommand::Plan(_) | StepCommand::Query(_) => with_variables(command, &[]),
                StepCommand::Apply => {
                    // An ephemeral variable is not in the plan, and only a file that loads by itself suits every release.
                    let mut declared = step.config.surveys().flat_map(|survey| survey.variables.iter().flatten());
                    if declared.any(|(name, variable)| variable.ephemeral && step.variables.contains_key(name)) {
                        self.lend_variables();
                    }
                    cli(command.arguments(&["tfplan"]))
                }
                StepCommand::Import(_) => format!("{} {id}", with_variables(command, &[])),
                // Terraform 1.15 can exit with 2 from a refresh-only plan that it says has no changes.
                StepCommand::Replan(options) if options.mode == Mode::RefreshOnly => with_variables(command, &[]),
                StepCommand::Replan(_) => with_variables(command, &[]) + " -detailed-exitcode",
                StepCommand::Other(invocation) => {
                    self.lend_variables();
                    invoked(invocation, is_hidden)
                }
            };
            self.chain(command.phase(), line);
        }
        if let StepKind::Script(script) = &step.kind {
            let is_given =
                |text: &str| [STATE_VARIABLE, OUTPUTS_VARIABLE, OUTPUT_PREFIX].iter().any(|it| text.contains(it));
            let mut files = step.config.tree.files.values().filter_map(File::text);
            if script.invocation.args.iter().any(|word| is_given(word)) || files.any(|text| is_given(&text)) {
                return Err(format!(
                    "the script of step `{}` reads the state, which only tfcorner gives it",
                    step.name
                ));
            }
            self.chain(Phase::Command, invoked(&script.invocation, is_hidden).replace(&format!("{CLI} "), ""));
        }
        if step.kind.generates_only_to_look() {
            self.section.after.push(format!("rm -f {GENERATED}"));
        }
        Ok(())
    }

    /// Notes the object's id, forgets the object, and writes the `import` block. Returns the id as a word of the shell.
    fn prepare_import(&mut self, address: &str, forget: &str) -> Result<String, String> {
        let Step { name, kind: StepKind::Import(import), .. } = self.section.step else { return Ok(String::new()) };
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
        self.section.before.push(format!("{forget} 2>/dev/null"));
        if !import.by_command {
            self.section.before.push(match &value {
                Some(value) => format!("printf %s {} >{IMPORT}", quote(&commands::import_block(address, key, value))),
                None => {
                    format!(r#"printf 'import {{\n  to = %s\n  id = "%s"\n}}\n' {} "$id" >{IMPORT}"#, quote(address))
                }
            });
            self.section.after.push(format!("rm {IMPORT}"));
        }
        Ok(value
            .as_ref()
            .and_then(Value::as_str)
            .map_or("\"$id\"".to_owned(), |id| quote(&id.replace(CLI, "")).into_owned()))
    }
}
