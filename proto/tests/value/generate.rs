//! Random types, and values that have them.

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfcorner_proto::value::{Bound, Number, Refinement, Text, Type, Value};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Short text that is rich in what needs escaping or normalising.
pub fn text() -> impl Strategy<Value = String> + Clone {
    let awkward: Vec<char> =
        "ae1 -.=\"\\$%{}[]\n\r\u{1b}\u{301}\u{323}\u{338}é\u{212b}\u{1100}\u{1161}\u{11a8}😀\u{200d}".chars().collect();
    vec(prop::sample::select(awkward), 0..6).prop_map(String::from_iter)
}

pub fn name() -> impl Strategy<Value = String> + Clone {
    text().prop_map(|text| Text::from(text).to_string())
}

pub fn number() -> impl Strategy<Value = Number> {
    prop_oneof![
        any::<i64>().prop_map(Number::from),
        (any::<i128>(), -60..60).prop_map(|(digits, power)| format!("{digits}e{power}").parse().unwrap()),
        (any::<i16>(), 0..70)
            .prop_map(|(top, power)| { format!("{:.80}", f64::from(top) / 2f64.powi(power)).parse().unwrap() }),
        prop::num::f64::NORMAL.prop_map(|float| Number::from_f64(float).unwrap()),
    ]
}

pub fn types() -> BoxedStrategy<Type> {
    let leaves = prop::sample::select(vec![Type::Bool, Type::Number, Type::String, Type::Dynamic]);
    let types = leaves.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(Type::list),
            inner.clone().prop_map(Type::set),
            inner.clone().prop_map(Type::map),
            vec(inner.clone(), 0..3).prop_map(Type::tuple),
            btree_map(name(), inner, 0..3).prop_map(Type::object),
        ]
    });
    types.boxed()
}

fn refinement(ty: &Type) -> impl Strategy<Value = Refinement> + use<> {
    let bound = || option::of((number(), any::<bool>()).prop_map(|(value, inclusive)| Bound { value, inclusive }));
    let ty = ty.clone();
    (any::<(bool, Option<u64>, Option<u64>)>(), option::of(text()), bound(), bound()).prop_map(
        move |((not_null, min_length, max_length), prefix, min, max)| {
            let base = Refinement { not_null, ..Refinement::default() };
            match ty {
                Type::String => Refinement { prefix: prefix.map(Text::from), ..base },
                Type::Number => Refinement { min, max, ..base },
                _ if ty.element().is_some() => Refinement { min_length, max_length, ..base },
                _ => base,
            }
        },
    )
}

fn value_of(ty: &Type, unknowns: bool) -> BoxedStrategy<Value> {
    let part = |ty: &Type| value_of(ty, unknowns);
    let element = ty.element().cloned().unwrap_or(Type::Dynamic);
    let known = match ty {
        Type::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Type::Number => number().prop_map(Value::from).boxed(),
        Type::String => text().prop_map(Value::from).boxed(),
        Type::Dynamic => types()
            .prop_flat_map(move |ty| match ty.has_dynamic() {
                true => Just(Value::Tuple(vec![Value::Null(ty)])).boxed(),
                false => value_of(&ty, unknowns),
            })
            .boxed(),
        Type::List(_) => vec(part(&element), 0..3).prop_map(move |all| Value::List(element.clone(), all)).boxed(),
        Type::Set(_) => vec(part(&element), 0..3).prop_map(move |all| Value::set(element.clone(), all)).boxed(),
        Type::Map(_) => {
            btree_map(name(), part(&element), 0..3).prop_map(move |all| Value::Map(element.clone(), all)).boxed()
        }
        Type::Tuple(types) => types.iter().map(part).collect::<Vec<_>>().prop_map(Value::Tuple).boxed(),
        Type::Object(types) => {
            let attributes = types.iter().map(|(name, ty)| (Just(name.clone()), part(ty)));
            attributes.collect::<Vec<_>>().prop_map(Value::object).boxed()
        }
    };
    let own = ty.clone();
    let unknown = refinement(ty).prop_map(move |refinement| match unknowns {
        true => Value::refined(own.clone(), refinement),
        false => Value::Null(own.clone()),
    });
    prop_oneof![6 => known, 1 => Just(Value::Null(ty.clone())), 1 => unknown].boxed()
}

/// A schema's type and a value that conforms to it.
pub fn typed_value(unknowns: bool) -> impl Strategy<Value = (Type, Value)> {
    types().prop_flat_map(move |ty| (Just(ty.clone()), value_of(&ty, unknowns)))
}
