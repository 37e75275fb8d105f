//! Reading scenarios: what is refused, with which words, and that no text causes a panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::source::Source;
use tfcorner_model::tree::File;
use tfcorner_proto::value::Value;

use super::*;

const MAIN: &str = "variable \"size\" {}\nresource \"corner_thing\" \"a\" {}\n";

fn load(text: &str, files: &[(&str, &str)]) -> Result<Vec<Scenario>, Problems> {
    let place =
        Arc::new(Place { name: "case".into(), dir: "/nonexistent".into(), shown: "case".into(), bundled: false });
    let tree = files.iter().map(|(name, text)| ((*name).to_owned(), File::new(*text))).collect();
    let scenarios = scenarios(Draft { place, source: Some(Source::new("case/scenario.hcl", text)), tree }, &[])?;
    scenarios.iter().try_for_each(admit).map(|()| scenarios)
}

#[track_caller]
fn refused(text: &str, files: &[(&str, &str)], words: &str) {
    let said = load(text, files).err().unwrap_or_else(|| panic!("accepted: {text} {files:?}")).to_string();
    assert!(said.contains(words), "no `{words}` in:\n{said}");
}

fn in_step(kind: &str, checks: &str) -> String {
    format!("{kind} \"s\" {{\n expect {{\n{checks}\n }}\n}}\n")
}

fn variable(expression: &str) -> Value {
    let text = format!(
        "row \"r\" {{ n = 7 }}\ndescription = \"${{row.n}}\"\nplan \"p\" {{\n variables = {{\n size = {expression}\n }}\n}}\n"
    );
    load(&text, &[("main.tf", MAIN)]).unwrap_or_else(|problems| panic!("{problems}"))[0].steps[0].variables["size"]
        .clone()
}

#[test]
fn a_slip_is_refused_with_a_suggestion() {
    for (text, words) in [
        ("aply \"s\" {}".to_owned(), "did you mean `apply`?"),
        ("description = <<E\nE\nplan \"lost\" {}\nrequires = <<E\ntofu\nE\n".to_owned(), "for an empty text write"),
        ("plan \"s\" {\r}\r".to_owned(), "lines end in CR alone"),
        ("description = “pasted”".to_owned(), "holds `\\u{201c}`"),
        ("descripton = \"\"".to_owned(), "did you mean `description`?"),
        ("requires = \"terrafrom\"".to_owned(), "`terraform`"),
        ("allow = [\"provisioner\"]".to_owned(), "did you mean `provisioners`?"),
        ("plan \"s\" { mode = \"refresh_only\" }".to_owned(), "did you mean `refresh-only`?"),
        ("plan \"s\" { variables = { szie = 1 } }".to_owned(), "did you mean `size`?"),
        ("variables = { szie = 1 }".to_owned(), "did you mean `size`?"),
        ("plan \"s\" { config = \"nxet\" }".to_owned(), "did you mean `next`?"),
        ("plan \"s\" {\n expect \"tofo\" {}\n}".to_owned(), "`tofu`"),
        ("plan \"s\" { expect = {} }".to_owned(), "write it without `=`"),
        (in_step("plan", "resourse \"a.b\" {}"), "did you mean `resource`?"),
        (in_step("plan", "resource \"a.b\" { planed = {} }"), "did you mean `planned`?"),
        (in_step("plan", "resource \"a.b\" { action = not(\"craete\") }"), "did you mean `create`?"),
        (in_step("plan", "resource \"a.b\" { reason = \"tainted\" }"), "did you mean `replace_because_tainted`?"),
        (in_step("plan", "output \"a\" { planned = unkown() }"), "did you mean `unknown`?"),
        (in_step("plan", "output \"a\" { planned = unknown({ prefx = 1 }) }"), "did you mean `prefix`?"),
        (in_step("plan", "output \"a\" { type = list(strng) }"), "did you mean `string`?"),
        (in_step("plan", "call \"PlanResourceChnage\" {}"), "did you mean `PlanResourceChange`?"),
    ] {
        refused(&text, &[("main.tf", MAIN), ("next/main.tf", "")], words);
    }
}

