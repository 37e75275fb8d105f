//! Conversions of written values to a schema's type.

use tfcorner_proto::value::{Refinement, Type, Value};

use crate::{literal, ty};

#[test]
fn values_convert_as_in_terraform() {
    for (written, wanted, shown, shown_type) in [
        (r#""1.50""#, r#""number""#, "1.5", "number"),
        ("[true, 1]", r#"["list","string"]"#, r#"["true", "1"]"#, "list(string)"),
        (r#"[2, "1", 1]"#, r#"["set","number"]"#, "toset([1, 2])", "set(number)"),
        (r#"{"a": null}"#, r#"["map","bool"]"#, "{ a = null }", "map(bool)"),
        (r#"[1, true, "x", null]"#, r#"["list","dynamic"]"#, r#"["1", "true", "x", null]"#, "list(string)"),
        ("[[1], []]", r#"["list","dynamic"]"#, "[[1], []]", "list(list(number))"),
        (r#"[{"a": 1}, {"b": 2}]"#, r#"["list","dynamic"]"#, "[{ a = 1 }, { b = 2 }]", "list(map(number))"),
        (
            r#"[{"a": 1}, {"a": "x"}]"#,
            r#"["list",["object",{"a":"dynamic"}]]"#,
            r#"[{ a = "1" }, { a = "x" }]"#,
            "list(object({ a = string }))",
        ),
        ("[]", r#"["list","dynamic"]"#, "[]", "list(any)"),
        ("[1]", r#""dynamic""#, "[1]", "tuple([number])"),
    ] {
        let value = literal(written).convert(&ty(wanted)).expect(written);
        assert_eq!((&*value.to_string(), &*value.ty().to_string()), (shown, shown_type));
    }
}

#[test]
fn a_failed_conversion_says_where() {
    for (written, wanted, message) in [
        (r#"{"k": ["x"]}"#, r#"["map",["list","number"]]"#, r#"["k"][0]: expected a decimal number"#),
        ("[1, true]", r#"["list","dynamic"]"#, "all elements must have the same type"),
        (r#"{"a": 1, "b": 2}"#, r#"["object",{"a":"number"}]"#, "b: there is no such attribute"),
        ("{}", r#"["object",{"a":"number"}]"#, "a: this attribute is missing"),
        ("1", r#""bool""#, "expected a bool, found a number"),
    ] {
        assert_eq!(literal(written).convert(&ty(wanted)).unwrap_err().to_string(), message);
    }
}

#[test]
fn an_untyped_unknown_keeps_a_refinement_that_suits_its_new_type() {
    let refinement = Refinement { prefix: Some("ami-".into()), ..Refinement::default() };
    let unknown = Value::refined(Type::Dynamic, refinement.clone());
    assert_eq!(unknown.convert(&Type::String), Ok(Value::refined(Type::String, refinement)));
    assert_eq!(unknown.convert(&Type::Bool).unwrap_err().message, "a prefix cannot be promised for a bool");
}
