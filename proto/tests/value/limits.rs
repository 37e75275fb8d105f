//! Input at and past the limits on nesting and size.

use tfcorner_proto::value::{MAX_DEPTH, Marked, Number, STACK_SIZE, Type, Value, json, msgpack};

/// Runs `test` on a quarter of the advised stack, which leaves the rest to callers.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_SIZE / 4).spawn(test).unwrap().join().unwrap();
}

fn nested(depth: usize, wrap: fn(Value) -> Value) -> Value {
    (0..depth).fold(true.into(), |value, _| wrap(value))
}

const WRAPS: [fn(Value) -> Value; 3] =
    [|value| Value::object([("a", value)]), |value| Value::Tuple(vec![value]), |value| Value::set(value.ty(), [value])];

#[test]
fn everything_works_at_the_depth_limit_on_a_small_stack() {
    on_a_small_stack(|| {
        for wrap in WRAPS {
            let value = nested(MAX_DEPTH, wrap);
            for ty in [Type::Dynamic, value.ty()] {
                assert!(msgpack::decode(&msgpack::encode(&value, &ty).unwrap(), &ty).unwrap() == value);
                assert!(json::decode(&json::encode(&value, &ty).unwrap(), &ty).unwrap() == value);
                assert!(value.convert(&ty).unwrap().cmp(&value).is_eq());
            }
            let pair = Value::Tuple(vec![nested(MAX_DEPTH - 1, wrap); 2]);
            assert!(pair.convert(&Type::set(Type::Dynamic)).unwrap().is_wholly_known());
            assert!(value.ty().to_string().contains("bool"));
            assert!(format!("{:#}", Marked::from(value)).contains("true"));
        }
    });
}

#[test]
fn nesting_past_the_limit_is_refused_with_a_path() {
    on_a_small_stack(|| {
        let error = msgpack::decode_untyped(&[0x91; 1_000_000]).unwrap_err();
        assert_eq!(error.path.0.len(), MAX_DEPTH);
        assert!(error.to_string().ends_with("[0]...: nested more than 512 levels deep"));

        let value = nested(MAX_DEPTH + 1, WRAPS[0]);
        assert_eq!(msgpack::encode(&value, &Type::Dynamic).unwrap_err().path.0.len(), MAX_DEPTH);
        assert!(Type::from_json(value.ty().to_json().as_bytes()).is_err());

        for open in ["[", r#"{"a":"#] {
            let error = json::decode(open.repeat(1_000_000).as_bytes(), &Type::Dynamic).unwrap_err();
            assert!(error.message.starts_with("JSON nested more than"), "{error}");
        }
    });
}

#[test]
fn a_chain_of_type_wrappers_cannot_dodge_the_limit() {
    on_a_small_stack(|| {
        for (inner, header) in [(r#""dynamic""#, &[][..]), (r#"["list","dynamic"]"#, &[0x91])] {
            let link = [&[0x92, 0xc4, inner.len() as u8], inner.as_bytes(), header].concat();
            assert!(msgpack::decode(&link.repeat(100_000), &Type::Dynamic).is_err());
        }
    });
}

#[test]
fn brackets_inside_strings_are_not_nesting() {
    let text = format!("\\\"{}", "[".repeat(5000));
    let parsed: String = json::parse(format!("\"{text}\"").as_bytes()).unwrap();
    assert_eq!(parsed, text[1..]);
}

#[test]
fn a_declared_length_is_not_believed() {
    // Reserving room for any of these at every level would take terabytes.
    for header in ["ddffffffff", "dfffffffffa161", "dbffffffff", "c6ffffffff", "c9ffffffff0c"] {
        let error = msgpack::decode_untyped(&hex::decode(header.repeat(100)).unwrap()).unwrap_err();
        assert_eq!(error.message, "the MessagePack data ends too soon");
    }
}

#[test]
fn numbers_too_long_to_print_are_refused() {
    assert_eq!("1e400".parse::<Number>().unwrap().to_string().len(), 401);
    for text in ["1e999999999", "1e-999999999", "0e99999999999999999999", &"9".repeat(1_000_000)] {
        assert_eq!(text.parse::<Number>().unwrap_err().message, "a number may have at most 10000 digits");
    }
}
