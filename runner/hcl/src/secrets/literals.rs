//! Where the literals of an expression are written.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::regex;
use tfcorner_model::secrets::SecretPlace;
use tfcorner_proto::value::Value;

use super::file::File;
use crate::syntax::Expr;

/// An expression, and the places of the constants in it.
pub(super) struct Literals<'a> {
    pub expr: Expr,
    text: &'a str,
    start: usize,
    by_value: BTreeMap<Value, Vec<Range<usize>>>,
}

impl<'a> Literals<'a> {
    pub fn at(file: &'a File, range: Range<usize>) -> Option<Self> {
        let (syntax, mut expr) = (file.syntax()?, Expr::at(&file.source, range.clone())?);
        // In JSON a type is a string that holds native syntax.
        if let Expr::String(text) = &expr
            && file.source.name.ends_with(".json")
            && regex!(r"(?s)^(?:list|map|set|tuple|object)\(.*optional\(").is_match(text)
        {
            expr = Expr::parse(text)?;
        }
        let terms = &syntax.terms[syntax.terms.partition_point(|term| term.range.start < range.start)..];
        let terms = terms.iter().take_while(|term| term.range.start < range.end).flat_map(|term| &term.inner);
        // JSON has parts, and no terms.
        let parts = &syntax.parts[syntax.parts.partition_point(|part| part.range.start < range.start)..];
        let parts = parts.iter().take_while(|part| syntax.terms.is_empty() && part.range.start < range.end);
        let mut by_value = BTreeMap::<_, Vec<_>>::new();
        by_value.extend(expr.constant().map(|value| (value, vec![range.clone()])));
        for inner in terms.chain(parts.map(|part| &part.value)) {
            if let Some(value) = Expr::at(&file.source, inner.clone()).and_then(|expr| expr.constant()) {
                by_value.entry(value).or_default().push(inner.clone());
            }
        }
        Some(Self { expr, text: &file.source.text[range.clone()], start: range.start, by_value })
    }

    /// The places of a constant, or of a piece of text in a template.
    pub fn places(&self, value: &Value) -> Vec<SecretPlace> {
        if let Some(ranges) = self.by_value.get(value) {
            return ranges.iter().map(|range| SecretPlace { range: range.clone(), is_expression: true }).collect();
        }
        let lines = value.as_str().into_iter().flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty());
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let found = lines.flat_map(|line| self.text.match_indices(line)).filter(|(at, line)| {
            !self.text[..*at].ends_with(is_word) && !self.text[at + line.len()..].starts_with(is_word)
        });
        let ranges = found.map(|(at, line)| self.start + at..self.start + at + line.len());
        ranges.map(|range| SecretPlace { range, is_expression: false }).collect()
    }
}
