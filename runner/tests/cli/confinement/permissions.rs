//! What a user sees of confinement: its refusals, what each permission lets work, and engines that cannot be confined.

use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

use crate::rig::{Project, TERRAFORM};

const SECRET: &str = "made-up-7431";
const ANY_ERROR: &str = "plan \"p\" {\n expect {\n error { summary = anything() }\n }\n}";

/// Reads a path that the parser cannot see.
fn reading(path: &std::path::Path) -> String {
    format!("locals {{ path = {path:?} }}\noutput \"o\" {{\n value = tonumber(file(local.path))\n}}\n")
}

#[test]
fn a_denial_satisfies_no_check_but_a_missing_file_does() {
    let project = Project::new(&[]);
    project.write("key", SECRET);
    project.write("case/main.tf", reading(&project.path("key")));
    let command = |args: &str| format!("command \"c\" {{\n args = [{args}]\n expect {{ exit_code = 1 }}\n}}");
    for scenario in [ANY_ERROR.to_owned(), command("\"plan\""), command("\"plan\", \"-json\"")] {
        project.write("case/scenario.hcl", scenario);
        let ran = project.run(&[]);
        ran.exits(2).says("main.tf:3: refused").says("--allow host_files").never_says(SECRET);
        assert_eq!(ran.verdicts(), ["error"]);
    }
    project.write("case/main.tf", reading("missing".as_ref()));
    project.write("case/scenario.hcl", ANY_ERROR);
    project.run(&[]).exits(0);
}

#[test]
fn a_stack_is_confined_too() {
    let stack = "component \"c\" { source = \"./m\" }";
    let project = Project::new(&[("main.tfcomponent.hcl", stack), ("scenario.hcl", ANY_ERROR)]);
    project.write("key", SECRET);
    project.write("case/m/main.tf", reading(&project.path("key")));
    project.run(&[]).exits(2).says("--allow host_files").never_says(SECRET);
}

#[test]
fn an_error_that_only_reads_like_a_denial_can_be_expected() {
    let project = Project::new(&[]);
    project.write("key", SECRET);
    let words = format!("open {}: permission denied", project.path("key").display());
    let variable = format!(
        "variable \"v\" {{\n default = 1\n validation {{\n condition = var.v == 2\n error_message = {words:?}\n }}\n}}"
    );
    project.write("case/main.tf", variable);
    project.write("case/scenario.hcl", ANY_ERROR);
    project.run(&[]).exits(0);
    project.write("case/main.tf", "resource \"corner_thing\" \"a\" {}");
    let fault = format!(
        "provider \"hashicorp/corner\" {{\n fault \"PlanResourceChange\" {{\n error {{ summary = {words:?} }}\n }}\n}}"
    );
    project.write("case/scenario.hcl", format!("{fault}\n{ANY_ERROR}"));
    project.run(&[]).exits(0);
}

#[test]
fn a_path_that_is_plainly_outside_is_refused_where_no_denial_would_show() {
    let project = Project::new(&[]);
    for call in ["fileexists(PATH)", "can(file(PATH))", "fileset(PATH, \"*\")"] {
        let call = call.replace("PATH", &format!("{:?}", project.path("tmp")));
        project.write("case/main.tf", format!("output \"o\" {{ value = {call} }}"));
        project.run(&[]).exits(2).says("case/main.tf:1:").says("--allow host_files");
    }
}

#[test]
fn behind_a_script_only_a_path_that_is_certainly_inside_needs_no_permission() {
    let project = Project::new(&[("main.tf", "output \"o\" { value = file(\"${path.module}/x\") }"), ("x", "1")]);
    let engine = project.wrapped_engine(":");
    let run = |more: &[&str]| project.finish(project.command(&["run", "case", "-e", &engine]).args(more));
    run(&[]).exits(0);
    project.write("case/main.tf", reading("x".as_ref()));
    run(&[]).exits(2).says("cannot be confined").says("case/main.tf:3:").says("--allow host_files");
    run(&["--allow", "host_files"]).exits(0);
    project.run(&[]).exits(0);
}

#[test]
fn a_module_comes_through_git_with_its_permissions() {
    let project = Project::new(&[]);
    project.write("repository/main.tf", "resource \"corner_thing\" \"a\" {}");
    let script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    Command::new("sh").args(["-c", script]).current_dir(project.path("repository")).assert().success();
    let source = format!("git::file://{}", project.path("repository").display());
    project.write("case/main.tf", format!("module \"m\" {{ source = {source:?} }}"));
    project.run(&["--allow", "remote_modules"]).exits(2).says("--allow host_files");
    project.run(&["--allow", "remote_modules,host_files"]).exits(0);
}

#[test]
fn the_runner_follows_no_link_that_a_provisioner_has_made() {
    let steps = "allow = [\"provisioners\"]\napply \"a\" {\n expect {\n file \"link\" { content = \"\" }\n }\n}";
    let project = Project::new(&[("scenario.hcl", steps)]);
    project.write("key", SECRET);
    let command = format!("ln -s {:?} link", project.path("key"));
    project.write(
        "case/main.tf",
        format!("resource \"corner_thing\" \"a\" {{\n provisioner \"local-exec\" {{ command = {command:?} }}\n}}"),
    );
    project.run(&[]).exits(3).says("inside the case").never_says(SECRET);
}

/// An engine asks each second whether the process that hosts its providers still lives.
#[test]
fn a_long_call_to_a_hosted_provider_is_not_cut_off() {
    let project = Project::new(&[("main.tf", "resource \"corner_slow\" \"a\" { milliseconds = 1500 }")]);
    project.finish(&mut project.run_command(TERRAFORM)).exits(0);
    project.run(&["--allow", "provisioners"]).exits(0);
}

#[test]
fn a_launched_provider_starts_from_a_temporary_directory_with_spaces() {
    let scenario = "provider \"hashicorp/corner\" { launched = true }\nplan \"p\" {}";
    let project = Project::new(&[("main.tf", "resource \"corner_thing\" \"a\" {}"), ("scenario.hcl", scenario)]);
    project.write("é tmp/other", "");
    project.finish(project.run_command(TERRAFORM).env("TMPDIR", project.path("é tmp"))).exits(0);
}
