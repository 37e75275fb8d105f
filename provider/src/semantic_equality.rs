//! Semantic equality: where a new value is equivalent to an older one, the older one is kept.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Step, Value};

use crate::members;
use crate::schema::{Cursor, Node, Presence, Shape};

/// `new`, with the spelling of `old` wherever the two are equivalent.
pub fn preserve_old(node: &Node, old: &Value, new: &Value) -> Value {
    Cursor::of(node).keep(old, new)
}

impl Node {
    /// `value` as a remote system would hand it back: every custom type in its canonical spelling.
    pub(crate) fn normalise(&self, value: &Value) -> Value {
        Cursor::of(self).canonical(value)
    }
}

impl Cursor<'_> {
    fn has_no_custom_type(self) -> bool {
        self.custom.is_none() && self.node.is_none_or(|node| matches!(node.shape(), Shape::Leaf))
    }

    fn keep(self, old: &Value, new: &Value) -> Value {
        match (old, new) {
            _ if self.has_no_custom_type() || old == new => new.clone(),
            (Value::String(_), Value::String(_)) if self.canonical(old) == self.canonical(new) => old.clone(),
            (Value::Set(..), Value::Set(..)) => self.keep_in_set(old, new),
            _ => members::map(new, |step, member| match old.member(&step) {
                Some(older) => self.child(&step).keep(older, member),
                None => member.clone(),
            }),
        }
    }

    /// Pairs elements that are equivalent, and then those that differ only in what is computed.
    fn keep_in_set(self, old: &Value, new: &Value) -> Value {
        let element = self.child(&Step::Index(0));
        let (olds, news) = (old.elements().unwrap_or_default(), new.elements().unwrap_or_default());
        let mut unpaired: Vec<&Value> = olds.iter().collect();
        let mut paired: Vec<Option<&Value>> = vec![None; news.len()];
        let rounds: [&dyn Fn(&Node) -> bool; 3] =
            [&|_| false, &|node| node.presence == Presence::Computed, &Node::is_computed];
        for ignored in rounds {
            let key = |value: &Value| match element.node {
                Some(node) => element.canonical(&node.blank(value, ignored)),
                None => element.canonical(value),
            };
            let mut groups: BTreeMap<Value, Vec<&Value>> = BTreeMap::new();
            for older in unpaired.into_iter().rev() {
                groups.entry(key(older)).or_default().push(older);
            }
            for (slot, member) in paired.iter_mut().zip(news).filter(|(slot, _)| slot.is_none()) {
                *slot = groups.get_mut(&key(member)).and_then(Vec::pop);
            }
            unpaired = groups.into_values().flat_map(|group| group.into_iter().rev()).collect();
        }
        let mut paired = paired.into_iter();
        members::map(new, |_, member| match paired.next().flatten() {
            Some(older) => element.keep(older, member),
            None => member.clone(),
        })
    }

    /// Invalid text is its own canonical spelling, so it is equivalent only to itself.
    fn canonical(self, value: &Value) -> Value {
        match (value, self.custom) {
            _ if self.has_no_custom_type() => value.clone(),
            (Value::String(_), Some(custom)) => custom.canonical(value).unwrap_or_else(|_| value.clone()),
            _ => members::map(value, |step, member| self.child(&step).canonical(member)),
        }
    }
}
