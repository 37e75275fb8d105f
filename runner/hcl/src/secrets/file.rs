//! A file to be searched, with as much of its syntax as can be had.

use std::ops::Range;
use std::sync::Arc;

use regex::regex;
use tfcorner_model::source::Source;
use tfcorner_model::tree;

use crate::syntax::{self, SyntaxTree};

pub(super) struct File<'a> {
    /// From the scenario's directory.
    pub path: &'a str,
    pub source: Arc<Source>,
    given: Option<&'a SyntaxTree>,
    own: Option<SyntaxTree>,
    /// The stretches that are meant as configuration, and cannot be parsed.
    pub broken: Vec<Range<usize>>,
}

/// An expression in one of the files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub file: usize,
    pub range: Range<usize>,
}

impl<'a> File<'a> {
    /// A file that is not configuration.
    pub fn plain(path: &'a str, source: Arc<Source>) -> Self {
        Self { path, source, given: None, own: None, broken: Vec::new() }
    }

    /// Configuration that the parser has seen. Of a file that it refused, each top-level item is tried alone.
    pub fn parsed(path: &'a str, source: Arc<Source>, syntax: Option<&'a SyntaxTree>) -> Self {
        let mut file = Self { given: syntax, ..Self::plain(path, source) };
        if syntax.is_none() {
            file.recover();
        }
        file
    }

    /// Configuration that has not been parsed yet.
    pub fn parse(path: &'a str, source: Arc<Source>) -> Self {
        match syntax::parse(&source) {
            Ok(syntax) => Self { own: Some(syntax), ..Self::plain(path, source) },
            Err(_) => Self::parsed(path, source, None),
        }
    }

    pub fn syntax(&self) -> Option<&SyntaxTree> {
        self.given.or(self.own.as_ref())
    }

    pub fn dir(&self) -> &'a str {
        tree::parent(self.path)
    }

    fn recover(&mut self) {
        let Source { name, text } = &*self.source;
        let openings = regex!(r#"(?m)^[A-Za-z_][0-9A-Za-z_-]*[ \t]*[="{]"#).find_iter(text).map(|found| found.start());
        let bounds: Vec<_> = [0].into_iter().chain(openings).chain([text.len()]).collect();
        let mut rest = text.clone();
        for item in bounds.windows(2).map(|pair| pair[0]..pair[1]) {
            if syntax::parse_file(name, &text[item.clone()]).is_none() {
                // Blanks of the same length leave every other item where it was.
                rest.replace_range(item.clone(), &"\n".repeat(item.len()));
                self.broken.push(item);
            }
        }
        self.own = syntax::parse_file(name, &rest);
        if self.own.is_none() {
            self.broken.clear();
            self.broken.push(0..text.len());
        }
    }
}
