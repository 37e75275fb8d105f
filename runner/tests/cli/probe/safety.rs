//! What a probe must not do unasked.

use super::runs::{crate_of, probe, scenario};
use crate::rig::Project;

const DIES_IN_APPLY: &str = "fault \"ApplyResourceChange\" { die = true }";

#[test]
fn nothing_is_applied_without_apply_nor_for_a_list() {
    let project = crate_of("attribute \"name\" {}", DIES_IN_APPLY, "name = \"a\"");
    let ran = probe(&project, "--budget 3");
    ran.exits(0).says("3 cases on").says("nothing was applied").says("the budget left out");
    assert_eq!(ran.json["cases"], 3);
    probe(&project, "--apply --list").exits(0).says("box_crate.a.name is changed in an update");
    assert!(!project.path("found").exists());
}

#[test]
fn a_path_a_command_and_a_host_get_no_value_but_the_users_own() {
    let names = ["file", "command", "endpoint", "what", "label"];
    let schema = names.map(|name| format!("attribute \"{name}\" {{}}\n")).concat();
    let project = crate_of(&schema, "", "file = \"a\"\nwhat = \"db.example.com\"\nlabel = \"a\"");
    let listed = probe(&project, "--apply --list");
    listed.exits(0).says("a.label is empty").never_says("a.command").never_says("a.endpoint");
    for name in ["a.file ", "a.what "] {
        let cases: Vec<_> = listed.text.lines().filter_map(|line| Some(line.split_once(name)?.1)).collect();
        assert_eq!(
            cases,
            ["becomes unknown in an update, and turns out the same", "is unknown", "is a refined unknown"]
        );
    }
    probe(&project, "--list --vary file").exits(0).says("a.file is empty");
    probe(&project, "--list --vary flie").exits(2).says("did you mean `file`");
}

#[test]
fn a_finding_has_no_import_block_no_unrelated_file_and_no_secret_in_its_report() {
    let fails = "fault \"PlanResourceChange\" {\nobject = { size = -1 }\n\
                 error { summary = \"Provider produced nonsense for hunter2222\" }\n}";
    let project = crate_of("attribute \"size\" { type = number }\nattribute \"word\" {}", fails, "word = var.word");
    let more = "variable \"word\" {\nsensitive = true\ndefault = \"hunter2222\"\n}\n\
                import {\nto = box_crate.a\nid = \"theirs\"\n}\nresource \"corner_thing\" \"other\" {}\n";
    project.write("case/more.tf", more);
    project.write("case/.env", "TOKEN=abc");
    let ran = probe(&project, "--family negative");
    ran.exits(1).never_says("hunter2222");
    let main = project.read(&format!("{}/main.tf", scenario(&ran)));
    assert!(main.contains("size = -1") && !main.contains("import") && !main.contains("other"), "{main}");
    assert!(!project.path(scenario(&ran)).join(".env").exists());
}

#[test]
fn a_configuration_that_does_not_work_is_no_success() {
    let broken = Project::new(&[("main.tf", "resource \"corner_user\" \"a\" {}\n")]);
    probe(&broken, "").exits(2).says("`corner_user.a` must work").says("Missing required argument");
    probe(&Project::new(&[("main.tf", "output \"a\" { value = 1 }\n")]), "").exits(4).says("nothing to probe");
}
