//! Properties that hold for every type and value.

use proptest::collection::vec;
use proptest::prelude::*;
use tfcorner_proto::value::{Number, Path, Step, Text, Type, json, msgpack, safe_prefix};

use crate::generate::{name, number, seeded, text, typed_value, types};

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![name().prop_map(Step::Attribute), name().prop_map(Step::Key), any::<usize>().prop_map(Step::Index)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_survive_msgpack((ty, value) in typed_value(true)) {
        let bytes = msgpack::encode(&value, &ty)?;
        let decoded = msgpack::decode(&bytes, &ty)?;
        prop_assert_eq!(msgpack::encode(&decoded, &ty)?, bytes);
        prop_assert_eq!(decoded, value);
    }

    #[test]
    fn known_values_survive_json((ty, value) in typed_value(false)) {
        prop_assert_eq!(json::decode(&json::encode(&value, &ty)?, &ty)?, value);
    }

    #[test]
    fn a_dynamic_position_keeps_the_type_with_or_without_a_schema((_, value) in typed_value(true)) {
        let bytes = msgpack::encode(&value, &Type::Dynamic)?;
        prop_assert_eq!(&msgpack::decode(&bytes, &Type::Dynamic)?, &value);
        prop_assert_eq!(msgpack::decode_untyped(&bytes)?, value);
    }

    #[test]
    fn bytes_cut_short_never_decode((ty, value) in typed_value(true), cut: prop::sample::Index) {
        let bytes = msgpack::encode(&value, &ty)?;
        prop_assert!(msgpack::decode(&bytes[..cut.index(bytes.len())], &ty).is_err());
    }

    #[test]
    fn converting_to_its_own_concrete_type_changes_no_value((ty, value) in typed_value(true)) {
        if !ty.has_dynamic() {
            prop_assert_eq!(value.convert(&ty)?, value);
        }
    }

    #[test]
    fn whatever_converts_conforms((_, value) in typed_value(true), wanted in types()) {
        if let Ok(converted) = value.convert(&wanted) {
            converted.conforms(&wanted)?;
        }
    }

    #[test]
    fn types_survive_json(ty in types()) {
        prop_assert_eq!(Type::from_json(ty.to_json().as_bytes())?, ty);
    }

    #[test]
    fn numbers_survive_text(number in number()) {
        prop_assert_eq!(number.to_string().parse::<Number>()?, number);
    }

    #[test]
    fn numbers_order_as_integers_do(a: i64, b: i64) {
        let scaled: Number = format!("{a}000e-3").parse()?;
        prop_assert_eq!(scaled.cmp(&b.into()), a.cmp(&b));
        prop_assert_eq!(scaled.to_i64(), Some(a));
    }

    #[test]
    fn paths_survive_text(steps in vec(step(), 0..4)) {
        let path = Path(steps);
        prop_assert_eq!(path.to_string().parse::<Path>()?, path);
    }

    #[test]
    fn a_safe_prefix_outlives_anything_appended(start in text(), rest in text()) {
        let whole = Text::from(format!("{start}{rest}"));
        prop_assert!(whole.starts_with(&*safe_prefix(&start)));
    }
}
