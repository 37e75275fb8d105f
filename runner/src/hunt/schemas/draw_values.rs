//! Draws configurations and remote objects for a schema, each a near copy of the one before.

use std::collections::BTreeMap;

use fastrand::Rng;
use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::declared::Nesting;

use super::draw_schema;
use super::expr::{self, Expr, Form, Wrap};
use super::schema::{Flag, Member, Members, Shape};
use crate::hunt::values::Draw;

/// Keys that must be quoted or escaped.
pub const ODD_KEYS: [&str; 8] = ["a b", "c.d", "0", "for", "null", "", "${e}", "f\"g"];
/// Strings that the renderer or the generator of configuration takes apart. `@` stands for a token.
const ODD_STRINGS: [&str; 14] = [
    "",
    "@\nsecond line\n",
    "first line\n@",
    "{\"key\":\"@\"}",
    "{\"key\":[\"@\",null,{}],\"other\":1}",
    "{\"key\":{\"@\":true}}",
    "[\"@\",[]]",
    "[1] @",
    "{\"key\":\"@\",\"other\":18446744073709551617}",
    "\"@\"",
    "${@} %{if}",
    "{\"${key}\":\"@\"}",
    "@ \\ \" \u{e9} \u{1f600}",
    "null",
];
const NUMBERS: [&str; 6] = ["0", "1", "2", "-3", "0.1", "18446744073709551617"];

/// Draws the values of one probe.
pub struct Values<'a> {
    pub rng: &'a mut Rng,
    /// How many tokens it has handed out.
    tokens: usize,
    wraps: Vec<Wrap>,
    has_null_elements: bool,
}

impl<'a> Values<'a> {
    /// Each probe leaves out whole features, so that a common bug does not hide all that lies behind it.
    pub fn new(rng: &'a mut Rng) -> Self {
        let wraps = [Wrap::Unknown, Wrap::Untyped, Wrap::Refined, Wrap::Sensitive, Wrap::Sensitive, Wrap::Ephemeral];
        let wraps = wraps.into_iter().filter(|_| rng.bool()).collect();
        Self { tokens: 0, wraps, has_null_elements: rng.one_in(12), rng }
    }

    /// An object of `members`, which is much like `before` if there is one.
    pub fn object(&mut self, members: &Members, before: Option<&Expr>) -> Expr {
        let mut entries = BTreeMap::new();
        for (name, member) in members {
            let old = before.and_then(|before| before.get(name));
            let stays_absent = before.is_some() && old.is_none() && self.rng.one_in(2);
            if !stays_absent && !self.rng.one_in(if member.is_computed() { 2 } else { 7 }) {
                entries.insert(name.clone(), self.value(member, old));
            }
        }
        Form::Mapping(entries).into()
    }

    fn value(&mut self, member: &Member, before: Option<&Expr>) -> Expr {
        let element = |this: &mut Self, members: &Members, before: Option<&Expr>| {
            let object = if this.has_null_elements && this.rng.one_in(4) {
                Form::Null.into()
            } else {
                this.object(members, before)
            };
            this.wrapped(object, before)
        };
        match &member.shape {
            Shape::Typed(ty) => {
                let mut value = self.typed(ty, before);
                if member.has(Flag::WriteOnly) && self.rng.one_in(2) {
                    value.wraps.push(Wrap::Ephemeral);
                    value.wraps.dedup();
                }
                value
            }
            Shape::Nested(nesting, members) | Shape::Block(nesting, members) => {
                let draw = |this: &mut Self, before: Option<&Expr>| element(this, members, before);
                let collection = match nesting {
                    Nesting::Single | Nesting::Group => return draw(self, before),
                    Nesting::List | Nesting::Set => self.sequence(before, draw),
                    Nesting::Map => self.mapping(before, draw),
                };
                self.wrapped(collection, before)
            }
        }
    }

