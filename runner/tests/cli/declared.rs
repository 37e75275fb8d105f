//! Declarations, faults and stand-ins: what is refused, and what must fail. `scenarios/declared` has what must pass.

use std::fs;

use crate::rig::{self, Project};

const THING: &str = "resource \"corner_thing\" \"a\" { name = \"a\" }\n";

fn in_corner(body: &str) -> String {
    format!("provider \"hashicorp/corner\" {{\n{body}\n}}\n")
}

fn in_step(body: &str) -> String {
    format!("apply \"a\" {{\n{}}}\n", in_corner(body))
}

fn cloud_schema() -> String {
    fs::read_to_string(rig::bundled().join("declared/stand-in/cloud.schema.json")).unwrap()
}

/// Refused with no engine at all, so before one could start.
#[track_caller]
fn refused(files: &[(&str, &str)], parts: &[&str]) {
    let project = Project::new(files);
    let ran = project.finish(&mut project.command(&["run", "case", "-e", "./no-engine"]));
    for part in parts.iter() {
        ran.exits(2).says(part);
    }
}

#[test]
fn a_wrong_declaration_is_refused_at_its_position() {
    let attribute = |body: &str| format!("resource \"corner_box\" {{\nattribute \"a\" {{\n{body}\n}}\n}}");
    for (body, position, said) in [
        (attribute("requried = true"), "4:1", "did you mean `required`"),
        (attribute("required = true\ncomputed = true"), "3:1", "a required attribute is not"),
        (attribute("type = number\ndefault = \"x\""), "3:1", "`default` does not fit"),
        (attribute("applied = \"x\""), "3:1", "only a computed attribute"),
        (attribute("nesting = \"set\"\nattribute \"b\" { type = any }"), "3:1", "a set cannot hold"),
        (attribute("block \"b\" {}"), "4:7", "only attributes"),
        ("resource \"corner_box\" { apply = { di = \"x\" } }".into(), "2:35", "no place `di`"),
        ("resource \"corner_box\" { read = { id = unknown() } }".into(), "2:39", "must be known"),
        ("resource \"corner_thing\" {}".into(), "2:10", "is built in"),
        ("fault \"ApplyResourceChnage\" { die = true }".into(), "2:7", "`ApplyResourceChange`"),
        ("fault \"ReadResource\" { type = \"corner_thing\" }".into(), "2:1", "does nothing"),
        ("fault \"ReadResource\" {\ntype = \"corner_thnig\"\ndie = true\n}".into(), "3:8", "`corner_thing`"),
        ("fault \"ConfigureProvider\" {\nset = {}\ndie = true\n}".into(), "3:1", "unknown key `set`"),
        ("fault \"ReadResource\" { raw = \"zz\" }".into(), "2:30", "hexadecimal"),
        ("drift \"corner_thing\" { delete = true }".into(), "2:1", "before one step"),
        ("binary = \"unbuilt\"".into(), "2:10", "there is no program"),
        ("version = \"newest\"".into(), "2:11", "newest"),
    ] {
        refused(
            &[("main.tf", THING), ("scenario.hcl", &in_corner(&body))],
            &[&format!("scenario.hcl:{position}"), said],
        );
    }
}

#[test]
fn a_wrong_schema_file_or_amendment_is_refused_at_its_position() {
    let main = "terraform {\nrequired_providers {\ncloud = { source = \"example/cloud\" }\n}\n}\nresource \"cloud_server\" \"a\" {}";
    let good = cloud_schema();
    for (schema, more, said) in [
        (good.replace("[\"map\", \"string\"]", "\"map\""), "", "line 19"),
        (good[..200].to_owned(), "", "EOF while parsing"),
        (good.replace("example/cloud", "other/cloud"), "", "describes `registry.terraform.io/other/cloud`"),
        (good.clone(), "resource \"cloud_sever\" {}", "did you mean `cloud_server`"),
        (good.clone(), "resource \"cloud_server\" {\nattribute \"imgae\" { requires_replace = true }\n}", "`image`"),
    ] {
        let scenario = format!("provider \"example/cloud\" {{\nstand_in = \"s.json\"\n{more}\n}}");
        refused(&[("main.tf", main), ("s.json", &schema), ("scenario.hcl", &scenario)], &["scenario.hcl:", said]);
    }
    let mock =
        [("main.tf", "provider \"tfcoremock\" {}"), ("dynamic_resources.json", "{\n\"t\": {\"atributes\": {}}}")];
    refused(&mock, &["dynamic_resources.json", "`atributes`", "line 2"]);
}

