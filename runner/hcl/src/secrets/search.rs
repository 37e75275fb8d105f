//! Searches all the files of one scenario directory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Scenario, Step};
use tfcorner_model::secrets::{Certainty, WrittenSecrets};
use tfcorner_model::source::Source;
use tfcorner_model::tree::{self, Tree};
use tfcorner_provider::Catalog;

use super::definitions::{Definitions, command_words};
use super::file::File;
use super::flow::Flow;
use super::found::{Found, places_in};
use super::names::credentials_in;
use super::seeds::Schemas;
use super::{real, seeds, state, text};
use crate::config::ParsedFiles;

/// The secrets of a directory whose rows have been read. `shown` is its name in messages.
pub(crate) fn of_rows(
    parsed: &ParsedFiles,
    shown: &str,
    source: Option<&Arc<Source>>,
    rows: &[Scenario],
) -> WrittenSecrets {
    let mut files: Vec<_> =
        parsed.each().map(|(path, source, syntax)| File::parsed(path, Arc::clone(source), syntax)).collect();
    let words: Vec<_> = command_words(rows).collect();
    for (path, source) in sources(&parsed.tree, shown, |path| Role::of(path).is_none()) {
        // `-var-file` takes a file of any name.
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_named = words.iter().any(|word| word.ends_with(name));
        files.push(if is_named { File::parse(path, source) } else { File::plain(path, source) });
    }
    let states: BTreeMap<_, _> =
        rows.iter().flat_map(|row| &row.state).map(|state| (Arc::as_ptr(state), state)).collect();
    files.extend(states.values().map(|state| File::plain("", Source::new("", &state.text))));
    let mut secrets = search(files, source, &parsed.tree, rows, &seeds::schemas(rows));
    let marked = states.values().flat_map(|state| state::marked_values(&state.text));
    secrets.values.extend(marked.map(|value| (Certainty::Declared, value)));
    secrets
}

/// The secrets of a scenario: those of its directory, and those found in each `later` state of its files.
pub(crate) fn with_given_files(
    shared: &Arc<WrittenSecrets>,
    later: Vec<WrittenSecrets>,
    scenario: &Scenario,
) -> Arc<WrittenSecrets> {
    if later.is_empty() {
        return Arc::clone(shared);
    }
    let mut all = WrittenSecrets::default();
    for found in [&**shared].into_iter().chain(&later) {
        all.values.extend(found.values.iter().cloned());
        all.variables.extend(found.variables.iter().cloned());
        for file in found.files.values() {
            let known = places_in(&mut all, &file.source);
            known.places.extend(file.places.iter().cloned());
            known.is_uncertain |= file.is_uncertain;
        }
    }
    // A secret in a file that a step gives stands in `scenario.hcl` too, where its place is not known.
    let given = (1..=scenario.steps.len()).map(|number| tree::join(&scenario.place.shown, &Step::files_dir(number)));
    let has_secret = given.into_iter().any(|dir| all.files.keys().any(|name| name.starts_with(&dir)));
    if let (true, Some(source)) = (has_secret, &scenario.source) {
        places_in(&mut all, source).is_uncertain = true;
    }
    Arc::new(all)
}

/// The secrets of a directory that need not be a valid scenario. `source` is its `scenario.hcl`.
pub fn of_files(tree: &Tree, shown: &str, source: Option<&Arc<Source>>) -> WrittenSecrets {
    search(parsed(tree, shown), source, tree, &[], &Schemas::new())
}