    fn typed(&mut self, ty: &Type, before: Option<&Expr>) -> Expr {
        let old = |at: usize| before.and_then(|before| Some(before.children().get(at)?.1));
        let value = match ty {
            _ if self.rng.one_in(16) => Form::Null.into(),
            Type::String | Type::Number | Type::Bool => match before.and_then(Expr::primitive) {
                Some(value) if value.ty() == *ty && !self.rng.one_in(3) => Form::Primitive(value.clone()).into(),
                _ => Form::Primitive(self.primitive(ty)).into(),
            },
            Type::Dynamic => match before {
                Some(before) if self.rng.one_in(2) => self.varied(before),
                _ => {
                    let depth = self.rng.usize(..3);
                    let drawn = draw_schema::ty(self.rng, depth);
                    return self.typed(&drawn, before);
                }
            },
            Type::List(of) | Type::Set(of) => self.sequence(before, |this, before| this.typed(of, before)),
            Type::Map(of) => self.mapping(before, |this, before| this.typed(of, before)),
            Type::Tuple(types) => {
                Form::Sequence(types.iter().enumerate().map(|(at, ty)| self.typed(ty, old(at))).collect()).into()
            }
            Type::Object(types) => {
                let entries = types.iter().enumerate().map(|(at, (name, ty))| (name.clone(), self.typed(ty, old(at))));
                Form::Mapping(entries.collect()).into()
            }
        };
        self.wrapped(value, before)
    }

    /// A value of the same form as `before`.
    fn varied(&mut self, before: &Expr) -> Expr {
        let any = |this: &mut Self, before: Option<&Expr>| this.typed(&Type::Dynamic, before);
        match before.form {
            Form::Sequence(_) => self.sequence(Some(before), any),
            Form::Mapping(_) => self.mapping(Some(before), any),
            Form::Null | Form::Primitive(_) => before.form.clone().into(),
        }
    }

    fn primitive(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Bool => self.rng.one_in(2).into(),
            Type::Number => Value::Number(self.rng.pick(&NUMBERS).parse().expect("each is a number")),
            _ => {
                self.tokens += 1;
                let pattern = if self.rng.one_in(5) { self.rng.pick(&ODD_STRINGS) } else { "@" };
                pattern.replace('@', &expr::token(self.tokens)).into()
            }
        }
    }

    fn sequence(&mut self, before: Option<&Expr>, draw: impl Fn(&mut Self, Option<&Expr>) -> Expr) -> Expr {
        let mut elements = Vec::new();
        for (_, old) in before.map(Expr::children).unwrap_or_default() {
            if !self.rng.one_in(5) {
                elements.push(draw(self, Some(old)));
            }
        }
        for _ in 0..self.additions(before) {
            // Elements that differ little are the hard ones to pair in a set.
            let like = if self.rng.one_in(2) { elements.last().cloned() } else { None };
            let element = draw(self, like.as_ref());
            elements.insert(self.rng.usize(..elements.len() + 1), element);
        }
        Form::Sequence(elements).into()
    }

    fn mapping(&mut self, before: Option<&Expr>, draw: impl Fn(&mut Self, Option<&Expr>) -> Expr) -> Expr {
        let mut entries = BTreeMap::new();
        if let Some(Expr { form: Form::Mapping(old), .. }) = before {
            for (key, old) in old {
                if !self.rng.one_in(5) {
                    entries.insert(key.clone(), draw(self, Some(old)));
                }
            }
        }
        for _ in 0..self.additions(before) {
            let keys: &[&str] = if self.rng.one_in(8) { &ODD_KEYS } else { &["a", "a", "b", "c"] };
            entries.insert((self.rng.pick(keys)).to_owned(), draw(self, None));
        }
        Form::Mapping(entries).into()
    }

    fn additions(&mut self, before: Option<&Expr>) -> usize {
        self.rng.pick(if before.is_some() { &[0, 0, 0, 1] } else { &[0, 1, 1, 1, 2, 2, 2] })
    }

    /// Adds wraps without regard to where they may stand, which is for `fit` to say.
    fn wrapped(&mut self, mut expr: Expr, before: Option<&Expr>) -> Expr {
        expr.dynamic = self.rng.one_in(3);
        if self.rng.one_in(3) {
            expr.wraps.push(self.rng.pick(&[Wrap::Collection, Wrap::Set]));
        }
        if before.is_some_and(|before| before.has(Wrap::Sensitive)) && !self.rng.one_in(3) {
            expr.wraps.push(Wrap::Sensitive);
        }
        while !self.wraps.is_empty() && self.rng.one_in(5) {
            let wrap = self.rng.pick(&self.wraps);
            if !expr.wraps.iter().any(|other| *other == wrap || (other.is_unknown() && wrap.is_unknown())) {
                expr.wraps.push(wrap);
            }
        }
        expr
    }
}
