//! What the walker plans, and that every plan settles once it is applied.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfcorner_proto::value::{Refinement, Value, json};

use super::plan;
use crate::computed::{Seed, fill};
use crate::custom::{Caseless, Custom, Json};
use crate::modifier::{Change, Modifier};
use crate::schema::Node;
use crate::semantic_equality::preserve_old;

fn value(node: &Node, text: &str) -> Value {
    json::decode(text.as_bytes(), node.ty()).unwrap()
}

/// The plan and its replace paths, as text.
fn planned(root: &Node, config: &str, prior: &str) -> (String, Vec<String>) {
    let plan = plan(root, &value(root, config), &value(root, prior)).unwrap();
    (plan.planned.to_string(), plan.requires_replace.iter().map(ToString::to_string).collect())
}

#[test]
fn computed_values_become_unknown_only_when_something_changes() {
    let root = Node::block([("a", Node::string()), ("c", Node::string().computed()), ("id", Node::id())]);
    let prior = r#"{"a":"x","c":"old","id":"1"}"#;
    assert_eq!(planned(&root, r#"{"a":"x"}"#, prior).0, r#"{ a = "x", c = "old", id = "1" }"#);
    assert_eq!(planned(&root, r#"{"a":"y"}"#, prior).0, r#"{ a = "y", c = unknown(), id = "1" }"#);
    assert_eq!(planned(&root, r#"{"a":"x"}"#, "null").0, r#"{ a = "x", c = unknown(), id = unknown() }"#);
}

#[test]
fn a_write_only_value_is_planned_null_and_is_no_change() {
    let root = Node::block([("c", Node::string().computed()), ("w", Node::string().write_only())]);
    assert_eq!(planned(&root, r#"{"w":"secret"}"#, r#"{"c":"old"}"#).0, r#"{ c = "old", w = null }"#);
}

#[test]
fn a_value_that_is_only_computed_again_forces_no_replacement() {
    let zone = Node::string().optional_computed().modify(Modifier::RequiresReplace);
    let root = Node::block([("a", Node::string()), ("zone", zone)]);
    let prior = r#"{"a":"x","zone":"north"}"#;
    assert!(planned(&root, r#"{"a":"y"}"#, prior).1.is_empty());
    assert_eq!(planned(&root, r#"{"a":"x","zone":"south"}"#, prior).1, ["zone"]);
    assert!(planned(&root, r#"{"zone":"south"}"#, "null").1.is_empty());
}

#[test]
fn a_replace_path_enters_a_list_and_stops_at_a_set() {
    let element = || Node::block([("k", Node::string().modify(Modifier::RequiresReplace))]);
    let root = Node::block([("list", element().list()), ("set", element().set())]);
    let both = |k| format!(r#"{{"list":[{{"k":"a"}},{{"k":"{k}"}}],"set":[{{"k":"{k}"}}]}}"#);
    assert_eq!(planned(&root, &both("new"), &both("old")).1, ["list[1].k", "set"]);
}

#[test]
fn removing_the_block_that_held_a_value_that_forces_replacement_replaces() {
    let element = || Node::block([("k", Node::string().modify(Modifier::RequiresReplace)), ("v", Node::string())]);
    let root = Node::block([("list", element().list()), ("one", element()), ("set", element().set())]);
    let empty = r#"{"list":[],"set":[]}"#;
    let holding = |name| format!(r#"{{"list":[{{"{name}":"a"}}],"one":{{"{name}":"a"}},"set":[{{"{name}":"a"}}]}}"#);
    assert_eq!(planned(&root, empty, &holding("k")).1, ["list", "one", "set"]);
    assert!(planned(&root, empty, &holding("v")).1.is_empty());
}

#[test]
fn a_set_element_is_replaced_only_for_the_member_that_forces_it() {
    let element = Node::block([("k", Node::string().modify(Modifier::RequiresReplace)), ("v", Node::string())]);
    let root = Node::block([("set", element.set())]);
    assert!(planned(&root, r#"{"set":[{"k":"a","v":"new"}]}"#, r#"{"set":[{"k":"a","v":"old"}]}"#).1.is_empty());
}

#[test]
fn each_modifier_sees_the_one_before() {
    let shout =
        Modifier::With(Arc::new(|context| Change::Set(context.planned.as_str().unwrap().to_uppercase().into())));
    let root = Node::block([("a", Node::string().computed().modify(Modifier::Set("x".into())).modify(shout))]);
    assert_eq!(planned(&root, "{}", "null").0, r#"{ a = "X" }"#);
}

#[test]
fn what_a_node_does_not_admit_is_an_error_at_its_path() {
    let json = || Node::string().custom(Json::TYPE);
    for (node, summary) in [
        (Node::string().modify(Modifier::Set(1.into())), "Value Conversion Error"),
        (json().modify(Modifier::Set("{".into())), "Invalid json value"),
        (json().default("{"), "Invalid json value"),
        (json().modify(Modifier::With(Arc::new(|_| Change::LoseType))), "Value Conversion Error"),
    ] {
        let root = Node::block([("b", Node::block([("a", node)]).list())]);
        let error = plan(&root, &value(&root, r#"{"b":[{}]}"#), &value(&root, "null")).unwrap_err();
        assert_eq!((error.summary.as_str(), error.path.to_string().as_str()), (summary, "b[0].a"));
    }
}

#[test]
fn invented_values_honour_their_refinements() {
    let bound = |text: &str| Some(tfcorner_proto::value::Bound { value: text.parse().unwrap(), inclusive: false });
    for (min, max) in [("5", "10"), ("0.1", "0.2"), ("-3", "-2"), ("1e30", "1e31")] {
        let refinement = Refinement { min: bound(min), max: bound(max), ..Refinement::default() };
        let node = Node::number();
        let invented = fill(&node, &Value::refined(node.ty().clone(), refinement), Seed::of(""));
        let number = invented.as_number().unwrap();
        assert!(bound(min).unwrap().value < *number && *number < bound(max).unwrap().value, "{number} in {min}..{max}");
    }
}

#[test]
fn sets_nested_fifty_deep_are_planned() {
    let (mut root, mut text) = (Node::block([("id", Node::id())]), String::from("{}"));
    for _ in 0..50 {
        (root, text) = (Node::block([("inner", root.set())]), format!(r#"{{"inner":[{text}]}}"#));
    }
    let prior = text.replace("{}", r#"{"id":"1"}"#);
    assert_eq!(planned(&root, &text, &prior).0, value(&root, &prior).to_string());
}

fn routes() -> Node {
    let members = || {
        [
            ("name", Node::string().custom(Caseless::TYPE)),
            ("zone", Node::string().custom(Caseless::TYPE).default("A")),
            ("size", Node::string().optional_computed()),
            ("id", Node::string().computed()),
        ]
    };
    let outer = members().into_iter().chain([("inner", Node::block(members()).set())]);
    Node::block([("route", Node::block(outer).set())])
}

fn any_routes() -> impl Strategy<Value = String> {
    let text = || prop::sample::select(vec!["null", "\"A\"", "\"B\""]);
    let members = move || (text(), text(), text()).prop_map(|(a, b, c)| format!(r#""name":{a},"zone":{b},"size":{c}"#));
    let inner = prop::collection::vec(members().prop_map(|members| format!("{{{members}}}")), 0..3);
    let outer =
        (members(), inner).prop_map(|(members, inner)| format!(r#"{{{members},"inner":[{}]}}"#, inner.join(",")));
    prop::collection::vec(outer, 0..5).prop_map(|routes| format!(r#"{{"route":[{}]}}"#, routes.join(",")))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(783), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nested_sets_with_defaults_and_computed_members_settle(config in any_routes()) {
        let root = routes();
        let config = value(&root, &config);
        let planned = plan(&root, &config, &value(&root, "null")).unwrap().planned;
        let applied = fill(&root, &planned, Seed::of(""));
        prop_assert_eq!(plan(&root, &config, &applied).unwrap().planned, applied);
    }

    #[test]
    fn normalising_nested_sets_is_no_change(config in any_routes()) {
        let root = routes();
        let planned = plan(&root, &value(&root, &config), &value(&root, "null")).unwrap().planned;
        let state = fill(&root, &planned, Seed::of(""));
        prop_assert_eq!(preserve_old(&root, &state, &root.normalise(&state)), state);
    }
}

#[test]
fn an_unknown_that_may_hold_a_value_that_forces_replacement_replaces() {
    let element = || Node::block([("k", Node::string().modify(Modifier::RequiresReplace))]);
    let inner = Node::block([("inner", element().list())]);
    let root = Node::block([
        ("list", element().list()),
        ("other", Node::block([("k", Node::string())]).list()),
        ("set", inner.set()),
    ]);
    let prior = value(&root, r#"{"list":[],"other":[],"set":[{"inner":[]}]}"#);
    for (place, replacing) in [("list", &["list"][..]), ("set", &["set"]), ("set[0].inner", &["set"]), ("other", &[])] {
        let mut config = prior.clone();
        let part = config.at_mut(&place.parse().unwrap()).unwrap();
        *part = Value::unknown(part.ty());
        let paths: Vec<_> =
            plan(&root, &config, &prior).unwrap().requires_replace.iter().map(ToString::to_string).collect();
        assert_eq!(paths, replacing, "{place}");
    }
}
