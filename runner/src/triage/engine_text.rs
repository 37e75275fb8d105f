//! Tells whether a message is an engine's own, by whether its binary holds the words.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;

use tfcorner_exec::engine::Engine;

pub struct EngineText<'a> {
    /// The nearest of each product to the reported release. A binary is about 100 MiB.
    engines: Vec<&'a Engine>,
    known: RefCell<BTreeMap<String, bool>>,
}

impl<'a> EngineText<'a> {
    /// `all` has the nearest first.
    pub fn of(all: &'a [Engine]) -> Self {
        let other = all.iter().find(|engine| engine.release.product != all[0].release.product);
        Self { engines: all.first().into_iter().chain(other).collect(), known: RefCell::default() }
    }

    pub fn holds(&self, words: &str) -> bool {
        *self.known.borrow_mut().entry(words.to_owned()).or_insert_with(|| {
            let Ok(pattern) = regex::bytes::Regex::new(&regex::escape(words)) else { return false };
            self.engines.iter().any(|engine| fs::read(&engine.path).is_ok_and(|binary| pattern.is_match(&binary)))
        })
    }
}