#[test]
fn a_check_that_could_never_fail_is_refused() {
    for (text, words) in [
        (in_step("plan", "changes {}"), "checks nothing"),
        (in_step("plan", "text { snapshot = false }"), "checks nothing"),
        (in_step("apply", "replan {}"), "checks nothing"),
        (in_step("plan", "resource \"a.b\" { applied = {} }"), "cannot be checked in a `plan` step"),
        (in_step("validate", "output \"a\" {}"), "nothing for this block to check"),
        (in_step("plan", "call \"ReadResource\" { type = \"terraform_data\" }"), "cannot be seen"),
        (in_step("plan", "exit_code = 1"), "only a `command` or `script` step"),
        (in_step("apply", "output \"a\" { applied = same_as(\"s\") }"), "no earlier step `s`"),
        (in_step("plan", "call \"ReadResource\" {\n type = \"corner_thign\"\n count = 0\n}"), "does not use this type"),
        ("plan \"s\" {\n known_bug \"tofu\" {}\n}".to_owned(), "must say how the bug shows"),
        ("plan \"s\" {\n expect {}\n expect {}\n}".to_owned(), "would never be used"),
        ("plan \"s\" {}\nplan \"s\" {}".to_owned(), "a second step named `s`"),
        ("plan \"s\" { attempts = 0 }".to_owned(), "from 1 to"),
        ("row \"a\" {}\nrow \"b\" {}\nplan \"s\" { rows = [\"a\"] }".to_owned(), "no step runs for this row"),
    ] {
        refused(&text, &[("main.tf", MAIN)], words);
    }
}

#[test]
fn all_problems_are_told_at_once_with_their_positions() {
    let said =
        load("plan \"a\" { mod = 1 }\napply \"b\" { setles = 1 }\n", &[("main.tf", MAIN)]).unwrap_err().to_string();
    assert!(said.contains("case/scenario.hcl:1:12") && said.contains("case/scenario.hcl:2:13"), "{said}");
}

#[test]
fn files_that_every_engine_ignores_are_no_configuration() {
    refused(
        "",
        &[("MAIN.TF", MAIN), (".hidden.tf", MAIN), ("main.tf~", MAIN), ("sub/main.tf", MAIN)],
        "no configuration",
    );
}

#[test]
fn expressions_keep_their_digits_and_text() {
    assert_eq!(variable("-18446744073709551617.5").to_string(), "-18446744073709551617.5");
    assert_eq!(variable("\"$${a} %%{b} ${row.n}\""), "${a} %{b} 7".into());
    assert_eq!(variable("<<-E\n  top: ${row.n}\n    in {$${x}}\n\n  E"), "top: 7\n  in {${x}}\n\n".into());
    assert_eq!(variable("<<-E\ntop: ${row.n}\n    in\n  E"), "top: 7\n    in\n".into());
    assert_eq!(variable("<<E\r\n a\r\nE\r"), " a\n".into());
}

#[test]
fn nesting_past_the_limit_is_refused() {
    refused(&format!("description = {}", "[".repeat(200_000)), &[("main.tf", MAIN)], "invalid HCL");
}

