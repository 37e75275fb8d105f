//! Each matcher fits, differs and leaves the question open where it should. Both sides are written as in a scenario.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfcorner_hcl::document::{Decode, Document};
use tfcorner_model::check::Form;
use tfcorner_model::pattern::*;
use tfcorner_model::source::Source;
use tfcorner_proto::value::{Marked, Path, Type, Value};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Fits,
    Differs,
    Open,
}
use Answer::{Differs, Fits, Open};

fn read<T: Decode>(text: &str) -> T {
    let document = Document::parse(&Source::new("test", format!("x = {text}\n"))).unwrap();
    let read = document.body(None).get("x");
    read.unwrap_or_else(|| panic!("{}", document.problems()))
}

fn marked(value: &str, sensitive: &[&str]) -> Marked {
    Marked { value: read(value), sensitive: sensitive.iter().map(|path| path.parse().unwrap()).collect() }
}

/// `same_as(STEP)` recalls the value that `STEP` spells, which is sensitive if it starts with a space.
fn recall(reference: &Reference, _: &Path) -> Result<Marked, String> {
    let sensitive: &[&str] = if reference.step.starts_with(' ') { &[""] } else { &[] };
    if reference.step == "gone" { Err("it is gone".to_owned()) } else { Ok(marked(&reference.step, sensitive)) }
}

fn matcher(root: &Marked) -> Matcher<'_> {
    Matcher { root, form: Form::Value, exact: true, recall: &recall }
}

fn answer(matcher: Matcher, pattern: &Pattern) -> Answer {
    matcher.fit(pattern, &Path::default()).map_or_else(|miss| if miss.open { Open } else { Differs }, |()| Fits)
}

/// Also holds `not` to the opposite answer, and the pattern's printed form to the same one.
#[track_caller]
fn check(adjust: fn(Matcher) -> Matcher, sensitive: &[&str], rows: &[(&str, &str, Answer)]) {
    for (pattern, value, expected) in rows {
        let (root, parsed) = (marked(value, sensitive), read::<Pattern>(pattern));
        assert_eq!(answer(adjust(matcher(&root)), &parsed), *expected, "{pattern} on {value}");
        let opposite = [Differs, Fits, Open][*expected as usize];
        assert_eq!(
            answer(adjust(matcher(&root)), &read(&format!("not({pattern})"))),
            opposite,
            "not({pattern}) on {value}"
        );
        if sensitive.is_empty() && !pattern.contains("sensitive") {
            assert_eq!(answer(adjust(matcher(&root)), &read(&parsed.to_string())), *expected, "{parsed} on {value}");
        }
    }
}

#[track_caller]
fn table(rows: &[(&str, &str, Answer)]) {
    check(|matcher| matcher, &[], rows);
}

fn miss(pattern: &str, root: &Marked) -> (String, String, String, bool) {
    let miss = matcher(root).fit(&read(pattern), &Path::default()).unwrap_err();
    (miss.path.to_string(), miss.expected, miss.actual, miss.sensitive)
}

