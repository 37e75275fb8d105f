//! The `type` of a variable.

use std::fmt::{self, Display};

use fastrand::Rng;
use tfcorner_proto::value::Type;

use crate::hunt::values::{Draw, Kind, Spelling, Term, Twin, variants};

#[derive(Clone, Debug)]
pub enum Constraint {
    /// A primitive type, or `any`.
    Leaf(Type),
    /// A list, set or map.
    Collection(Kind, Box<Constraint>),
    Tuple(Vec<Constraint>),
    Object(Vec<Attribute>),
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: &'static str,
    pub constraint: Constraint,
    pub presence: Presence,
}

#[derive(Clone, Debug)]
pub enum Presence {
    Required,
    Optional,
    /// Written with no function, since a default may call none.
    Defaulted(Term),
}

impl Constraint {
    pub fn draw(rng: &mut Rng, depth: usize) -> Self {
        if depth == 0 || rng.one_in(6) {
            return Self::Leaf(if rng.one_in(3) { Type::Dynamic } else { rng.ty(0) });
        }
        match rng.u8(..9) {
            0..=3 => Self::Collection(rng.pick(&[Kind::List, Kind::Set, Kind::Map]), Self::draw(rng, depth - 1).into()),
            4 => Self::Tuple((0..rng.pick(&[1, 2])).map(|_| Self::draw(rng, depth - 1)).collect()),
            _ => Self::Object(
                ["a", "b"][..rng.pick(&[1, 2, 2])].iter().map(|it| Attribute::draw(rng, it, depth)).collect(),
            ),
        }
    }

    /// A type whose values are likely to convert to it.
    pub fn given(&self, rng: &mut Rng) -> Type {
        match self {
            Self::Leaf(Type::Dynamic) => rng.ty(1),
            Self::Leaf(Type::String) if rng.one_in(4) => rng.ty(0),
            Self::Leaf(ty) => ty.clone(),
            Self::Collection(Kind::Map, element) if rng.bool() => Type::map(element.given(rng)),
            Self::Collection(Kind::Map, element) => {
                Type::object(["p", "q"][..rng.pick(&[0, 1, 2, 2])].iter().map(|key| (*key, element.given(rng))))
            }
            Self::Collection(_, element) => match rng.u8(..4) {
                0 => Type::list(element.given(rng)),
                1 => Type::set(element.given(rng)),
                _ => Type::tuple((0..rng.pick(&[0, 1, 2, 2])).map(|_| element.given(rng))),
            },
            Self::Tuple(elements) if rng.one_in(8) => Type::list(elements[0].given(rng)),
            Self::Tuple(elements) => {
                Type::tuple(elements[usize::from(rng.one_in(12))..].iter().map(|it| it.given(rng)))
            }
            // An unknown map whose elements suit only one of the attributes often crashes an engine, which is slow.
            Self::Object(attributes) if rng.one_in(if attributes.len() == 1 { 4 } else { 12 }) => {
                Type::map(rng.pick(attributes).constraint.given(rng))
            }
            Self::Object(attributes) => {
                let mut given = Vec::from_iter(rng.one_in(8).then(|| ("z", rng.ty(0))));
                for Attribute { name, constraint, presence } in attributes {
                    if matches!(presence, Presence::Required) || rng.bool() {
                        given.push((name, constraint.given(rng)));
                    }
                }
                Type::object(given)
            }
        }
    }

    /// What a value of it has.
    pub fn ty(&self) -> Type {
        match self {
            Self::Leaf(ty) => ty.clone(),
            Self::Collection(Kind::Set, element) => Type::set(element.ty()),
            Self::Collection(Kind::Map, element) => Type::map(element.ty()),
            Self::Collection(_, element) => Type::list(element.ty()),
            Self::Tuple(elements) => Type::tuple(elements.iter().map(Self::ty)),
            Self::Object(attributes) => Type::object(attributes.iter().map(|it| (it.name, it.constraint.ty()))),
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Leaf(_) => Vec::new(),
            Self::Collection(_, element) => vec![element],
            Self::Tuple(elements) => elements.iter().collect(),
            Self::Object(attributes) => attributes.iter().map(|attribute| &attribute.constraint).collect(),
        }
    }

    /// Whether an attribute at any depth passes the test.
    pub fn has(&self, test: fn(&Presence) -> bool) -> bool {
        matches!(self, Self::Object(all) if all.iter().any(|attribute| test(&attribute.presence)))
            || self.children().into_iter().any(|child| child.has(test))
    }

