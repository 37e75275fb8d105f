//! Decides what each snippet is: configuration, values, another file, or something to leave out.

use std::collections::BTreeSet;

use regex::regex;
use tfcorner_hcl::syntax::{Block, Form, parse_file};
use tfcorner_model::role::Role;

use super::snippets::{Section, Snippet, header, loose_block};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Configuration,
    Values,
    /// A template or a data file, which is kept only if the configuration mentions it.
    Other,
}

/// A snippet that may become a file, or part of one.
pub struct Piece {
    pub snippet: Snippet,
    pub kind: Kind,
    /// `None` if it does not parse.
    pub outline: Option<Block>,
    /// What was done to it, for the user to hear if it is kept.
    pub remarks: Vec<&'static str>,
}

impl Piece {
    /// The error says what the snippet seems to be instead.
    pub fn of(mut snippet: Snippet) -> Result<Self, &'static str> {
        let printed = regex!(
            r"(?m)^[│|╷ ]*(?:Error|Warning|panic): |^goroutine \d|\[(?:TRACE|DEBUG|INFO)\]|^Plan: \d|^ *[-+~] (?:resource|\w+ +=)|\(known after apply\)|^(?:Terraform|OpenTofu) v\d"
        );
        let role = snippet.name.as_deref().map(Role::of);
        let syntax = if snippet.text.starts_with('{') { "a.json" } else { "a.tf" };
        let mut outline = parse_file(syntax, &snippet.text).map(|file| file.root);
        let is_hcl = ["", "hcl", "terraform", "tf", "tofu", "opentofu", "hcl-terraform"].contains(&&*snippet.language);
        let only_values = outline.as_ref().is_some_and(|file| file.blocks.is_empty() && !file.attributes.is_empty());
        let is_test = outline.as_ref().is_some_and(|file| file.children("run").next().is_some());
        let has_blocks = header().is_match(&snippet.text)
            || outline.as_ref().is_some_and(|file| !file.blocks.is_empty() && role.is_some());
        let looks_printed = outline.is_none() && printed.is_match(&snippet.text);
        let kind = match role {
            _ if is_test => {
                snippet.name =
                    snippet.name.filter(|_| role == Some(Some(Role::Test))).or(Some("main.tftest.hcl".to_owned()));
                Kind::Configuration
            }
            Some(None) if !has_blocks && !looks_printed => Kind::Other,
            _ if has_blocks && (syntax == "a.tf" || role.is_some()) => Kind::Configuration,
            _ if looks_printed || snippet.section == Section::Version => return Err("output"),
            Some(Some(Role::Variables)) if outline.is_some() => Kind::Values,
            _ if only_values && syntax == "a.tf" && snippet.section != Section::Output => Kind::Values,
            Some(Some(_)) if is_hcl && outline.is_none() && snippet.section == Section::Configuration => {
                Kind::Configuration
            }
            _ if is_hcl
                && regex!(r#"(?m)^\s*[\w"-]+ *= "#).is_match(&snippet.text)
                && snippet.section != Section::Output =>
            {
                return Err("a fragment with no block around it");
            }
            _ => return Err("output"),
        };
        // The words before a snippet may name a file that it is not.
        let fits = |name: &String| match (kind, Role::of(name)) {
            (Kind::Values, role) => role == Some(Role::Variables),
            (Kind::Configuration, role) => role.is_some_and(|role| role != Role::Variables),
            (Kind::Other, _) => true,
        };
        snippet.name = snippet
            .name
            .filter(|name| fits(name) && (kind == Kind::Other || name.ends_with(".json") == (syntax == "a.json")));
        let mut remarks = Vec::new();
        if kind == Kind::Configuration && outline.is_none() {
            (outline, remarks) = mend(&mut snippet.text);
        }
        if kind == Kind::Configuration && outline.is_none() && looks_printed {
            return Err("output");
        }
        Ok(Self { snippet, kind, outline, remarks })
    }

    /// Takes out the values that stand among its blocks, as a piece of their own.
    pub fn split_values(&mut self) -> Option<Self> {
        let Snippet { text, .. } = &self.snippet;
        let is_native = self.kind == Kind::Configuration && !text.starts_with('{');
        let parts = parse_file("a.tf", text).filter(|_| is_native)?.parts;
        let loose: Vec<_> = parts.iter().filter(|part| part.depth == 0 && part.form == Form::Attribute).collect();
        let values = loose.iter().map(|part| format!("{}\n", text[part.range.clone()].trim_end())).collect();
        let values = Self::of(Snippet { text: values, name: None, ..self.snippet.clone() }).ok()?;
        loose.iter().rev().for_each(|part| self.snippet.text.replace_range(part.range.clone(), ""));
        self.remarks.push("the values that stood among its blocks were taken out");
        Some(values)
    }

    pub fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.outline.iter().flat_map(move |file| file.children(kind))
    }

    /// The names that it defines, of which a module may have each once.
    pub fn definitions(&self) -> BTreeSet<String> {
        let Some(file) = &self.outline else { return BTreeSet::new() };
        let named = file.blocks.iter().filter(|block| !block.labels.is_empty()).map(|block| {
            let alias = block.value("alias").and_then(|alias| alias.as_str()).map(|alias| format!(".{alias}"));
            format!("{} \"{}\"{}", block.kind, block.labels.join("\" \""), alias.unwrap_or_default())
        });
        let locals =
            file.children("locals").flat_map(|block| block.attributes.keys()).map(|name| format!("local.{name}"));
        let settings = file.children("terraform").flat_map(|block| &block.blocks).map(|block| block.kind.clone());
        let values = file.attributes.keys().filter(|_| self.kind == Kind::Values).cloned();
        named.chain(locals).chain(settings).chain(values).collect()
    }
}

/// Undoes what writing a report does to configuration, as far as it takes to parse. If that fails, the text stays as it
/// was: its syntax may be the bug.
fn mend(text: &mut String) -> (Option<Block>, Vec<&'static str>) {
    type Mend = fn(&str) -> String;
    let mends: [(&str, Mend); 3] = [
        ("its curly quotes were made straight", |text| text.replace(['“', '”'], "\"")),
        ("the lines that stand for something left out were made comments", |text| {
            let ellipsis = regex!(r"(?m)^([ \t]*)([(\[<]?(?:\.\.\.|…).*|<(?i:snip|redacted|omitted)>)$");
            ellipsis.replace_all(text, "$1# $2").into_owned()
        }),
        ("what stood between its blocks was left out", only_blocks),
    ];
    let (mut mended, mut remarks) = (text.clone(), Vec::new());
    for (remark, change) in mends {
        let changed = change(&mended);
        if changed != mended && !changed.is_empty() {
            remarks.push(remark);
            mended = changed;
            if let Some(outline) = parse_file("a.tf", &mended) {
                *text = mended;
                return (Some(outline.root), remarks);
            }
        }
    }
    (None, vec!["it does not parse, and was written as it stands"])
}

/// Empty if a block never closes.
fn only_blocks(text: &str) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (mut blocks, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        let length = loose_block(&lines[at..]);
        if length.is_none() && header().is_match(lines[at]) {
            return String::new();
        }
        blocks.extend(length.map(|length| lines[at..at + length].concat()));
        at += length.unwrap_or(1);
    }
    blocks.join("\n")
}
