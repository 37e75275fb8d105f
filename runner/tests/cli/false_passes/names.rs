//! Checks, blocks and options that name nothing.

use std::os::unix::fs::symlink;

use super::{THING, run, step};
use crate::rig::{Project, TOFU};

const MODULES: &str = "module \"m\" {\n source = \"./m\"\n count = 1\n}\n\
    resource \"corner_thing\" \"each\" { for_each = toset([\"x\"]) }\noutput \"o\" { value = 1 }\n";

fn list(files: &[(&str, &str)]) -> crate::rig::Ran {
    let project = Project::new(files);
    project.finish(&mut project.command(&["list", "case"]))
}

#[test]
fn a_negative_check_must_name_something_that_could_exist() {
    let absent = |block: &str| format!("{block} {{ absent = true }}");
    let none = |rpc: &str, keys: &str| format!("call \"{rpc}\" {{\n{keys}\ncount = 0\n}}");
    for (check, words) in [
        (absent(r#"resource "corner_thnig.each""#), "did you mean `corner_thing.each`?"),
        (absent(r#"resource "module.n.corner_thing.a""#), "did you mean `module.m.corner_thing.a`?"),
        (absent(r#"resource "module.m.corner_thing.b""#), "did you mean `module.m.corner_thing.a`?"),
        (absent(r#"resource "data.corner_thing.each""#), "could never fail"),
        (absent(r#"resource "corner_thing.each[x]""#), "a string in quotes"),
        (absent(r#"resource "corner_thing.each[0]""#), "its keys are strings"),
        (absent(r#"resource "corner_thing.each[*]""#), "leave out `[*]`"),
        (absent(r#"resource "module.m[\"0\"]""#), "its keys are numbers"),
        (absent(r#"resource "module.m.corner_thing.a[0]""#), "it has no key"),
        (absent(r#"output "output.o""#), "did you mean `o`?"),
        (r#"resource "corner_thing.b" { absent = not(false) }"#.to_owned(), "could never fail"),
        (
            r#"resource "corner_thing.each[\"x\"]" { moved_from = not("corner_thing.b") }"#.to_owned(),
            "nothing is ever at",
        ),
        (r#"action "action.corner_announce.a" { count = at_most(1) }"#.to_owned(), "no such action"),
        (none("ReadResource", "type = \"corner_thin\""), "did you mean `corner_thing`?"),
        (none("ReadResource", "type = \"corner_thing.each\""), "did you mean `corner_thing`?"),
        (none("ReadResource", "type = matching(\"thin$\")"), "does not use this type"),
        (none("ReadDataSource", "type = \"corner_thing\""), "does not use this type"),
        (none("CallFunction", ""), "nothing that could lead to"),
        (none("ConfigureProvider", "type = \"corner_thing\""), "has no `type`"),
        (none("ReadResource", "phase = \"validate\""), "its phases are `plan`, `apply`, `replan`"),
        ("call \"ReadResource\" { type = not(\"corner_thin\") }".to_owned(), "did you mean `corner_thing`?"),
        ("error {}".to_owned(), "summary = anything()"),
        ("warning {}".to_owned(), "summary = anything()"),
    ] {
        let scenario = step("apply \"s\"", "", &check);
        list(&[("main.tf", MODULES), ("m/main.tf", THING), ("scenario.hcl", &scenario)]).exits(2).says(words);
    }
    let refresh = step("plan \"s\"", "mode = \"refresh-only\"", &absent(r#"resource "corner_thing.a""#));
    list(&[("main.tf", THING), ("scenario.hcl", &refresh)]).exits(2).says("lists no resources");
    let built_in = step("apply \"s\"", "", &none("ApplyResourceChange", ""));
    list(&[("main.tf", "resource \"terraform_data\" \"a\" {}"), ("scenario.hcl", &built_in)])
        .exits(2)
        .says("cannot be seen");
}

#[test]
fn what_another_step_or_a_state_has_may_be_absent() {
    let state = r#"{"version": 4, "outputs": {"old": {}}, "resources":
        [{"mode": "managed", "type": "corner_user", "name": "old", "instances": [{"index_key": 0}]}]}"#;
    let checks = "resource \"corner_thing.a\" { absent = true }\nresource \"corner_user.old[0]\" { absent = true }\n\
        resource \"corner_thing.moved\" { absent = true }\noutput \"old\" { absent = true }\n\
        call \"ReadResource\" {\ntype = \"corner_user\"\ncount = 0\n}";
    let scenario = "state = \"s.json\"\ncommand \"mv\" { args = [\"state\", \"mv\", \"corner_thing.a\", \"corner_thing.moved\"] }\n"
        .to_owned()
        + &step("apply \"s\"", "config = \"next\"", checks);
    list(&[("main.tf", THING), ("next/main.tf", ""), ("s.json", state), ("scenario.hcl", &scenario)]).exits(0);
}

#[test]
fn an_address_without_a_key_stands_for_every_instance() {
    let checks = "resource \"module.m.corner_thing.a\" { absent = true }\nresource \"module.m[1]\" { absent = true }\n\
        resource \"corner_thing.each[\\\"\\\\u0078\\\"]\" { absent = true }";
    let scenario = step("apply \"s\"", "", checks);
    let ran = Project::new(&[("main.tf", MODULES), ("m/main.tf", THING), ("scenario.hcl", &scenario)]).run(&[]);
    ran.exits(1).says("`module.m.corner_thing.a`: wrong `absent`").says("`corner_thing.each[\"x\"]`: wrong `absent`");
    ran.never_says("`module.m[1]`");
}

#[test]
fn a_stack_is_held_to_the_same() {
    let stack = "component \"c\" { source = \"./\" }\noutput \"o\" {\n type = number\n value = 1\n}";
    let module = format!("{THING}output \"inner\" {{ value = 1 }}");
    for (block, code) in [
        ("resource \"component.c.corner_thing.a\"", 0),
        ("component \"component.c\"", 0),
        ("output \"o\"", 0),
        ("resource \"corner_thing.a\"", 2),
        ("resource \"component.c.corner_thing.b\"", 2),
        ("component \"component.d\"", 2),
        ("component \"c\"", 2),
        ("output \"inner\"", 2),
    ] {
        let scenario = step("destroy \"s\"", "", &format!("{block} {{ absent = true }}"));
        list(&[("a.tfcomponent.hcl", stack), ("main.tf", &module), ("scenario.hcl", &scenario)]).exits(code);
    }
}

#[test]
fn a_path_that_the_resource_lacks_does_not_fit_under_not() {
    let check = |path| format!("resource \"corner_thing.a\" {{ replace_paths = not(including([\"{path}\"])) }}");
    run(THING, &step("plan \"s\"", "", &check("name"))).exits(0);
    run(THING, &step("plan \"s\"", "", &check("nmae"))).exits(1).says("did you mean `name`?");
}

#[test]
fn what_nothing_can_reach_is_refused() {
    let blocks = |text: &str| format!("plan \"p\" {{\n{text}\n}}\n");
    for (scenario, words) in [
        (blocks("expect \"terraform || tofu\" {}\nexpect \"terraform >= 1.9\" {}"), "never be used"),
        (blocks("expect \"terraform < 1.5\" {}\nexpect \"terraform >= 1.5 || tofu\" {}\nexpect {}"), "never be used"),
        (blocks("known_bug \"tofu\" {\ncrash {}\n}\nexpect \"tofu ~> 1.9\" {}\nexpect {}"), "never be used"),
        (blocks("expect \"tofu < 1.6\" {}\nexpect {}"), "never be used"),
        (blocks("engine = \"tofu@1.11.5\"\nexpect \"terraform\" {}\nexpect {}"), "never be used"),
        ("requires = \"tofu\"\n".to_owned() + &blocks("expect \"terraform\" {}\nexpect {}"), "never be used"),
        (
            "row \"a\" {}\nrow \"b\" {}\nvalidate \"v\" {}\n".to_owned()
                + &blocks("rows = [\"a\"]\nexpect { rows = [\"b\"] }"),
            "none of its `rows`",
        ),
        ("requires = \"tofu\"\nrow \"a\" { requires = \"terraform\" }".to_owned(), "always be skipped"),
        ("row \"a\" { variables = { n = 0 } }".to_owned(), "nothing reads `row.variables`"),
        ("row \"a\" {}\n".to_owned() + &blocks("known_bug { rows = [\"a\"] }"), "must say how the bug shows"),
        ("variables = { a = 1 }".to_owned(), "no variable `a`"),
        ("command \"c\" {\nargs = [\"plan\"]\nenv = { TF_VAR_a = \"1\" }\n}".to_owned(), "no variable `a`"),
        ("plan \"p\" { target = [\"corner_thing.b\"] }".to_owned(), "did you mean `corner_thing.a`?"),
        ("plan \"p\" { replace = [\"corner_thing.b\"] }".to_owned(), "did you mean `corner_thing.a`?"),
    ] {
        list(&[("main.tf", THING), ("scenario.hcl", &scenario)]).exits(2).says(words);
    }
    // One row is enough to reach a block, and a plain `expect` says what is right once a bug is fixed.
    let rows = "row \"a\" { requires = \"tofu\" }\nrow \"b\" {}\n".to_owned();
    let scenario = rows + &blocks("expect \"terraform != 1.9\" {}\nknown_bug {\ncrash {}\n}\nexpect {}");
    list(&[("main.tf", THING), ("scenario.hcl", &scenario)]).exits(0);
}

#[test]
fn a_selector_that_fits_wins_wherever_it_stands() {
    let scenario =
        "plan \"p\" {\nknown_bug {\nchanges { create = 1 }\n}\nexpect \"terraform\" {\nchanges { create = 2 }\n}\n}";
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", scenario)]);
    project.run(&[]).exits(1).says("wrong `create`");
    assert_eq!(project.finish(&mut project.run_command(TOFU)).verdicts(), ["known_bug"]);
}

#[test]
fn a_step_whose_expectations_all_miss_the_engine_is_an_error() {
    let ran = run(THING, "plan \"p\" {\nexpect \"tofu\" {}\n}");
    assert_eq!(ran.exits(2).says("add `expect {}`").verdicts(), ["error"]);
    run(THING, "plan \"p\" {\nknown_bug \"tofu\" {\ncrash {}\n}\n}").exits(0);
}

#[test]
fn the_steps_behind_a_known_bug_are_named() {
    let ran = run(THING, "plan \"p\" {\nknown_bug {\nchanges { create = 1 }\n}\n}\napply \"later\" {}");
    assert_eq!(ran.exits(0).says("steps not run: later").json["cases"][0]["not_run"], serde_json::json!(["later"]));
}

#[test]
fn a_key_that_selects_no_instance_fails_unless_that_is_expected() {
    let main = "resource \"corner_thing\" \"a\" { count = 1 }";
    for keys in
        ["target = [\"corner_thing.a[7]\"]", "replace = [\"corner_thing.a[7]\"]", "replace = [\"corner_thing.a\"]"]
    {
        run(main, &step("plan \"s\"", keys, "")).exits(1).says("selected no instance");
    }
    run(main, &step("plan \"s\"", "target = [\"corner_thing.a[7]\"]", "changes { total = 0 }")).exits(0);
    run(main, &step("plan \"s\"", "target = [\"corner_thing.a\"]", "")).exits(0);
}

#[test]
fn each_path_filter_and_link_must_select_a_scenario() {
    let project = Project::new(&[("good/main.tf", THING)]);
    project.write("elsewhere/group/far/main.tf", THING);
    project.write("empty/notes.txt", "");
    symlink("../elsewhere", project.path("case/linked")).unwrap();
    symlink("..", project.path("case/up")).unwrap();
    let list = |args: &[&str]| project.finish(project.command(&["list"]).args(args));
    assert_eq!(list(&["case"]).exits(0).text, "good\nlinked/group/far\n");
    list(&["case", "empty"]).exits(4).says("under `empty`");
    list(&["case", "--filter", "good", "--filter", "fra"]).exits(4).says("contains `fra`");
    symlink("../gone", project.path("case/broken")).unwrap();
    list(&["case"]).exits(2).says("leads nowhere");
}

#[test]
fn a_file_that_was_meant_as_the_scenario_is_refused_and_others_are_not() {
    let steps = "apply \"a\" {}";
    for name in [
        "scenario.hlc",
        "scenario",
        "scenario (1).hcl",
        "rename.scenario.hcl",
        "checks.hcl",
        "Scenario.HCL",
        "scenarios.txt",
    ] {
        list(&[("main.tf", THING), (name, steps)]).exits(2).says("rename it to `scenario.hcl`");
    }
    for (name, text) in [
        ("scenario.md", steps),
        ("scenario.txt", "what we did"),
        ("terragrunt.hcl", "inputs = {}"),
        ("scenario.hcl~", steps),
    ] {
        list(&[("main.tf", THING), (name, text)]).exits(0);
    }
}

#[test]
fn a_bare_directory_runs_its_own_tests() {
    let test =
        |value| format!("run \"a\" {{\nassert {{\ncondition = output.o == {value}\nerror_message = \"no\"\n}}\n}}\n");
    let main = ("main.tf", "output \"o\" { value = 1 }");
    let example = ("examples/a/main.tf", "module \"far\" { source = \"acme/far/away\" }");
    Project::new(&[main, example, ("a.tftest.hcl", &test(1))]).run(&["--filter", "a.tftest"]).exits(0);
    let calls = "run \"a\" {\nmodule { source = \"./examples/a\" }\n}";
    Project::new(&[main, example, ("a.tftest.hcl", calls)])
        .run(&["--filter", "a.tftest"])
        .exits(2)
        .says("remote_modules");
    Project::new(&[main, ("tests/a.tftest.hcl", &test(2))]).run(&[]).exits(1).says("Test assertion failed");
    let of_tofu = Project::new(&[main, ("a.tofutest.hcl", &test(2))]);
    assert_eq!(of_tofu.run(&[]).verdicts(), ["pass", "skip"]);
    of_tofu.write("case/scenario.hcl", "command \"t\" { args = [\"test\"] }");
    of_tofu.run(&[]).exits(1).says("no test ran");
}
