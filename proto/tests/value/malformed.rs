//! Bad bytes and ill-typed values, each refused with its path.

use tfcorner_proto::value::{Number, Path, Type, Value, json, msgpack};

use crate::{literal, ty};

const RULES: &str = r#"["object",{"a":["list","number"]}]"#;

#[test]
fn malformed_msgpack_is_refused_with_a_path() {
    for (schema, bytes, message) in [
        (RULES, "81a1619201c3", "a[1]: expected a number, found a bool"),
        (RULES, "81a1619201", "a[1]: the MessagePack data ends too soon"),
        (RULES, "81a16191cb7ff8000000000000", "a[0]: NaN is not a number"),
        (RULES, "81a16191a178", "a[0]: expected a decimal number"),
        (RULES, "81a16191c1", "a[0]: byte c1 is not MessagePack"),
        (RULES, "80", "a: this attribute is missing"),
        (RULES, "81a162c0", "b: there is no such attribute"),
        (RULES, "82a161c0a161c0", "a: this key is given twice"),
        (RULES, "c0c0c0", "2 bytes follow the value"),
        (RULES, "81a161d5070000", "a: MessagePack extension 7 is not supported"),
        (RULES, "81a161d60c8102a178", "a: a prefix cannot be promised for a list"),
        (r#"["map","string"]"#, "81a16ba1ff", r#"["k"]: the string is not UTF-8"#),
        (r#"["tuple",["bool"]]"#, "92c3c3", "expected 1 elements, found 2"),
        (r#""number""#, "c7030c810301", "expected a bound: a number, and whether it is inclusive, found a number"),
        (
            r#"["list","dynamic"]"#,
            "9180",
            "[0]: expected a dynamic value, written as its type and its value, found a map",
        ),
        (r#""dynamic""#, "920101", "expected the type of a dynamic value, found a number"),
    ] {
        let error = msgpack::decode(&hex::decode(bytes).unwrap(), &ty(schema)).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_malformed_refinement_is_refused_without_quoting_it() {
    let deep = format!("8109{}01", "91".repeat(200));
    for (payload, message) in [
        ("a3616263", "expected a map of refinements, keyed by whole numbers"),
        ("81a361626301", "expected a map of refinements, keyed by whole numbers"),
        ("8101a3616263", "expected a bool, found a string"),
        ("8102a1ff", "expected a string, found something else"),
        ("8105ff", "expected a whole number, zero or more, found something else"),
        ("81039301c3c3", "expected a bound: a number, and whether it is inclusive, found something else"),
        ("810392a3616263c3", "expected a decimal number"),
        ("810392cb7ff8000000000000c3", "NaN is not a number"),
        ("8201c2", "the MessagePack data ends too soon"),
        ("8109ddffffffff", "the MessagePack data ends too soon"),
        ("8102dbffffffff", "the MessagePack data ends too soon"),
        (&deep, "a refinement is nested too deeply"),
    ] {
        let bytes = hex::decode(format!("c7{:02x}0c{payload}", payload.len() / 2)).unwrap();
        assert_eq!(msgpack::decode(&bytes, &Type::Dynamic).expect_err(payload).to_string(), message);
    }
}

#[test]
fn unusual_but_valid_msgpack_is_read() {
    for (schema, bytes, shown) in [
        (r#""number""#, "cfffffffffffffffff", "18446744073709551615"),
        (r#""number""#, "ca3fc00000", "1.5"),
        (r#""number""#, "a3316533", "1000"),
        (r#""string""#, "c70007", "unknown()"),
        (r#""string""#, "c7030c8101c3", "null"),
        (r#""string""#, "c7070c820992010201c2", "unknown({ not_null = true })"),
        (r#""dynamic""#, "c7030c810501", "unknown({ min_length = 1 })"),
        (r#""dynamic""#, "92a622626f6f6c22c3", "true"),
        (r#"["set","number"]"#, "93020102", "toset([1, 2])"),
    ] {
        let value = msgpack::decode(&hex::decode(bytes).unwrap(), &ty(schema)).expect(bytes);
        assert_eq!(value.to_string(), shown);
    }
}

#[test]
fn malformed_state_is_refused_with_a_path() {
    for (schema, state, message) in [
        (RULES, r#"{"a":[1,{}]}"#, "a[1]: expected a number, found an object"),
        (RULES, r#"{"b":1}"#, "b: there is no such attribute"),
        (RULES, r#"{"a":"#, "invalid JSON: EOF while parsing a value at line 1 column 5"),
        (
            r#"["list","dynamic"]"#,
            "[1]",
            r#"[0]: expected a dynamic value, written {"value":…,"type":…}, found a bare one"#,
        ),
        (r#""dynamic""#, r#"{"value":1,"type":"int"}"#, r#"expected a type, such as "string" or ["list","number"]"#),
    ] {
        assert_eq!(json::decode(state.as_bytes(), &ty(schema)).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_value_is_never_encoded_under_a_type_that_it_lacks() {
    let lying = Value::List(Type::Number, vec!["x".into()]);
    for (value, schema, message) in [
        (literal(r#"{"a":[1]}"#), RULES, "a: expected a list, found a tuple"),
        (literal("{}"), RULES, "a: this attribute is missing"),
        (Value::Null(Type::Bool), r#""string""#, "expected string, found bool"),
        (lying, r#""dynamic""#, "[0]: expected a number, found a string"),
    ] {
        assert_eq!(msgpack::encode(&value, &ty(schema)).unwrap_err().to_string(), message);
        assert_eq!(json::encode(&value, &ty(schema)).unwrap_err().to_string(), message);
    }
}

#[test]
fn json_refuses_unknowns_and_infinities() {
    let unknown = Value::object([("id", Value::unknown(Type::String))]);
    assert_eq!(json::to_plain(&unknown).unwrap_err().to_string(), "id: JSON cannot hold an unknown value");
    let infinity = Value::Number("Inf".parse().unwrap());
    assert_eq!(json::to_plain(&infinity).unwrap_err().to_string(), "JSON cannot hold an infinity");
}

#[test]
fn text_that_is_no_number_or_path_is_refused() {
    for text in ["", "-", ".", "1_000", "0x10", "1e", "--1", ".-1", " 1", "NaN", "1.2.3"] {
        assert!(text.parse::<Number>().is_err(), "{text}");
    }
    for text in ["a..b", "a[", "a[x]", "a[-1]", "a b", r#"a["k""#, "[0]b"] {
        assert!(text.parse::<Path>().is_err(), "{text}");
    }
}