#[test]
fn literals_are_equal_by_terraforms_rules() {
    table(&[
        ("1", "1.0", Fits),
        ("1", "\"1\"", Differs),
        ("9007199254740993", "9007199254740992", Differs),
        ("0.10000000000000000000000000001", "0.1", Differs),
        (r#""e\u0301""#, r#""\u00e9""#, Fits),
        (r#""a  b""#, r#""a b""#, Differs),
        ("true", "false", Differs),
        ("null", "tostring(null)", Fits),
        ("null", "\"\"", Differs),
        ("null", "[]", Differs),
        ("[]", "null", Differs),
        ("{}", "null", Differs),
        ("{}", "[]", Differs),
        ("null", "unknown()", Open),
        ("1", "unknown()", Open),
    ]);
}

#[test]
fn lists_are_ordered_and_sets_are_not() {
    table(&[
        ("[1, 2]", "tolist([1, 2])", Fits),
        ("[2, 1]", "tolist([1, 2])", Differs),
        ("[2, 1]", "[1, 2]", Differs),
        ("[2, 1]", "toset([1, 2])", Fits),
        ("[1]", "[1, 2]", Differs),
        ("[1]", "toset([1, 2])", Differs),
        ("[1, 1]", "toset([1, 2])", Differs),
        ("[anything(), 1]", "toset([1, 2])", Fits),
        ("[at_least(1), at_most(2), 1]", "toset([1, 2, 3])", Fits),
        ("[at_most(2), at_most(2), at_most(2)]", "toset([1, 2, 3])", Differs),
        ("[[2, 1], [3]]", "toset([toset([1, 2]), toset([3])])", Fits),
        ("[[2, 1], [3]]", "toset([tolist([1, 2]), tolist([3])])", Differs),
        ("[[{ a = 1 }], [{ a = 2 }]]", "toset([[{ a = 2 }], [{ a = 1 }]])", Fits),
        ("[{ a = 2, b = anything() }, { a = 1, b = 1 }]", "toset([{ a = 1, b = 1 }, { a = 2, b = 1 }])", Fits),
        ("[1, 2]", "typed(set(number), [1, unknown()])", Open),
        ("[unknown(), 1]", "typed(set(number), [1, unknown()])", Fits),
    ]);
}

#[test]
fn what_is_missing_never_fits_even_under_not() {
    table(&[
        ("{ a = 1 }", "{ a = 1 }", Fits),
        ("{ \"a b\" = 1 }", "tomap({ \"a b\" = 1 })", Fits),
        ("{ \"1a\" = 1 }", "{ \"1a\" = 1 }", Fits),
        ("{ a = 1 }", "{ a = 1, b = 2 }", Differs),
        ("{ a = 1, b = null }", "{ a = 1 }", Open),
        ("{ a = 2, b = 1 }", "{ a = 1 }", Open),
        ("{ b = anything() }", "tomap({ a = 1 })", Differs),
        ("including({ a = 1 })", "{ a = 1, b = 2 }", Fits),
        ("including({ a = 2 })", "{ a = 1, b = 2 }", Differs),
        ("including({ c = not(1) })", "{ a = 1 }", Open),
        ("including({})", "null", Open),
        ("including({})", "[1]", Open),
        ("including({ 1 = 2 })", "[1, 2]", Fits),
        ("including({ 0 = 2 })", "tolist([1, 2])", Differs),
        ("including({ 2 = 2 })", "[1, 2]", Open),
        ("including({ 0 = 1 })", "toset([1])", Open),
        ("including([3, 1])", "[1, 2, 3]", Fits),
        ("including([1, 1])", "[1, 2, 3]", Differs),
        ("including([1])", "{ a = 1 }", Open),
        ("including([including({ typo = 1 })])", "[{ a = 1 }]", Open),
    ]);
}

#[test]
fn an_unknown_is_held_to_the_refinements_that_are_listed() {
    let refined = "unknown({ not_null = true, prefix = \"ami-\" })";
    let bounded = "unknown({ min = 1, max = 9, max_inclusive = false, min_length = 2, max_length = 3 })";
    table(&[
        ("unknown()", refined, Fits),
        ("unknown()", "null", Differs),
        ("unknown()", "[unknown()]", Differs),
        ("unknown({ not_null = true, prefix = \"ami-\" })", refined, Fits),
        ("unknown({ prefix = \"ami\" })", refined, Differs),
        ("unknown({ prefix = matching(\"^a\") })", refined, Fits),
        ("unknown({ prefix = matching(\"^a\") })", "unknown()", Open),
        ("unknown({ not_null = true })", "unknown()", Differs),
        ("unknown({ not_null = false, prefix = null, min = null })", "unknown()", Fits),
        ("unknown({ min = 1, min_inclusive = true, max = 9, max_inclusive = false })", bounded, Fits),
        ("unknown({ min_length = 2, max_length = 3 })", bounded, Fits),
        ("unknown({ min = 9 })", bounded, Differs),
        ("anything()", "unknown()", Fits),
        ("not_null()", refined, Open),
        ("not_null()", "0", Fits),
        ("not_null()", "null", Differs),
    ]);
}

#[test]
fn a_matcher_speaks_only_of_its_own_kind_of_value() {
    table(&[
        ("matching(\"^a.c$\")", "\"abc\"", Fits),
        ("matching(\"^a c$\")", "\"a\\nc\"", Differs),
        ("matching(\"1\")", "1", Open),
        ("containing(\"b\")", "\"abc\"", Fits),
        ("containing(\"a b\")", "\"a\\nb\"", Differs),
        ("containing(\"a\")", "[\"a\"]", Open),
        ("containing(\"a\")", "null", Open),
        ("sized(2)", "[1, 2]", Fits),
        ("sized(at_least(2))", "{ a = 1 }", Differs),
        ("sized(0)", "null", Open),
        ("at_least(2)", "2", Fits),
        ("at_least(2)", "1.9", Differs),
        ("at_most(2)", "2", Fits),
        ("at_most(2)", "2.1", Differs),
        ("at_most(2)", "\"1\"", Open),
        ("typed(list(number), [1])", "tolist([1])", Fits),
        ("typed(list(number), [2])", "tolist([1])", Differs),
        ("toset([1])", "tolist([1])", Differs),
        ("json({ a = [1] })", r#""{\"a\": [1.0]}""#, Fits),
        ("json({ a = [2] })", r#""{\"a\": [1]}""#, Differs),
        ("json(anything())", "\"{\"", Open),
        ("all_of(at_least(1), at_most(3))", "2", Fits),
        ("all_of(at_least(1), at_most(3))", "4", Differs),
        ("all_of(1, containing(\"a\"))", "4", Open),
        ("any_of(containing(\"a\"), 4)", "4", Fits),
        ("any_of(1, 2)", "4", Differs),
        ("any_of(1, containing(\"a\"))", "4", Open),
        ("same_as(\"{ a = toset([1, 2]) }\")", "{ a = toset([2, 1]) }", Fits),
        ("same_as(\"1\", \"a.b\", \"c\")", "2", Differs),
        ("same_as(\"{ a = 1 }\")", "{ a = unknown() }", Open),
        ("same_as(\"[unknown()]\")", "[unknown()]", Open),
        ("same_as(\"gone\")", "null", Open),
    ]);
}

#[test]
fn prose_fits_whatever_its_wrapping() {
    let text = r#""one\n  two\nthree""#;
    check(
        |matcher| Matcher { form: Form::Prose, ..matcher },
        &[],
        &[
            ("\"one two three\"", text, Fits),
            ("\"one two\"", text, Differs),
            ("containing(\"one   two\")", text, Fits),
            ("containing(\"onetwo\")", text, Differs),
            ("containing(\"tw \")", text, Differs),
            ("containing(\" wo\")", text, Differs),
            ("matching(\"^one two t\")", text, Fits),
            ("matching(\"(?m)^three$\")", text, Fits),
            ("matching(\"four\")", text, Differs),
            ("including([\"a b\"])", r#"["a\nb"]"#, Fits),
            ("json(\"a b\")", r#""\"a  b\"""#, Differs),
        ],
    );
}

#[test]
fn plain_json_cannot_answer_for_types_or_refinements() {
    check(
        |matcher| Matcher { exact: false, ..matcher },
        &[],
        &[
            ("unknown()", "unknown()", Fits),
            ("unknown({ not_null = false })", "unknown()", Open),
            ("tostring(1)", "\"1\"", Open),
        ],
    );
}

#[test]
fn sensitive_checks_the_mark_and_the_value() {
    let value = "{ a = { x = 1 }, b = 2 }";
    check(
        |matcher| matcher,
        &["a"],
        &[
            ("including({ a = sensitive() })", value, Fits),
            ("including({ a = { x = sensitive(1) } })", value, Fits),
            ("including({ a = sensitive({ x = 2 }) })", value, Differs),
            ("including({ b = sensitive(2) })", value, Differs),
            ("sensitive()", value, Differs),
        ],
    );
}

#[test]
fn a_miss_says_where_and_what() {
    let root = marked("{ a = [1, { name = \"x\" }], m = tomap({ k = 1 }), j = \"[1]\" }", &[]);
    let said = |pattern| {
        let (path, expected, actual, _) = miss(pattern, &root);
        format!("{path}: {expected}: {actual}")
    };
    assert_eq!(said("including({ a = [2, anything()] })"), "a[0]: 2: 1");
    assert_eq!(said("including({ m = { k = not(1) } })"), "m[\"k\"]: not(1): 1");
    assert_eq!(said("including({ a = [1, { nmae = 1 }] })"), "a[1].nmae: 1: there is no `nmae`; did you mean `name`?");
    assert_eq!(said("including({ j = json([3]) })"), "j[0]: 3: 1");
    assert_eq!(said("including({ j = same_as(\"4\") })"), "j: same_as(\"4\"), which is 4: \"[1]\"");
    assert_eq!(said("including({ j = typed(bool, anything()) })"), "j: a value of type bool: \"[1]\" of type string");
    let deep = matcher(&root).fit(&read("null"), &"a[5].b".parse().unwrap()).unwrap_err();
    assert_eq!((deep.path.to_string(), deep.open), ("a[5]".to_owned(), true));
}

#[test]
fn a_miss_shows_neither_side_of_a_sensitive_value() {
    let root = marked(
        "{ key = \"hunter2\", keys = { hunter3 = 1 }, j = \"[\\\"hunter4\\\"]\", open = \"x\" }",
        &["key", "keys", "j"],
    );
    for pattern in [
        "including({ key = \"hunter1\" })",
        "including({ key = same_as(\"\\\"hunter5\\\"\") })",
        "including({ keys = { hunter = \"hunter6\" } })",
        "including({ j = json([\"hunter7\"]) })",
        "[\"hunter8\"]",
    ] {
        let (_, expected, actual, sensitive) = miss(pattern, &root);
        assert!(sensitive && !format!("{expected}{actual}").contains("hunter"), "{pattern}: {expected}: {actual}");
    }
    let (_, expected, actual, _) = miss("including({ open = same_as(\" 1\") })", &root);
    assert_eq!((&*expected, &*actual), ("same_as(\" 1\"), which is (sensitive)", "another value"));
    let (_, expected, _, sensitive) = miss("including({ opne = 1 })", &root);
    assert_eq!((&*expected, sensitive), ("1", false));
    let prose = Matcher { form: Form::Prose, ..matcher(&root) };
    assert_eq!(prose.fit(&read("1"), &"key".parse().unwrap()).unwrap_err().actual, "(sensitive)");
    assert_eq!(prose.fit(&read("1"), &"open".parse().unwrap()).unwrap_err().actual, "x");
}

#[test]
fn a_pattern_prints_as_it_is_written_but_for_a_secret() {
    for (written, printed) in
        [("[unknown(), sensitive()]", "[unknown(), sensitive()]"), ("sensitive(\"x\")", "sensitive(...)")]
    {
        assert_eq!(read::<Pattern>(written).to_string(), printed);
    }
    assert_eq!(Pattern::from(&Value::Null(Type::String)).to_string(), "null");
}

#[test]
fn walking_reaches_every_inner_pattern() {
    let mut literals = 0;
    read::<Pattern>("[{ a = not(1) }, any_of(2, sized(3)), unknown({ min = 4 })]")
        .walk(&mut |inner| literals += usize::from(matches!(inner, Pattern::Exact(_))));
    assert_eq!(literals, 4);
}

#[test]
fn a_large_set_is_matched_with_one_comparison_an_element() {
    let item = |n: i64| {
        Value::object([("id", Value::from(-n)), ("key", Value::Tuple(vec![Value::object([("n", n.into())])]))])
    };
    let elements: Vec<_> = (0..500).map(item).collect();
    let patterns: Vec<Pattern> =
        (0..500).rev().map(|n| read(&format!("{{ id = anything(), key = [{{ n = {n} }}] }}"))).collect();
    let mut comparisons = 0;
    assert!(assign::assign(&patterns, &elements, true, &mut |pattern, index| {
        comparisons += 1;
        answer(matcher(&elements[index].clone().into()), pattern) == Fits
    }));
    assert_eq!(comparisons, 500);
}

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null(Type::Dynamic)),
        any::<bool>().prop_map(Value::from),
        "-?[1-9][0-9]{0,30}(\\.[0-9]{1,30})?".prop_map(|digits| Value::Number(digits.parse().unwrap())),
        "([a\"\\\\\n\t é$%{}]|\\$\\{|%\\{|\\PC){0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::Tuple),
            prop::collection::btree_map("[a-c 1]{0,2}|for|null", inner, 0..4).prop_map(Value::Object),
        ]
    })
}

/// Whether each row can be given a column of its own, by trying every way.
fn assignable(rows: &[Vec<bool>], taken: &mut Vec<usize>) -> bool {
    let Some((row, rest)) = rows.split_first() else { return true };
    (0..row.len()).any(|column| {
        row[column] && !taken.contains(&column) && {
            taken.push(column);
            let found = assignable(rest, taken);
            taken.pop();
            found
        }
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_value_reads_back_and_fits_only_its_equal(a in values(), b in values()) {
        let printed = Pattern::from(&a).to_string();
        prop_assert_eq!(&read::<Value>(&printed), &a);
        prop_assert_eq!(answer(matcher(&a.clone().into()), &read(&printed)), Fits);
        prop_assert_eq!(answer(matcher(&b.clone().into()), &read(&printed)) == Fits, a == b);
    }

    #[test]
    fn assignment_agrees_with_trying_every_way(rows in prop::collection::vec(prop::collection::vec(any::<bool>(), 5), 0..6)) {
        let patterns: Vec<_> = (0..rows.len() as i64).map(|row| Pattern::AtLeast(row.into())).collect();
        let found = assign::assign(&patterns, &vec![Value::from(0); 5], true, &mut |pattern, column| {
            matches!(pattern, Pattern::AtLeast(row) if rows[row.to_i64().unwrap() as usize][column])
        });
        prop_assert_eq!(found, assignable(&rows, &mut Vec::new()));
    }
}
