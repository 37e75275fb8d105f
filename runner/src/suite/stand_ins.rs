//! Gives a stand-in to every provider that a scenario uses and does not name, by adding blocks to its `scenario.hcl`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tfcorner_exec::engine::{Engines, SourceSettings};
use tfcorner_exec::providers::published_schema;
use tfcorner_exec::{Context, Halt};
use tfcorner_hcl::providers::{is_described, stand_in_declaration};
use tfcorner_hcl::scenario::{Draft, Reading};
use tfcorner_model::engine::{Constraint, Spec};
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problem;
use tfcorner_model::providers::{ProviderAddress, StandIn};
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::source::Source;
use tfcorner_model::tree::{self, Tree};
use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;

use crate::report::notice;

/// What these attributes turn out to be, in HCL. Modules take them apart and check their form, which no schema tells.
const SETTINGS_OF_AWS: [(&str, &[(&str, &str)]); 4] = [
    ("aws_region", &[("id", r#""us-east-1""#), ("name", r#""us-east-1""#), ("region", r#""us-east-1""#)]),
    ("aws_partition", &[("id", r#""aws""#), ("partition", r#""aws""#), ("dns_suffix", r#""amazonaws.com""#)]),
    ("aws_caller_identity", &[("account_id", r#""123456789012""#), ("arn", r#""arn:aws:iam::123456789012:root""#)]),
    ("aws_eks_cluster", &[("certificate_authority", r#"[{ data = "dGVzdA==" }]"#)]),
];

/// Where the schemas come from, in this order.
#[derive(Clone, Debug)]
pub struct StandIns {
    /// The output of `providers schema -json`.
    pub file: Option<PathBuf>,
    /// The engine that installs a provider, so that it can be asked.
    pub engine: Option<Spec>,
    pub source: SourceSettings,
    /// Writes a `provider` block for each provider of a configuration, from the way that it is used.
    pub infer: fn(&Tree) -> BTreeMap<ProviderAddress, String>,
    pub asked: Asked,
}

/// The schema file of each provider that has been looked for, by its address and the versions that would do.
pub type Asked = Arc<Mutex<BTreeMap<(ProviderAddress, String), Option<PathBuf>>>>;

impl StandIns {
    pub(super) fn put_in(&self, draft: &mut Draft, allow: &[Permission], context: &Context) -> Result<(), Problem> {
        // What is wrong with the scenario is told when it is read in earnest.
        let Ok(scenarios) = draft.clone().parse_as(Reading::InParts, allow) else { return Ok(()) };
        let (mut blocks, mut inferred) = (Vec::new(), None);
        for address in lacking(&scenarios) {
            if let Some(path) = self.schema(&address, &constraint(&scenarios, &address), context)? {
                blocks.push(block(&address, &path, &scenarios)?);
            } else {
                let inferred = inferred.get_or_insert_with(|| (self.infer)(&draft.tree));
                let block = inferred.remove(&address).unwrap_or(format!("provider \"{address}\" {{}}"));
                blocks.push(block.replacen('{', "{\n  stand_in = true\n", 1));
            }
        }
        if !blocks.is_empty() {
            let own = draft.source.as_ref().map_or("", |source| &source.text);
            let text = format!("{own}\n{}\n", blocks.join("\n\n"));
            draft.source = Some(Source::new(tree::join(&draft.place.shown, FILE_NAME), text));
        }
        Ok(())
    }

    /// A file that describes the provider. The user is told, once, which it is or why there is none.
    fn schema(&self, address: &ProviderAddress, wanted: &str, context: &Context) -> Result<Option<PathBuf>, Problem> {
        if let Some(file) = &self.file
            && read(file, address, is_described)?
        {
            return Ok(Some(file.clone()));
        }
        let mut asked = self.asked.lock();
        let key = (address.clone(), wanted.to_owned());
        if let Some(known) = asked.get(&key) {
            return Ok(known.clone());
        }
        let is_told = |path: &PathBuf| asked.values().flatten().any(|known| known == path);
        let found = match self.ask(address, wanted, context) {
            Ok((version, path)) => {
                if !is_told(&path) {
                    notice(&format!("a stand-in answers for `{address}`, by the schema of {version}"));
                }
                Some(path)
            }
            Err(Halt::Interrupted) => None,
            Err(Halt::Unjudged(_, why)) => {
                notice(&format!(
                    "a stand-in answers for `{address}`, by a schema that is inferred from the configuration and so \
                     takes any argument: {why}"
                ));
                None
            }
        };
        asked.insert(key, found.clone());
        Ok(found)
    }

    fn ask(&self, address: &ProviderAddress, wanted: &str, context: &Context) -> Result<(String, PathBuf), Halt> {
        let engines = Engines::new(&self.source, context).and_then(|engines| engines.resolve(self.engine.as_slice()));
        let engines = engines.map_err(|error| Halt::surroundings(error.to_string()))?;
        let engine = engines.last().ok_or_else(|| Halt::surroundings("there is no engine to install it"))?;
        published_schema(address, wanted, engine, context)
    }
}

/// The `provider` block of a stand-in by the schema file at `path`.
fn block(address: &ProviderAddress, path: &Path, scenarios: &[Scenario]) -> Result<String, Problem> {
    let mut text = format!("provider \"{address}\" {{\n  stand_in = {}\n", Value::from(&*path.to_string_lossy()));
    if address.to_string() != "hashicorp/aws" {
        return Ok(text + "}");
    }
    for (kind, name) in &BTreeSet::from_iter(scenarios.iter().flat_map(Scenario::types)) {
        let Some((_, settings)) = SETTINGS_OF_AWS.iter().find(|(known, _)| known == name) else { continue };
        let declaration = read(path, address, |stand_in| stand_in_declaration(stand_in, &|it| it == name))?;
        let Some(declared) = declaration.get(*kind, name) else { continue };
        text += &format!("  {} \"{name}\" {{\n", if *kind == Kind::Data { "data" } else { "resource" });
        for (attribute, value) in settings.iter().filter(|(it, _)| declared.root.members.contains_key(*it)) {
            text += &format!("    attribute \"{attribute}\" {{ applied = {value} }}\n");
        }
        text += "  }\n";
    }
    Ok(text + "}")
}

/// Asks something of a provider's part of a schema file.
fn read<T>(file: &Path, address: &ProviderAddress, ask: impl Fn(&StandIn) -> Result<T, String>) -> Result<T, Problem> {
    let answer = ask(&StandIn { path: file.to_owned(), address: address.clone() });
    answer.map_err(|why| Problem::new(format!("cannot use `{}`: {why}", file.display())))
}

/// The providers for which nothing answers.
fn lacking(scenarios: &[Scenario]) -> BTreeSet<ProviderAddress> {
    let of = |scenario: &Scenario| {
        let used = scenario.surveys().flat_map(|survey| survey.providers());
        Vec::from_iter(used.filter(|it| !it.is_built_in() && !scenario.providers.provide(it)).cloned())
    };
    scenarios.iter().flat_map(of).collect()
}

/// What all of the scenarios ask of a provider's version or, if no version could please them all, the first that asks.
fn constraint(scenarios: &[Scenario], address: &ProviderAddress) -> String {
    let surveys = || scenarios.iter().flat_map(Scenario::surveys);
    let all: BTreeSet<_> = surveys().filter_map(|survey| survey.constraints.get(address)).flatten().cloned().collect();
    let all = Vec::from_iter(all).join(", ");
    match Constraint::of_provider(&all) {
        Ok(_) => all,
        Err(_) => surveys().map(|survey| survey.constraint(address)).find(|it| !it.is_empty()).unwrap_or_default(),
    }
}
