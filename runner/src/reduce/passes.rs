//! The ways to make a scenario smaller, coarsest first. Each lists the cuts that it could make.

use std::collections::BTreeSet;

use regex::{Regex, regex};
use tfcorner_hcl::syntax::{Form, Part, Term};
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, StepKind};
use tfcorner_model::tree;

use super::candidate::{Candidate, Cut, Edit};
use super::dependencies::{Dependencies, Parsed};
use super::protected::{Protected, unmarks_a_secret};

/// A string this short is left as it is, to be recognised.
const SHORT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Directories,
    Files,
    /// Comments, blank lines and spare commas.
    Layout,
    /// Top-level blocks, local values and steps, each with all that needs it.
    Definitions,
    /// The blocks, attributes and elements at one depth.
    Parts(usize),
    /// Of templates, and of files that do not parse.
    Lines,
    /// Makes a module the root.
    Promotion,
    Inlining,
    Expressions,
}

impl Pass {
    pub fn after(self, candidate: &Candidate) -> Option<Self> {
        let goes_deeper =
            |depth| Parsed::all(candidate).iter().flat_map(|file| &file.found.parts).any(|p| p.depth > depth);
        Some(match self {
            Self::Directories => Self::Files,
            Self::Files => Self::Layout,
            Self::Layout => Self::Definitions,
            Self::Definitions => Self::Parts(1),
            Self::Parts(depth) if goes_deeper(depth) => Self::Parts(depth + 1),
            Self::Parts(_) => Self::Lines,
            Self::Lines => Self::Promotion,
            Self::Promotion => Self::Inlining,
            Self::Inlining => Self::Expressions,
            Self::Expressions => return None,
        })
    }

    /// Whether its cuts are alternatives, most of which fail, and so are best tried one by one.
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Promotion | Self::Expressions)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Directories | Self::Files => "files",
            Self::Definitions => "blocks",
            Self::Parts(_) => "attributes and elements",
            Self::Lines => "lines",
            Self::Promotion => "modules",
            Self::Inlining | Self::Expressions => "expressions",
            Self::Layout => "comments",
        }
    }

    /// With `keep_values`, no value changes: a command must not run with half of its path.
    pub fn cuts(self, candidate: &Candidate, keep_values: bool) -> Vec<Cut> {
        let files = Parsed::all(candidate);
        let (protected, mut cuts) = (Protected::of(&files), self.all_cuts(candidate, &files, keep_values));
        cuts.retain(|cut| protected.allows(cut) && !unmarks_a_secret(&files, cut));
        cuts
    }

    fn all_cuts(self, candidate: &Candidate, files: &[Parsed], keep_values: bool) -> Vec<Cut> {
        let definitions = || {
            let all = files.iter().enumerate().flat_map(|(at, file)| {
                let parts = file.found.parts.iter().enumerate();
                parts.filter(|(_, part)| is_removable_definition(file, part)).map(move |(index, _)| (at, index))
            });
            all.collect::<Vec<_>>()
        };
        match self {
            Self::Definitions if keep_values => whole_blocks(files),
            _ if keep_values => Vec::new(),
            Self::Directories => {
                directories(candidate).into_iter().map(|dir| deletion(candidate, Some(dir), "")).collect()
            }
            Self::Files => candidate.0.keys().map(|path| deletion(candidate, None, path)).collect(),
            Self::Definitions => {
                let links = Dependencies::of(files);
                definitions().into_iter().map(|place| links.removal(place)).collect()
            }
            Self::Inlining => {
                let links = Dependencies::of(files);
                definitions().into_iter().filter_map(|place| links.inlining(place)).collect()
            }
            Self::Parts(depth) => files.iter().flat_map(|file| parts(file, depth)).collect(),
            Self::Lines => {
                let plain = candidate.texts().filter(|(path, _)| files.iter().all(|file| file.path != *path));
                plain.flat_map(|(path, text)| erasures(path, text, regex!(r"(.*\n|.+)"))).collect()
            }
            Self::Promotion => directories(candidate).into_iter().filter_map(|dir| promotion(candidate, dir)).collect(),
            Self::Expressions => {
                let config = files.iter().filter(|file| !file.is_scenario());
                config.flat_map(|file| file.found.terms.iter().flat_map(|term| simplifications(file, term))).collect()
            }
            Self::Layout => {
                let config = files.iter().filter(|file| !file.is_scenario());
                config.flat_map(|file| erasures(file.path, file.text, layout())).collect()
            }
        }
    }
}

/// Comments, blank lines and spare commas.
fn layout() -> &'static Regex {
    const COMMENTS: &str = r#"(^[ \t]*(?:(?:#|//).*|/\*(?s:.*?)\*/[ \t\r]*)\n)|([ \t]+(?:#|//)[^"\r\n]*)\r?$"#;
    const BLANKS: &str =
        r"\A(\s+)|^[ \t\r]*\n((?:[ \t\r]*\n)+)|[{\[(]\r?\n((?:[ \t\r]*\n)+)|^([ \t\r]*\n)(?:[ \t]*[}\])]|\z)";
    composed!(r"(?m){COMMENTS}|{BLANKS}|(, *)[\])]|(,) *\}}|[{{\[](\s+)[}}\]]")
}

/// A cut for each match, which erases the group that took part in it.
fn erasures(path: &str, text: &str, pattern: &Regex) -> Vec<Cut> {
    let groups = pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    groups.map(|group| vec![Edit::erase(path, &group.range())]).collect()
}

fn directories(candidate: &Candidate) -> BTreeSet<&str> {
    candidate.0.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect()
}

