//! Writes probes as the text of a scenario: many at one stage for a launch, or one at all its stages for a finding.

use regex::regex;
use tfcorner_hcl::write::quoted;
use tfcorner_model::tree::{self, File, Tree};
use tfcorner_proto::value::Path;
use tfcorner_provider::Kind;

use super::body::{body, copy};
use super::expr::{EPHEMERAL_ZERO, Expr, UNKNOWN_ZERO};
use super::probe::{Operation, Probe};
use super::reader::Reader;
use super::schema::declarations;
use super::text::{block, keys};

/// How far a stage is taken. Each part costs a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub renders: bool,
    pub applies: bool,
    pub replans: bool,
}

impl Extent {
    pub const WHOLE: Self = Self { renders: true, applies: true, replans: true };
    /// Enough to come to the next stage.
    pub const PASSING: Self = Self { renders: false, applies: true, replans: false };
}

/// A probe, and the number that tells its type from the others in a launch.
#[derive(Clone, Copy)]
pub struct Numbered<'a> {
    pub probe: &'a Probe,
    /// `None` in a finding, which has only one.
    pub number: Option<usize>,
}

impl Numbered<'_> {
    /// It is in the name of the probe's type, of its reader and of its file.
    fn name(self) -> String {
        self.number.map_or("crate".to_owned(), |number| format!("crate_{number}"))
    }

    fn type_name(self) -> String {
        format!("box_{}", self.name())
    }

    pub fn address(self) -> String {
        let mode = if self.probe.kind == Kind::Resource { String::new() } else { format!("{}.", self.keyword()) };
        format!("{mode}{}.a", self.type_name())
    }

    pub fn reader_address(self) -> String {
        match self.probe.reader {
            Some(Reader::Copy) => format!("{}.copy", self.type_name()),
            _ => format!("{}_reader.a", self.type_name()),
        }
    }

    fn keyword(self) -> &'static str {
        match self.probe.kind {
            Kind::Data => "data",
            Kind::Ephemeral => "ephemeral",
            Kind::Action => "action",
            Kind::Resource | Kind::List => "resource",
        }
    }

    fn declaration(self) -> String {
        let first = &self.probe.stages[0];
        let imported = first.remote.as_ref().filter(|_| first.operation != Operation::Mock);
        let accepts_proposed = self.probe.accepts_proposed.then(|| ("accepts_proposed", "true".to_owned()));
        let settings = accepts_proposed.into_iter().chain(imported.map(|object| ("import", object.spelling())));
        let own = block(&self.header(), &(declarations(&self.probe.members) + &keys(settings)));
        // Each reader has a type of its own, since two of one type that were created apart could get the same id.
        let argument = match (&self.probe.reader, self.probe.kind) {
            (None | Some(Reader::Copy), _) => return own,
            (_, Kind::Ephemeral) => attribute("value", &[("type", "any"), ("write_only", "true")]),
            _ => attribute("value", &[("type", "any")]),
        };
        own + &block(&format!("resource \"{}_reader\"", self.type_name()), &argument)
    }

    fn header(self) -> String {
        format!("{} \"{}\"", self.keyword(), self.type_name())
    }

    fn configuration(self, stage: usize) -> Vec<String> {
        let mut blocks = Vec::new();
        if matches!(self.probe.stages[stage].operation, Operation::Import | Operation::Generate) {
            blocks.push(block("import", &keys([("to", self.address()), ("id", quoted("found"))])));
        }
        let Some(config) = self.probe.config(stage) else { return blocks };
        let ignored = |path: &Path| if path.0.is_empty() { "all".to_owned() } else { format!("[{path}]") };
        let lifecycle =
            self.probe.ignores.iter().map(|path| block("lifecycle", &keys([("ignore_changes", ignored(path))])));
        let mut content = body(&self.probe.members, &config) + &lifecycle.collect::<String>();
        if self.probe.kind == Kind::Action {
            content = block("config", &content);
        }
        blocks.push(block(&format!("{} \"a\"", self.header()), &content));
        blocks.extend(self.probe.reader.iter().map(|reader| self.reader(reader, stage)));
        blocks
    }

    fn reader(self, reader: &Reader, stage: usize) -> String {
        let at = |path: &Path| if path.0.is_empty() { self.address() } else { format!("{}.{path}", self.address()) };
        let content = match reader {
            Reader::Copy => {
                return block(&format!("{} \"copy\"", self.header()), &copy(&self.probe.members, &self.address()));
            }
            Reader::Argument(path) => {
                let reference = if path.0.len() > 1 { format!("try({}, null)", at(path)) } else { at(path) };
                keys([("value", reference)])
            }
            Reader::Trigger(path) if self.probe.kind == Kind::Action => {
                let trigger =
                    [("events", "[after_create, after_update]".to_owned()), ("actions", format!("[{}]", at(path)))];
                keys([("value", stage.to_string())]) + &block("lifecycle", &block("action_trigger", &keys(trigger)))
            }
            Reader::Trigger(path) => block("lifecycle", &keys([("replace_triggered_by", format!("[{}]", at(path)))])),
        };
        block(&format!("resource \"{}_reader\" \"a\"", self.type_name()), &content)
    }

    /// Its block of this type, such as `drift`, with the stage's remote values under `key`.
    fn with_remote(self, stage: usize, block_type: &str, key: &str) -> Option<String> {
        let values = self.probe.stages[stage].remote.as_ref().map(Expr::spelling)?;
        Some(block(&format!("{block_type} \"{}\"", self.type_name()), &keys([(key, values)])))
    }
}

