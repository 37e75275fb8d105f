//! `compare` and `bisect`: what splits a group, what does not, and what is written down.

use serde_json::json;

use super::{BUGGY, WRONG_VALUE, on};
use crate::rig::{OLD_TERRAFORM, Project, Ran, TERRAFORM, TOFU, real_provider};

const JSON: [&str; 2] = ["--json", "results.json"];

fn groups(ran: &Ran) -> serde_json::Value {
    ran.exits(0).json["groups"].as_array().unwrap().iter().map(|group| group["engines"].clone()).collect()
}

#[test]
fn noise_splits_no_group_and_is_not_blessed() {
    let project = Project::new(&[(
        "main.tf",
        r#"resource "corner_thing" "twin" { count = 2 }
           resource "terraform_data" "a" { input = "x-${corner_thing.twin[0].id}" }
           output "ids" { value = [sort(corner_thing.twin[*].id), terraform_data.a.id, md5(corner_thing.twin[1].id)] }
           output "derived" { value = upper(substr(terraform_data.a.id, 0, 8)) }
           output "place" { value = path.cwd }"#,
    )]);
    let ran = on(&project, "compare", &[OLD_TERRAFORM, TOFU], &["--bless", JSON[0], JSON[1]]);
    assert_eq!(groups(ran.never_says("(intermittent)")), json!([[OLD_TERRAFORM, TOFU]]));
    on(&project, "run", &[OLD_TERRAFORM, TOFU], &[]).exits(0);
    assert_eq!(project.leftovers(), Vec::<std::path::PathBuf>::new());
}

#[test]
fn reworded_advice_splits_no_group() {
    let text =
        "resource \"corner_thing\" \"a\" {}\nresource \"corner_thing\" \"b\" { count = length(corner_thing.a.id) }";
    let ran = on(&Project::new(&[("main.tf", text)]), "compare", &[OLD_TERRAFORM, TERRAFORM, TOFU], &JSON);
    assert_eq!(groups(ran.says("Invalid count argument")), json!([[OLD_TERRAFORM, TERRAFORM, TOFU]]));
}

#[test]
fn a_wrong_value_splits_and_only_the_difference_is_shown() {
    let project = Project::new(&[("main.tf", &format!("{WRONG_VALUE}output \"same\" {{ value = 1 }}"))]);
    let ran = on(&project, "compare", &[BUGGY, TERRAFORM], &JSON);
    assert_eq!(
        groups(ran.says("applied output.result = null").never_says("output.same")),
        json!([[BUGGY], [TERRAFORM]])
    );
    on(&project, "compare", &[BUGGY, TERRAFORM], &["--expect-same", "--repeat", "1"]).exits(1);
    on(&project, "compare", &[TOFU, TERRAFORM], &["--expect-same", "--repeat", "1"]).exits(0);
    on(&project, "compare", &[BUGGY, BUGGY], &["--expect-same", "--repeat", "1"]).exits(2).says("one engine");
}

#[test]
fn a_recovered_panic_is_not_the_ordinary_error_of_the_same_name() {
    let text = "locals { t = \"$${b}\" }\noutput \"a\" { value = templatestring(local.t, sensitive({ b = [] })) }";
    let ran = on(&Project::new(&[("main.tf", text)]), "compare", &[TERRAFORM, TOFU], &JSON);
    assert_eq!(groups(ran.says("a function panicked: value is marked")), json!([[TERRAFORM], [TOFU]]));
    assert_eq!(ran.text.matches("error in plan: Error in function call").count(), 2, "{}", ran.text);
}

#[test]
fn the_same_error_in_another_block_splits() {
    let text = "output \"a\" { value = [1][can(issensitive(1)) ? 1 : 0] }\noutput \"b\" { value = [1][can(issensitive(1)) ? 0 : 1] }";
    let ran = on(&Project::new(&[("main.tf", text)]), "compare", &[OLD_TERRAFORM, TERRAFORM, TOFU], &JSON);
    assert_eq!(groups(ran.says("Invalid index (main.tf:2)")), json!([[OLD_TERRAFORM], [TERRAFORM, TOFU]]));
}

#[test]
fn a_rendered_plan_that_drops_text_splits() {
    let project = Project::new(&[("main.tf", "resource \"corner_thing\" \"a\" { name = \"[1] footnote\" }")]);
    let ran = on(&project, "compare", &[TERRAFORM, TOFU], &["--repeat", "1", JSON[0], JSON[1]]);
    assert_eq!(groups(ran.says("does not show `footnote`")), json!([[TERRAFORM], [TOFU]]));
}