#[test]
fn a_fault_or_drift_that_never_happens_fails_the_case() {
    let warns = "warning { summary = \"w\" }";
    let cases = [
        (
            "case",
            in_corner(&format!("fault \"ImportResourceState\" {{\n{warns}\n}}")),
            "no call of ImportResourceState",
        ),
        (
            "object",
            in_step(&format!("fault \"ReadResource\" {{\nobject = {{ name = \"b\" }}\n{warns}\n}}")),
            "no call of ReadResource",
        ),
        ("nth", in_step(&format!("fault \"ApplyResourceChange\" {{\nnth = [1, 2]\n{warns}\n}}")), "waited for call 2"),
        ("place", in_step("fault \"ReadResource\" { set = { \"value.x\" = 1 } }"), "the answer had no place"),
        ("launch", in_step("fault \"Handshake\" {\nphase = \"query\"\ndie = true\n}"), "waited for launch 1"),
        ("drift", in_step("drift \"corner_thing\" { delete = true }"), "no object of `corner_thing`"),
    ];
    let project = Project::new(&[]);
    for (name, scenario, _) in &cases {
        project.write(&format!("case/{name}/main.tf"), THING);
        project.write(&format!("case/{name}/scenario.hcl"), scenario);
    }
    let ran = project.run(&[]);
    assert_eq!(ran.exits(1).verdicts(), ["fail"; 6]);
    for (.., said) in cases.iter() {
        ran.says(said);
    }
}

#[test]
fn a_provider_that_hangs_in_a_call_or_its_handshake_is_a_timeout() {
    let project = Project::new(&[]);
    for rpc in ["PlanResourceChange", "Handshake"] {
        let fault = in_corner(&format!("launched = true\nfault \"{rpc}\" {{ hang = true }}"));
        project.write(&format!("case/{rpc}/main.tf"), THING);
        project.write(
            &format!("case/{rpc}/scenario.hcl"),
            fault + "plan \"a\" {\ntimeout = \"5s\"\nexpect {\ntimeout {}\n}\n}",
        );
    }
    assert_eq!(project.run(&["-j", "2"]).exits(0).verdicts(), ["pass"; 2]);
    assert!(project.leftovers().is_empty());
}

#[test]
fn a_stand_in_serves_a_downloaded_module_and_is_named_in_the_results() {
    let schema = format!("\u{feff}{}", cloud_schema().replace('\n', "\r\n").replace("example/", "hashicorp/"));
    let scenario = "allow = [\"remote_modules\", \"host_files\"]\nprovider \"hashicorp/cloud\" {\nstand_in = \"é s.json\"\nlaunched = true\n}";
    let project = Project::new(&[("é s.json", &schema), ("scenario.hcl", scenario)]);
    project.write("module/main.tf", "resource \"cloud_server\" \"a\" { image = \"x\" }");
    project.write("case/main.tf", format!("module \"m\" {{ source = {:?} }}", project.path("module")));
    let ran = project.run(&[]);
    assert_eq!(ran.exits(0).says("a stand-in answered").json["cases"][0]["stand_ins"][0], "hashicorp/cloud");
}

#[test]
fn tfcoremock_touches_no_file_outside_the_scenario() {
    let project = Project::new(&[]);
    project.write("outside/kept.json", "{}");
    let main = format!(
        "provider \"tfcoremock\" {{ resource_directory = {:?} }}\nresource \"tfcoremock_simple_resource\" \"a\" {{}}",
        project.path("outside")
    );
    project.write("case/directory/main.tf", main);
    project.write("case/id/main.tf", "resource \"tfcoremock_simple_resource\" \"a\" { id = \"../../../x\" }");
    assert_eq!(project.run(&[]).says("is outside the scenario's directory").verdicts(), ["fail"; 2]);
    assert_eq!(fs::read_dir(project.path("outside")).unwrap().count(), 1);
    assert!(project.leftovers().is_empty());
}

#[test]
fn an_applied_tfcoremock_directory_starts_from_its_state_unless_that_has_other_objects() {
    let state = |provider: &str| {
        let instance = serde_json::json!({ "schema_version": 0, "attributes": { "id": "a" } });
        let resource = serde_json::json!({
            "mode": "managed", "type": "tfcoremock_simple_resource", "name": "a", "instances": [instance],
            "provider": format!("provider[\"registry.terraform.io/hashicorp/{provider}\"]"),
        });
        serde_json::json!({ "version": 4, "terraform_version": "1.5.7", "serial": 1, "resources": [resource] })
            .to_string()
    };
    let project = Project::new(&[
        ("main.tf", "resource \"tfcoremock_simple_resource\" \"a\" { id = \"a\" }"),
        ("terraform.resource/a.json", r#"{"values":{"id":{"string":"a"},"string":{"string":"drifted"}}}"#),
        ("terraform.tfstate", &state("tfcoremock")),
    ]);
    project.run(&[]).exits(0);
    assert_eq!(project.read("case/terraform.tfstate"), state("tfcoremock"));
    assert!(project.read("case/terraform.resource/a.json").contains("drifted"));

    project.write("case/terraform.tfstate", state("aws"));
    project.run(&[]).exits(1).says("already exists");
}
