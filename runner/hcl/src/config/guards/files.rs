//! Finds the calls of functions that read files, and tells where their paths lead.

use std::sync::Arc;

use regex::{Regex, regex};
use tfcorner_model::source::{Source, Span};
use tfcorner_model::tree::{self, Tree};

use crate::syntax::SyntaxTree;

/// Where a path leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To a file of the scenario, for certain.
    Inside,
    /// To one of the user's, for certain.
    Outside,
    /// Only an engine can tell.
    Unknown,
}

/// The functions that take a path, and `templatestring`, whose template may call them in OpenTofu.
fn reading_function() -> &'static Regex {
    regex!(r"(?-u:\b)(?:file(?:exists|set|md5|sha1|(?:base64)?sha(?:256|512)|base64)?|template(?:file|string))(?-u:\b)")
}

/// The calls in a file at `path` that read a file. `root` is where the engine runs, if that is known.
pub fn reads(syntax: &SyntaxTree, tree: &Tree, path: &str, root: Option<&str>) -> Vec<(Span, Reach)> {
    let mut found = Vec::new();
    for call in &syntax.calls {
        let name = call.name.strip_prefix("core::").unwrap_or(&call.name);
        if reading_function().find(name).is_none_or(|word| word.len() < name.len()) {
            continue;
        }
        let at = syntax.source.span(call.range.clone());
        // A `for` expression can give the name `path` to something else.
        let is_path_object = |offset: usize| {
            syntax.references.iter().any(|reference| reference.range.start == call.range.start + offset)
        };
        let reach = Call { name, text: at.text(), tree, module: tree::parent(path), root }.reach(is_path_object);
        found.push((at, reach));
    }
    found
}

/// The places where a text that we do not parse could call such a function.
pub fn possible_reads(source: &Arc<Source>) -> Vec<Span> {
    possible_calls(&source.text).map(|range| source.span(range)).collect()
}

fn possible_calls(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    // A comment can come before the parenthesis, and so can an escape in JSON.
    let is_call = |word: &regex::Match| text[word.end()..].trim_start().starts_with(['(', '#', '/', '\\']);
    reading_function().find_iter(text).filter(is_call).map(|word| word.range())
}

struct Call<'a> {
    name: &'a str,
    text: &'a str,
    tree: &'a Tree,
    module: &'a str,
    root: Option<&'a str>,
}

impl Call<'_> {
    fn reach(&self, is_path_object: impl Fn(usize) -> bool) -> Reach {
        let first_argument = regex!(
            r#"^[\w:]+\(\s*(?:(?<bare>path\.(?:module|root|cwd))|"(?:\$\{(?<base>path\.(?:module|root|cwd))\})?(?<rest>[^"$%\\]*)")\s*(?<after>[,)](?s:.*))"#
        );
        if self.name == "templatestring" {
            return Reach::Unknown;
        } else if regex!(r#"^[\w:]+\(\s*"/"#).is_match(self.text) {
            return Reach::Outside;
        }
        let Some(parts) = first_argument.captures(self.text) else { return Reach::Unknown };
        let rest = parts.name("rest").map_or("", |rest| rest.as_str());
        let (from, rest) = match parts.name("bare").or(parts.name("base")) {
            None => (self.root, rest),
            Some(base) if !is_path_object(base.start()) || !(rest.is_empty() || rest.starts_with('/')) => {
                return Reach::Unknown;
            }
            Some(base) if base.as_str() == "path.module" => (Some(self.module), rest.trim_start_matches('/')),
            Some(_) => (self.root, rest.trim_start_matches('/')),
        };
        // A link gives a directory a second name, from which `..` leads elsewhere.
        if rest.contains("..") && (from.is_none() || !self.tree.links.is_empty()) {
            return Reach::Unknown;
        }
        let Some(target) = tree::resolve(from.unwrap_or_default(), rest) else {
            // One level up is still the case's own directory.
            let is_far = tree::resolve(&tree::join("case", from.unwrap_or_default()), rest).is_none();
            return if is_far { Reach::Outside } else { Reach::Unknown };
        };
        let goes_no_further = match self.name {
            "fileset" => {
                regex!(r#"^,\s*"[^"$%\\{]*"\s*,?\s*\)$"#).is_match(&parts["after"]) && !parts["after"].contains("..")
            }
            "templatefile" => {
                let template = self.tree.files.get(&self.tree.follow(&target)).and_then(|file| file.text());
                from.is_some() && template.is_some_and(|text| possible_calls(&text).next().is_none())
            }
            _ => true,
        };
        if goes_no_further { Reach::Inside } else { Reach::Unknown }
    }
}

#[cfg(test)]
mod tests {
    use tfcorner_model::tree::File;

    use super::*;
    use crate::syntax::parse_file;

    #[test]
    fn a_path_is_inside_or_outside_only_if_that_is_certain() {
        let templates = [("m/plain.tftpl", "a file of ${x}"), ("m/reading.tftpl", "${file /**/ (x)}")];
        let tree: Tree = templates.into_iter().map(|(path, text)| (path.to_owned(), File::new(text))).collect();
        for (expression, expected) in [
            (r#"file("x")"#, Reach::Inside),
            (r#"core::filemd5("${path.module}/../x")"#, Reach::Inside),
            (r#"fileset(path.module, "**/*.txt")"#, Reach::Inside),
            (r#"templatefile("${path.module}/plain.tftpl", { x = 1 })"#, Reach::Inside),
            (r#"try(fileexists("/etc/hosts"), 1)"#, Reach::Outside),
            (r#"file("/proc/${local.id}/environ")"#, Reach::Outside),
            (r#"filebase64sha256("${path.root}/../../x")"#, Reach::Outside),
            (r#"file("../x")"#, Reach::Unknown),
            (r#"file(var.x)"#, Reach::Unknown),
            (r#"file("x" == "" ? "x" : "/y")"#, Reach::Unknown),
            (r#"file("\u002fetc")"#, Reach::Unknown),
            (r#"file("${path.root}./x")"#, Reach::Unknown),
            (r#"[for path in [{ module = "/etc" }] : file("${path.module}/hosts")]"#, Reach::Unknown),
            (r#"fileset(path.module, "../../../*")"#, Reach::Unknown),
            (r#"templatefile("${path.module}/reading.tftpl", { x = "/y" })"#, Reach::Unknown),
            (r#"templatestring(local.text, {})"#, Reach::Unknown),
        ] {
            let syntax = parse_file("m/main.tf", &format!("locals {{\n a = {expression}\n}}\n")).unwrap();
            let found: Vec<_> = reads(&syntax, &tree, "m/main.tf", Some("")).into_iter().map(|(_, it)| it).collect();
            assert_eq!(found, [expected], "{expression}");
        }
    }
}
