//! Which definitions refer to which, so that a candidate is seldom spent on a reference to something that is gone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tfcorner_hcl::syntax::{Form, Part, SyntaxTree, parse_file};
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::tree;

use super::candidate::{Candidate, Cut, Edit};

/// A file that parses.
pub struct Parsed<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub found: SyntaxTree,
}

impl Parsed<'_> {
    pub fn all(candidate: &Candidate) -> Vec<Parsed<'_>> {
        let files = candidate.texts().filter(|(path, _)| Role::of(path).is_some() || *path == FILE_NAME);
        files.filter_map(|(path, text)| Some(Parsed { path, text, found: parse_file(path, text)? })).collect()
    }

    pub fn is_scenario(&self) -> bool {
        self.path == FILE_NAME
    }

    pub fn parent(&self, part: &Part) -> Option<&Part> {
        part.parent.map(|parent| &self.found.parts[parent])
    }

    /// Whether it stands at the top of a file, or is a local value.
    pub fn is_definition(&self, part: &Part) -> bool {
        part.depth == 0 || (part.depth == 1 && self.parent(part).is_some_and(|parent| parent.name == "locals"))
    }

    /// The name by which a definition is referred to.
    fn symbol(&self, part: &Part) -> Option<String> {
        match part.name.split_once('.') {
            _ if !self.is_definition(part) || self.is_scenario() => None,
            Some(("resource", rest)) => Some(rest.to_owned()),
            Some(("variable", rest)) => Some(format!("var.{rest}")),
            Some(_) => Some(part.name.clone()),
            None => (part.depth == 1).then(|| format!("local.{}", part.name)),
        }
    }
}

/// A file's position among those parsed, and a part's in that file.
type Place = (usize, usize);
/// A directory, and a name in it.
type Symbol = (String, String);

struct Use {
    /// What must go if the thing that is used goes.
    holder: Place,
    /// The reference; `None` where a variable is given its value.
    written: Option<Range<usize>>,
}

pub struct Dependencies<'a> {
    files: &'a [Parsed<'a>],
    uses: BTreeMap<Symbol, Vec<Use>>,
}

impl<'a> Dependencies<'a> {
    pub fn of(files: &'a [Parsed<'a>]) -> Self {
        let mut dependencies = Self { files, uses: BTreeMap::new() };
        let mut called = BTreeMap::new();
        for (at, file) in files.iter().enumerate() {
            let dir = tree::parent(file.path);
            for part in file.found.parts.iter().filter(|part| part.name == "source" && part.depth == 1) {
                let source = tree::resolve(dir, file.text[part.value.clone()].trim_matches('"'));
                called.extend(file.parent(part).zip(source).map(|(call, source)| ((dir, call.name.as_str()), source)));
            }
            for (index, part) in file.found.parts.iter().enumerate() {
                let outer: Vec<_> = file.found.trail(index).skip(1).take(3).map(|part| part.name.as_str()).collect();
                let receiver = match outer[..] {
                    [] if Role::of(file.path) == Some(Role::Variables) => Some(dir),
                    ["variables", ..] if file.is_scenario() => Some(dir),
                    [call] | ["inputs", call] => called.get(&(dir, call)).map(String::as_str),
                    _ => None,
                };
                if let Some(receiver) = receiver {
                    dependencies.note(
                        receiver,
                        format!("var.{}", part.name),
                        Use { holder: (at, index), written: None },
                    );
                }
            }
        }
        for at in (0..files.len()).filter(|at| !files[*at].is_scenario()) {
            dependencies.references(at, &called);
        }
        dependencies
    }

    fn note(&mut self, dir: &str, name: String, used: Use) {
        self.uses.entry((dir.to_owned(), name)).or_default().push(used);
    }

    fn references(&mut self, at: usize, called: &BTreeMap<(&str, &str), String>) {
        let file = &self.files[at];
        let dir = tree::parent(file.path);
        for reference in &file.found.references {
            let [(first, _), (second, end), rest @ ..] = &reference.names[..] else { continue };
            let (pair, written) = (format!("{first}.{second}"), reference.range.start..*end);
            let around = std::iter::successors(file.found.at(written.start), |index| file.found.parts[*index].parent);
            let holds = |index: &usize| {
                let part = &file.found.parts[*index];
                part.form == Form::Element || file.is_definition(part)
            };
            let Some(holder) = around.into_iter().find(holds).map(|index| (at, index)) else { continue };
            self.note(dir, pair.clone(), Use { holder, written: Some(written.clone()) });
            if let Some((third, _)) = rest.first() {
                let (dir, name) = match called.get(&(dir, pair.as_str())) {
                    Some(module) => (module.as_str(), format!("output.{third}")),
                    None => (dir, format!("{pair}.{third}")),
                };
                self.note(dir, name, Use { holder, written: Some(written.clone()) });
            }
        }
    }

    fn uses_of(&self, (at, index): Place) -> &[Use] {
        let file = &self.files[at];
        let symbol = file.symbol(&file.found.parts[index]).map(|name| (tree::parent(file.path).to_owned(), name));
        symbol.and_then(|symbol| self.uses.get(&symbol)).map_or(&[], Vec::as_slice)
    }

    fn erasure(&self, (at, index): Place) -> Edit {
        Edit::erase(self.files[at].path, &self.files[at].found.parts[index].range)
    }

    /// Takes out a definition and all that needs it.
    pub fn removal(&self, definition: Place) -> Cut {
        let (mut gone, mut open) = (BTreeSet::from([definition]), vec![definition]);
        while let Some(place) = open.pop() {
            open.extend(self.uses_of(place).iter().map(|used| used.holder).filter(|holder| gone.insert(*holder)));
        }
        gone.into_iter().map(|place| self.erasure(place)).collect()
    }

    /// Puts the value of a local or a variable where it is used, and takes out its definition.
    pub fn inlining(&self, definition @ (at, index): Place) -> Option<Cut> {
        let value_at = |(at, index): Place| &self.files[at].text[self.files[at].found.parts[index].value.clone()];
        let (parts, uses) = (&self.files[at].found.parts, self.uses_of(definition));
        let given = uses.iter().find(|used| used.written.is_none()).map(|used| used.holder);
        let inside = parts.iter().zip(0..).skip(index + 1).take_while(|(part, _)| part.depth > 0);
        let default =
            inside.filter(|(part, _)| part.depth == 1 && part.name == "default").map(|(_, index)| (at, index));
        let value = if parts[index].name.starts_with("variable.") {
            value_at(given.into_iter().chain(default).next()?)
        } else if parts[index].depth == 1 {
            value_at(definition)
        } else {
            return None;
        };
        let edit = |used: &Use| match &used.written {
            Some(range) => Edit::Splice {
                path: self.files[used.holder.0].path.to_owned(),
                range: range.clone(),
                with: value.to_owned(),
            },
            None => self.erasure(used.holder),
        };
        let is_circular = uses.iter().any(|used| {
            used.holder.0 == at && used.written.as_ref().is_some_and(|range| parts[index].range.contains(&range.start))
        });
        (!is_circular).then(|| uses.iter().map(edit).chain([self.erasure(definition)]).collect())
    }
}
