//! Edits, schema files and the declaration's own file, apart from any engine.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfcorner_proto::value::{Path, Refinement, Type, Value, json, msgpack};

use super::schema_file::SchemaFile;
use super::{Declaration, Member, edit, mock};
use crate::Kind;
use crate::schema::Node;

const FILE: &str = r#"{"format_version":"1.0","provider_schemas":{"a/b":{"resource_schemas":{
"b_good":{"block":{"attributes":{"n":{"type":["list","number"],"computed":true}}}},
"b_bad":{"block":{"attributes":{"n":{"type":"strnig","computed":true}}}}}}}}"#;

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_value() -> impl Strategy<Value = Value> {
    let refined =
        |prefix: String| Value::refined(Type::String, Refinement { prefix: Some(prefix.into()), ..Default::default() });
    let leaf = prop_oneof![
        Just(Value::Null(Type::Dynamic)),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "\\PC{0,4}".prop_map(Value::from),
        "[a-z]{1,3}".prop_map(refined),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::Tuple),
            prop::collection::btree_map("[a-c]", inner, 0..3).prop_map(Value::object),
        ]
    })
}

fn rules() -> Node {
    Node::block([("a", Node::string()), ("b", Node::block([("c", Node::number()), ("a", Node::dynamic())]).list())])
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_declared_value_survives_the_file(value in any_value()) {
        let member = Member { default: Some(value.clone()), ..Member::of(Type::Dynamic) };
        let text = serde_json::to_vec(&Declaration { config: Some(member), ..Declaration::default() }).unwrap();
        prop_assert_eq!(json::parse::<Declaration>(&text).unwrap().config.unwrap().default, Some(value));
    }

    #[test]
    fn any_value_in_any_place_can_be_sent(value in any_value(), place in prop::sample::select(vec!["", "a", "b", "b[0]"])) {
        let node = rules();
        let mut object = node.empty_object();
        prop_assert!(edit::set(&node, &mut object, &[(path(place), value)]));
        let (loose, ty) = edit::loosened(&object, node.ty());
        prop_assert!(msgpack::encode(&loose, &ty).is_ok(), "{object}");
    }

    #[test]
    fn a_damaged_schema_file_is_an_error_or_a_schema(at in 0..FILE.len(), byte in b' '..b'~') {
        let mut bytes = FILE.as_bytes().to_vec();
        bytes[at] = byte;
        let Ok(schema_file) = SchemaFile::new(String::from_utf8(bytes).unwrap()) else { return Ok(()) };
        for address in schema_file.providers.keys() {
            if let Ok(declaration) = schema_file.read(address, &|name| name == "b_good").and_then(|it| it.declaration()) {
                prop_assert!(declaration.catalog(&mock::Place::default()).is_ok());
            }
        }
    }
}

#[test]
fn only_wanted_types_are_parsed_and_an_error_has_its_line_in_the_file() {
    let schema_file = SchemaFile::new(FILE.to_owned()).unwrap();
    let good = schema_file.read("a/b", &|name| name == "b_good").unwrap();
    assert!(good.declaration().unwrap().get(Kind::Resource, "b_good").is_some());
    let again = SchemaFile::new(good.to_file("a/b")).unwrap().read("a/b", &|_| true).unwrap();
    assert_eq!(again.resource_schemas, good.resource_schemas);

    let error = schema_file.read("a/b", &|_| true).unwrap_err();
    assert!(error.contains("expected a type") && error.contains("line 3"), "{error}");
}

#[test]
fn an_edit_fills_in_what_is_left_out_and_tells_when_it_has_no_place() {
    let node = Node::block([("b", Node::block([("c", Node::number()), ("d", Node::string())]).set())]);
    let mut object = node.empty_object();
    assert!(!edit::set(&node, &mut object, &[(path("b[0].c"), 1.into())]));
    assert!(edit::set(&node, &mut object, &[(path("b[0]"), Value::object([("c", "2".into())]))]));
    assert!(edit::set(&node, &mut object, &[(path("b[1]"), Value::object([("c", 1.into())]))]));
    assert_eq!(json::to_plain(&object).unwrap().to_string(), r#"{"b":[{"c":1,"d":null},{"c":2,"d":null}]}"#);
}

#[test]
fn a_wrong_dynamic_resources_file_is_refused_by_name() {
    for (text, message) in [
        (r#"{"t":{"attributes":{"id":{"type":"string"}}}}"#, "cannot describe `id`"),
        (r#"{"t":{"attributes":{"a":{"type":"string","optinal":true}}}}"#, "unknown field `optinal`"),
        (r#"{"t":{"attributes":{"a":{"type":"list"}}}}"#, "in `t`, in `a`, `list` must describe"),
        (r#"{"t":{"attributes":{"a":{"type":"string","value":{"string":"x"}}}}}"#, "only a computed attribute"),
        (r#"{"t":{"attributes":{"a":{"type":"number","computed":true,"value":{"list":[]}}}}}"#, "does not fit"),
    ] {
        let error = mock::declaration(Some(text.as_bytes()), &|_| false).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_value_is_converted_inside_blocks_that_hold_an_attribute_of_any_type() {
    let blocks = |c: Value| Value::object([("b", Value::Tuple(vec![Value::object([("c", c)])]))]);
    let fitted = edit::fitted(&rules(), &blocks("7".into())).unwrap();
    assert_eq!(fitted.at(&path("b[0].c")), Some(&Value::from(7)));
    let fitted = edit::fitted(&rules(), &blocks(Value::Null(Type::Dynamic))).unwrap();
    assert_eq!(fitted.at(&path("b[0].c")), Some(&Value::Null(Type::Number)));
    assert!(edit::fitted(&rules(), &blocks("seven".into())).unwrap_err().to_string().contains("b[0].c"));
}
