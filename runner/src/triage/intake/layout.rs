//! Gives each piece of a report its path, so that modules lie where they are called.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_hcl::syntax::Block;
use tfcorner_model::role::Role;
use tfcorner_model::tree;

use super::classify::{Kind, Piece};
use super::snippets::Section;

const META_ARGUMENTS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

#[derive(Default)]
pub struct Layout {
    pub files: BTreeMap<String, String>,
    /// The directory of the root module.
    pub root: String,
    /// With the line of the report that each is about.
    pub left_out: Vec<(usize, String)>,
    pub changed: Vec<(usize, String)>,
    /// By directory; for values, by file.
    defined: BTreeMap<String, BTreeSet<String>>,
}

/// A call of a local module.
struct Call<'a> {
    /// The position of the piece that has it.
    from: usize,
    block: &'a Block,
    source: &'a str,
}

impl Call<'_> {
    fn leaf(&self) -> &str {
        self.source.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }
}

/// A path that stays inside the directory and is hidden from no one. Of any other, only the file's own name is kept.
fn safe(name: &str) -> String {
    let name = name.replace('\\', "/");
    let parts: Vec<_> = name.split('/').filter(|part| *part != ".").collect();
    let Some((file, dirs)) = parts.split_last() else { return name };
    let is_plain =
        |dir: &&str| !dir.is_empty() && !dir.starts_with(['.', '~']) && !dir.contains(':') && !is_reserved(dir);
    let file = file.rsplit(':').next().unwrap_or(file).trim_start_matches(['.', '~']);
    if dirs.iter().all(is_plain) { tree::join(&dirs.join("/"), file) } else { file.to_owned() }
}

/// A name that a file, the scenario or a state could have.
fn is_reserved(dir: &str) -> bool {
    dir.contains('.') && dir.rsplit('.').next().is_some_and(|end| end.starts_with(char::is_alphabetic))
}

impl Layout {
    pub fn of(pieces: &[Piece]) -> Self {
        let mut layout = Self::default();
        let is_aside = |piece: &Piece| {
            piece.snippet.name.is_none() && matches!(piece.snippet.section, Section::Aside | Section::Output)
        };
        let has_better = pieces.iter().any(|piece| piece.kind == Kind::Configuration && !is_aside(piece));
        let (asides, pieces): (Vec<_>, Vec<_>) = pieces.iter().partition(|piece| has_better && is_aside(piece));
        for piece in asides {
            layout.leave(piece, "code outside the configuration's section");
        }
        let (config, rest): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|piece| piece.kind == Kind::Configuration);
        let (paths, root) = paths(&config);
        layout.root = root;
        config.iter().zip(paths).for_each(|(piece, path)| layout.add(piece, path));
        for piece in rest {
            layout.add_other(piece, &config);
        }
        layout
    }

    fn leave(&mut self, piece: &Piece, why: impl Into<String>) {
        self.left_out.push((piece.snippet.line, why.into()));
    }

    fn add(&mut self, piece: &Piece, path: String) {
        let is_module = matches!(Role::of(&path), Some(Role::Module | Role::Stack)) && !path.contains("override");
        let scope = if is_module { tree::join(tree::parent(&path), "") } else { path.clone() };
        let (defined, own) = (self.defined.entry(scope).or_default(), piece.definitions());
        if let Some(again) = own.intersection(defined).next().cloned() {
            return self.leave(piece, format!("another version of `{again}`"));
        } else if self.files.contains_key(&path)
            && (piece.outline.is_none() || piece.kind == Kind::Other || path.ends_with(".json"))
        {
            return self.leave(piece, format!("more text for `{path}` that does not fit with the first"));
        }
        defined.extend(own);
        let Piece { snippet, remarks, .. } = piece;
        let named = snippet.name.as_ref().filter(|name| name.trim_start_matches("./") != path);
        let renamed = named.map(|name| format!("`{name}` was written as `{path}`"));
        let remarks = remarks.iter().map(|remark| format!("`{path}`: {remark}"));
        self.changed.extend(renamed.into_iter().chain(remarks).map(|words| (snippet.line, words)));
        let text = self.files.entry(path).or_default();
        text.extend([if text.is_empty() { "" } else { "\n" }, &snippet.text]);
    }

    fn add_other(&mut self, piece: &Piece, config: &[&Piece]) {
        let name = piece.snippet.name.as_deref().map(safe);
        let file = name.as_deref().map_or("terraform.tfvars", |name| name.rsplit('/').next().unwrap_or(name));
        if piece.kind == Kind::Other {
            let user =
                self.files.iter().find(|(_, text)| text.contains(file)).map(|(path, _)| tree::parent(path).to_owned());
            return match user.zip(name.as_deref()) {
                Some((dir, name)) if !name.starts_with(&dir) => self.add(piece, tree::join(&dir, name)),
                Some((_, name)) => self.add(piece, name.to_owned()),
                None => self.leave(piece, format!("`{file}`, which the configuration does not mention")),
            };
        }
        let declared: BTreeSet<_> =
            config.iter().flat_map(|piece| piece.blocks("variable")).map(|block| block.label(0)).collect();
        if name.is_none() && !piece.definitions().iter().all(|key| declared.contains(key.as_str())) {
            return self.leave(piece, "a fragment with no block around it");
        }
        // Any other name would need `-var-file`.
        let loads = file.starts_with("terraform.tfvars") || file.contains(".auto.tfvars");
        let file = if loads { file.to_owned() } else { file.replacen(".tfvars", ".auto.tfvars", 1) };
        let all = self.defined.entry(".tfvars".to_owned()).or_default();
        match piece.definitions().into_iter().find(|key| !all.insert(key.clone())) {
            Some(again) => self.leave(piece, format!("another value for `{again}`")),
            None => self.add(piece, tree::join(&self.root, &file)),
        }
    }
}

