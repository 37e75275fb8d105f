//! Which of a probe's strings an engine must never show.

use std::collections::BTreeSet;

use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Wrap, tokens};
use super::probe::Probe;
use super::schema::{Flag, Member, Members};

/// The tokens of some trees, by whether they stand in a sensitive, ephemeral or write-only place. One may do both.
#[derive(Default)]
struct Tokens {
    hidden: BTreeSet<String>,
    open: BTreeSet<String>,
}

/// The tokens that are secret in the configuration and the remote object of `stage`, and have been open nowhere up to
/// the stage `until`.
pub fn of_stage(probe: &Probe, stage: usize, until: usize) -> BTreeSet<String> {
    let (mut own, mut every) = (Tokens::default(), Tokens::default());
    for tree in probe.config(stage).iter().chain(&probe.stages[stage].remote) {
        own.object(&probe.members, tree, false);
    }
    for tree in probe.stages[..=until].iter().flat_map(|stage| stage.config.iter().chain(&stage.remote)) {
        every.object(&probe.members, tree, false);
    }
    &own.hidden - &every.open
}

fn is_marked(expr: &Expr) -> bool {
    expr.has(Wrap::Sensitive) || expr.has(Wrap::Ephemeral)
}

impl Tokens {
    fn object(&mut self, members: &Members, object: &Expr, is_hidden: bool) {
        for (name, member) in members {
            if let Some(value) = object.get(name) {
                self.member(member, value, is_hidden);
            }
        }
    }

    fn member(&mut self, member: &Member, value: &Expr, is_hidden: bool) {
        let is_hidden = is_hidden || member.has(Flag::Sensitive) || member.has(Flag::WriteOnly);
        let Some(members) = member.members() else { return self.value(value, is_hidden) };
        let (is_hidden, objects) = match member.nesting() {
            Some(Nesting::Single | Nesting::Group) => (is_hidden, vec![value]),
            _ => {
                let objects = value.children().into_iter().map(|(_, object)| object).collect();
                (is_hidden || is_marked(value), objects)
            }
        };
        for object in objects {
            // A block that repeats over a sensitive `[1]` takes nothing from it.
            let is_secret = is_marked(object) && !object.dynamic;
            self.object(members, object, is_hidden || is_secret);
        }
    }

    fn value(&mut self, value: &Expr, is_hidden: bool) {
        let is_hidden = is_hidden || is_marked(value);
        if let Some(text) = value.primitive().and_then(|value| value.as_str()) {
            if is_hidden { &mut self.hidden } else { &mut self.open }.extend(tokens(text));
        }
        for (_, child) in value.children() {
            self.value(child, is_hidden);
        }
    }
}