const PROVISIONER: &str =
    "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" { command = \"true\" }\n}\n";
/// Engines take a repeated key, and our parser does not.
const UNPARSED: &str = "locals { a = { k = 1, k = 2 } }\n";

#[test]
fn the_guards_hold_wherever_an_engine_would_look() {
    let call = "module \"m\" { source = \"./m\" }";
    let json = r#"{"resource": {"terraform_data": {"a": {"provisi\u006fner": [{"local-exec": {}}]}}}, "resource": {}}"#;
    let (unparsed, unparsed_call) = (format!("{UNPARSED}{PROVISIONER}"), format!("{UNPARSED}{call}"));
    let unparsed_label = format!("{UNPARSED}data \"terraform_remote_\\u0073tate\" \"a\" {{}}");
    let unparsed_backend = format!("{UNPARSED}terraform {{\n backend /* = */ \"s3\" {{}}\n}}");
    let external = "terraform {\n encryption {\n key_provider \"external\" \"k\" {}\n }\n}";
    let aliased = "terraform {\n required_providers {\n corner = { source = \"acme/other\" }\n }\n}";
    let rows: &[(&[(&str, &str)], &str)] = &[
        (&[("main.tf", PROVISIONER)], "--allow provisioners"),
        (&[("main.tf", call), ("m/main.tf", PROVISIONER)], "--allow provisioners"),
        (&[("main.tf", ""), ("main.tofu", PROVISIONER)], "--allow provisioners"),
        (&[("main.tf", ""), ("override.tf", PROVISIONER)], "--allow provisioners"),
        (&[("main.tf.json", json)], "--allow provisioners"),
        (&[("main.tf", &unparsed)], "--allow provisioners"),
        (
            &[("main.tf", &format!("locals {{\na = <<E\n\u{b}E\n}}\n{PROVISIONER}locals {{\nb = <<E\nE\n}}"))],
            "provisioners",
        ),
        (&[("main.tf", &format!("locals {{\na = <<E\nE /*\nE\n}}\n{PROVISIONER}locals {{\n# */\n}}"))], "provisioners"),
        (&[("main.tf", "removed {\n provisioner \"file\" {}\n}")], "--allow provisioners"),
        (
            &[("z.tf", call), ("a_override.tf", &call.replace("./m", "./n")), ("m/a.tf", ""), ("n/a.tf", PROVISIONER)],
            "provisioners",
        ),
        (&[("main.tf", "module \"m\" { source = \"acme/net/aws\" }")], "--allow remote_modules"),
        (&[("main.tf", "module \"m\" { source = \"/etc\" }")], "--allow remote_modules"),
        (&[("main.tf", "module \"m\" { source = \"./${var.x}\" }")], "--allow remote_modules"),
        (&[("main.tf.json", r#"{"module": {"m": {"source": "./${var.x}"}}}"#)], "--allow remote_modules"),
        (&[("main.tf", &unparsed_call)], "--allow remote_modules"),
        (&[("main.tf", "module \"m\" { source = \"./m/../../case/m\" }"), ("m/main.tf", "")], "outside the scenario"),
        (&[("main.tf", "module \"m\" { source = \"./\" }")], "calls itself"),
        (&[("main.tf", "check \"c\" {\n data \"terraform_remote_state\" \"a\" {}\n}")], "--allow remote_state"),
        (&[("main.tf", &unparsed_label)], "cannot parse"),
        (&[("main.tf", &unparsed_backend)], "cannot parse"),
        (&[("main.tofu", external)], "--allow key_providers"),
        (&[("main.tf", "resource \"aws_vpc\" \"a\" {}")], "`hashicorp/aws` is a real provider"),
        (
            &[("main.tf", "resource \"corner_thing\" \"a\" { provider = aws.west }")],
            "`hashicorp/aws` is a real provider",
        ),
        (&[("main.tf", aliased)], "`acme/other` is a real provider"),
        (&[("main.tf.json", "\u{feff}{}")], "byte-order mark"),
    ];
    for (files, words) in rows {
        refused("", files, words);
    }
    load("", &[("main.tf", &format!("locals {{\r\na = <<-E\r\n{PROVISIONER}  E\r\nb = <<E\nE\n}}"))]).unwrap();
    load("allow = [\"provisioners\"]", &[("main.tf", PROVISIONER)]).unwrap();
    load("", &[("main.tf", UNPARSED), ("unused/main.tf", PROVISIONER)]).unwrap();
}

const SAMPLE: &str = r#"row "r" { n = [1, "é${2}"] }
apply "a" {
  variables = { size = toset(row.n) }
  known_bug "terraform >= 1.7, < 1.10 || tofu" {
    crash { message = <<-E
      x ${row.n}
      E
    }
  }
  expect {
    resource "a.b" { planned = { "x[0].y" = unknown({ min = -1e3 }), z = same_as("a", "b.c", "d[\"k\"]") } }
    output "o" { type = object({ a = tuple([any]) }) }
    call "ReadResource" { request = { a = not(matching("(x)")) } }
  }
}
"#;

/// The sample with stretches of it copied over others.
fn spliced(sample: &str, edits: &[(usize, usize, usize, usize)]) -> String {
    let mut text: Vec<char> = sample.chars().collect();
    for (from, length, to, cut) in edits {
        let piece: Vec<_> = text.iter().cycle().skip(*from).take(*length).copied().collect();
        let to = to % (text.len() + 1);
        text.splice(to..(to + cut).min(text.len()), piece);
    }
    text.into_iter().collect()
}

proptest! {
    // `PROPTEST_CASES` makes a fuzzing run of this.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_text_is_read_or_refused_in_words(edits in prop::collection::vec((0..600_usize, 0..12_usize, 0..600_usize, 0..6_usize), 1..4)) {
        let json = r#"{"terraform": [{"backend": {"s3": {}}, "cloud": null}], "module": {"é": {"source": "./m"}}, "variable": {"size": {}}}"#;
        let native = "terraform {\n backend \"é\" {}\n}\nmodule \"m\" { source = \"./m\" }\nimport { to = a.b[\"k\"] }\n";
        let (json, native) = (spliced(json, &edits), spliced(native, &edits));
        for outcome in [load(&spliced(SAMPLE, &edits), &[("main.tf", MAIN)]), load("", &[("a.tf.json", &json), ("b.tf", &native)])] {
            if let Err(problems) = outcome {
                prop_assert!(problems.to_string().starts_with("error: "));
            }
        }
    }
}
