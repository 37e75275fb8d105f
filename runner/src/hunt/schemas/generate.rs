//! Draws probes: a schema, and configurations and remote objects that are near copies of each other.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use tfcorner_proto::value::{Path, Step, Type, Value};
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::expr::{self, Expr, Form, Wrap};
use super::probe::{Operation, Probe, Stage};
use super::schema::{self, Flag, Member, Members, Presence, Shape};

/// Engines treat the first three specially, when they render a plan or generate configuration.
pub const NAMES: [&str; 20] = [
    "id", "name", "tags", "rule", "disk", "port", "zone", "size", "owner", "label", "route", "shelf", "item", "lock",
    "note", "mode", "path", "peer", "slot", "limit",
];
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

/// A probe that takes an object through these operations. `has_ephemeral` says whether the engine knows ephemeral values.
pub fn probe(rng: &mut Rng, operations: &[Operation], has_ephemeral: bool) -> Probe {
    // Each probe leaves out whole features, so that a common bug does not hide all that lies behind it.
    let wraps = [Wrap::Unknown, Wrap::Untyped, Wrap::Refined, Wrap::Sensitive, Wrap::Sensitive, Wrap::Ephemeral];
    let wraps = wraps.into_iter().filter(|_| rng.bool()).collect();
    let (has_null_elements, has_any_in_collections) = (rng.u8(..12) == 0, rng.u8(..16) == 0);
    let names = NAMES.to_vec();
    let mut generator =
        Generator { rng, names, tokens: 0, wraps, has_ephemeral, has_null_elements, has_any_in_collections };
    generator.probe(operations)
}

fn without_any_in_collections(member: &mut Member) {
    match &mut member.shape {
        Shape::Typed(ty) if has_any_in_collection(ty) => *ty = Type::Dynamic,
        Shape::Nested(Nesting::List | Nesting::Map, members) => schema::change_all(members, &|inner| {
            if matches!(&inner.shape, Shape::Typed(ty) if ty.has_dynamic()) {
                inner.shape = Shape::Typed(Type::String);
            }
        }),
        _ => {}
    }
}

pub fn has_any_in_collection(ty: &Type) -> bool {
    match ty {
        Type::Tuple(types) => types.iter().any(has_any_in_collection),
        Type::Object(types) => types.values().any(has_any_in_collection),
        _ => ty.element().is_some_and(Type::has_dynamic),
    }
}

struct Generator<'a> {
    rng: &'a mut Rng,
    /// Those that are still free.
    names: Vec<&'static str>,
    tokens: usize,
    wraps: Vec<Wrap>,
    has_ephemeral: bool,
    has_null_elements: bool,
    /// The protocol allows it, and the plugin framework does not.
    has_any_in_collections: bool,
}

