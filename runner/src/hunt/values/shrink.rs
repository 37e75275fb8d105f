//! The simpler forms of a term.

use super::term::{Disguise, Kind, Term};

impl Term {
    /// What shrinking lessens. Each form that [`Term::simpler`] gives weighs less.
    pub fn weight(&self) -> usize {
        let own = match self {
            Self::Number("1") => 1,
            Self::Text(text) if text == "a" => 2,
            Self::Bool(_) | Self::Number("0" | "2") | Self::Null => 3,
            Self::Number(digits) => 3 + digits.len(),
            Self::Text(text) => 3 + text.len(),
            Self::NullOf(sample) | Self::EmptyOf(sample) => 6 + sample.weight(),
            Self::Sequence(Kind::Tuple, _) => 4,
            Self::Sequence(Kind::List, _) => 5,
            Self::Sequence(..) => 6,
            Self::Mapping(kind, entries) => {
                entries.iter().map(|(key, _)| key.len()).sum::<usize>() + if *kind == Kind::Object { 4 } else { 5 }
            }
            Self::Disguised(Disguise::Unknown | Disguise::Mark, _) => 4,
            Self::Disguised(Disguise::Untyped, _) => 5,
            Self::Disguised(Disguise::Prefix(_), _) => 6,
            Self::Disguised(Disguise::Either(other), _) => 6 + other.weight(),
        };
        own + self.children().into_iter().map(Self::weight).sum::<usize>()
    }

    /// Forms with one change each, which may well have another type.
    pub fn simpler(&self) -> Vec<Self> {
        let mut forms = vec![Self::Number("1"), Self::text("a")];
        forms.extend(self.children().into_iter().cloned());
        match self {
            Self::Bool(_) | Self::Null => {}
            Self::Number(_) => forms.extend(["0", "2", "-1"].map(Self::Number)),
            Self::Text(_) => forms.extend(["", "b"].map(Self::text)),
            Self::NullOf(sample) => {
                forms.extend([Self::Null, (**sample).clone()]);
                forms.extend(sample.simpler().into_iter().map(|sample| Self::NullOf(Box::new(sample))));
            }
            Self::EmptyOf(sample) => {
                forms.extend([Self::Sequence(Kind::Tuple, Vec::new()), Self::Mapping(Kind::Object, Vec::new())]);
                let samples = sample.simpler().into_iter().filter(Self::is_collection);
                forms.extend(samples.map(|sample| Self::EmptyOf(Box::new(sample))).chain([(**sample).clone()]));
            }
            Self::Sequence(kind, elements) => {
                forms.extend([Kind::Tuple, Kind::List].map(|kind| Self::Sequence(kind, elements.clone())));
                forms.extend(variants(elements, Self::simpler).map(|elements| Self::Sequence(*kind, elements)));
            }
            Self::Mapping(kind, entries) => {
                forms.push(Self::Mapping(Kind::Object, entries.clone()));
                let simpler = |(key, term): &(String, Self)| {
                    term.simpler().into_iter().map(|term| (key.clone(), term)).collect::<Vec<_>>()
                };
                forms.extend(variants(entries, simpler).map(|entries| Self::Mapping(*kind, entries)));
            }
            Self::Disguised(disguise, inner) => {
                if *disguise != Disguise::Mark {
                    forms.push((**inner).clone().disguised(Disguise::Unknown));
                }
                if let Disguise::Either(other) = disguise {
                    let others = other.simpler().into_iter();
                    forms.extend(others.map(|other| (**inner).clone().disguised(Disguise::Either(Box::new(other)))));
                }
                forms.extend(inner.simpler().into_iter().map(|inner| inner.disguised(disguise.clone())));
            }
        }
        // The elements of a collection have one type, so it can be made simpler only in all of them at once.
        forms.extend([self.with_leaves(&Self::Number("1")), self.with_leaves(&Self::text("a"))]);
        let weight = self.weight();
        forms.retain(|form| form.weight() < weight);
        forms
    }

    /// Whether its elements are converted to one type.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Sequence(Kind::List | Kind::Set, _) | Self::Mapping(Kind::Map, _))
    }

    /// With `leaf` for each of its elements, under their disguises.
    fn with_leaves(&self, leaf: &Self) -> Self {
        fn replaced(term: &Term, leaf: &Term) -> Term {
            match term {
                Term::Disguised(Disguise::Either(_), inner) => replaced(inner, leaf).disguised(Disguise::Unknown),
                Term::Disguised(disguise, inner) => replaced(inner, leaf).disguised(disguise.clone()),
                _ => leaf.clone(),
            }
        }
        match self {
            Self::Sequence(kind, all) => Self::Sequence(*kind, all.iter().map(|it| replaced(it, leaf)).collect()),
            Self::Mapping(kind, all) => {
                Self::Mapping(*kind, all.iter().map(|(key, it)| (key.clone(), replaced(it, leaf))).collect())
            }
            _ => self.clone(),
        }
    }
}

/// The list without each item in turn, and with each simpler form of each.
pub fn variants<T: Clone>(items: &[T], simpler: impl Fn(&T) -> Vec<T>) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).flat_map(move |at| {
        let with = move |item: Option<T>| [&items[..at], item.as_slice(), &items[at + 1..]].concat();
        [None].into_iter().chain(simpler(&items[at]).into_iter().map(Some)).map(with)
    })
}
