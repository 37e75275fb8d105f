//! Reads what a step takes from those before it, and the files that it gives.

use std::collections::BTreeMap;

use tfcorner_model::check::Part;
use tfcorner_model::scenario::{Derived, FILE_NAME, Input, Shown, Step, StepKind};
use tfcorner_model::suggest;
use tfcorner_model::tree::{self, File, Tree};

use super::variables::Given;
use crate::document::{Attribute, Body};

/// The inputs of a step that call `from`. `variables` are those that it is given.
pub(super) fn derived(kind: &StepKind, body: &mut Body, variables: &Given, earlier: &[Step]) -> Vec<(Input, Derived)> {
    let mut all: Vec<_> = variables.iter().map(|(name, it)| (Input::Variable(name.clone()), it.clone())).collect();
    if let StepKind::Import(_) = kind {
        all.extend(body.attribute("id").map(|id| (Input::Id, id)));
        all.extend(body.attribute("identity").map(|identity| (Input::Identity, identity)));
    } else if kind.invocation().is_some() {
        let entries = body.attribute("env").and_then(|env| env.entries()).unwrap_or_default();
        all.extend(entries.into_iter().map(|(name, value)| (Input::Env(name), value)));
    }
    let mut found = Vec::new();
    for (input, attribute) in all {
        let Some(derived) = attribute.get::<Derived>().filter(|it| !it.calls().is_empty()) else { continue };
        refuse_unknown_steps(&attribute, &derived, earlier);
        found.push(match input {
            Input::Id | Input::Env(_) => (input, Derived::Text(attribute.value_span(), vec![derived])),
            Input::Variable(_) | Input::Identity => (input, derived),
        });
    }
    found
}

fn refuse_unknown_steps(attribute: &Attribute, derived: &Derived, earlier: &[Step]) {
    for call in derived.calls() {
        let (part, what) = match call.shown {
            Shown::Stdout => (Part::Command, "`stdout`"),
            Shown::Resource(_) | Shown::Output(_) => (Part::Outcome, "state and no plan"),
        };
        match earlier.iter().find(|step| step.name == call.step) {
            None => {
                let help = suggest::advice(&call.step, earlier.iter().map(|step| step.name.as_str()));
                attribute.report(call.at.problem(format!("there is no earlier step `{}`", call.step)).help(help));
            }
            Some(step) if !step.kind.shows(part) => {
                attribute.report(call.at.problem(format!("a `{}` step has no {what}", step.kind.name())));
            }
            Some(_) => {}
        }
    }
}

/// The `files` of a step whose working directory is `root`, by their paths in `tree`.
pub(super) fn files(body: &mut Body, tree: &Tree, root: &str) -> BTreeMap<String, Option<File>> {
    let given = body.attribute("files").filter(|it| it.get::<BTreeMap<String, Option<String>>>().is_some());
    let mut files = BTreeMap::new();
    for (name, attribute) in given.and_then(|given| given.entries()).unwrap_or_default() {
        let path = tree::resolve(root, &name).filter(|path| !path.is_empty() && path != FILE_NAME);
        let path = path.ok_or("it is not a file inside the scenario").and_then(|path| {
            let is_in = |inner: &str, outer: &str| inner.starts_with(&tree::join(outer, ""));
            let mut others = tree.files.keys().chain(files.keys());
            if tree.follow(&path) != path || tree.links.values().any(|target| *target == path) {
                Err("a link leads through it, or to it")
            } else if tree.directories.contains_key(&path) || others.any(|it| is_in(it, &path) || is_in(&path, it)) {
                Err("it is a directory, or lies below a file")
            } else {
                Ok(path)
            }
        });
        match path {
            Ok(path) => {
                let file = |text: String| if text.starts_with("#!") { File::program(text) } else { File::new(text) };
                files.insert(path, attribute.get::<Option<String>>().flatten().map(file));
            }
            Err(why) => attribute.report(attribute.at.problem(format!("a step cannot give `{name}`: {why}"))),
        }
    }
    files
}
