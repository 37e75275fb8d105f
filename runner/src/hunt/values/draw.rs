//! Draws types, values of exactly a type, and disguises for them.

use fastrand::Rng;
use tfcorner_proto::value::Type;

use super::term::{Disguise, Kind, Term};

/// Strings that no message of an engine has, so that one in a message came from a value.
pub const WORDS: [&str; 3] = ["otter", "heron", "badger"];

const KEYS: [&str; 3] = ["a", "b", "c"];
const ODD_KEYS: [&str; 7] = ["", "0", "a b", "a.b", "for", "\u{e9}", "otter"];
const TEXTS: [&str; 6] = ["a", "b", "", "otter", "heron", "badger"];
/// They convert to other types, combine with what comes before, or are read as an escape.
const ODD_TEXTS: [&str; 16] = [
    "1",
    "0",
    "true",
    "-0",
    "1.0",
    "1e3",
    "A",
    " a ",
    "a,b",
    "a\nb",
    "a\r\n",
    "e\u{301}",
    "\u{301}",
    "${a}",
    "%",
    "\u{1f1e9}\u{1f1ea}",
];
const NUMBERS: [&str; 6] = ["0", "1", "1", "2", "3", "-1"];
/// None lies between a thousand and 2^62: as a length, that is work and not a bug.
const ODD_NUMBERS: [&str; 13] = [
    "-0",
    "0.5",
    "-1.5",
    "0.1",
    "10",
    "64",
    "-7",
    "255",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551616",
    "1e100",
    "1e-20",
];

pub trait Draw {
    /// True one time in `times`.
    fn one_in(&mut self, times: usize) -> bool;
    /// One of `items`, of which there must be some.
    fn pick<T: Clone>(&mut self, items: &[T]) -> T;
    /// A type with no `any`, and at most `depth` layers around its primitives.
    fn ty(&mut self, depth: usize) -> Type;
    /// A type of this outermost kind.
    fn ty_of(&mut self, kind: Kind, depth: usize) -> Type;
    /// `ty` with one thing changed, so that the two are likely to convert or unify.
    fn near(&mut self, ty: &Type) -> Type;
    /// A value of exactly this type, some of it null or empty. For `any` it draws a type.
    fn term(&mut self, ty: &Type) -> Term;
    /// `term`, of type `ty`, with at least one part unknown.
    fn partly_unknown(&mut self, term: Term, ty: &Type) -> Term;
    /// The same, and with one part marked. No mark lies inside an unknown.
    fn disguise(&mut self, term: Term, ty: &Type) -> Term;
    /// The same, with a mark one time in three: marks more than double the twins, and show fewer bugs.
    fn disguise_lightly(&mut self, term: Term, ty: &Type) -> Term;
}

