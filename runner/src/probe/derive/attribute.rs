//! The cases of one attribute.

use tfcorner_proto::value::{Marked, Path, Step, Type, Value};

use super::site_cases::SiteCases;
use crate::probe::case::Choice;
use crate::probe::derivation::Derivation::{self, *};
use crate::probe::guard::{self, Guard};
use crate::probe::item::Item;
use crate::probe::site::{Site, type_of};
use crate::probe::values::{self, WORD};
use crate::probe::variant::{Steps, WRITE_ONLY_MARK, by_step, string, unknown, unknown_zero};

/// What a dynamic attribute is given, beside a value of its own type.
const OTHER_TYPES: [(&str, &str); 7] = [
    ("a string", "\"probe\""),
    ("a number", "1"),
    ("a mixed tuple", "[\"probe\", 1, null]"),
    ("an object with a null", "{ probe = null, nested = { list = [] } }"),
    ("a map", "tomap({ probe = \"probe\" })"),
    ("a set", "toset([\"probe\"])"),
    ("a null with a type", "tostring(null)"),
];

struct Attribute<'a, 's> {
    cases: &'a mut SiteCases<'s>,
    /// Its type; if that is dynamic, the type of its value.
    ty: Type,
    /// What is written, unless that is null.
    own: Option<Item>,
    /// Ordinary values that differ from it, for the control to choose from.
    others: Vec<Item>,
}

pub fn add(cases: &mut SiteCases, applied: Option<&Marked>) {
    let site = cases.site;
    let ty = match (type_of(&site.member), &site.value) {
        (Type::Dynamic, Some(value)) => value.ty(),
        (ty, _) => ty,
    };
    let own = site.value.as_ref().and(site.written.first()).cloned();
    let others = match (&own, &site.value) {
        _ if site.guard.is_some() => Vec::new(),
        (Some(own), Some(value)) => values::other(site.name(), &site.member, own, value),
        _ => [borrowed(site, applied), values::plain(site.name(), &site.member)].concat(),
    };
    let mut attribute = Attribute { cases, ty, own, others };
    attribute.unknowns();
    if site.guard.is_none() {
        attribute.updates();
        attribute.extremes();
        attribute.elements();
        attribute.types();
    }
    if matches!(site.guard, None | Some(Guard::Address)) {
        attribute.null_elements();
    }
}

/// A value next to the one that the provider chose, and then that value itself.
fn borrowed(site: &Site, applied: Option<&Marked>) -> Vec<Item> {
    let chosen = applied.and_then(|object| {
        let mut path = Path::default();
        for name in &site.path {
            if object.value.at(&path)?.elements().is_some() {
                path = path.child(Step::Index(0));
            }
            path = path.child(Step::Attribute(name.clone()));
        }
        object.at(&path)
    });
    let Some(Marked { value, sensitive }) = chosen else { return Vec::new() };
    if value.is_null() || !sensitive.is_empty() || site.member.ty.is_none() || guard::of_value(&value).is_some() {
        return Vec::new();
    }
    let written = Item::text(value.to_string());
    let next = values::other(site.name(), &site.member, &written, &value).into_iter().take(1);
    next.chain([written]).collect()
}

impl Attribute<'_, '_> {
    fn push(&mut self, derivation: Derivation, steps: Steps, choice: Choice, values: Vec<Item>) {
        let alternatives = values.into_iter().map(|value| vec![value.named(self.cases.site.name())]).collect();
        self.cases.add(derivation, steps, choice, alternatives);
    }

    fn before(&self) -> Item {
        self.own.clone().unwrap_or_else(Item::null)
    }

    fn create(&mut self, derivation: Derivation, value: Item) {
        self.push(derivation, Steps::Create, Choice::FirstAccepted, vec![value]);
    }

    fn update(&mut self, derivation: Derivation, value: &Item) {
        self.push(derivation, Steps::Update, Choice::FirstAccepted, vec![by_step(&self.before(), value)]);
    }

    /// A case that is made of the other value that the control finds.
    fn with_other(&mut self, derivation: Derivation, steps: Steps, make: impl Fn(&Item) -> Item) {
        self.push(derivation, steps, Choice::AsControl, self.others.iter().map(make).collect());
    }

    /// A case that is made of the user's value, or of ours if they gave none.
    fn with_value(&mut self, derivation: Derivation, steps: Steps, make: impl Fn(&Item) -> Item) {
        match &self.own {
            Some(own) => self.push(derivation, steps, Choice::FirstAccepted, vec![make(own)]),
            None => self.with_other(derivation, steps, make),
        }
    }

    /// These end with a value that is known to work, so they are safe for any attribute.
    fn unknowns(&mut self) {
        self.with_value(UnknownSameInUpdate, Steps::Update, |value| by_step(value, &unknown(value)));
        self.with_value(Unknown, Steps::Create, unknown);
        let ty = self.ty.clone();
        if self.cases.site.member.ty.is_some() && !matches!(ty, Type::Object(_) | Type::Tuple(_) | Type::Dynamic) {
            self.with_value(Refined, Steps::Create, |value| refined(value, &ty));
        }
    }

