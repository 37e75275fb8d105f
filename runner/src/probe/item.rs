//! A block of configuration as a tree that can be changed and written out again. Expressions stay as they were written.

use std::ops::Range;

use tfcorner_hcl::syntax::{self, Block, Expr, SyntaxTree};
use tfcorner_hcl::write::quoted;

/// A block, an attribute, or an element of a literal.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// A block's type, an attribute's name, or an entry's key as it is written. Empty in a tuple.
    pub key: String,
    pub form: Form,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A block, with its labels.
    Block(Vec<String>),
    Tuple,
    Object,
    /// Any other expression.
    Text(String),
}

impl Item {
    pub fn text(expression: impl Into<String>) -> Self {
        Self { key: String::new(), form: Form::Text(expression.into()), items: Vec::new() }
    }

    pub fn null() -> Self {
        Self::text("null")
    }

    pub fn tuple(elements: impl IntoIterator<Item = Self>) -> Self {
        let items = elements.into_iter().map(|element| element.named("")).collect();
        Self { key: String::new(), form: Form::Tuple, items }
    }

    pub fn object(entries: impl IntoIterator<Item = Self>) -> Self {
        Self { key: String::new(), form: Form::Object, items: entries.into_iter().collect() }
    }

    pub fn block(kind: &str, labels: &[&str], items: impl IntoIterator<Item = Self>) -> Self {
        let labels = labels.iter().map(|label| (*label).to_owned()).collect();
        Self { key: kind.to_owned(), form: Form::Block(labels), items: items.into_iter().collect() }
    }