impl Draw for Rng {
    fn one_in(&mut self, times: usize) -> bool {
        self.u32(..times as u32) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.u32(..items.len() as u32) as usize].clone()
    }

    fn ty(&mut self, depth: usize) -> Type {
        if depth == 0 || self.one_in(3) {
            return self.pick(&[Type::String, Type::String, Type::Number, Type::Number, Type::Bool]);
        }
        let kind = self.pick(&[Kind::List, Kind::Set, Kind::Tuple, Kind::Map, Kind::Object]);
        self.ty_of(kind, depth)
    }

    fn ty_of(&mut self, kind: Kind, depth: usize) -> Type {
        let (depth, count) = (depth.saturating_sub(1), self.pick(&[0, 1, 1, 2, 2, 2, 3]));
        match kind {
            Kind::List => Type::list(self.ty(depth)),
            Kind::Set => Type::set(self.ty(depth)),
            Kind::Map => Type::map(self.ty(depth)),
            Kind::Tuple if self.one_in(3) => Type::tuple(vec![self.ty(depth); count]),
            Kind::Tuple if self.bool() => {
                let first = self.ty(depth);
                Type::tuple([self.near(&first), first])
            }
            Kind::Tuple => Type::tuple((0..count).map(|_| self.ty(depth))),
            Kind::Object => Type::object(KEYS[..count].iter().map(|key| (*key, self.ty(depth)))),
        }
    }

    fn near(&mut self, ty: &Type) -> Type {
        let inward = self.bool();
        match ty {
            Type::List(element) if inward => Type::list(self.near(element)),
            Type::Set(element) if inward => Type::set(self.near(element)),
            Type::Map(element) if inward => Type::map(self.near(element)),
            Type::List(element) | Type::Set(element) => {
                let (element, count) = (Type::clone(element), self.pick(&[0, 1, 2]));
                self.pick(&[Type::list(element.clone()), Type::set(element.clone()), Type::tuple(vec![element; count])])
            }
            Type::Map(element) => {
                Type::object(KEYS[..self.pick(&[0, 1, 2])].iter().map(|key| (*key, (**element).clone())))
            }
            Type::Tuple(elements) if !elements.is_empty() => {
                let (mut elements, first) = (elements.to_vec(), elements[0].clone());
                match self.u8(..4) {
                    0 => return Type::list(first),
                    1 => return Type::set(first),
                    2 => drop(elements.pop()),
                    _ => elements[0] = self.near(&first),
                }
                Type::tuple(elements)
            }
            Type::Object(attributes) => {
                let (mut attributes, key) = ((**attributes).clone(), self.pick(&KEYS));
                match attributes.remove(key) {
                    Some(old) if inward => drop(attributes.insert(key.to_owned(), self.near(&old))),
                    Some(old) if self.bool() => return Type::map(old),
                    Some(_) => {}
                    None => drop(attributes.insert(key.to_owned(), self.ty(1))),
                }
                Type::object(attributes)
            }
            Type::Tuple(_) => self.ty_of(Kind::List, 1),
            Type::Bool | Type::Number | Type::String | Type::Dynamic => self.ty(0),
        }
    }

    fn term(&mut self, ty: &Type) -> Term {
        if self.one_in(14) {
            let is_bare = *ty == Type::Dynamic || self.one_in(3);
            return if is_bare { Term::Null } else { Term::NullOf(Box::new(Term::sample(ty))) };
        }
        let count = self.pick(&[0, 1, 1, 2, 2, 2, 3]);
        match ty {
            Type::Bool => Term::Bool(self.bool()),
            Type::Number => Term::Number(if self.one_in(4) { self.pick(&ODD_NUMBERS) } else { self.pick(&NUMBERS) }),
            Type::String => Term::text(if self.one_in(4) { self.pick(&ODD_TEXTS) } else { self.pick(&TEXTS) }),
            Type::Dynamic => {
                let ty = self.ty(1);
                self.term(&ty)
            }
            // These have elements of no type.
            Type::List(_) if count == 0 && self.one_in(4) => Term::Sequence(Kind::List, Vec::new()),
            Type::Set(_) if count == 0 && self.one_in(4) => Term::Sequence(Kind::Set, Vec::new()),
            Type::Map(_) if count == 0 && self.one_in(4) => Term::Mapping(Kind::Map, Vec::new()),
            Type::List(_) | Type::Set(_) | Type::Map(_) if count == 0 => Term::EmptyOf(Box::new(Term::sample(ty))),
            Type::List(element) | Type::Set(element) => {
                let (kind, element) =
                    (if let Type::Set(_) = ty { Kind::Set } else { Kind::List }, settled(self, element));
                Term::Sequence(kind, (0..count).map(|_| self.term(&element)).collect())
            }
            Type::Map(element) => {
                let (mut keys, element) = (KEYS.to_vec(), settled(self, element));
                keys.rotate_left(self.pick(&[0, 0, 1, 2]));
                if self.one_in(6) {
                    keys[0] = self.pick(&ODD_KEYS);
                }
                Term::Mapping(
                    Kind::Map,
                    keys[..count].iter().map(|key| (key.to_string(), self.term(&element))).collect(),
                )
            }
            Type::Tuple(elements) => Term::Sequence(Kind::Tuple, elements.iter().map(|ty| self.term(ty)).collect()),
            Type::Object(attributes) => {
                Term::Mapping(Kind::Object, attributes.iter().map(|(key, ty)| (key.clone(), self.term(ty))).collect())
            }
        }
    }

    fn disguise(&mut self, term: Term, ty: &Type) -> Term {
        let mut term = self.partly_unknown(term, ty);
        somewhere(self, &mut term, ty, &|_, _, _| Some(Disguise::Mark));
        term
    }

    fn disguise_lightly(&mut self, term: Term, ty: &Type) -> Term {
        if self.one_in(3) { self.disguise(term, ty) } else { self.partly_unknown(term, ty) }
    }

    fn partly_unknown(&mut self, mut term: Term, ty: &Type) -> Term {
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            somewhere(self, &mut term, ty, &|rng, term, ty| match (rng.u8(..8), term) {
                (_, Term::Disguised(..)) => None,
                (0 | 1, _) => Some(Disguise::Untyped),
                (2 | 3, Term::Text(text)) if !text.is_empty() => Some(Disguise::Prefix(1 + rng.pick(&[0, 1, 3, 8]))),
                (2..=4, _) if !ty.has_dynamic() => Some(Disguise::Either(Box::new(rng.term(ty)))),
                _ => Some(Disguise::Unknown),
            });
        }
        term
    }
}

/// `ty` with a type drawn for each `any`, as the elements of one collection need.
fn settled(rng: &mut Rng, ty: &Type) -> Type {
    match ty {
        _ if !ty.has_dynamic() => ty.clone(),
        Type::List(element) => Type::list(settled(rng, element)),
        Type::Set(element) => Type::set(settled(rng, element)),
        Type::Map(element) => Type::map(settled(rng, element)),
        Type::Tuple(elements) => Type::tuple(elements.iter().map(|ty| settled(rng, ty))),
        Type::Object(attributes) => Type::object(attributes.iter().map(|(key, ty)| (key.clone(), settled(rng, ty)))),
        _ => rng.ty(1),
    }
}

type Choose<'a> = &'a dyn Fn(&mut Rng, &Term, &Type) -> Option<Disguise>;

/// Disguises the whole or a part, but nothing inside another disguise.
fn somewhere(rng: &mut Rng, term: &mut Term, ty: &Type, choose: Choose) {
    let at = rng.u32(..term.children().len().max(1) as u32) as usize;
    let part_type = |key: Option<&str>| match ty {
        Type::Tuple(elements) => elements.get(at),
        Type::Object(attributes) => attributes.get(key?),
        _ => ty.element(),
    };
    let part = match &mut *term {
        Term::Sequence(_, elements) => elements.get_mut(at).map(|part| (part, part_type(None))),
        Term::Mapping(_, entries) => entries.get_mut(at).map(|(key, part)| (part, part_type(Some(key)))),
        _ => None,
    };
    match part {
        Some((part, ty)) if !rng.one_in(3) => somewhere(rng, part, ty.unwrap_or(&Type::Dynamic), choose),
        _ => {
            if let Some(disguise) = choose(rng, term, ty) {
                *term = std::mem::replace(term, Term::Null).disguised(disguise);
            }
        }
    }
}