    pub fn weight(&self) -> usize {
        let own = match self {
            Self::Leaf(Type::String) => 1,
            Self::Leaf(Type::Dynamic) => 8,
            Self::Leaf(_) => 2,
            Self::Collection(Kind::Set, _) => 10,
            Self::Collection(..) | Self::Tuple(_) => 9,
            Self::Object(attributes) => 9 + attributes.iter().map(|it| it.presence.weight()).sum::<usize>(),
        };
        own + self.children().into_iter().map(Self::weight).sum::<usize>()
    }

    /// Forms with one change each.
    pub fn simpler(&self) -> Vec<Self> {
        let mut forms = vec![Self::Leaf(Type::String), Self::Leaf(Type::Number), Self::Leaf(Type::Dynamic)];
        match self {
            Self::Leaf(_) => {}
            Self::Collection(kind, element) => {
                forms.push(Self::Collection(Kind::List, element.clone()));
                forms.extend(element.simpler().into_iter().map(|element| Self::Collection(*kind, element.into())));
            }
            Self::Tuple(elements) => forms.extend(variants(elements, Self::simpler).map(Self::Tuple)),
            Self::Object(attributes) => forms.extend(variants(attributes, Attribute::simpler).map(Self::Object)),
        }
        forms.retain(|form| form.weight() < self.weight());
        forms
    }

    /// A default that suits it.
    fn literal(&self, rng: &mut Rng) -> Term {
        match self {
            _ if rng.one_in(10) => Term::Null,
            Self::Leaf(Type::Dynamic) => Self::draw(rng, 1).literal(rng),
            Self::Leaf(ty) => Term::sample(ty),
            Self::Collection(Kind::Map, element) => {
                Term::Mapping(Kind::Object, Vec::from_iter(rng.bool().then(|| ("p".to_owned(), element.literal(rng)))))
            }
            Self::Collection(_, it) => Term::Sequence(Kind::Tuple, Vec::from_iter(rng.bool().then(|| it.literal(rng)))),
            Self::Tuple(elements) => Term::Sequence(Kind::Tuple, elements.iter().map(|it| it.literal(rng)).collect()),
            Self::Object(attributes) => {
                let mut entries = Vec::new();
                for Attribute { name, constraint, presence } in attributes {
                    if matches!(presence, Presence::Required) || rng.one_in(3) {
                        entries.push(((*name).to_owned(), constraint.literal(rng)));
                    }
                }
                Term::Mapping(Kind::Object, entries)
            }
        }
    }
}

impl Attribute {
    fn draw(rng: &mut Rng, name: &'static str, depth: usize) -> Self {
        let constraint = Constraint::draw(rng, depth - 1);
        let presence = match rng.u8(..5) {
            0 => Presence::Required,
            1 | 2 => Presence::Optional,
            _ => Presence::Defaulted(constraint.literal(rng)),
        };
        Self { name, constraint, presence }
    }

    fn simpler(&self) -> Vec<Self> {
        let mut forms = Vec::new();
        for constraint in self.constraint.simpler().into_iter().chain([self.constraint.clone()]) {
            let presences = match &self.presence {
                // The old default may not suit the new type, and one that does not would cost a launch.
                Presence::Defaulted(_) => {
                    (0..3).map(|seed| Presence::Defaulted(constraint.literal(&mut Rng::with_seed(seed)))).collect()
                }
                presence => vec![presence.clone()],
            };
            forms.extend(presences.into_iter().map(|presence| Self {
                presence,
                constraint: constraint.clone(),
                ..*self
            }));
        }
        forms.extend([Presence::Required, Presence::Optional].map(|presence| Self { presence, ..self.clone() }));
        forms
    }
}

impl Presence {
    fn weight(&self) -> usize {
        match self {
            Self::Required => 0,
            Self::Optional => 2,
            Self::Defaulted(default) => 3 + default.weight(),
        }
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Leaf(ty) => write!(f, "{ty}"),
            Self::Collection(Kind::Set, element) => write!(f, "set({element})"),
            Self::Collection(Kind::Map, element) => write!(f, "map({element})"),
            Self::Collection(_, element) => write!(f, "list({element})"),
            Self::Tuple(elements) => write!(f, "tuple([{}])", joined(elements.iter().map(Self::to_string).collect())),
            Self::Object(all) => write!(f, "object({{ {} }})", joined(all.iter().map(Attribute::to_string).collect())),
        }
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, constraint, presence } = self;
        match presence {
            Presence::Required => write!(f, "{name} = {constraint}"),
            Presence::Optional => write!(f, "{name} = optional({constraint})"),
            Presence::Defaulted(default) => {
                write!(f, "{name} = optional({constraint}, {})", default.spelt(Twin::Known, Spelling::INLINE))
            }
        }
    }
}