impl Generator<'_> {
    /// Drawn as a `u8`, so that it is the same whatever the width of a `usize`.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u8(..limit as u8).into()
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn probe(&mut self, operations: &[Operation]) -> Probe {
        let kind = match (operations[0], self.below(12)) {
            (Operation::Apply | Operation::Mock, 0 | 1) => Kind::Data,
            (Operation::Apply, 2) if self.has_ephemeral => Kind::Ephemeral,
            _ => Kind::Resource,
        };
        let mut members = self.members(3);
        if !self.has_any_in_collections {
            schema::change_all(&mut members, &without_any_in_collections);
        }
        let (mut stages, mut last) = (Vec::new(), None);
        for &operation in operations {
            if kind != Kind::Resource && !matches!(operation, Operation::Apply | Operation::Mock) {
                break;
            }
            let has_remote = !operation.only_shows() && (operation != Operation::Apply || self.one_in(3));
            let has_remote = has_remote && (kind == Kind::Resource || operation == Operation::Mock);
            let remote = has_remote.then(|| self.object(&members, last.as_ref()));
            let is_configured = matches!(operation, Operation::Apply | Operation::Import | Operation::Mock);
            let config = is_configured.then(|| self.object(&members, last.as_ref().or(remote.as_ref())));
            last = config.clone().or(last);
            stages.push(Stage { operation, config, remote });
        }
        let ignores = self.one_in(5).then(|| self.path(&members));
        let read = self.one_in(2).then(|| self.path(&members));
        let probe = Probe { kind, members, accepts_proposed: self.one_in(4), ignores, read, stages };
        probe.valid().expect("the first operation makes an object")
    }

    fn members(&mut self, depth: usize) -> Members {
        let mut members = Members::new();
        for _ in 0..1 + self.below(3) {
            if self.names.is_empty() {
                break;
            }
            let at = self.below(self.names.len());
            let name = self.names.swap_remove(at);
            members.insert(name.to_owned(), self.member(depth));
        }
        members
    }

    fn member(&mut self, depth: usize) -> Member {
        use Nesting::{Group, List, Map, Set, Single};
        use Presence::{Computed, Optional, OptionalComputed, Required};

        let shape = match self.below(7) {
            kind if kind >= 2 * depth || depth == 0 => Shape::Typed(self.ty(2)),
            0 | 2 | 4 => Shape::Nested(self.pick(&[Single, List, Set, Set, Map]), self.members(depth - 1)),
            _ => {
                let nesting = self.pick(&[Single, Single, List, List, List, Set, Set, Set, Map, Group]);
                Shape::Block(nesting, self.members(depth - 1))
            }
        };
        let presences =
            [Optional, Optional, Optional, Optional, Required, Computed, OptionalComputed, OptionalComputed];
        let odds = [
            (Flag::Sensitive, 7),
            (Flag::WriteOnly, 8),
            (Flag::Deprecated, 12),
            (Flag::RequiresReplace, 10),
            (Flag::UseStateForUnknown, 4),
            (Flag::Refined, 3),
            (Flag::Default, 4),
        ];
        let mut flags: BTreeSet<_> =
            odds.into_iter().filter(|(_, odds)| self.one_in(*odds)).map(|(flag, _)| flag).collect();
        flags.retain(|flag| self.has_ephemeral || *flag != Flag::WriteOnly);
        Member { shape, presence: self.pick(&presences), flags }
    }

    fn ty(&mut self, depth: usize) -> Type {
        match self.below(if depth == 0 { 9 } else { 15 }) {
            0..=4 => Type::String,
            5 => Type::Number,
            6 => Type::Bool,
            7..=9 => Type::Dynamic,
            10 => Type::list(self.ty(depth - 1)),
            11 => Type::set(self.ty(depth - 1)),
            12 => Type::map(self.ty(depth - 1)),
            13 => Type::object([("a", self.ty(depth - 1)), ("b", self.ty(0))]),
            _ => Type::tuple([self.ty(depth - 1), self.ty(0)]),
        }
    }

    fn path(&mut self, members: &Members) -> Path {
        if members.is_empty() || self.one_in(3) {
            return Path::default();
        }
        let (name, member) = self.pick(&Vec::from_iter(members));
        let mut steps = vec![Step::Attribute(name.clone())];
        match member.ty() {
            Type::Set(_) => return Path(steps),
            _ if self.one_in(3) => return Path(steps),
            Type::List(_) => steps.push(Step::Index(self.below(2))),
            Type::Map(_) => steps.push(Step::Key("a".into())),
            _ => {}
        }
        steps.extend(member.members().map(|inner| self.path(inner).0).unwrap_or_default());
        Path(steps)
    }

    /// An object of `members`, which is much like `before` if there is one.
    fn object(&mut self, members: &Members, before: Option<&Expr>) -> Expr {
        let mut entries = BTreeMap::new();
        for (name, member) in members {
            let old = before.and_then(|before| before.get(name));
            let stays_absent = before.is_some() && old.is_none() && self.one_in(2);
            if !stays_absent && !self.one_in(if member.is_computed() { 2 } else { 7 }) {
                entries.insert(name.clone(), self.value(member, old));
            }
        }
        Form::Mapping(entries).into()
    }

    fn value(&mut self, member: &Member, before: Option<&Expr>) -> Expr {
        let element = |this: &mut Self, members: &Members, before: Option<&Expr>| {
            let object =
                if this.has_null_elements && this.one_in(4) { Form::Null.into() } else { this.object(members, before) };
            this.wrapped(object, before)
        };
        match &member.shape {
            Shape::Typed(ty) => {
                let mut value = self.typed(ty, before);
                if member.has(Flag::WriteOnly) && self.one_in(2) {
                    value.wraps.push(Wrap::Ephemeral);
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
            _ if self.one_in(16) => Form::Null.into(),
            Type::String | Type::Number | Type::Bool => match before.and_then(Expr::primitive) {
                Some(value) if value.ty() == *ty && !self.one_in(3) => Form::Primitive(value.clone()).into(),
                _ => Form::Primitive(self.primitive(ty)).into(),
            },
            Type::Dynamic => match before {
                Some(before) if self.one_in(2) => self.varied(before),
                _ => {
                    let depth = self.below(3);
                    let ty = self.ty(depth);
                    return self.typed(&ty, before);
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
            Type::Bool => self.one_in(2).into(),
            Type::Number => Value::Number(self.pick(&NUMBERS).parse().expect("each is a number")),
            _ => {
                self.tokens += 1;
                let pattern = if self.one_in(5) { self.pick(&ODD_STRINGS) } else { "@" };
                pattern.replace('@', &expr::token(self.tokens)).into()
            }
        }
    }

    fn sequence(&mut self, before: Option<&Expr>, draw: impl Fn(&mut Self, Option<&Expr>) -> Expr) -> Expr {
        let mut elements = Vec::new();
        for (_, old) in before.map(Expr::children).unwrap_or_default() {
            if !self.one_in(5) {
                elements.push(draw(self, Some(old)));
            }
        }
        for _ in 0..self.additions(before) {
            // Elements that differ little are the hard ones to pair in a set.
            let like = if self.one_in(2) { elements.last().cloned() } else { None };
            let element = draw(self, like.as_ref());
            elements.insert(self.below(elements.len() + 1), element);
        }
        Form::Sequence(elements).into()
    }

    fn mapping(&mut self, before: Option<&Expr>, draw: impl Fn(&mut Self, Option<&Expr>) -> Expr) -> Expr {
        let mut entries = BTreeMap::new();
        if let Some(Expr { form: Form::Mapping(old), .. }) = before {
            for (key, old) in old {
                if !self.one_in(5) {
                    entries.insert(key.clone(), draw(self, Some(old)));
                }
            }
        }
        for _ in 0..self.additions(before) {
            let keys: &[&str] = if self.one_in(8) { &ODD_KEYS } else { &["a", "a", "b", "c"] };
            entries.insert((self.pick(keys)).to_owned(), draw(self, None));
        }
        Form::Mapping(entries).into()
    }

    fn additions(&mut self, before: Option<&Expr>) -> usize {
        self.pick(if before.is_some() { &[0, 0, 0, 1] } else { &[0, 1, 1, 1, 2, 2, 2] })
    }

    /// Adds wraps without regard to where they may stand, which is for `fit` to say.
    fn wrapped(&mut self, mut expr: Expr, before: Option<&Expr>) -> Expr {
        expr.dynamic = self.one_in(3);
        if self.one_in(3) {
            expr.wraps.push(self.pick(&[Wrap::Collection, Wrap::Set]));
        }
        if before.is_some_and(|before| before.has(Wrap::Sensitive)) && !self.one_in(3) {
            expr.wraps.push(Wrap::Sensitive);
        }
        while !self.wraps.is_empty() && self.one_in(5) {
            let wrap = self.pick(&self.wraps.clone());
            if !expr.wraps.iter().any(|other| *other == wrap || (other.is_unknown() && wrap.is_unknown())) {
                expr.wraps.push(wrap);
            }
        }
        expr
    }
}