    fn updates(&mut self) {
        let (site, before) = (self.cases.site, self.before());
        self.push(OtherValue, Steps::Create, Choice::FirstAccepted, self.others.clone());
        self.with_other(UnknownOtherInUpdate, Steps::Update, |other| by_step(&before, &unknown(other)));
        self.with_other(if self.own.is_some() { Changed } else { Added }, Steps::Update, |other| {
            by_step(&before, other)
        });
        if site.member.optional {
            self.with_value(Removed, Steps::Update, |value| by_step(value, &Item::null()));
            self.create(UnknownNull, unknown(&Item::null()));
        }
        if site.member.optional && self.own.is_some() {
            self.cases.add(Absent, Steps::Create, Choice::FirstAccepted, vec![Vec::new()]);
        }
        if site.member.write_only && self.ty == Type::String {
            self.push(WriteOnly, Steps::WriteOnly, Choice::FirstAccepted, vec![string("", WRITE_ONLY_MARK)]);
        }
    }

    fn extremes(&mut self) {
        if self.ty == Type::Number {
            for (derivation, number) in [(Negative, "-1"), (Huge, "9223372036854775807"), (Zero, "0")] {
                self.create(derivation, Item::text(number));
            }
        }
        let is_open = self.cases.site.member.ty == Some(Type::Dynamic);
        let is_optional_object = self.cases.site.member.ty.is_none() && matches!(self.ty, Type::Object(_));
        let empty = match &self.ty {
            Type::Tuple(_) if is_open => Some(Item::tuple([])),
            Type::Object(_) if is_open || is_optional_object => Some(Item::object([])),
            ty => empty_of(ty),
        };
        if let Some(empty) = empty {
            self.create(Empty, empty.clone());
            self.update(EmptiedInUpdate, &empty);
        }
    }

    /// The attribute with one more element; `None` if it is no collection.
    fn with_element(&self, element: Item) -> Option<Item> {
        let site = self.cases.site;
        let is_open = site.member.ty == Some(Type::Dynamic) && matches!(self.ty, Type::Tuple(_) | Type::Object(_));
        match (&self.own, &site.value) {
            _ if self.ty.element().is_none() && !is_open => None,
            (Some(own), Some(value)) => Some(values::with_element(own, value, element)),
            _ if matches!(self.ty, Type::Map(_)) => Some(Item::object([element.named(WORD)])),
            _ => Some(Item::tuple([element])),
        }
    }

    fn null_elements(&mut self) {
        let Some((known, late)) = self.with_element(Item::null()).zip(self.with_element(unknown(&Item::null()))) else {
            return;
        };
        self.update(NullElementInUpdate, &known);
        self.create(NullElement, known);
        self.create(NullElementFromUnknown, late);
    }

    fn elements(&mut self) {
        if let Some(value) = self.ty.element().and_then(empty_of).and_then(|empty| self.with_element(empty)) {
            self.create(EmptyElement, value);
        }
        // In a set, an unknown that repeats an element makes the set shorter than it was planned.
        let site = self.cases.site;
        let repeated = self.own.as_ref().and_then(|own| own.items.first()).cloned();
        let plain = || Some(values::plain(site.name(), &site.member).first()?.items.first()?.clone());
        if let Some(value) = repeated.or_else(plain).and_then(|element| self.with_element(unknown(&element))) {
            self.create(UnknownElement, value);
        }
    }

    fn types(&mut self) {
        let site = self.cases.site;
        if site.member.ty != Some(Type::Dynamic) {
            return;
        }
        for (what, value) in OTHER_TYPES {
            self.create(OtherType(what), Item::text(value));
        }
        let is_tuple = matches!(site.value, Some(Value::Tuple(_)));
        let other = if is_tuple { string("", WORD) } else { Item::tuple([string("", WORD)]) };
        self.with_value(OtherTypeInUpdate, Steps::Update, |value| by_step(value, &other));
    }
}

fn empty_of(ty: &Type) -> Option<Item> {
    match ty {
        Type::String => Some(Item::text("\"\"")),
        Type::List(_) | Type::Set(_) => Some(Item::tuple([])),
        Type::Map(_) => Some(Item::object([])),
        Type::Bool | Type::Number | Type::Dynamic | Type::Tuple(_) | Type::Object(_) => None,
    }
}

/// An unknown that turns out to be `value`, and of which the engine knows a prefix, a range, a length, or that it is not
/// null.
fn refined(value: &Item, ty: &Type) -> Item {
    let (own, zero) = (value.operand(), unknown_zero());
    Item::text(match ty {
        Type::String => format!("\"${{substr({own}, 0, 3)}}${{[substr({own}, 3, -1)][{zero}]}}\""),
        Type::Number => format!("{zero} == 0 ? {own} : {own} + 1"),
        Type::Bool => format!("{zero} == 0 ? {own} : !{own}"),
        Type::Map(_) => format!("{zero} == 0 ? tomap({own}) : {{}}"),
        _ => format!("{zero} == 0 ? tolist({own}) : []"),
    })
}
