//! Every kind of check passes when it is right and fails when it is wrong, on a real engine.

use crate::rig::{OLD_TERRAFORM, Project, TERRAFORM, TOFU};

const THING: &str = r#"
variable "name" { default = "first" }
resource "corner_thing" "a" {
  name  = var.name
  value = { tags = toset(["x", "y"]) }
}
output "image"   { value = "ami-${corner_thing.a.id}" }
output "nothing" { value = null }
"#;

const CRASH: &str = "resource \"corner_thing\" \"a\" { count = 1e18 }";
const INVALID: &str = "output \"a\" { value = 1 + \"x\" }\n";
const RESTLESS: &str = "resource \"corner_thing\" \"a\" { name = uuid() }";
const WARNS: &str =
    "check \"c\" {\n assert {\n condition = length(terraform.workspace) == 0\n error_message = \"too long\"\n }\n}";

fn step(header: &str, checks: &str) -> String {
    format!("{header} {{\n expect {{\n{checks}\n }}\n}}\n")
}

/// Runs the same step with each of the checks. An empty complaint means that the check must pass.
#[track_caller]
fn judge(config: &str, header: &str, rows: &[(&str, &str)]) {
    for (checks, complaint) in rows {
        let ran = Project::new(&[("main.tf", config), ("scenario.hcl", &step(header, checks))]).run(&[]);
        assert_eq!(ran.verdicts(), [if complaint.is_empty() { "pass" } else { "fail" }], "{checks}\n{}", ran.text);
        ran.exits(i32::from(!complaint.is_empty())).says(complaint);
    }
}

