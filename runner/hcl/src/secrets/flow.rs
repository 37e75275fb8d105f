//! Follows a secret expression back to the literals that it is made of.

use std::collections::{BTreeSet, HashMap, HashSet};

use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::source::Source;
use tfcorner_model::tree::Tree;
use tfcorner_proto::value::Value;

use super::definitions::{Definitions, site};
use super::file::{File, Site};
use super::found::{Evidence, Found};
use super::literals::Literals;
use super::names::is_describing;
use super::seeds::{Key, Seed, Subject};
use crate::config::paths;
use crate::syntax::{Access, Block, Expr};

/// A longer path is cut, which takes more of the value for secret. References that go round in a circle end so.
const LONGEST_PATH: usize = 6;
/// Once this many parts have been followed, whole values are, so that the work stays in step with the size of the files.
const MOST_PATHS: usize = 20_000;

/// The functions whose result is their arguments, or a mere encoding of them.
const KEEPING: &str = "base64decode base64encode chomp coalesce coalescelist compact concat distinct flatten merge \
                       nonsensitive object optional sort tolist tomap tonumber toset tostring trimspace try tuple \
                       urlencode";
/// Those whose result comes from their first argument alone.
const OF_FIRST: &str = "element indent jsondecode lower one replace slice substr trim trimprefix trimsuffix upper values \
                        yamldecode";
/// Those whose result shows nothing of their arguments.
const HIDING: &str =
    "alltrue anytrue can contains endswith fileexists fileset index issensitive keys length startswith";

pub(super) struct Flow<'a> {
    pub files: &'a [File<'a>],
    pub tree: &'a Tree,
    pub definitions: Definitions,
    pub found: &'a mut Found,
    pub open: Vec<Seed>,
    /// The names of the variables and locals that a secret comes from.
    pub names: BTreeSet<String>,
    /// The values whose places are known, each with the file and the start of its expression.
    pub hidden: BTreeSet<(usize, usize, Value)>,
    /// The collections of `for` expressions that have been followed, each by its address.
    pub iterated: HashSet<(usize, Vec<Key>, Evidence)>,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Scope<'s> {
    site: &'s Site,
    literals: &'s Literals<'s>,
    /// The innermost `for`: the name of its element, its collection, and the scope around it.
    each: Option<(&'s str, &'s Expr, &'s Scope<'s>)>,
}