/// Deletes a directory or a file, but for what `scenario.hcl` names: that is read from the original, so no run would miss it.
fn deletion(candidate: &Candidate, dir: Option<&str>, file: &str) -> Cut {
    let scenario = candidate.text(FILE_NAME).unwrap_or_default();
    let start = dir.map_or(file.to_owned(), |dir| tree::join(dir, ""));
    let paths = candidate.0.range(start.clone()..).map(|(path, _)| path);
    let paths = paths.take_while(|path| if dir.is_some() { path.starts_with(&start) } else { **path == start });
    let is_named =
        |path: &str| path == FILE_NAME || (Role::of(path).is_none() && scenario.contains(&format!("{path}\"")));
    paths.filter(|path| !is_named(path)).map(|path| Edit::Delete(path.clone())).collect()
}

fn promotion(candidate: &Candidate, dir: &str) -> Option<Cut> {
    let old = candidate.0.keys().filter(|path| tree::parent(path).is_empty() && Role::of(path).is_some());
    let new = candidate.texts().filter_map(|(path, _)| Some((path, path.strip_prefix(dir)?.strip_prefix('/')?)));
    let moves: Vec<_> = new.map(|(from, to)| Edit::Move { from: from.to_owned(), to: to.to_owned() }).collect();
    (!moves.is_empty()).then(|| old.map(|path| Edit::Delete(path.clone())).chain(moves).collect())
}

fn is_removable_definition(file: &Parsed, part: &Part) -> bool {
    let is_step = || StepKind::NAMES.contains(&part.name.split('.').next().unwrap_or_default());
    file.is_definition(part) && (!file.is_scenario() || is_step())
}

/// Resources, outputs and provisioners: without one of these, whatever else still runs has the values that it had.
fn whole_blocks(files: &[Parsed]) -> Vec<Cut> {
    let links = Dependencies::of(files);
    let mut cuts = Vec::new();
    for (at, file) in files.iter().enumerate().filter(|(_, file)| !file.is_scenario()) {
        for (index, part) in file.found.parts.iter().enumerate().filter(|(_, part)| part.form == Form::Block) {
            if part.name.starts_with("provisioner.") {
                cuts.push(vec![Edit::erase(file.path, &part.range)]);
            } else if part.depth == 0 && !file.path.contains("override") {
                // A block that is still referred to makes the configuration invalid, so nothing runs.
                let alone = links.removal((at, index));
                cuts.extend((alone.len() == 1).then_some(alone));
            }
        }
    }
    cuts
}

fn parts(file: &Parsed, depth: usize) -> Vec<Cut> {
    let is_worth_a_run = |part: &&Part| {
        let parent = file.parent(part).map_or("", |parent| parent.name.as_str());
        match (parent.split('.').next(), part.name.as_str()) {
            // Of a scenario, only what it gives to the configuration is ours to cut.
            _ if file.is_scenario() => parent == "variables",
            (Some("output"), "value") | (Some("module" | "component"), "source") => part.form != Form::Attribute,
            _ => !file.is_definition(part),
        }
    };
    let found = file.found.parts.iter().filter(|part| part.depth == depth).filter(is_worth_a_run);
    found.map(|part| vec![Edit::erase(file.path, &part.range)]).collect()
}

fn simplifications(file: &Parsed, term: &Term) -> Vec<Cut> {
    let attribute = file.found.trail(term.owner).find(|part| part.form == Form::Attribute);
    let text = &file.text[term.range.clone()];
    let plain: &[&str] = match attribute.map(|part| part.name.as_str()) {
        Some("source" | "provider" | "providers" | "depends_on") => return Vec::new(),
        Some("type") if term.is_literal => return Vec::new(),
        Some("type") => &["string", "any"],
        _ if !term.is_literal => &["\"a\"", "1", "true", "[]", "{}", "null"],
        _ if text.len() > SHORT && text.starts_with('"') => &["\"a\""],
        _ => &[],
    };
    let inner = term.inner.iter().filter_map(|inner| file.text.get(inner.clone()));
    let shorter = inner.chain(plain.iter().copied()).filter(|with| !with.is_empty() && with.len() < text.len());
    let splice =
        |with: &str| Edit::Splice { path: file.path.to_owned(), range: term.range.clone(), with: with.to_owned() };
    shorter.map(|with| vec![splice(with)]).collect()
}

/// Takes out the checks that speak of the configuration, which is about to change under them. A `known_bug` or a plain
/// `expect` that lists just one crash or error stays, and with `keep_plain` so does the `expect` that has no selector.
pub fn stale_checks(candidate: &Candidate, keep_plain: bool) -> Cut {
    let files = Parsed::all(candidate);
    let Some(file) = files.iter().find(|file| file.is_scenario()) else { return Vec::new() };
    let parts = &file.found.parts;
    let is_stale = |(index, part): &(usize, &Part)| {
        let inside: Vec<_> = parts[index + 1..].iter().take_while(|inner| inner.depth > 1).collect();
        let checks: Vec<_> = inside.iter().filter(|inner| inner.depth == 2).map(|inner| inner.name.as_str()).collect();
        let lasts = matches!(checks[..], ["crash" | "error"] | ["exit_code", "error"])
            && !part.name.starts_with("expect.")
            && inside.iter().all(|inner| inner.name != "line");
        let is_branch = matches!(part.name.split('.').next(), Some("expect" | "known_bug"));
        part.depth == 1 && is_branch && !lasts && !(keep_plain && part.name == "expect")
    };
    parts.iter().enumerate().filter(is_stale).map(|(_, part)| Edit::erase(FILE_NAME, &part.range)).collect()
}
