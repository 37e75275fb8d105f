//! Parts can be cut, and references and blocks are found in both syntaxes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["1", "\"é, x\"", "null", "var.a.b[0]", "local.x[*].y"]);
    leaf.prop_map(str::to_owned).prop_recursive(3, 16, 2, |inner| {
        let shapes = vec![
            "[@, %]",
            "[\n  @,\n  %\n]",
            "{ a = @, \"b\" : % }",
            "{\n  a = @\n  b = %\n}",
            "f(@, %)",
            "\"a, ${@} b ${%}\"",
            "(@ ? % : 2)",
            "[for k in @ : k if %]",
        ];
        (prop::sample::select(shapes), inner.clone(), inner).prop_map(|(s, a, b)| s.replace('@', &a).replace('%', &b))
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 48, ..Config::default() })]

    #[test]
    fn the_text_parses_without_any_part_and_with_any_term_hoisted(a in expression(), b in expression(), crlf: bool) {
        let text = format!("x = {a} # é\nb \"c\" {{\n  y = {b}\n  z = <<-T\n    é ${{1}}\n  T\n  d {{ e = 1 }}\n}}\n");
        let text = if crlf { text.replace('\n', "\r\n") } else { text };
        let found = parse_file("a.tf", &text).unwrap();
        // The last piece of a heredoc holds the line break that its end needs.
        let removals = found.parts.iter().filter(|part| !text[part.range.end..].trim_start().starts_with('T'));
        let hoists = found.terms.iter().flat_map(|term| term.inner.iter().map(|inner| (&term.range, &text[inner.clone()])));
        for (range, with) in removals.map(|part| (&part.range, "")).chain(hoists) {
            let cut = [&text[..range.start], with, &text[range.end..]].concat();
            prop_assert!(cut.len() < text.len() && parse_file("a.tf", &cut).is_some(), "{cut}");
        }
    }
}

#[test]
fn a_json_member_is_its_key_its_value_and_its_comma() {
    let text = r#"{"b": [1, {"c": 2}], "a": 3}"#;
    let parts = parse_file("a.tf.json", text).unwrap().parts;
    let texts: Vec<_> = parts.iter().map(|part| &text[part.range.clone()]).collect();
    assert_eq!(texts, [r#""b": [1, {"c": 2}], "#, "1, ", r#"{"c": 2}"#, r#""c": 2"#, r#""a": 3"#]);
}

#[test]
fn references_are_found_in_templates_and_json_but_not_in_comments_or_loops() {
    let names = |name, text: &str| {
        let tree = parse_file(name, text).unwrap();
        let spelt = |it: &Reference| {
            (
                Vec::from_iter(it.names.iter().map(|(name, _)| name.as_str())).join("."),
                text[it.range.clone()].to_owned(),
            )
        };
        Vec::from_iter(tree.references.iter().map(spelt).map(|(names, text)| format!("{names} {text}")))
    };
    let native = "# var.no\na = [for x in var.a[local.i].b : \"${x.y} var.no\"]\nb = <<-T\n  é ${t.n.id}\n  T\n";
    assert_eq!(names("a.tf", native), ["var.a.b var.a[local.i].b", "local.i local.i", "t.n.id t.n.id"]);
    let json = r#"{"output": {"o": {"value": ["var.no", "é ${var.a}"], "depends_on": ["t.n"]}}}"#;
    assert_eq!(names("a.tf.json", json), ["var.a var.a", "t.n t.n"]);
}

#[test]
fn a_line_leads_to_its_block() {
    let native = "locals {\n  a = 1\n}\n\noutput \"o\" {\n  value = 1\n}\n";
    let json = "{\"output\": {\n\"n\": {\n\"value\": 1},\n\"o\": {\n\"value\":\n1}}}";
    for (name, text) in [("a.tf", native), ("a.tf.json", json)] {
        assert_eq!(parse_file(name, text).unwrap().block_at_line(6).unwrap().labels, ["o"]);
    }
}

#[test]
fn constants_are_read_as_engines_read_them() {
    let tree = parse_file("a.tf", "a = \"./. ${~\".\"} ${\"/\"~} x\"\nb = 1e400\nc = \"1e400\"\n").unwrap();
    let values = ["a", "b", "c"].map(|name| tree.root.value(name).unwrap().to_string());
    assert_eq!(values, ["\"./.. /x\"".to_owned(), format!("1{}", "0".repeat(400)), "\"1e400\"".to_owned()]);
}

#[test]
fn a_file_whose_tree_would_be_huge_is_not_parsed() {
    let list = format!("[{}1]", "1,".repeat(500_000));
    for (name, text) in [("a.tf", format!("a = {list}\n")), ("a.tf.json", format!("{{\"a\": {list}}}"))] {
        assert!(parse(&Source::new(name, text)).unwrap_err().message.contains("limit of 1,000,000"));
    }
    assert!(parse_file("a.tf.json", &format!("{{\"a\": \"{list}\"}}")).is_some());
}
