//! A block of native syntax that holds other blocks.

use std::fmt;

use tfcorner_hcl::write;

/// A block, whose keys are lined up as `terraform fmt` would.
#[derive(Clone, Debug)]
pub struct Block {
    header: String,
    keys: Vec<(String, String)>,
    /// The text of each block in it.
    blocks: Vec<String>,
}

impl Block {
    pub fn new(header: impl Into<String>) -> Self {
        Self { header: header.into(), keys: Vec::new(), blocks: Vec::new() }
    }

    pub fn key(self, name: &str, expression: impl ToString) -> Self {
        self.optional(name, Some(expression))
    }

    pub fn optional(mut self, name: &str, expression: Option<impl ToString>) -> Self {
        self.keys.extend(expression.map(|expression| (name.to_owned(), expression.to_string())));
        self
    }

    /// Adds a key with a list, unless the list is empty.
    pub fn list(self, name: &str, elements: impl IntoIterator<Item = String>) -> Self {
        let elements = Vec::from_iter(elements);
        self.optional(name, (!elements.is_empty()).then(|| format!("[{}]", elements.join(", "))))
    }

    pub fn blocks(mut self, blocks: impl IntoIterator<Item = impl ToString>) -> Self {
        self.blocks.extend(blocks.into_iter().map(|block| block.to_string()));
        self
    }

    /// Adds a block, unless it is empty.
    pub fn filled(self, block: Self) -> Self {
        if block.is_empty() { self } else { self.blocks([block]) }
    }

    fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.blocks.is_empty()
    }

    /// The text of a file with these blocks.
    pub fn file(blocks: &[impl fmt::Display]) -> String {
        blocks.iter().map(|block| format!("{block}\n")).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return write!(f, "{} {{}}", self.header);
        }
        let keys = self.keys.iter().map(|(name, expression)| (name.as_str(), expression.clone()));
        f.write_str(write::block(&self.header, keys).trim_end_matches('}'))?;
        if !self.keys.is_empty() && !self.blocks.is_empty() {
            writeln!(f)?;
        }
        for line in Self::file(&self.blocks).lines() {
            writeln!(f, "{}{line}", if line.is_empty() { "" } else { "  " })?;
        }
        f.write_str("}")
    }
}
