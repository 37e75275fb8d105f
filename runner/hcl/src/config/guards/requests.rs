//! Gathers the requests of files: for their blocks, their module sources and the files that they read.

use regex::regex;
use tfcorner_model::permission::{Permission, Request};
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::role::Role;
use tfcorner_model::source::{Source, Span};
use tfcorner_model::tree::{self, Tree};

use super::blocks;
use super::files::{Reach, possible_reads, reads};
use crate::config::files::{Parsed, ParsedFiles};
use crate::syntax::{Constant, SyntaxTree};

/// The permissions that some files need.
#[derive(Default)]
pub struct Requests {
    /// On any system.
    pub always: Vec<Request>,
    /// Only if the engine cannot be confined.
    pub unless_confined: Vec<Request>,
}

/// What any file asks for, but for providers: an engine can install none that the scenario does not name.
pub fn requests_of_all(files: &ParsedFiles) -> Result<Requests, Problems> {
    requests_of(files, "", &|_| true)
}

/// The same, for the files whose paths `is_loaded` holds for. The modules of a test are found from `root_of_tests`.
pub fn requests_of(
    files: &ParsedFiles,
    root_of_tests: &str,
    is_loaded: &dyn Fn(&str) -> bool,
) -> Result<Requests, Problems> {
    let mut requests = Requests::default();
    // Nothing here parses the files of mocks, which can call functions too.
    for (path, file) in files.tree.files.iter().filter(|(path, _)| path.contains(".tfmock.")) {
        let calls = possible_reads(&Source::new(path, file.text().unwrap_or_default()));
        requests.unless_confined.extend(calls.iter().map(|at| Request::new(Permission::HostFiles, at)));
    }
    for (path, parsed) in
        files.parsed.iter().filter(|(path, _)| Role::of(path) != Some(Role::Variables) && is_loaded(path))
    {
        file_reads(&files.tree, path, parsed, None, &mut requests);
        let Some(SyntaxTree { root: file, .. }) = guarded(parsed, &mut requests)? else { continue };
        let in_tests = file.children("run").flat_map(|run| run.children("module"));
        for source in file.children("module").chain(in_tests).filter_map(|call| call.attributes.get("source")) {
            let from = if Role::of(path) == Some(Role::Test) { root_of_tests } else { tree::parent(path) };
            locate(&files.tree, from, source, &mut requests)?;
        }
    }
    Ok(requests)
}

/// The file's syntax, if it can be parsed, with its requests noted either way.
pub fn guarded<'a>(file: &'a Parsed, requests: &mut Requests) -> Result<Option<&'a SyntaxTree>, Problem> {
    match &file.syntax {
        Ok(syntax) => blocks::requests(&syntax.root, &mut requests.always),
        Err(why) => requests.always.extend(blocks::requests_of_unparsed(&file.source, why)?),
    }
    Ok(file.syntax.as_ref().ok())
}

/// Notes the calls that may read a file outside the scenario, and returns those that certainly do not.
pub fn file_reads(tree: &Tree, path: &str, file: &Parsed, root: Option<&str>, requests: &mut Requests) -> Vec<Span> {
    let found = match &file.syntax {
        Ok(syntax) => reads(syntax, tree, path, root),
        Err(_) => possible_reads(&file.source).into_iter().map(|at| (at, Reach::Unknown)).collect(),
    };
    let mut inside = Vec::new();
    for (at, reach) in found {
        match reach {
            Reach::Inside => inside.push(at),
            Reach::Outside => requests.always.push(Request::new(Permission::HostFiles, &at)),
            Reach::Unknown => requests.unless_confined.push(Request::new(Permission::HostFiles, &at)),
        }
    }
    inside
}

/// The directory that a module's source names, if it is a local path.
pub fn locate(tree: &Tree, from: &str, source: &Constant, requests: &mut Requests) -> Result<Option<String>, Problem> {
    // What a template comes to is the engine's to say: its strip markers can put together `..` out of two dots.
    let is_template = regex!(r"[$%]\{").is_match(source.at.text());
    let path = if is_template { None } else { source.value.as_str() };
    if let Some(path) = path.filter(|path| ["./", "../", ".\\", "..\\"].iter().any(|start| path.starts_with(start))) {
        let dir = tree::resolve(from, path).map(|dir| tree.follow(&dir)).ok_or_else(|| {
            (source.at.problem("this module is outside the scenario"))
                .help("a run reaches only the scenario's own directory; copy the module into it")
        })?;
        return match tree.left_out_of(&dir) {
            Some(name) => Err(source
                .at
                .problem(format!("`{name}` is left out of the copy, as working data"))
                .help("move the module")),
            None => Ok(Some(dir)),
        };
    }
    if path.is_some() || is_template || source.value.is_unknown() {
        requests.always.push(Request::new(Permission::RemoteModules, &source.at));
        let on_this_machine = Request::new(Permission::HostFiles, &source.at);
        match path {
            Some(path) if regex!(r"(?i)^(?:\w+::)?(?:/|file:)").is_match(path) => requests.always.push(on_this_machine),
            Some(_) => {}
            None => requests.unless_confined.push(on_this_machine),
        }
    }
    Ok(None)
}
