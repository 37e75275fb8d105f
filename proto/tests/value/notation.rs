//! How values are shown, masked and addressed.

use tfcorner_proto::value::{Marked, Path, Type, Value, safe_prefix};

use crate::literal;

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

fn marked() -> Marked {
    let value = literal(r#"{"keys": ["open", "hunter2"], "login": {"user": "hunter2"}, "name": "x"}"#);
    Marked { value, sensitive: [path("keys[1]"), path(r#"["login"]"#)].into() }
}

#[test]
fn strings_are_shown_as_literals_that_stay_text() {
    let value = literal(r#"{"a b": "${x} %{y} \"q\" \\ \n \u001b é", "for": 1}"#);
    assert_eq!(value.to_string(), r#"{ "a b" = "$${x} %%{y} \"q\" \\ \n \u001b é", "for" = 1 }"#);
}

#[test]
fn the_alternate_form_is_indented() {
    let shown = format!("{:#}", literal(r#"{"a": [1, {}], "b": []}"#));
    assert_eq!(shown, "{\n  a = [\n    1,\n    {},\n  ]\n  b = []\n}");
}

#[test]
fn sensitive_parts_are_masked() {
    assert_eq!(marked().to_string(), r#"{ keys = ["open", (sensitive)], login = (sensitive), name = "x" }"#);
}

#[test]
fn a_part_keeps_the_marks_above_and_below_it() {
    let shown = |at| marked().at(&path(at)).map(|part| part.to_string());
    assert_eq!(shown("keys").unwrap(), r#"["open", (sensitive)]"#);
    assert_eq!(shown("login.user").unwrap(), "(sensitive)");
    assert_eq!(shown("name").unwrap(), r#""x""#);
    assert_eq!(shown("absent"), None);
    assert!(!marked().is_sensitive(&path("keys")));
}

#[test]
fn a_part_can_be_replaced_by_path() {
    let mut value = literal(r#"{"a": [1, 2]}"#);
    *value.at_mut(&path("a[1]")).unwrap() = "x".into();
    assert_eq!(value, literal(r#"{"a": [1, "x"]}"#));
}

#[test]
fn strings_and_names_are_compared_in_nfc() {
    assert_eq!(Value::object([("e\u{301}", "\u{212b}".into())]), literal(r#"{"\u00e9": "\u00c5"}"#));
}

#[test]
fn a_safe_prefix_drops_only_what_could_merge() {
    for (text, prefix) in [("hi", "h"), ("ami-", "ami-"), ("a=", "a"), ("ae\u{301}", "a"), ("h", ""), ("", "")] {
        assert_eq!(&*safe_prefix(text), prefix);
    }
}

#[test]
fn marks_follow_their_elements_when_a_set_is_sorted() {
    let plain = |text: &str| Marked::from(Value::from(text));
    let secret = |text: &str| Marked { sensitive: [Path::default()].into(), ..plain(text) };
    let set = Marked::set(Type::String, [secret("c"), plain("b"), plain("a"), secret("a"), plain("b")]);
    assert_eq!(set.value, Value::set(Type::String, ["a", "b", "c"].map(Value::from)));
    assert_eq!(set.to_string(), r#"toset([(sensitive), "b", (sensitive)])"#);
}
