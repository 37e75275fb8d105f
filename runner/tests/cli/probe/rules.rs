//! A declared provider that breaks each rule, and correct ones that break none.

use super::runs::{crate_of, probe, rules, scenario};
use crate::rig::{Project, Ran, TERRAFORM, engine};

const SIZE: &str = "attribute \"size\" { type = number }";

fn fault(rpc: &str, body: &str) -> String {
    format!("fault \"{rpc}\" {{\ntype = \"box_crate\"\n{body}\n}}\n")
}

#[track_caller]
fn finds(project: &Project, options: &str, rule: &str) -> Ran {
    let ran = probe(project, options);
    assert_eq!(rules(ran.exits(1), "findings"), [rule], "{}", ran.text);
    ran
}

#[test]
fn a_death_is_a_finding_whose_scenario_runs_and_counts_no_more_once_it_is_accepted() {
    let dies = fault("PlanResourceChange", "object = { size = -1 }\ndie = true");
    let idle = fault("PlanResourceChange", "object = { size = 77 }\nerror { summary = \"Too odd\" }");
    let project = crate_of(SIZE, &(dies + &idle), "size = 2");
    let ran = finds(&project, "--family negative", "crash");
    ran.says("box_crate.a.size is -1").says("must not panic").says("Usually a number with no validator");
    assert_eq!((&ran.json["format_version"], &ran.json["cases"]), (&1.into(), &2.into()));

    std::fs::rename(project.path(scenario(&ran)), project.path("case/accepted")).unwrap();
    let mut run = project.command(&["run", "case/accepted", "--json", "results.json", "-e"]);
    assert_eq!(project.finish(run.arg(engine(TERRAFORM).path)).exits(0).verdicts(), ["known_bug"]);
    assert_eq!(rules(probe(&project, "--family negative").exits(0), "known"), ["crash"]);
}

#[test]
fn a_result_that_is_not_the_plan_is_inconsistent() {
    let spoils = fault("ApplyResourceChange", "action = \"update\"\nset = { size = 9 }");
    let ran = finds(&crate_of(SIZE, &spoils, "size = 2"), "--apply --family update", "inconsistent");
    assert_eq!(ran.json["findings"][0]["symptom"], "Provider produced inconsistent result after apply");
    ran.says("also when box_crate.a.size is removed in an update");
}

#[test]
fn a_conversion_error_is_a_finding_and_another_error_is_a_refusal() {
    let error = |size, summary| {
        fault("PlanResourceChange", &format!("object = {{ size = {size} }}\nerror {{ summary = \"{summary}\" }}"))
    };
    let project = crate_of(SIZE, &(error(0, "Value Conversion Error") + &error(-1, "Too small")), "size = 2");
    finds(&project, "--family zero,negative", "value_conversion").says("1 passed, 1 refused, 1 broke a rule");
}

#[test]
fn an_import_that_plans_a_change_and_generated_configuration_that_is_refused_are_findings() {
    let misreads = fault("ReadResource", "phase = \"plan\"\nset = { size = 5 }");
    let refuses = fault("ValidateResourceConfig", "object = { size = 5 }\nerror { summary = \"Five\" }");
    let ran = probe(&crate_of(SIZE, &(refuses + &misreads), ""), "--apply --family import");
    assert_eq!(rules(ran.exits(1), "findings"), ["generated_refused", "import_changes"], "{}", ran.text);
    ran.says("size is imported as 5, and planned as null");
}

#[test]
fn an_error_for_an_object_that_is_gone_is_a_finding() {
    let fails = fault("ReadResource", "gone = true\nerror { summary = \"404\" }");
    finds(&crate_of("", &fails, ""), "--apply --family deletion", "deleted_not_read");
}

#[test]
fn a_write_only_value_in_private_state_is_a_finding() {
    let leaks = fault(
        "ApplyResourceChange",
        "object = { word = \"Probe0WriteOnly0Value\" }\nprivate = \"Probe0WriteOnly0Value\"",
    );
    let project = crate_of("attribute \"word\" { write_only = true }", &leaks, "");
    finds(&project, "--apply --family write-only", "write_only_stored");
}

#[test]
fn a_plan_that_does_not_settle_and_a_hang_are_only_suspects() {
    let drifts = fault("ReadResource", "object = { size = 0 }\nset = { size = 1 }");
    let ran = probe(&crate_of(SIZE, &drifts, "size = 2"), "--apply --family zero");
    assert_eq!(rules(ran.exits(0), "suspects"), ["not_settled"]);
    let hangs = fault("PlanResourceChange", "object = { size = 9223372036854775807 }\nhang = true");
    assert_eq!(rules(probe(&crate_of(SIZE, &hangs, "size = 2"), "--family huge").exits(0), "suspects"), ["timeout"]);
}

#[test]
fn an_inconsistency_that_any_provider_would_get_is_laid_to_the_engine() {
    let project = crate_of("attribute \"items\" { type = list(any) }", "", "items = [\"a\"]");
    assert_eq!(rules(probe(&project, "--family unknown").exits(0), "suspects"), ["engine_fault"]);
}

#[test]
fn one_variant_of_a_batch_that_fails_is_found_and_fails_no_other() {
    let main = "resource \"corner_legacy\" \"a\" { name = \"a\" }\n";
    let ran = finds(&Project::new(&[("main.tf", main)]), "--apply --family ordinary", "inconsistent");
    ran.says("corner_legacy.a.strict has another ordinary value").says("1 broke a rule");
}

#[test]
fn a_correct_provider_with_blocks_sets_and_dynamic_values_comes_out_clean() {
    let schema = "attribute \"any\" { type = any }\nblock \"rule\" {\nnesting = \"set\"\n\
                  attribute \"names\" { type = set(string) }\n}";
    let project = crate_of(schema, "", "any = { a = [1] }\nrule { names = [\"a\"] }");
    let ran = probe(&project, "--apply -v --family unknown,blocks,type,null-element");
    ran.exits(0).says("0 findings, 0 known, 0 suspects").says("0 refused, 0 broke a rule; 0 more");
    for case in ["rule has two blocks that turn out equal", "rule.names is a refined unknown", "any is a set"] {
        ran.says(&format!("passed    box_crate.a.{case}"));
    }
}