    pub fn named(self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self }
    }

    /// Reads a block of native syntax.
    pub fn read(syntax: &SyntaxTree, block: &Block) -> Self {
        let attributes = block.attributes.iter().map(|(name, constant)| {
            (constant.at.range.start, Self::read_expression(syntax, &constant.at.range).named(name))
        });
        let blocks = block.blocks.iter().map(|inner| (inner.range.start, Self::read(syntax, inner)));
        let mut items: Vec<_> = attributes.chain(blocks).collect();
        items.sort_by_key(|(start, _)| *start);
        let items = items.into_iter().map(|(_, item)| item).collect();
        Self { key: block.kind.clone(), form: Form::Block(block.labels.clone()), items }
    }

    fn read_expression(syntax: &SyntaxTree, range: &Range<usize>) -> Self {
        let source = &syntax.source.text;
        let text = &source[range.clone()];
        let literal = || {
            let term = syntax.terms.iter().find(|term| term.range == *range && term.is_literal)?;
            let parts = syntax.parts.iter();
            let elements = parts.filter(|part| part.parent == Some(term.owner) && part.form == syntax::Form::Element);
            let entry = |part: &syntax::Part| {
                let key = source[part.range.start..part.value.start].trim().strip_suffix(['=', ':'])?;
                Some(Self::read_expression(syntax, &part.value).named(key.trim_end()))
            };
            match text.chars().next()? {
                '[' => Some(Self::tuple(elements.map(|part| Self::read_expression(syntax, &part.value)))),
                '{' => elements.map(entry).collect::<Option<Vec<_>>>().map(Self::object),
                _ => None,
            }
        };
        // Line breaks that no bracket of its own encloses need parentheses wherever it is moved.
        let is_enclosed = || matches!(Expr::parse(text), Some(Expr::Call(..) | Expr::For(_) | Expr::Object(_)));
        let movable = || if text.contains('\n') && !is_enclosed() { format!("({text}\n)") } else { text.to_owned() };
        literal().unwrap_or_else(|| Self::text(movable()))
    }

    pub fn is_block(&self) -> bool {
        matches!(self.form, Form::Block(_))
    }

    pub fn labels(&self) -> &[String] {
        match &self.form {
            Form::Block(labels) => labels,
            Form::Tuple | Form::Object | Form::Text(_) => &[],
        }
    }

    /// Its key without quotes; for a `dynamic` block, the type of the blocks that it makes.
    pub fn name(&self) -> &str {
        match self.labels() {
            [made] if self.key == "dynamic" => made,
            _ => self.key.trim_matches('"'),
        }
    }

    /// The position of the first item in it with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name() == name)
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.position(name).map(|at| &self.items[at])
    }

    /// The item that these positions lead to.
    pub fn at(&self, route: &[usize]) -> &Self {
        route.iter().fold(self, |item, at| &item.items[*at])
    }

    /// A copy in which the item at `route` has `new` in place of all that it has with this name.
    pub fn with(&self, route: &[usize], name: &str, new: impl IntoIterator<Item = Self>) -> Self {
        let mut copy = self.clone();
        let parent = route.iter().fold(&mut copy, |item, at| &mut item.items[*at]);
        let first_block = parent.items.iter().position(Self::is_block);
        let at = parent.position(name).or(first_block).unwrap_or(parent.items.len());
        parent.items.retain(|item| item.name() != name);
        parent.items.splice(at..at, new);
        copy
    }

    /// The expression, if it is not a tuple or an object that is written out.
    pub fn parsed(&self) -> Option<Expr> {
        match &self.form {
            Form::Text(text) => Expr::parse(text),
            Form::Block(_) | Form::Tuple | Form::Object => None,
        }
    }

    /// The expression, fit to stand beside an operator.
    pub fn operand(&self) -> String {
        match self.parsed() {
            Some(Expr::Conditional(_) | Expr::Operation(..)) => format!("({})", self.spelt()),
            _ => self.spelt(),
        }
    }

    /// An expression on one line, or a whole block.
    pub fn spelt(&self) -> String {
        let joined = |each: fn(&Self) -> String| Vec::from_iter(self.items.iter().map(each)).join(", ");
        match &self.form {
            Form::Text(text) => text.clone(),
            Form::Tuple => format!("[{}]", joined(Self::spelt)),
            Form::Object if self.items.is_empty() => "{}".to_owned(),
            Form::Object => format!("{{ {} }}", joined(|entry| format!("{} = {}", entry.key, entry.spelt()))),
            Form::Block(_) => self.spelt_block(""),
        }
    }

    fn spelt_block(&self, indent: &str) -> String {
        let labels: String = self.labels().iter().map(|label| format!(" {}", quoted(label))).collect();
        if self.items.is_empty() {
            return format!("{indent}{}{labels} {{}}\n", self.key);
        }
        let inner = format!("{indent}  ");
        let paragraph = |run: &[Self]| -> String {
            let width = run.iter().map(|item| item.key.len()).max().unwrap_or(0);
            let line = |item: &Self| match item.is_block() {
                true => item.spelt_block(&inner),
                false => format!("{inner}{:width$} = {}\n", item.key, item.spelt()),
            };
            run.iter().map(line).collect()
        };
        let paragraphs: Vec<_> = self.items.chunk_by(|a, b| !a.is_block() && !b.is_block()).map(paragraph).collect();
        format!("{indent}{}{labels} {{\n{}{indent}}}\n", self.key, paragraphs.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Item {
        let syntax = syntax::parse_file("main.tf", text).unwrap();
        Item::read(&syntax, &syntax.root.blocks[0])
    }

    #[test]
    fn a_block_reads_back_as_it_was_spelt() {
        let first = read("a \"b\" {\n  x = [1, { \"k y\" : f(2), (z) = [] }] # no\n  in { y = c ? 1 : 2 }\n}\n");
        assert_eq!(first.get("x").unwrap().at(&[1]).get("k y"), Some(&Item::text("f(2)").named("\"k y\"")));
        assert_eq!(first.at(&[1, 0]).operand(), "(c ? 1 : 2)");
        assert_eq!(read(&first.spelt()), first);
    }

    #[test]
    fn a_heredoc_can_be_moved_into_a_tuple() {
        let block = read("a {\n  x = <<-EOT\n    one\n  EOT\n}\n");
        let moved = Item::tuple([block.items[0].clone(), Item::null()]).named("x");
        assert_eq!(read(&block.with(&[], "x", [moved]).spelt()).items[0].items.len(), 2);
    }
}
