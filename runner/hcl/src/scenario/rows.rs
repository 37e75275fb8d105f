//! The rows of a table, and which blocks each of them has.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::suggest;

use crate::document::{Block, Body, Document};

/// The `row` blocks of a file.
pub(super) struct Rows<'a> {
    by_name: BTreeMap<&'a str, Block<'a>>,
    /// The steps, or the `expect` and `known_bug` blocks of one step, by where their parent's header ends.
    siblings: BTreeMap<usize, Siblings<'a>>,
}

/// Blocks that may have `rows`, sorted by row once, so that a row pays only for its own.
#[derive(Default)]
struct Siblings<'a> {
    blocks: Vec<Block<'a>>,
    for_all: Vec<usize>,
    by_row: BTreeMap<&'a str, Vec<usize>>,
    /// The blocks that some row has had.
    used: BTreeSet<usize>,
}

impl<'a> Rows<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut by_name = BTreeMap::new();
        for row in document.blocks("row") {
            if let Some((name, at)) = row.label("NAME")
                && by_name.insert(name, row).is_some()
            {
                document.report(at.problem(format!("a second row named `{name}`")));
            }
        }
        Self { by_name, siblings: BTreeMap::new() }
    }

    /// Whether the file has no table.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Each row, or a single `None` if the file has no table.
    pub fn each(&self) -> Vec<Option<(&'a str, Block<'a>)>> {
        let rows = self.by_name.iter().map(|(name, row)| Some((*name, row.clone())));
        rows.chain(self.by_name.is_empty().then_some(None)).collect()
    }

    /// The blocks of these kinds that `row` has, in the order of the file, each with its body.
    pub fn blocks(
        &mut self,
        parent: &mut Body<'a>,
        kinds: &[&'static str],
        row: Option<&str>,
    ) -> Vec<(Block<'a>, Body<'a>)> {
        parent.accept(kinds);
        let siblings =
            self.siblings.entry(parent.at.range.end).or_insert_with(|| sorted(parent.blocks(kinds), &self.by_name));
        let own = row.and_then(|row| siblings.by_row.get(row)).into_iter().flatten();
        let positions: BTreeSet<usize> = siblings.for_all.iter().chain(own).copied().collect();
        siblings.used.extend(&positions);
        let with_body = |position: usize| {
            let block = parent.adopt(&siblings.blocks[position]);
            let mut body = block.body();
            body.attribute("rows");
            (block, body)
        };
        positions.into_iter().map(with_body).collect()
    }

    /// Whether the file has any step, for whichever row.
    pub fn has_steps(&self) -> bool {
        self.siblings.get(&0).is_some_and(|steps| !steps.blocks.is_empty())
    }

    /// Refuses the blocks that no row has had, and the keys of rows that nothing has read.
    pub fn refuse_unused(&self, document: &Document) {
        for Siblings { blocks, used, .. } in self.siblings.values() {
            for (_, block) in blocks.iter().enumerate().filter(|(position, _)| !used.contains(position)) {
                let problem = block.at.problem("this block would never be used, since its step has none of its `rows`");
                document.report(problem.help("name a row that the step has, or remove the block"));
            }
        }
        for (key, attribute) in self.by_name.values().flat_map(Block::free_body) {
            if key != "requires" && !document.has_read_row_key(key) {
                let problem = attribute.at.problem(format!("nothing reads `row.{key}`, so it has no effect"));
                document.report(problem.help(format!("use it in a step, as in `{key} = row.{key}`, or remove it")));
            }
        }
    }
}

fn sorted<'a>(blocks: Vec<Block<'a>>, rows: &BTreeMap<&'a str, Block<'a>>) -> Siblings<'a> {
    let mut siblings = Siblings::default();
    for (position, block) in blocks.iter().enumerate() {
        let mut body = block.body();
        let listed = body.attribute("rows");
        body.abandon();
        let Some(listed) = listed else {
            siblings.for_all.push(position);
            continue;
        };
        let names = listed.get::<Vec<String>>().unwrap_or_default();
        if names.is_empty() {
            listed.refuse("`rows` must name at least one row");
        }
        for (name, element) in names.iter().zip(listed.elements().unwrap_or_default()) {
            match rows.get_key_value(name.as_str()) {
                Some((name, _)) => siblings.by_row.entry(name).or_default().push(position),
                None => {
                    let problem = element.value_span().problem(format!("unknown value `{name}`"));
                    element.report(problem.help(suggest::advice(name, rows.keys().copied())));
                }
            }
        }
    }
    Siblings { blocks, ..siblings }
}
