//! Reads the variables that steps are given. An engine only warns of one that is not declared, so a misspelt name
//! would test the default.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::config::Config;
use tfcorner_model::scenario::Derived;
use tfcorner_model::suggest;
use tfcorner_proto::value::Value;

use crate::document::{Attribute, Body};

/// The entries of a `variables` key, by name.
pub(super) type Given<'a> = BTreeMap<String, Attribute<'a>>;

pub(super) fn given<'a>(body: &mut Body<'a>, key: &'static str) -> Option<Given<'a>> {
    let variables = body.attribute(key)?;
    variables.get::<BTreeMap<String, Derived>>()?;
    Some(variables.entries()?.into_iter().collect())
}

/// The variables that any of these roots declares; `None` if one cannot be parsed.
fn declared<'a>(roots: &[&'a Config]) -> Option<BTreeSet<&'a str>> {
    let each = roots.iter().flat_map(|config| config.surveys()).map(|survey| survey.variables.as_ref());
    Some(each.collect::<Option<Vec<_>>>()?.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect())
}

/// Refuses each variable that none of these roots declares.
pub(super) fn refuse_undeclared<'a>(given: impl IntoIterator<Item = (&'a str, &'a Attribute<'a>)>, roots: &[&Config]) {
    let Some(declared) = declared(roots) else { return };
    for (name, attribute) in given.into_iter().filter(|(name, _)| !declared.contains(name)) {
        let help = suggest::advice(name, declared.iter().copied());
        attribute.report(attribute.at.problem(format!("the configuration has no variable `{name}`")).help(help));
    }
}

/// Those for a step; of two with one name, the later. One that its root does not declare is left out, since the command
/// line would warn of it. A stack takes it in silence.
pub(super) fn for_step<'a: 'b, 'b>(
    given: impl IntoIterator<Item = (&'b String, &'b Attribute<'a>)>,
    config: &Config,
) -> Given<'a> {
    let declared = if config.is_stack { None } else { declared(&[config]) };
    let is_declared = |name: &str| declared.as_ref().is_none_or(|declared| declared.contains(name));
    given.into_iter().filter(|(name, _)| is_declared(name)).map(|(name, it)| (name.clone(), it.clone())).collect()
}

/// The values of those that do not call `from`.
pub(super) fn values(given: &Given, config: &Config) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    for (name, attribute) in given {
        let Some(value) = attribute.written::<Value>() else { continue };
        if !config.is_stack && !value.is_wholly_known() {
            attribute.refuse("only a stack can be given an unknown value");
        }
        values.insert(name.clone(), value);
    }
    values
}

/// The values for a step, where `from` cannot stand.
pub(super) fn written(given: &Given, config: &Config) -> BTreeMap<String, Value> {
    let mut given = for_step(given, config);
    given.retain(|_, attribute| attribute.get::<Value>().is_some());
    values(&given, config)
}
