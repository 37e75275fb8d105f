//! The values of one round. They are few and of related types, so that each is used often and most calls make sense.

use std::collections::BTreeMap;

use fastrand::Rng;
use tfcorner_proto::value::Type;

use super::grammars::Grammar;
use super::operations::Parameter;
use crate::hunt::values::{Draw, Kind, Term};

const KINDS: [Kind; 5] = [Kind::List, Kind::Set, Kind::Tuple, Kind::Map, Kind::Object];
const TYPES_OF_A_KIND: usize = 9;
const NEAR_A_TYPE: usize = 2;
const VALUES_OF_A_TYPE: usize = 5;
const PRIMITIVES: usize = 40;
const INFINITIES: [&str; 2] = ["(1 / 0)", "(-1 / 0)"];

/// How to choose an argument for a parameter that takes any type.
#[derive(Clone, Debug)]
pub enum Choice {
    Primitive(Type),
    Of(Kind),
    /// Of the type of the last such argument, of one near to that, or of that of its elements.
    Same,
    Near,
    Element,
}

impl Choice {
    pub fn draw(rng: &mut Rng, is_first: bool) -> Self {
        match rng.u8(..if is_first { 4 } else { 9 }) {
            0 => Self::Primitive(rng.ty(0)),
            1..=3 => Self::Of(rng.pick(&KINDS)),
            4 | 5 => Self::Same,
            6 | 7 => Self::Near,
            _ => Self::Element,
        }
    }
}

/// A value with no disguise, and the same with some.
#[derive(Clone)]
pub struct Entry {
    pub plain: Term,
    pub disguised: Term,
}

#[derive(Default)]
pub struct Stock {
    types: BTreeMap<Kind, Vec<Type>>,
    near: BTreeMap<Type, [Type; NEAR_A_TYPE]>,
    entries: BTreeMap<Type, Vec<Entry>>,
    texts: BTreeMap<&'static str, Entry>,
}

impl Stock {
    /// An argument and its type. `last` is the type of the last argument that was a matter of choice.
    pub fn draw(
        &mut self,
        rng: &mut Rng,
        parameter: &Parameter,
        choice: &Choice,
        last: Option<&Type>,
    ) -> (Entry, Type) {
        let ty = match (parameter, last) {
            (Parameter::Text(grammar), _) if !rng.one_in(12) => return (self.text(rng, grammar), Type::String),
            (Parameter::Text(_), _) => Type::String,
            (Parameter::Of(Type::Dynamic), _) => self.chosen(rng, choice, last),
            (Parameter::Of(ty), Some(last)) if ty.has_dynamic() && !matches!(choice, Choice::Of(_)) => {
                if let Choice::Near = choice {
                    self.near(rng, last)
                } else {
                    last.clone()
                }
            }
            (Parameter::Of(ty), _) if ty.has_dynamic() => {
                let kind = rng.pick(&[Kind::List, Kind::Set, Kind::Tuple]);
                self.of_kind(rng, kind)
            }
            // The engine converts an argument to the type of its parameter.
            (Parameter::Of(Type::List(_) | Type::Set(_)), _) if rng.bool() => {
                let (kind, element) = (rng.pick(&[Type::list, Type::set]), rng.ty(0));
                kind(element)
            }
            (Parameter::Of(ty), _) if rng.one_in(if ty.element().is_some() { 2 } else { 12 }) => self.near(rng, ty),
            (Parameter::Of(ty), _) => ty.clone(),
        };
        (self.entry(rng, &ty), ty)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten().chain(self.texts.values())
    }

    fn chosen(&mut self, rng: &mut Rng, choice: &Choice, last: Option<&Type>) -> Type {
        match (choice, last) {
            (Choice::Primitive(ty), _) => ty.clone(),
            (Choice::Of(kind), _) => self.of_kind(rng, *kind),
            (_, None) => rng.ty(0),
            (Choice::Same, Some(last)) => last.clone(),
            (Choice::Near, Some(last)) => self.near(rng, last),
            (Choice::Element, Some(Type::Tuple(elements))) => elements.first().cloned().unwrap_or(Type::String),
            (Choice::Element, Some(Type::Object(all))) => all.values().next().cloned().unwrap_or(Type::String),
            (Choice::Element, Some(last)) => last.element().unwrap_or(last).clone(),
        }
    }

    fn of_kind(&mut self, rng: &mut Rng, kind: Kind) -> Type {
        let draw = |at: usize| rng.ty_of(kind, 1 + at / 4);
        let types = self.types.entry(kind).or_insert_with(|| (0..TYPES_OF_A_KIND).map(draw).collect());
        rng.pick(types)
    }

    fn near(&mut self, rng: &mut Rng, ty: &Type) -> Type {
        match ty {
            Type::Bool | Type::Number | Type::String => rng.ty(0),
            _ => {
                let near = self.near.entry(ty.clone()).or_insert_with(|| std::array::from_fn(|_| rng.near(ty)));
                rng.pick(near)
            }
        }
    }

    fn entry(&mut self, rng: &mut Rng, ty: &Type) -> Entry {
        let most = if matches!(ty, Type::Number | Type::String | Type::Bool) { PRIMITIVES } else { VALUES_OF_A_TYPE };
        let entries = self.entries.entry(ty.clone()).or_default();
        if rng.usize(..most) >= entries.len() {
            let plain = match ty {
                Type::Number if rng.one_in(16) => Term::Number(rng.pick(&INFINITIES)),
                _ if rng.one_in(20) => Term::NullOf(Box::new(Term::sample(ty))),
                _ => rng.term(ty),
            };
            entries.push(Entry { disguised: rng.disguise_lightly(plain.clone(), ty), plain });
        }
        rng.pick(entries)
    }

    fn text(&mut self, rng: &mut Rng, grammar: Grammar) -> Entry {
        let text = rng.pick(grammar);
        let entry = || Entry { plain: Term::text(text), disguised: rng.disguise(Term::text(text), &Type::String) };
        self.texts.entry(text).or_insert_with(entry).clone()
    }
}
