//! A parsed file, and what reading it has found so far.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use hcl_edit::structure;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::source::Source;

use crate::expression::Scope;
use crate::parse;

/// A parsed file, and the problems that reading it has found so far.
pub struct Document {
    pub(super) source: Arc<Source>,
    pub(super) tree: structure::Body,
    problems: RefCell<Vec<Problem>>,
    /// The keys that have been read from any row.
    row_keys: RefCell<BTreeSet<String>>,
    /// By the address of a body.
    indexes: RefCell<HashMap<usize, Rc<Index>>>,
}

/// Where a body has its items. Each row reads the file again, so none may pay for the blocks of the others.
#[derive(Default)]
pub(super) struct Index {
    pub attributes: BTreeMap<String, usize>,
    pub blocks: BTreeMap<String, Vec<usize>>,
}

impl Document {
    /// Parses native syntax.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        let tree = parse::body(source)?;
        let (problems, row_keys, indexes) = Default::default();
        Ok(Self { source: Arc::clone(source), tree, problems, row_keys, indexes })
    }

    /// Notes a problem, and reading goes on.
    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    /// Whether nothing has been reported.
    pub fn is_sound(&self) -> bool {
        self.problems.borrow().is_empty()
    }

    /// All that has been reported.
    pub fn problems(self) -> Problems {
        Problems(self.problems.into_inner())
    }

    /// Whether an expression has read `row.KEY`, for any row.
    pub fn has_read_row_key(&self, key: &str) -> bool {
        self.row_keys.borrow().contains(key)
    }

    pub(super) fn index(&self, body: &structure::Body) -> Rc<Index> {
        let make = || {
            let mut index = Index::default();
            for (position, item) in body.iter().enumerate() {
                match item {
                    structure::Structure::Attribute(it) => drop(index.attributes.insert(it.key.to_string(), position)),
                    structure::Structure::Block(it) => {
                        index.blocks.entry(it.ident.to_string()).or_default().push(position)
                    }
                }
            }
            Rc::new(index)
        };
        Rc::clone(self.indexes.borrow_mut().entry(std::ptr::from_ref(body).addr()).or_insert_with(make))
    }
}

/// A document, as one row reads it.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub row: Option<&'a structure::Body>,
}

impl<'a> Reader<'a> {
    pub fn scope(self) -> Scope<'a> {
        Scope { source: &self.document.source, row: self.row, keys_read: Some(&self.document.row_keys) }
    }
}