#[test]
fn an_outcome_that_varies_is_intermittent() {
    let project = Project::new(&[
        ("main.tf", "output \"a\" { value = [1][parseint(substr(uuid(), 0, 1), 16) % 2] }"),
        ("scenario.hcl", "apply \"a\" { settles = false }"),
    ]);
    let ran = on(&project, "compare", &[OLD_TERRAFORM], &["--repeat", "20", "--bless", JSON[0], JSON[1]]);
    assert_eq!(ran.exits(0).says("was not blessed").json["groups"][0]["intermittent"], true);
}

#[test]
fn blessing_keeps_the_users_text_and_pins_each_version() {
    let own = ["\u{feff}# Mine.\r\napply \"one\" {\r\n", "  # Also mine.\r\n  expect \"tofu\" {\r\n  }\r\n}\r\n"];
    let project = Project::new(&[("main.tf", WRONG_VALUE), ("scenario.hcl", &own.concat())]);
    let bless = || on(&project, "compare", &[BUGGY, TERRAFORM, TOFU], &["--bless", "--repeat", "1"]);
    bless().exits(0).says("wrote 2 expectations");
    let text = project.read("case/scenario.hcl");
    assert!(text.starts_with(own[0]) && text.ends_with(own[1]) && !text.replace("\r\n", "").contains('\n'), "{text}");
    on(&project, "run", &[BUGGY, TERRAFORM, TOFU], &[]).exits(0);

    project.write("case/main.tf", WRONG_VALUE.replace("<%v>", "[%v]"));
    on(&project, "run", &[TERRAFORM], &[]).exits(1);
    bless().exits(0).says("wrote 1 expectation");
    assert_eq!(project.read("case/scenario.hcl").matches("expect \"").count(), 3);
    on(&project, "run", &[BUGGY, TERRAFORM], &[]).exits(0);
}

#[test]
fn a_comment_has_no_secret_and_no_local_path() {
    let config = r#"variable "short" {
          default   = "q7"
          sensitive = true
        }
        variable "given" { sensitive = true }
        variable "filed" { sensitive = true }
        locals { inline = sensitive("marzipan") }
        output "a" { value = format("%v ``` ${path.cwd} ${nonsensitive(var.given)}", null) }"#;
    let scenario = "variables = { given = \"swordfish\" }";
    let project = Project::new(&[("main.tf", config), ("terraform.tfvars", "filed = 42"), ("scenario.hcl", scenario)]);
    on(&project, "compare", &[BUGGY, TERRAFORM], &["--markdown", "comment.md"]).exits(0).never_says("swordfish");
    let comment = project.read("comment.md");
    for private in ["q7", "42", "swordfish", "marzipan", project.path("").to_str().unwrap(), "engines/"] {
        assert!(!comment.contains(private), "`{private}` in:\n{comment}");
    }
    assert!(comment.contains("````hcl\nvariable \"short\"") && comment.contains("terraform apply tfplan"), "{comment}");
}

#[test]
fn bisect_finds_a_bug_between_equal_ends_and_steps_over_what_it_cannot_judge() {
    let config = format!("{WRONG_VALUE}terraform {{ required_version = \"!= 1.13.5\" }}");
    let engines = [TERRAFORM, BUGGY, "terraform@1.13.5", OLD_TERRAFORM, TOFU];
    let ran = on(&Project::new(&[("main.tf", &config)]), "bisect", &engines, &JSON);
    let changes = json!([
        { "before": OLD_TERRAFORM, "after": BUGGY, "skipped": [] },
        { "before": BUGGY, "after": TERRAFORM, "skipped": ["terraform@1.13.5"] },
    ]);
    assert_eq!(ran.exits(0).says("Not judged: terraform@1.13.5").json["changes"], changes);
}

#[test]
fn a_question_that_was_not_answered_does_not_exit_0() {
    let project = Project::new(&[("main.tf", WRONG_VALUE), ("scenario.hcl", "requires = \"tofu\"")]);
    on(&project, "compare", &[TERRAFORM], &[]).exits(4).says("requires tofu");
    on(&project, "bisect", &[BUGGY, TERRAFORM], &[]).exits(4);
    on(&project, "bisect", &[TOFU], &[]).exits(2).says("two releases");
    project.write(
        "case/main.tf",
        "resource \"corner_thing\" \"a\" {\n  provisioner \"local-exec\" { command = \"true\" }\n}",
    );
    on(&project, "compare", &[TOFU], &[]).exits(2).says("refused");
    on(&project, "export", &[], &["--out", "plain"]).exits(2).says("refused");
}