fn attribute(name: &str, settings: &[(&str, &str)]) -> String {
    block(&format!("attribute \"{name}\""), &keys(settings.iter().map(|(key, value)| (*key, (*value).to_owned()))))
}

/// The number of the first probe that a text names.
pub fn number_in(text: &str) -> Option<usize> {
    regex!(r"crate_(\d+)").captures(text)?[1].parse().ok()
}

/// The `provider` block that declares their types.
pub fn provider(probes: &[Numbered]) -> String {
    let mut types: String = probes.iter().map(|numbered| numbered.declaration()).collect();
    if probes.iter().any(|it| it.probe.wraps().any(|wrap| wrap.is_unknown())) {
        let zero = attribute("zero", &[("type", "number"), ("computed", "true"), ("applied", "0")]);
        types += &block("resource \"box_source\"", &(attribute("stage", &[]) + &zero));
    }
    block("provider \"hashicorp/box\"", &types)
}

/// Adds their configuration at a stage to `directory` of `tree`. They all have the same operation there.
pub fn add_configuration(tree: &mut Tree, directory: &str, probes: &[Numbered], stage: usize) {
    let mut add = |name: &str, text: String| tree.files.insert(tree::join(directory, name), File::new(text));
    let own: Vec<_> = probes.iter().map(|it| (it, it.configuration(stage).join("\n"))).collect();
    let uses = |reference| own.iter().any(|(_, text)| text.contains(reference));
    let mut main = Vec::new();
    if uses(EPHEMERAL_ZERO) {
        let settings = [("default", "0".to_owned()), ("ephemeral", "true".to_owned())];
        main.push(block("variable \"ephemeral_zero\"", &keys(settings)));
    }
    if uses(UNKNOWN_ZERO) {
        main.push(block("resource \"box_source\" \"later\"", &keys([("stage", stage.to_string())])));
    }
    match probes[0].probe.stages[stage].operation {
        Operation::Generate => main.push(block("provider \"box\"", "")),
        Operation::Mock => {
            let mock = |it: &Numbered| it.with_remote(stage, &format!("mock_{}", it.keyword()), "defaults");
            let mocks = block("mock_provider \"box\"", &probes.iter().filter_map(mock).collect::<String>());
            let runs = [block("run \"create\"", ""), block("run \"again\"", "command = plan")];
            add("main.tftest.hcl", format!("{mocks}\n{}", runs.join("\n")));
        }
        _ => {}
    }
    for (numbered, text) in own {
        match numbered.number {
            Some(_) => drop(add(&format!("{}.tf", numbered.name()), text)),
            None => main.push(text),
        }
    }
    add("main.tf", main.join("\n"));
}

/// The header and the body of the step for a stage, without any checks.
pub fn step(probes: &[Numbered], stage: usize, extent: Extent, config: Option<&str>) -> (String, String) {
    let operation = probes[0].probe.stages[stage].operation;
    let verb = if extent.applies { "apply" } else { "plan" };
    let (kind, name, setting) = match operation {
        Operation::Apply if stage == 0 => (verb, "create", None),
        Operation::Apply => (verb, "update", None),
        Operation::Refresh => (verb, "refresh", Some(("mode", "\"refresh-only\""))),
        Operation::Import => (verb, "import", None),
        Operation::Generate => (verb, "generate", Some(("generate", "true"))),
        Operation::Show => ("command", "show", Some(("args", "[\"show\"]"))),
        Operation::Destroy => ("plan", "destroy", Some(("mode", "\"destroy\""))),
        Operation::Mock => ("command", "test", Some(("args", "[\"test\", \"-verbose\"]"))),
    };
    let unsettled = (kind == "apply" && !extent.replans).then_some(("settles", "false"));
    let settings = setting.into_iter().chain(unsettled).map(|(key, value)| (key, value.to_owned()));
    let mut body = keys(config.map(|directory| ("config", quoted(directory))).into_iter().chain(settings));
    if matches!(operation, Operation::Apply | Operation::Refresh) {
        let drift: String = probes.iter().filter_map(|it| it.with_remote(stage, "drift", "set")).collect();
        if !drift.is_empty() {
            body += &block("provider \"hashicorp/box\"", &drift);
        }
    }
    (format!("{kind} \"{name}\""), body)
}