#[test]
fn every_wrong_fact_of_a_step_is_reported() {
    let wrong = [
        (r#"resource "corner_thing.b" {}"#, "resource `corner_thing.b`: wrong `absent`"),
        (r#"resource "corner_thing.a" { absent = true }"#, "resource `corner_thing.a`: wrong `absent`"),
        (r#"resource "corner_thing.c" { applied = { id = not("x") } }"#, "the state has no resource `corner_thing.c`"),
        (r#"resource "corner_thing.a" { action = "replace" }"#, "wrong `action`"),
        (r#"resource "corner_thing.a" { reason = "replace_by_request" }"#, "wrong `reason`"),
        (r#"resource "corner_thing.a" { replace_paths = ["name"] }"#, "wrong `replace_paths`"),
        (r#"resource "corner_thing.a" { moved_from = "corner_thing.z" }"#, "wrong `moved_from`"),
        (r#"resource "corner_thing.a" { importing = true }"#, "wrong `importing`"),
        (r#"resource "corner_thing.a" { drift = "update" }"#, "wrong `drift`"),
        (r#"resource "corner_thing.a" { tainted = true }"#, "wrong `tainted`"),
        (r#"resource "corner_thing.a" { deposed = 1 }"#, "wrong `deposed`"),
        (r#"resource "corner_thing.a" { identity = { id = "x" } }"#, "wrong `identity`"),
        (r#"resource "corner_thing.a" { prior = { name = null } }"#, "wrong `prior` at `name`"),
        (r#"resource "corner_thing.a" { planned = { id = null } }"#, "wrong `planned` at `id`"),
        (r#"resource "corner_thing.a" { planned = not({ name = "first" }) }"#, "not(including({ name"),
        (r#"resource "corner_thing.a" { planned = { nmae = null } }"#, "did you mean `name`?"),
        (r#"resource "corner_thing.a" { applied = { name = sensitive() } }"#, "not sensitive"),
        (r#"resource "corner_thing.a" { applied = { "value.tags" = ["x"] } }"#, "wrong `applied` at `value.tags`"),
        (r#"output "image" { planned = unknown({ prefix = "i-" }) }"#, r#"prefix = "ami-""#),
        (r#"output "image" { type = number }"#, "of type string"),
        (r#"output "image" { applied = same_as("s", "corner_thing.a", "id") }"#, "output `image`: wrong `applied`"),
        (r#"output "nothing" { absent = true }"#, "output `nothing`: wrong `absent`"),
        (r#"output "undeclared" { applied = null }"#, "the state has no output `undeclared`"),
        ("changes { create = 2 }", "wrong `create`"),
        ("changes { empty = true }", "create corner_thing.a"),
        ("replan {\n changes { empty = false }\n}", "in the second plan"),
        (r#"check "check.c" { status = "pass" }"#, "there is no result for `check.c`"),
        (r#"file "nowhere" { content = anything() }"#, "there is no file `nowhere`"),
        (r#"stored { plan = not(containing("first")) }"#, "wrong `plan`"),
        (r#"stored { state = not(containing("first")) }"#, "wrong `state`"),
        (r#"text { matches = containing("2 to add") }"#, "wrong `matches`"),
        (r#"call "ApplyResourceChange" { count = 2 }"#, "the wrong number of `ApplyResourceChange` calls"),
        (r#"call "ImportResourceState" {}"#, "there was no `ImportResourceState` call"),
        (r#"call "PlanResourceChange" { request = { "config.name" = "x" } }"#, "another `request.config.name`"),
        ("call \"ReadResource\" {\n request = { typo = 1 }\n count = 0\n}", "can be compared at `request.typo`"),
        ("in_order {\n call \"ReadResource\" {}\n call \"ApplyResourceChange\" {}\n}", "came before the one above it"),
        ("error { summary = anything() }", "there was no error"),
        ("warning { summary = anything() }", "there was no warning"),
        ("crash {}", "there was no crash"),
        ("timeout {}", "there was no timeout"),
    ];
    let scenario = step("apply \"s\"", &wrong.map(|(check, _)| check).join("\n"));
    let ran = Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]).run(&[]);
    ran.exits(1);
    for (_, complaint) in wrong {
        ran.says(complaint);
    }
    assert_eq!(ran.json["cases"][0]["steps"][0]["failures"].as_array().unwrap().len(), wrong.len());
}

#[test]
fn a_failure_shows_its_line_both_values_and_a_command_that_reruns_it() {
    let scenario = step("plan \"s\"", "resource \"corner_thing.a\" { planned = { name = \"other\" } }");
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]);
    let ran = project.run(&[]);
    ran.exits(1).says("case/scenario.hcl:3:41").says("expected: \"other\"").says("actual: \"first\"");
    let rerun = shell_words::split(ran.json["cases"][0]["rerun"].as_str().unwrap()).unwrap();
    let arguments: Vec<_> = rerun[1..].iter().map(String::as_str).collect();
    project.finish(&mut project.command(&arguments)).exits(1).says("expected: \"other\"");
}

#[test]
fn an_error_must_be_listed_and_must_be_the_one_listed() {
    let two = format!("{INVALID}output \"b\" {{ value = upper([]) }}");
    judge(
        &two,
        "plan \"s\"",
        &[("error { summary = \"Invalid operand\" }", "an unexpected error: Invalid function argument")],
    );
    judge(
        INVALID,
        "plan \"s\"",
        &[
            (
                "error {\n summary = \"Invalid operand\"\n detail = containing(\"a number\\n is required\")\n line = 1\n phase = \"plan\"\n}",
                "",
            ),
            ("", "an unexpected error: Invalid operand"),
            ("error { summary = \"Invalid\" }", "another `summary`"),
            ("error { line = 2 }", "another `line`"),
            ("error { summary = anything() }\nchanges { empty = true }", "the step made no plan"),
        ],
    );
    judge(INVALID, "apply \"s\"", &[("error { phase = \"apply\" }", "another `phase`")]);
}

#[test]
fn a_bad_address_is_not_the_error_that_a_step_expects() {
    for key in ["target", "replace"] {
        let scenario =
            format!("plan \"s\" {{\n {key} = [\"no address\"]\n expect {{\n error {{ summary = anything() }}\n }}\n}}");
        Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]).run(&[]).exits(2).says("is not an address");
    }
}

#[test]
fn a_crash_is_not_an_error() {
    judge(
        CRASH,
        "plan \"s\"",
        &[
            ("crash { message = containing(\"makeslice\") }", ""),
            ("error { summary = anything() }", "a crash during plan"),
            ("crash { message = containing(\"nil map\") }", "another `message`"),
        ],
    );
}

#[test]
fn an_apply_must_settle_unless_the_step_says_otherwise() {
    judge(
        RESTLESS,
        "apply \"s\"",
        &[("", "update corner_thing.a (name)"), ("replan {\n changes { update = 1 }\n}", "")],
    );
    Project::new(&[("main.tf", RESTLESS), ("scenario.hcl", "apply \"s\" { settles = false }")]).run(&[]).exits(0);
    Project::new(&[("main.tf", "output \"a\" { value = uuid() }")]).run(&[]).exits(1).says("update output.a");
}

#[test]
fn an_unlisted_warning_fails_only_on_request() {
    let project = Project::new(&[("main.tf", WARNS)]);
    project.run(&[]).exits(0);
    project.run(&["--strict-warnings"]).exits(1).says("an unexpected warning: Check block assertion failed");
    project.write("case/scenario.hcl", "strict_warnings = true");
    project.run(&[]).exits(1);
    let listed =
        "warning { detail = \"too long\" }\ncheck \"check.c\" {\n status = \"fail\"\n messages = [\"too long\"]\n}";
    project.write("case/scenario.hcl", step("plan \"p\"", listed) + &step("apply \"a\"", listed));
    project.run(&["--strict-warnings"]).exits(0);
}

#[test]
fn a_command_must_exit_as_listed() {
    let command = |args: &str, checks: &str| {
        let scenario = format!(
            "command \"s\" {{\n args = {args}\n stdin = \"var.name\"\n env = {{ TF_VAR_name = \"set\" }}\n expect {{\n{checks}\n }}\n}}"
        );
        Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]).run(&[])
    };
    command("[\"console\"]", "stdout = \"\\\"set\\\"\"").exits(0);
    command("[\"console\"]", "stdout = \"x\"\nstderr = \"y\"").exits(1).says("wrong `stdout`").says("wrong `stderr`");
    command("[\"plan\", \"-detailed-exitcode\"]", "").exits(1).says("the wrong `exit_code`");
    command("[\"plan\", \"-detailed-exitcode\"]", "exit_code = 2").exits(0);
    command("[\"plan\", \"-no-such-flag\"]", "exit_code = 1").exits(3).says("flag provided but not defined");
}

#[test]
fn a_known_bug_must_show_and_then_ends_the_case() {
    let scenario = "plan \"s\" {\n known_bug \"terraform >= 1.10\" {\n crash {}\n }\n}\nplan \"next\" {}\n";
    let project = Project::new(&[("main.tf", CRASH), ("scenario.hcl", scenario)]);
    assert_eq!(project.run(&[]).exits(0).verdicts(), ["known_bug"]);
    project.finish(&mut project.run_command(TOFU)).exits(1).says("a crash during plan");
    project.write("case/main.tf", THING);
    project.run(&[]).exits(1).says("the known bug did not show on terraform@1.15.5");
}

#[test]
fn the_step_after_an_expected_error_runs() {
    let scenario = step("plan \"s\"", "error { summary = anything() }") + "plan \"next\" {}";
    Project::new(&[("main.tf", INVALID), ("scenario.hcl", &scenario)]).run(&[]).exits(1).says("plan \"next\": FAIL");
}

#[test]
fn same_as_compares_with_the_earlier_step() {
    let second = "apply \"b\" {\n variables = { name = \"second\" }\n expect {\n resource \"corner_thing.a\" {\n \
                  planned = { id = same_as(\"a\") }\n applied = { name = same_as(\"a\") }\n }\n }\n}";
    let ran = Project::new(&[("main.tf", THING), ("scenario.hcl", &format!("apply \"a\" {{}}\n{second}"))]).run(&[]);
    ran.exits(1).says("same_as(\"a\"), which is \"first\"").never_says("at `id`");
}

#[test]
fn an_intermittent_bug_is_tried_again_and_an_expectation_must_always_hold() {
    // The wrapper breaks the configuration for its third plan only.
    let flaky = "[ \"$1\" = plan ] && echo >> COUNT && [ $(wc -l < COUNT) -eq 3 ] && echo broken > broken.tf";
    for (kind, block, attempts, verdict) in [
        ("plan", "known_bug", 3, "known_bug"),
        ("plan", "known_bug", 2, "fail"),
        ("plan", "expect", 3, "fail"),
        ("apply", "known_bug", 2, "known_bug"),
    ] {
        let checks = if block == "expect" { "" } else { "error { summary = anything() }" };
        let scenario = format!("{kind} \"s\" {{\n attempts = {attempts}\n {block} {{\n {checks}\n }}\n}}");
        let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]);
        let engine = project.wrapped_engine(&flaky.replace("COUNT", &format!("'{}'", project.path("count").display())));
        let ran = project.finish(&mut project.command(&["run", "case", "--json", "results.json", "-e", &engine]));
        assert_eq!(ran.verdicts(), [verdict], "{kind} {block} {attempts}: {}", ran.text);
    }
}

#[test]
fn a_snapshot_is_blessed_for_each_group_of_engines_and_then_holds() {
    let config = "output \"n\" { value = 18446744073709551616 }";
    let project =
        Project::new(&[("main.tf", config), ("scenario.hcl", &step("plan \"s\"", "text { snapshot = true }"))]);
    project.run(&[]).exits(1).says("there is no snapshot yet");
    for release in [TERRAFORM, OLD_TERRAFORM, TOFU] {
        project.finish(project.run_command(release).arg("--bless")).exits(0);
    }
    let blessed = project.read("case/snapshots/s.txt");
    let listed: Vec<_> =
        blessed.lines().filter(|line| line.starts_with("== ")).flat_map(|line| line.split(' ').skip(1)).collect();
    assert!(listed.len() == 3 && blessed.contains("== terraform@1.5.7\n"), "{blessed}");
    project.write("case/snapshots/s.txt", format!("\u{feff}{}", blessed.replace('\n', "\r\n")));
    project.run(&[]).exits(0);
    project.write("case/main.tf", "output \"n\" { value = 2 }");
    project.run(&[]).exits(1).says("differs from the snapshot").says("+  + n = 2");
}

#[test]
fn a_sensitive_value_is_in_no_report() {
    let config = "variable \"key\" { sensitive = true }\nresource \"corner_thing\" \"a\" { value = var.key }\n\
                  output \"leak\" { value = nonsensitive(\"<${var.key}>\") }";
    let checks = "resource \"corner_thing.a\" { applied = { value = \"marmalad\" } }\noutput \"leak\" { applied = \"marmalade\" }";
    let scenario = format!("variables = {{ key = \"marmalade\" }}\n{}", step("apply \"s\"", checks));
    let project = Project::new(&[("main.tf", config), ("scenario.hcl", &scenario)]);
    let ran = project.run(&["--trace", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md"]);
    ran.exits(1).says("wrong `applied` at `value`").says("> config = ").never_says("marmalad");
    assert!(["r.html", "r.xml", "r.md"].iter().all(|report| !project.read(report).contains("marmalad")));
}

#[test]
fn a_sensitive_value_that_a_query_finds_is_marked_and_in_no_report() {
    let config = r#"
        terraform {
          required_providers { box = { source = "hashicorp/box" } }
        }
        resource "box_safe" "a" { name = "vault" }
    "#;
    let query = "list \"box_safe\" \"all\" {\n  provider = box\n  include_resource = true\n}";
    let provider = r#"
        provider "hashicorp/box" {
          resource "box_safe" {
            attribute "name" { required = true }
            attribute "code" {
              sensitive = true
              default   = "open-sesame"
            }
            identity { attributes = { name = string } }
          }
          list "box_safe" {}
        }
        apply "create" {}
    "#;
    let run = |resource: &str| {
        let results = format!("[including({{ resource = including({resource}) }})]");
        let find = step("query \"find\"", &format!("list \"list.box_safe.all\" {{ results = {results} }}"));
        let scenario = format!("{provider}{find}");
        Project::new(&[("main.tf", config), ("main.tfquery.hcl", query), ("scenario.hcl", &scenario)]).run(&["--trace"])
    };
    run("{ name = not(sensitive()), code = sensitive(\"open-sesame\") }").exits(0);
    for wrong in ["{ name = sensitive() }", "{ code = not(sensitive()) }", "{ code = sensitive(\"other\") }"] {
        run(wrong).exits(1).says("wrong `results`").never_says("open-sesame");
    }
}

#[test]
fn an_encrypted_plan_and_state_are_read_through_the_engine() {
    let encryption = r#"terraform {
      encryption {
        key_provider "pbkdf2" "k" {
          passphrase = "a passphrase that is long enough"
          iterations = 200000
        }
        method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
        state { method = method.aes_gcm.m }
        plan { method = method.aes_gcm.m }
      }
    }"#;
    let checks = "resource \"corner_thing.a\" {\n planned = { id = unknown() }\n applied = { name = \"first\" }\n}\n\
                  output \"image\" { planned = unknown({ not_null = false }) }";
    let project =
        Project::new(&[("main.tf", THING), ("key.tf", encryption), ("scenario.hcl", &step("apply \"s\"", checks))]);
    project.finish(&mut project.run_command(TOFU)).exits(3).says("known only from plain JSON").never_says("resource `");
}
