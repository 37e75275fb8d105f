//! The commands that a step means, and the files that go with them. The driver runs this list, and an export writes it
//! down.

use std::collections::BTreeMap;

use tfcorner_hcl::write;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::scenario::{Invocation, Mode, PlanOptions, StepKind};
use tfcorner_proto::value::{Value, json};

/// Engines load `*.auto.tfvars.json` for every subcommand, in order of name, so this one has the last word.
pub const VARIABLES: &str = "~tfcorner.auto.tfvars.json";
/// The file that an engine is told to generate configuration in.
pub const GENERATED: &str = "generated.tf";
/// The file that holds the `import` block of a step.
pub const IMPORT: &str = "tfcorner_import.tf";
/// The variable that gives a script the path of a JSON object with the attributes of each instance, by address.
pub const STATE_VARIABLE: &str = "TFCORNER_STATE";
/// The same for the root's outputs, by name.
pub const OUTPUTS_VARIABLE: &str = "TFCORNER_OUTPUTS";
/// With an output's name after it, the variable that gives a script its value.
pub const OUTPUT_PREFIX: &str = "TFCORNER_OUTPUT_";

/// One launch of an engine that a step asks for. Each runs only if the one before it succeeded.
#[derive(Clone, Debug)]
pub enum StepCommand<'a> {
    /// `validate`.
    Validate,
    /// `state rm`, if the state has this address.
    Forget(&'a str),
    /// `plan`.
    Plan(PlanOptions),
    /// `apply` of the last plan.
    Apply,
    /// The `import` subcommand, for this address. The id comes last, and may be known only from the state.
    Import(&'a str),
    /// The plan after an apply or an import.
    Replan(PlanOptions),
    /// `query`, and whether it generates configuration.
    Query(bool),
    /// That of a `command` step.
    Other(&'a Invocation),
}

/// The commands of a step of this kind, which end with a second plan if `replans`.
pub fn of_step(kind: &StepKind, replans: bool) -> Vec<StepCommand<'_>> {
    let replan = |options: &PlanOptions| replans.then(|| StepCommand::Replan(options.again()));
    let apply = |options: &PlanOptions| {
        // A plan that generates configuration is made without it, so only a second one shows that it is valid.
        let generate = options.generate.then(|| StepCommand::Plan(options.clone()));
        let plan = StepCommand::Plan(PlanOptions { generate: false, ..options.clone() });
        Vec::from_iter(generate.into_iter().chain([plan, StepCommand::Apply]).chain(replan(options)))
    };
    match kind {
        StepKind::Validate => vec![StepCommand::Validate],
        StepKind::Plan(options) => vec![StepCommand::Plan(options.clone())],
        StepKind::Apply { options, .. } | StepKind::Destroy(options) => apply(options),
        StepKind::Import(import) => {
            let options = PlanOptions { generate: import.generate, ..PlanOptions::default() };
            let rest = match &import.address {
                Some(address) if import.by_command => {
                    [StepCommand::Import(address)].into_iter().chain(replan(&options)).collect()
                }
                _ => apply(&options),
            };
            import.address.as_deref().map(StepCommand::Forget).into_iter().chain(rest).collect()
        }
        StepKind::Query { generate } => vec![StepCommand::Query(*generate)],
        StepKind::Command(invocation) => vec![StepCommand::Other(invocation)],
        StepKind::Script(_) => Vec::new(),
    }
}

impl StepCommand<'_> {
    /// The phase of the step that it is.
    pub fn phase(&self) -> Phase {
        match self {
            Self::Validate => Phase::Validate,
            Self::Plan(_) => Phase::Plan,
            Self::Apply | Self::Import(_) => Phase::Apply,
            Self::Replan(_) => Phase::Replan,
            Self::Query(_) => Phase::Query,
            Self::Forget(_) | Self::Other(_) => Phase::Command,
        }
    }

    /// The subcommand, then `flags`, then its own arguments. A plan's file and an import's id are for the caller to add.
    pub fn arguments(&self, flags: &[&str]) -> Vec<String> {
        let (subcommand, own): (&[&str], _) = match self {
            Self::Validate => (&["validate"], Vec::new()),
            Self::Forget(address) => (&["state", "rm"], vec![(*address).to_owned()]),
            Self::Plan(options) | Self::Replan(options) => (&["plan"], plan_flags(options)),
            Self::Apply => (&["apply"], Vec::new()),
            Self::Import(address) => (&["import"], vec!["--".to_owned(), (*address).to_owned()]),
            Self::Query(generate) => (&["query"], Vec::from_iter(generating(*generate))),
            Self::Other(invocation) => return invocation.args.clone(),
        };
        subcommand.iter().chain(flags).map(|word| (*word).to_owned()).chain(own).collect()
    }
}

/// The flags that say how to plan.
pub fn plan_flags(options: &PlanOptions) -> Vec<String> {
    let mode = match options.mode {
        Mode::Normal => None,
        Mode::RefreshOnly => Some("-refresh-only"),
        Mode::Destroy => Some("-destroy"),
    };
    let switches = mode.into_iter().chain(options.skip_refresh.then_some("-refresh=false")).map(str::to_owned);
    (switches.chain(options.replace.iter().map(|address| format!("-replace={address}"))))
        .chain(options.target.iter().map(|address| format!("-target={address}")))
        .chain(options.invoke.iter().map(|address| format!("-invoke={address}")))
        .chain(generating(options.generate))
        .collect()
}

fn generating(on: bool) -> Option<String> {
    on.then(|| format!("-generate-config-out={GENERATED}"))
}

/// The content of [`VARIABLES`].
pub fn variables(values: &BTreeMap<String, Value>) -> Result<String, String> {
    let plain = json::to_plain(&Value::Object(values.clone()));
    plain.map(|plain| format!("{plain:#}\n")).map_err(|error| format!("cannot pass a variable to the engine: {error}"))
}

/// The content of [`IMPORT`]. `key` is `id` or `identity`.
pub fn import_block(address: &str, key: &str, value: &Value) -> String {
    write::block("import", [("to", address.to_owned()), (key, value.to_string())]) + "\n"
}