/// The path of each piece of configuration, and the root's directory.
fn paths(pieces: &[&Piece]) -> (Vec<String>, String) {
    let mut calls = Vec::new();
    for (from, piece) in pieces.iter().enumerate() {
        for block in ["module", "component", "stack"].into_iter().flat_map(|kind| piece.blocks(kind)) {
            let source = block.value("source").and_then(|source| source.as_str());
            let source = source.filter(|source| source.starts_with("./") || source.starts_with("../"));
            calls.extend(source.map(|source| Call { from, block, source }));
        }
    }
    let names: Vec<_> = pieces.iter().map(|piece| piece.snippet.name.as_deref().map(safe)).collect();
    let given = |at: usize| names[at].as_deref().map_or("", tree::parent);
    let mut callers: Vec<Option<&Call>> = Vec::new();
    for at in 0..pieces.len() {
        let is_free =
            |call: &&Call| (0..pieces.len()).all(|other| given(other).rsplit('/').next() != Some(call.leaf()));
        let caller = match given(at) {
            "" => caller(pieces, at, &calls.iter().filter(is_free).collect::<Vec<_>>(), &callers),
            dir => {
                let leaf = dir.rsplit('/').next().unwrap_or(dir);
                let exact =
                    calls.iter().find(|call| tree::resolve(given(call.from), call.source).as_deref() == Some(dir));
                let alike = |call: &&Call| {
                    given(call.from) != dir && (call.leaf() == leaf || (is_free(call) && call.block.label(0) == leaf))
                };
                exact.or_else(|| calls.iter().find(alike))
            }
        };
        callers.push(caller);
    }
    let first = (0..pieces.len()).filter(|at| callers[*at].is_none()).min_by_key(|at| !given(*at).is_empty());
    let named_root = first.map_or("", given);
    // A root that reaches up for its modules needs room above it.
    let of_root = calls.iter().filter(|call| callers[call.from].is_none());
    let ups = of_root.map(|call| call.source.split('/').filter(|part| *part == "..").count()).max().unwrap_or(0);
    let depth = named_root.split('/').filter(|part| !part.is_empty()).count();
    let root = if ups == 0 {
        String::new()
    } else {
        [vec!["root"; ups.saturating_sub(depth)], Vec::from_iter(Some(named_root).filter(|dir| !dir.is_empty()))]
            .concat()
            .join("/")
    };

    let dir = |at: usize| {
        let chain: Vec<_> = std::iter::successors(callers[at], |call| callers[call.from]).take(pieces.len()).collect();
        let top = given(chain.last().map_or(at, |call| call.from));
        let start = if top == named_root { root.clone() } else { top.to_owned() };
        let dir = chain.iter().rev().try_fold(start, |dir, call| tree::resolve(&dir, call.source));
        tree::parent(&safe(&tree::join(&dir.unwrap_or_else(|| given(at).to_owned()), "x"))).to_owned()
    };
    let path = |at: usize| {
        let is_stack =
            ["component", "stack", "required_providers"].iter().any(|kind| pieces[at].blocks(kind).next().is_some());
        let usual = if is_stack { "main.tfcomponent.hcl" } else { "main.tf" };
        tree::join(&dir(at), names[at].as_deref().and_then(|name| name.rsplit('/').next()).unwrap_or(usual))
    };
    ((0..pieces.len()).map(path).collect(), root)
}

/// The call whose module a piece with no directory is, going by the words before it and the variables that it declares.
fn caller<'a>(
    pieces: &[&Piece],
    at: usize,
    calls: &[&'a Call<'a>],
    earlier: &[Option<&'a Call<'a>>],
) -> Option<&'a Call<'a>> {
    let piece = pieces[at];
    let comment = piece.snippet.text.lines().next().filter(|line| line.starts_with(['#', '/']));
    let lead = format!("{} {}", piece.snippet.lead, comment.unwrap_or_default()).to_lowercase();
    let said = |word: &str| lead.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|own| own == word);
    if ["root", "parent", "calling", "caller"].into_iter().any(said) {
        return None;
    }
    let declared: BTreeSet<_> = piece.blocks("variable").map(|block| block.label(0)).collect();
    let is_taken = |call: &Call| earlier.iter().flatten().any(|other| other.source == call.source);
    let score = |call: &Call| {
        let passed: Vec<_> =
            call.block.attributes.keys().filter(|key| !META_ARGUMENTS.contains(&key.as_str())).collect();
        let own = pieces[call.from].snippet.text.as_str();
        // The caller's own variables may have the same names, and stand in a file beside it.
        let is_beside = piece.snippet.name.is_some()
            && passed.iter().all(|name| own.contains(&format!("var.{name}")))
            && !own.contains("variable \"");
        let takes = !passed.is_empty() && !is_beside && passed.iter().all(|name| declared.contains(name.as_str()));
        let is_named = [call.leaf(), call.block.label(0)].into_iter().any(|name| said(&name.to_lowercase()));
        let is_likely = (said("module") || said("child") || said("submodule")) && !is_taken(call);
        let is_read =
            piece.blocks("output").any(|output| own.contains(&format!("{}.{}", call.block.label(0), output.label(0))));
        4 * usize::from(is_named) + 2 * usize::from(takes || is_read) + usize::from(is_likely)
    };
    let others = calls
        .iter()
        .rev()
        .copied()
        .filter(|call| call.from != at && earlier.get(call.from).copied().flatten().is_none_or(|up| up.from != at));
    others
        .map(|call| (score(call), call))
        .filter(|(score, _)| *score > 0)
        .max_by_key(|(score, _)| *score)
        .map(|(_, call)| call)
}