/// Two builds that give different answers: one engine behind two wrappers that set `var.which`.
fn two_builds(config: &str, scenario: &str) -> Ran {
    let config = format!("variable \"which\" {{ default = 0 }}\n{config}");
    let project = Project::new(&[("main.tf", &config), ("scenario.hcl", scenario)]);
    let other = project.wrapped_engine("export TF_VAR_which=1");
    on(&project, "compare", &[TERRAFORM], &["-e", &other, "--expect-same", "--repeat", "1"])
}

#[test]
fn a_value_is_generated_only_if_it_is_seen_to_change() {
    let apply = "apply \"a\" { settles = false }";
    let constant = "output \"a\" { value = [uuidv5(\"dns\", var.which), uuid()] }";
    two_builds(constant, apply).exits(1).says("output.a[0]").never_says("output.a[1]");
    two_builds("output \"a\" { value = [timestamp(), uuid()] }", apply).exits(0).never_says("intermittent");
}

#[test]
fn a_type_counts_in_a_plan() {
    let config = "output \"a\" { value = [tolist([\"x\"]), [\"x\"]][var.which] }";
    two_builds(config, "plan \"a\" {}").exits(1).says("planned output.a type = list(string)");
}

#[test]
fn a_cycle_is_one_outcome_wherever_its_list_starts() {
    let project = Project::new(&[("main.tf", "locals {\n  a = local.b\n  b = local.c\n  c = local.a\n}\n")]);
    let ran = on(&project, "compare", &[OLD_TERRAFORM, TOFU], &["--repeat", "5", JSON[0], JSON[1]]);
    assert_eq!(groups(ran.never_says("(intermittent)")), json!([[OLD_TERRAFORM, TOFU]]));
}

#[test]
fn a_shared_error_is_under_every_group_and_each_detail_under_its_own_engine() {
    let import =
        "resource \"terraform_data\" \"a\" {}\nimport {\n  to = terraform_data.a\n  id = terraform_data.a.id\n}\n";
    let ran = on(&Project::new(&[("main.tf", import)]), "compare", &["terraform@1.8.5", TERRAFORM], &["--repeat", "1"]);
    ran.exits(0).says("on terraform 1.15.5: The import ID cannot reference").says("on terraform 1.8.5: ");

    let config =
        "output \"a\" { value = [1][var.which + 1] }\noutput \"b\" { value = tonumber([\"1\", \"x\"][var.which]) }";
    let ran = two_builds(config, "plan \"a\" {}");
    assert_eq!(ran.exits(1).text.matches("Invalid index").count(), 2, "{}", ran.text);
}

#[test]
fn a_provisioner_that_runs_on_one_engine_only_splits() {
    let config = "resource \"terraform_data\" \"a\" {\n  count = var.which\n  provisioner \"local-exec\" { command = \"true\" }\n}";
    let ran = two_builds(config, "allow = [\"provisioners\"]\napply \"a\" {}");
    ran.exits(1).says("terraform_data.a[0] local-exec provisioner runs = 1");
}

#[test]
fn the_answer_opens_with_whether_the_known_bug_showed() {
    let scenario =
        "plan \"a\" {\n  known_bug \"terraform = 1.2.3\" {\n    error { summary = \"Invalid index\" }\n  }\n}\n";
    for (value, verdict, opening) in [
        ("[1][1]", "reproduced", "Reproduced: the reported error shows on terraform 1.15.5."),
        ("tonumber(\"x\")", "different", "Different: "),
        ("1", "not_reproduced", "Not reproduced: the reported error did not show on terraform 1.15.5."),
    ] {
        let config = format!("output \"a\" {{ value = {value} }}");
        let project = Project::new(&[("main.tf", &config), ("scenario.hcl", scenario)]);
        let ran = on(&project, "compare", &[TERRAFORM], &["--repeat", "1", JSON[0], JSON[1]]);
        assert!(ran.text.starts_with(opening) && ran.json["verdict"] == verdict, "{}", ran.text);
    }
}

#[test]
fn repeats_on_a_real_provider_take_turns() {
    let Some((_, binary)) = real_provider("local") else { return };
    let project = Project::new(&[]);
    let object = project.path("object");
    project.write(
        "case/main.tf",
        format!("resource \"local_file\" \"a\" {{\n  filename = {object:?}\n  content  = \"x\"\n}}\n"),
    );
    project.write(
        "case/scenario.hcl",
        format!("provider \"hashicorp/local\" {{ binary = {binary:?} }}\napply \"a\" {{}}\n"),
    );
    on(&project, "compare", &[TERRAFORM], &["--repeat", "6", "-j", "6"]).exits(0).never_says("intermittent");
}
