//! The ways to break a scenario's text. Each edit must make it fail, or have it refused.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};

/// A stretch of the scenario's text, and what to put in its place.
pub type Edit = (Range<usize>, String);

pub const BROKEN: &str = "\"~broken~\"";

/// The edits of one `expect` or `known_bug` block, and of the options of its step, which lacks `other_phase`.
pub fn edits(text: &str, step: &Block, block: &Block, other_phase: &str) -> Vec<Edit> {
    let mut saboteur = Saboteur { text, other_phase, edits: Vec::new() };
    saboteur.body(&block.body, false);
    saboteur.selector(block);
    saboteur.options(&step.body);
    saboteur.edits
}

struct Saboteur<'a> {
    text: &'a str,
    other_phase: &'a str,
    edits: Vec<Edit>,
}

impl Saboteur<'_> {
    /// In a block that `chooses` among calls or diagnostics, the opposite of a key may fairly choose another.
    fn body(&mut self, body: &Body, chooses: bool) {
        let counts_none = body.get_attribute("count").is_some_and(|count| self.source(&count.value) == "0");
        for attribute in body.attributes() {
            match (attribute.key.as_str(), &attribute.value) {
                ("rows" | "snapshot", _) => {}
                ("count", count) => self.expectation(count, false),
                ("type", name) if chooses && counts_none => self.misspell(name.span().unwrap()),
                ("phase", phase) if counts_none => self.replace(phase, format!("\"{}\"", self.other_phase)),
                _ if chooses && counts_none => {}
                ("type", ty) if !chooses => self.replace(ty, format!("tuple([{}])", self.source(ty))),
                ("prior" | "planned" | "applied" | "identity" | "request" | "response", Expression::Object(listed))
                    if !listed.is_empty() =>
                {
                    listed.iter().for_each(|(_, value)| self.expectation(value.expr(), chooses));
                }
                (_, expected) => self.expectation(expected, chooses),
            }
        }
        for block in body.blocks() {
            let kind = block.ident.as_str();
            // Any name could be that of a file which is rightly absent.
            if let Some(label) = block.labels.first()
                && !(kind == "file" && block.body.has_attribute("absent"))
            {
                self.misspell(label.span().unwrap());
            }
            if ["error", "crash", "timeout"].contains(&kind)
                && body.get_blocks(kind).count() == 1
                && !body.has_attribute("exit_code")
            {
                self.edits.push((block.span().unwrap(), String::new()));
            }
            self.body(&block.body, ["error", "warning", "call"].contains(&kind));
        }
    }

    /// A block that no engine can reach checks nothing.
    fn selector(&mut self, block: &Block) {
        let end = block.ident.span().unwrap().end;
        let label = block.labels.first().map_or(end..end, |label| label.span().unwrap());
        self.edits.push((label, " \"terraform < 1.0\"".to_owned()));
    }

    fn options(&mut self, step: &Body) {
        let lists = ["target", "replace"].into_iter().filter_map(|key| step.get_attribute(key)?.value.as_array());
        lists.flat_map(|list| list.iter()).for_each(|address| self.misspell(address.span().unwrap()));
        for attribute in step.attributes() {
            let start = attribute.value.span().unwrap().start;
            let calls = regex::regex!(r#"\bfrom\(("[^"]*")"#).captures_iter(self.source(&attribute.value));
            for earlier in Vec::from_iter(calls.map(|call| call.get(1).unwrap().range())) {
                self.misspell(start + earlier.start..start + earlier.end);
            }
        }
        let variables = step.get_attribute("variables").and_then(|variables| variables.value.as_object());
        for (name, _) in variables.into_iter().flat_map(|variables| variables.iter()) {
            self.edits.push((name.span().unwrap(), BROKEN.to_owned()));
        }
    }

    /// Replaces a quoted name or address: whole, with a slip in each of its words, and with keys that are malformed.
    fn misspell(&mut self, quoted: Range<usize>) {
        let Some(text) = self.text[quoted.clone()].strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
            return;
        };
        let mut broken = vec!["~broken~".to_owned(), format!("{text}[x]"), format!("output.{text}")];
        // What lies in brackets is data.
        let names = text.split(['[', ' ']).next().unwrap();
        let ends = names.match_indices('.').map(|(at, _)| at).chain([names.len()]);
        broken.extend(ends.map(|end| format!("{}q{}", &text[..end], &text[end..])));
        self.edits.extend(broken.into_iter().map(|text| (quoted.clone(), format!("\"{text}\""))));
    }

    fn expectation(&mut self, expected: &Expression, chooses: bool) {
        let source = format!("({}\n)", self.source(expected));
        self.replace(
            expected,
            if chooses { format!("all_of({source}, not({source}))") } else { format!("not({source})") },
        );
        self.leaves(expected, chooses);
    }

    /// Changes each literal that must be matched into one that nothing has.
    fn leaves(&mut self, expected: &Expression, chooses: bool) {
        match expected {
            Expression::Null(_) | Expression::String(_) => self.replace(expected, BROKEN.to_owned()),
            Expression::Number(_) => self.replace(expected, "987654321".to_owned()),
            Expression::Bool(flag) if !chooses => self.replace(expected, (!**flag).to_string()),
            Expression::Array(elements) => elements.iter().for_each(|element| self.leaves(element, chooses)),
            Expression::Object(entries) => entries.iter().for_each(|(_, value)| self.leaves(value.expr(), chooses)),
            Expression::FuncCall(call) => match (call.name.name.as_str(), call.args.iter().last()) {
                ("all_of", _) => call.args.iter().for_each(|part| self.leaves(part, chooses)),
                ("including", Some(part)) => self.leaves(part, chooses || part.is_array()),
                (
                    "containing" | "matching" | "unknown" | "sensitive" | "sized" | "typed" | "json" | "at_least",
                    Some(inner),
                ) => {
                    self.leaves(inner, chooses);
                }
                _ => self.replace(expected, BROKEN.to_owned()),
            },
            _ => {}
        }
    }

    fn source(&self, expression: &Expression) -> &str {
        &self.text[expression.span().unwrap()]
    }

    fn replace(&mut self, expression: &Expression, with: String) {
        self.edits.push((expression.span().unwrap(), with));
    }
}
