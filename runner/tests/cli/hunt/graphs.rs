//! The family of graphs finds catalogued bugs unprompted, and is silent where an engine does right.

use super::rig::{all_show_again, causes, hunt};
use crate::rig::{OLD_TERRAFORM, Project, Ran, TERRAFORM, bundled};

fn one_round(project: &Project, engine: &str, seed: &str, more: &[&str]) -> Ran {
    hunt(project, engine, &[&["--only", "graphs", "--rounds", "1", "--seed", seed], more].concat())
}

#[test]
fn a_catalogued_cycle_is_found_and_known_by_its_scenario() {
    let (project, known) = (Project::new(&[]), bundled().join("upstream/cycle-inherited-create-first"));
    let ran = one_round(&project, TERRAFORM, "2", &["--known", known.to_str().unwrap()]);
    let wanted = "valid-change-fails: cycle after create_before_destroy is no longer inherited";
    assert_eq!(causes(ran.exits(0), "known"), [wanted]);
}

#[test]
fn a_finding_is_shrunk_to_what_it_needs_and_has_no_written_state() {
    let project = Project::new(&[]);
    let ran = one_round(&project, TERRAFORM, "5", &[]);
    assert_eq!(causes(ran.exits(1), "findings"), ["wrong-plan: removed object destroyed, with destroy, removed"]);
    all_show_again(&project, TERRAFORM, &ran);

    let dir = "found/wrong-plan-removed-object-destroyed-with-destroy-removed";
    assert_eq!(project.read(&format!("{dir}/main.tf")), "resource \"terraform_data\" \"a\" {}\n");
    assert!(!project.read(&format!("{dir}/scenario.hcl")).contains("state"));
}

#[test]
fn an_old_terraform_shows_its_catalogued_bugs() {
    let ran = one_round(&Project::new(&[]), OLD_TERRAFORM, "9", &[]);
    let wanted = [
        // target-skips-deposed and cycle-reversed-dependency
        "apply-differs-from-plan: delete of a deposed object skipped, with target",
        "valid-change-fails: cycle after a dependency is reversed",
    ];
    assert_eq!(causes(ran.exits(1), "findings"), wanted);
}

#[test]
fn histories_that_an_engine_gets_right_give_no_finding() {
    let ran = one_round(&Project::new(&[]), TERRAFORM, "9", &[]);
    assert!(ran.exits(0).json["cases"].as_u64().unwrap() >= 24, "{}", ran.text);
}