impl Flow<'_> {
    pub fn follow(&mut self) {
        let (files, mut seen, mut parsed) = (self.files, HashSet::new(), HashMap::new());
        while let Some(mut seed) = self.open.pop() {
            seed.path.truncate(if seen.len() < MOST_PATHS { LONGEST_PATH } else { 0 });
            if !seen.insert(seed.clone()) {
                continue;
            }
            match seed.subject {
                Subject::Variable { dir, name } => self.variable(&dir, &name, &seed.path, seed.evidence),
                Subject::Expression(site) => {
                    let parse = || Literals::at(&files[site.file], site.range.clone()).map(Box::new);
                    if let Some(literals) = parsed.entry(site.clone()).or_insert_with(parse) {
                        self.expr(
                            &literals.expr,
                            &seed.path,
                            seed.evidence,
                            Scope { site: &site, literals, each: None },
                        );
                    }
                }
            }
        }
    }

    fn push(&mut self, site: Site, path: Vec<Key>, evidence: Evidence) {
        self.open.push(Seed { subject: Subject::Expression(site), path, evidence });
    }

    fn variable(&mut self, dir: &str, name: &str, path: &[Key], evidence: Evidence) {
        self.names.insert(name.to_owned());
        for (site, key) in self.definitions.variable(dir, name) {
            self.push(site, key.map(Some).into_iter().chain(path.iter().cloned()).collect(), evidence);
        }
        if !self.definitions.is_root(dir) {
            return;
        } else if path.is_empty() && evidence >= Evidence::Likely {
            self.found.0.variables.insert(name.to_owned());
        }
        for text in self.definitions.assigned.get(name).into_iter().flatten() {
            // The command line takes a collection as an expression, and anything else as it stands.
            let is_collection = text.trim_start().starts_with(['{', '[']);
            let collection = Expr::at(&Source::new("", text), 0..text.len()).and_then(|expr| expr.constant());
            let value = if is_collection { collection } else { None }.unwrap_or_else(|| text.as_str().into());
            let part = path.iter().try_fold(&value, |value, key| value.attr(key.as_ref()?)).unwrap_or(&value);
            if self.found.value(part.clone(), evidence)
                && let Some(File { source, .. }) = self.files.iter().find(|file| file.path == FILE_NAME)
            {
                for (start, written) in source.text.match_indices(&format!("{name}={text}")) {
                    self.found.place(source, start + name.len() + 1..start + written.len(), false);
                }
            }
        }
    }

    /// The part of `expr` at `path` is secret.
    fn expr(&mut self, expr: &Expr, path: &[Key], evidence: Evidence, scope: Scope) {
        let rest = path.get(1..).unwrap_or_default();
        // Of a collection that is declared sensitive, the keys and the length are secret too.
        let is_collection = matches!(expr, Expr::Tuple(_) | Expr::Object(_));
        let is_whole = !is_collection || (evidence == Evidence::Declared && !expr.inner().is_empty());
        if is_whole
            && path.is_empty()
            && let Some(value) = expr.constant()
        {
            if self.found.value(value.clone(), evidence) {
                self.hide(&value, scope);
            }
            return;
        }
        match expr {
            Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::String(_) | Expr::Operation(..) => {}
            Expr::Template(pieces) => {
                for piece in pieces.iter() {
                    self.piece(piece, evidence, scope);
                }
            }
            Expr::Tuple(elements) => match path.first().and_then(Option::as_ref).map(|key| key.parse::<usize>()) {
                Some(Ok(index)) => {
                    if let Some(it) = elements.get(index) {
                        self.expr(it, rest, evidence, scope);
                    }
                }
                // The path of a schema has no step for the elements of a list.
                Some(Err(_)) => {
                    for it in elements.iter() {
                        self.expr(it, path, evidence, scope);
                    }
                }
                None => {
                    for it in elements.iter() {
                        self.expr(it, rest, evidence, scope);
                    }
                }
            },
            Expr::Object(entries) => {
                for (key, value) in entries {
                    let is_wanted = match (path.first(), key.as_key()) {
                        (Some(Some(wanted)), Some(key)) => wanted == key,
                        (None, Some(key)) if matches!(evidence, Evidence::Weak | Evidence::Likely) => {
                            !is_describing(key)
                        }
                        _ => true,
                    };
                    if is_wanted {
                        self.expr(value, rest, evidence, scope);
                    }
                }
            }
            Expr::Name(name) => self.reference(name, path, evidence, scope),
            Expr::Traversal(base, way) => {
                let keys = way.iter().map(|access| match access {
                    Access::Attribute(name) => Some(name.clone()),
                    Access::Index(key) => key.as_key().map(str::to_owned),
                    Access::Splat => None,
                });
                self.expr(base, &Vec::from_iter(keys.chain(path.iter().cloned())), evidence, scope);
            }
            // Its arguments only say where the value is, and a run learns the value itself.
            Expr::Call(name, _) if name == "from" => {}
            Expr::Call(name, arguments) => self.call(name, arguments, path, evidence, scope),
            Expr::Conditional(choice) => {
                for result in choice[1..].iter() {
                    self.expr(result, path, evidence, scope);
                }
            }
            Expr::For(each) => {
                let inside = Scope { each: Some((&each.value_name, &each.collection, &scope)), ..scope };
                self.expr(&each.value, rest, evidence, inside);
            }
        }
    }

    /// A piece of a secret template. Its fixed text is often a common prefix, so elsewhere it is masked only if it is odd.
    fn piece(&mut self, piece: &Expr, evidence: Evidence, scope: Scope) {
        let Expr::String(text) = piece else { return self.expr(piece, &[], evidence.weaker(), scope) };
        for line in text.lines().map(str::trim) {
            let is_odd = self.found.value(line.into(), evidence.min(Evidence::Weak));
            if is_odd || (evidence >= Evidence::Likely && line.contains(char::is_alphanumeric)) {
                self.hide(&line.into(), scope);
            }
        }
    }

    fn hide(&mut self, value: &Value, scope: Scope) {
        if !self.hidden.insert((scope.site.file, scope.site.range.start, value.clone())) {
            return;
        }
        for place in scope.literals.places(value) {
            self.found.place(&self.files[scope.site.file].source, place.range, place.is_expression);
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr], path: &[Key], evidence: Evidence, scope: Scope) {
        let is_among = |list: &str| list.split(' ').any(|listed| listed == name);
        match (name, arguments) {
            ("sensitive", [value]) => self.expr(value, &[], Evidence::Declared, scope),
            ("lookup", [map, key, default @ ..]) => {
                self.expr(map, &[&[key.as_key().map(str::to_owned)], path].concat(), evidence, scope);
                for default in default.iter() {
                    self.expr(default, path, evidence, scope);
                }
            }
            // These are types, in which `optional` may have a default.
            ("list" | "map" | "set", [element]) => {
                self.expr(element, path.get(1..).unwrap_or_default(), evidence, scope)
            }
            ("file" | "filebase64", [file]) => {
                let named = paths::named(file, self.files[scope.site.file].dir());
                for text in named.iter().filter_map(|path| self.tree.files.get(path)?.text()) {
                    self.found.value(Value::from(&*text), evidence);
                }
            }
            ("templatefile", [_, variables]) => self.expr(variables, &[], evidence.weaker(), scope),
            _ if is_among(HIDING) => {}
            _ if is_among(KEEPING) => {
                for it in arguments.iter() {
                    self.expr(it, path, evidence, scope);
                }
            }
            (_, [first, ..]) if is_among(OF_FIRST) => self.expr(first, &[], evidence, scope),
            _ => {
                for it in arguments.iter() {
                    self.expr(it, &[], evidence.weaker(), scope);
                }
            }
        }
    }

    fn reference(&mut self, root: &str, path: &[Key], evidence: Evidence, scope: Scope) {
        if evidence == Evidence::None {
            return;
        } else if let Some((name, collection, outer)) = scope.each {
            if name != root {
                return self.reference(root, path, evidence, *outer);
            }
            // Nested `for` expressions reach one collection in very many ways.
            let longest = if self.iterated.len() < MOST_PATHS { LONGEST_PATH } else { 0 };
            let path: Vec<_> = [None].into_iter().chain(path.iter().cloned()).take(longest).collect();
            if self.iterated.insert((std::ptr::from_ref(collection).addr(), path.clone(), evidence)) {
                self.expr(collection, &path, evidence, *outer);
            }
            return;
        }
        let file = &self.files[scope.site.file];
        let [Some(name), rest @ ..] = path else { return };
        // A credential's name says less of a value that is written under another name. A row's key is the same value.
        let evidence = if evidence == Evidence::Likely && root != "row" { Evidence::Weak } else { evidence };
        let (dir, reference, rest) = match root {
            "var" => {
                let subject = Subject::Variable { dir: file.dir().to_owned(), name: name.clone() };
                return self.open.push(Seed { subject, path: rest.to_vec(), evidence });
            }
            "local" | "row" => {
                self.names.insert(name.clone());
                (file.dir(), format!("{root}.{name}"), rest)
            }
            _ if name == "value" => {
                let for_each = file.syntax().and_then(|syntax| {
                    repeating(&syntax.root, root, scope.site.range.start)?.attributes.get("for_each")
                });
                if let Some(for_each) = for_each {
                    self.push(site(scope.site.file, for_each), [&[None], rest].concat(), evidence);
                }
                return;
            }
            _ => {
                // The key of an instance may stand before the attribute.
                let called = self.definitions.called(file.dir(), &format!("{root}.{name}")).map(str::to_owned);
                for (index, attribute) in rest.iter().enumerate().take(2) {
                    let Some(attribute) = attribute else { continue };
                    let sites = match &called {
                        Some(called) => self.definitions.named(called, &format!("output.{attribute}")),
                        None => self.definitions.named(file.dir(), &format!("{root}.{name}.{attribute}")),
                    };
                    let sites = sites.to_vec();
                    for site in sites {
                        self.push(site, rest[index + 1..].to_vec(), evidence);
                    }
                }
                return;
            }
        };
        for site in self.definitions.named(dir, &reference).to_vec() {
            self.push(site, rest.to_vec(), evidence);
        }
    }
}

/// The block around `at` whose elements go by `name`: the top one for `each`, or else a dynamic block.
fn repeating<'b>(file: &'b Block, name: &str, at: usize) -> Option<&'b Block> {
    let inner = |block: &&'b Block| block.blocks.iter().find(|inner| inner.range.contains(&at));
    let mut around = std::iter::successors(Some(file), inner).skip(1);
    let iterator = |block: &'b Block| block.attributes.get("iterator").map_or(block.label(0), |it| it.at.text());
    around.find(|block| name == "each" || (block.kind == "dynamic" && iterator(block) == name))
}
