//! A run reaches nothing of the user's: not their state, their credentials, or their scenario directory.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::rig::{Project, TERRAFORM, TOFU};

const THING: &str = "resource \"corner_thing\" \"a\" {}\n";
const PROVISIONED: &str =
    "resource \"corner_thing\" \"a\" {\n provisioner \"local-exec\" { command = \"echo yes > ran\" }\n}";
const CREATES: &str =
    "apply \"a\" {\n expect {\n changes {\n create = 1\n total = 1\n }\n resource \"corner_thing.a\" {}\n }\n}";
const STATE: &str = r#"{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "x", "outputs": {}, "resources": [
  {"mode": "managed", "type": "corner_thing", "name": "mine", "provider": "provider[\"registry.terraform.io/hashicorp/corner\"]",
   "instances": [{"schema_version": 0, "attributes": {"id": "1", "name": null, "value": null}}]}]}"#;

/// Every entry but our own results, with its bytes.
fn contents(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = WalkDir::new(project.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| !path.ends_with("results.json")).map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn a_backend_in_any_kind_of_file_is_replaced_by_local_state() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let local = "terraform {\n backend \"local\" { path = \"STATE\" }\n}".to_owned();
    for (release, name, text) in [
        (TERRAFORM, "backend.tf", local.clone()),
        (TERRAFORM, "zzz_override.tf", local.clone()),
        (TOFU, "backend.tofu", local),
        (
            TERRAFORM,
            "backend.tf.json",
            r#"{"terraform": [{"backend": {"local": {"path": "STATE"}}}], "terraform": {}}"#.to_owned(),
        ),
        (TERRAFORM, "backend.tf", format!("terraform {{\n backend \"http\" {{ address = \"http://{address}\" }}\n}}")),
        (TERRAFORM, "cloud.tf", format!("terraform {{\n cloud {{ hostname = \"{address}\" }}\n}}")),
    ] {
        let scenario = format!("command \"init\" {{ args = [\"init\"] }}\n{CREATES}");
        let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]);
        project.write("real.tfstate", STATE);
        project.write(&format!("case/{name}"), text.replace("STATE", project.path("real.tfstate").to_str().unwrap()));
        let before = contents(&project);
        project.finish(&mut project.run_command(release)).exits(0);
        assert_eq!(contents(&project), before, "{name}");
    }
    assert!(listener.accept().is_err(), "an engine called the backend");
}

#[test]
fn working_data_and_linked_state_are_left_alone() {
    for link in [symlink::<PathBuf, PathBuf>, fs::hard_link::<PathBuf, PathBuf>] {
        let project =
            Project::new(&[("main.tf", THING), ("scenario.hcl", CREATES), (".terraform/environment", "prod")]);
        project.write("real.tfstate", STATE);
        let backend = serde_json::json!({"version": 3, "backend": {"type": "local", "config": {"path": project.path("real.tfstate")}}});
        project.write("case/.terraform/terraform.tfstate", backend.to_string());
        project.write(
            "case/.terraform.lock.hcl",
            "provider \"registry.terraform.io/hashicorp/aws\" { version = \"1.0.0\" }",
        );
        project.write("case/terraform.tfstate.d/prod/terraform.tfstate", STATE);
        link(project.path("real.tfstate"), project.path("case/terraform.tfstate")).unwrap();
        let before = contents(&project);
        project.run(&[]).exits(0);
        assert_eq!(contents(&project), before);
    }
}

#[test]
fn a_link_or_path_that_leads_outside_is_refused() {
    for (link, target) in [("case/more.tf", "outside/main.tf"), ("case/module", "outside")] {
        let project = Project::new(&[("main.tf", THING)]);
        project.write("outside/main.tf", "");
        symlink(project.path(target), project.path(link)).unwrap();
        project.run(&[]).exits(2).says("leads out of the scenario");
    }
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", "state = \"../real.tfstate\"")]);
    project.write("real.tfstate", STATE);
    project.run(&[]).exits(2).says("outside the scenario's directory");
}

#[test]
fn the_users_variables_and_home_do_not_reach_the_engine() {
    let config = format!("{THING}variable \"v\" {{ default = \"default\" }}\noutput \"v\" {{ value = var.v }}");
    let checks =
        "output \"v\" { applied = \"default\" }\nfile \"seen\" { content = not(containing(\"hunter2\")) }\nchanges {";
    let project = Project::new(&[("main.tf", &config), ("scenario.hcl", &CREATES.replace("changes {", checks))]);
    project.write("home/.terraformrc", "hunter2");
    project.write("home/.terraform.d/credentials.tfrc.json", "hunter2");
    let engine =
        project.wrapped_engine("(env; cat \"$HOME/.terraformrc\" \"$HOME\"/.terraform.d/*) > seen 2> /dev/null");
    let before = contents(&project);
    let mut command = project.command(&["run", "case", "-e", &engine]);
    command.env("HOME", project.path("home")).env("TFCORNER_CACHE_DIR", project.path("tmp/cache")).envs([
        ("TF_CLI_ARGS_plan", "-destroy"),
        ("TF_VAR_v", "inherited"),
        ("TF_WORKSPACE", "prod"),
        ("TF_REATTACH_PROVIDERS", "{"),
        ("TF_TOKEN_example_com", "hunter2"),
        ("AWS_SECRET_ACCESS_KEY", "hunter2"),
        ("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:1"),
    ]);
    project.finish(&mut command).exits(0);
    fs::remove_dir_all(project.path("tmp/cache")).unwrap();
    assert_eq!(contents(&project), before);
}

#[test]
fn a_provisioner_runs_only_when_it_is_allowed() {
    let scenario = "apply \"a\" {\n expect {\n file \"ran\" { content = \"yes\\n\" }\n }\n}";
    let project = Project::new(&[("main.tf", PROVISIONED), ("scenario.hcl", scenario)]);
    project.run(&[]).exits(2).says("case/main.tf:2:2");
    project.run(&["--allow", "provisioners"]).exits(0);
}

#[test]
fn a_module_from_elsewhere_needs_its_own_permissions() {
    let project = Project::new(&[]);
    project.write("case/main.tf", format!("module \"m\" {{ source = {:?} }}", project.path("far")));
    project.write("far/main.tf", THING);
    project.run(&["--allow", "remote_modules"]).exits(2).says("--allow host_files");
    project.run(&["--allow", "remote_modules,host_files"]).exits(0);
    project.write("far/main.tf", PROVISIONED);
    project.run(&["--allow", "remote_modules,host_files"]).exits(2).says("--allow provisioners");
}

#[test]
fn only_the_user_can_enter_the_directory_of_the_sockets() {
    let scenario = "plan \"p\" {\n expect {\n file \"mode\" { content = matching(\"^drwx------\") }\n }\n}";
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", scenario)]);
    let engine = project.wrapped_engine(
        r#"socket=${TF_REATTACH_PROVIDERS#*'"String":"'}; ls -ld "$(dirname "${socket%%'"'*}")" > mode"#,
    );
    project.finish(&mut project.command(&["run", "case", "-e", &engine])).exits(0);
}
