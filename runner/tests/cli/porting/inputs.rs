//! What a step takes from earlier ones, and the files that it gives.

use crate::rig::{Project, TERRAFORM, engine};

const MAIN: &str = "variable \"v\" { default = null }\nresource \"corner_thing\" \"a\" { name = \"first\" }";

const ANY_ID: &str = "provider \"hashicorp/corner\" {\nresource \"corner_crate\" {}\n}";

fn project(steps: &str) -> Project {
    Project::new(&[("main.tf", MAIN), ("scenario.hcl", steps)])
}

#[test]
fn a_value_that_no_step_can_give_is_refused() {
    for (keys, words) in [
        (r#"variables = { v = from("b", "corner_thing.a") }"#, "there is no earlier step `b`"),
        (r#"variables = { v = from("a", "stdout") }"#, "a `plan` step has no `stdout`"),
        (r#"variables = { v = from("a") }"#, "wrong number of arguments"),
        (r#"variables = { w = from("a", "corner_thing.a") }"#, "no variable `w`"),
        (r#"target = [from("a", "corner_thing.a")]"#, "`from` cannot be used here"),
        (r#"files = { "../x" = "" }"#, "not a file inside the scenario"),
        (r#"files = { "main.tf/x" = "" }"#, "lies below a file"),
    ] {
        let project = project(&format!("plan \"a\" {{}}\nplan \"b\" {{ {keys} }}"));
        project.finish(&mut project.command(&["list", "case"])).exits(2).says(words);
    }
}

#[test]
fn a_value_that_is_not_there_is_an_error_and_never_a_null() {
    for (path, words) in [("nmae", "has nothing at `nmae`"), ("id", "not known yet")] {
        let steps = format!(
            "plan \"a\" {{}}\nplan \"b\" {{ variables = {{ v = from(\"a\", \"corner_thing.a\", \"{path}\") }} }}"
        );
        assert_eq!(project(&steps).run(&[]).exits(2).says(words).verdicts(), ["error"]);
    }
}

#[test]
fn an_import_by_a_built_id_is_verified() {
    let steps = r#"apply "a" { settles = false }
                   import "i" {
                     address = "corner_thing.a"
                     method  = "command"
                     id      = "${from("a", "corner_thing.a", "name")}/other"
                     settles = false
                   }"#;
    project(steps).run(&["--trace"]).exits(1).says("first/other");
}

#[test]
fn an_import_that_does_not_persist_is_checked_and_then_undone() {
    let steps = r#"apply "a" { settles = false }
                   import "i" {
                     address = "corner_crate.a"
                     method  = "command"
                     id      = "another"
                     verify  = false
                     persist = false
                     expect {
                       resource "corner_crate.a" { applied = { id = "another" } }
                     }
                   }
                   plan "p" {
                     expect {
                       resource "corner_crate.a" { prior = { id = same_as("a") } }
                     }
                   }"#;
    let project = project(&format!("{ANY_ID}\n{steps}"));
    project.write("case/main.tf", "resource \"corner_crate\" \"a\" {}");
    project.run(&[]).exits(0);
    project.write("case/scenario.hcl", project.read("case/scenario.hcl").replace("persist = false", "settles = false"));
    project.run(&[]).exits(1).says("plan \"p\": FAIL");
}

#[test]
fn files_that_a_step_gives_are_guarded_like_any_other() {
    let given = |text: &str| project(&format!("validate \"a\" {{ files = {{ \"more.tf\" = {text:?} }} }}"));
    let provisioner = "resource \"terraform_data\" \"a\" {\nprovisioner \"local-exec\" { command = \"true\" }\n}";
    given(provisioner).run(&[]).exits(2).says("--allow provisioners").says("step-1.files/more.tf:2");
    let project = given("terraform {\nbackend \"http\" {}\n}");
    project.write("case/scenario.hcl", project.read("case/scenario.hcl") + "\nplan \"b\" {}");
    project.run(&[]).exits(0);
}

#[test]
fn a_secret_in_a_given_file_stays_out_of_a_comment() {
    let project = project(
        r#"plan "a" {
             files = { "more.tf" = "variable \"pin\" {\n sensitive = true\n default = \"q7\"\n}" }
           }"#,
    );
    let mut compare = project.command(&["compare", "case", "--repeat=1", "--markdown", "comment.md", "-e"]);
    project.finish(compare.arg(engine(TERRAFORM).path)).exits(0);
    let comment = project.read("comment.md");
    assert!(comment.contains("variable \"pin\"") && !comment.contains("q7"), "{comment}");
}
