//! Paths as each wire format spells them.

use tfcorner_proto::planfile::path::Step;
use tfcorner_proto::planfile::path::step::Selector;
use tfcorner_proto::value::Path;
use tfcorner_proto::{planfile, tfplugin6};

#[test]
fn a_path_survives_the_provider_protocol_with_its_spelling() {
    let text = r#"rule[3]["key"].port"#;
    let wire = tfplugin6::AttributePath::from(&text.parse::<Path>().unwrap());
    assert_eq!(Path::from(&wire).to_string(), text);
}

#[test]
fn a_saved_path_ends_at_a_set_element() {
    let key = |bytes: &[u8]| Selector::ElementKey(planfile::Value { msgpack: bytes.to_vec() });
    let name = |name: &str| Selector::AttributeName(name.into());
    let selectors = [name("a"), key(b"\x02"), key(b"\xa1k"), key(b"\x80"), name("b")];
    let steps = selectors.map(|selector| Step { selector: Some(selector) }).into();
    assert_eq!(Path::from(&planfile::Path { steps }).to_string(), r#"a[2]["k"]"#);
}