/// The secrets of a scenario once the schemas of its real providers are known. `None` if they mark nothing in the types
/// that it uses, in which case no file is read again.
pub fn by_schemas(scenario: &Scenario, catalogs: &[Arc<Catalog>]) -> Option<WrittenSecrets> {
    if catalogs.is_empty() {
        return None;
    }
    let (types, mut members) = (scenario.types(), Vec::new());
    for catalog in catalogs {
        let used =
            types.iter().filter_map(|(kind, name)| Some((Some((*kind, name.as_str())), catalog.get(*kind, name)?)));
        for (key, definition) in used.chain([(None, &catalog.provider)]) {
            members.extend(real::sensitive_members(&definition.schema).map(|member| (key, member)));
        }
    }
    if members.is_empty() {
        return None;
    }
    let mut schemas = Schemas::new();
    for (key, member) in members.iter() {
        schemas.entry(*key).or_default().push(member);
    }
    let of = |tree| {
        let files = parsed(tree, &scenario.place.shown);
        search(files, scenario.source.as_ref(), tree, std::slice::from_ref(scenario), &schemas)
    };
    let mut found = of(&scenario.tree);
    for step in scenario.steps.iter().filter(|step| !step.files.is_empty()) {
        found.values.extend(of(&step.config.tree).values);
    }
    Some(found)
}

/// The secrets of a text that may have configuration in it, such as a bug report.
pub fn of_text(name: &str, text: &str) -> WrittenSecrets {
    search(vec![File::parse("main.tf", Source::new(name, text))], None, &Tree::default(), &[], &Schemas::new())
}

fn parsed<'a>(tree: &'a Tree, shown: &'a str) -> Vec<File<'a>> {
    let file =
        |(path, source)| if Role::of(path).is_some() { File::parse(path, source) } else { File::plain(path, source) };
    sources(tree, shown, |_| true).map(file).collect()
}

/// Snapshots are left out, or what is masked in them would depend on what they hold. Documentation and schemas give no
/// value to a run.
fn sources<'a>(
    tree: &'a Tree,
    shown: &'a str,
    is_wanted: fn(&str) -> bool,
) -> impl Iterator<Item = (&'a str, Arc<Source>)> {
    let is_inert =
        |path: &str| path.starts_with("snapshots/") || path.ends_with(".md") || path.ends_with(".schema.json");
    let files = tree.files.iter().filter(move |(path, _)| is_wanted(path) && !is_inert(path));
    files.filter_map(move |(path, file)| Some((path.as_str(), Source::new(tree::join(shown, path), file.text()?))))
}

fn search(
    mut files: Vec<File>,
    scenario: Option<&Arc<Source>>,
    tree: &Tree,
    rows: &[Scenario],
    schemas: &Schemas,
) -> WrittenSecrets {
    let mut open: Vec<_> =
        files.iter().enumerate().flat_map(|(index, file)| seeds::of_file(index, file, schemas)).collect();
    if let Some(source) = scenario {
        // Most scenarios have no secret, and are spared a syntax tree of `scenario.hcl`.
        let has = |word| source.text.contains(word);
        let may_give = !open.is_empty() && ["variables", "args", "env"].into_iter().any(has);
        let may_hold = may_give || has("sensitive(") || credentials_in(&source.text).next().is_some();
        let file = if may_hold { File::parse } else { File::plain }(FILE_NAME, Arc::clone(source));
        open.extend(seeds::of_file(files.len(), &file, schemas));
        files.push(file);
    }
    let (mut found, mut names) = (Found::default(), BTreeSet::new());
    if !open.is_empty() {
        let definitions = Definitions::of(&files, tree, rows);
        let mut flow = Flow {
            files: &files,
            tree,
            definitions,
            found: &mut found,
            open,
            names,
            hidden: BTreeSet::new(),
            iterated: Default::default(),
        };
        flow.follow();
        names = flow.names;
    }
    for file in files.iter() {
        text::search(file, &names, &mut found);
    }
    spare_names(&mut found.0, &files);
    found.0
}

/// A guessed secret that is also a name in the configuration, as in `password = "password"`, is masked only where it is
/// written. Masking the name too would tell what the secret is.
fn spare_names(secrets: &mut WrittenSecrets, files: &[File]) {
    if secrets.values.is_empty() {
        return;
    }
    let parts = files.iter().filter_map(File::syntax).flat_map(|syntax| &syntax.parts);
    let names: BTreeSet<_> = parts.flat_map(|part| part.name.split('.')).collect();
    let is_name = |text: &str| names.contains(text) && !text.contains(|c: char| c.is_ascii_digit());
    secrets
        .values
        .retain(|(certainty, value)| *certainty == Certainty::Declared || !value.as_str().is_some_and(is_name));
}
