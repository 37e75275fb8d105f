//! The `script` step: what it is given, what it may do, and how it fails.

use tfcorner_exec::process::can_confine;

use crate::rig::{Project, TERRAFORM, engine};

const MAIN: &str = "output \"name\" { value = \"a b\" }";

fn project(steps: &str) -> Project {
    Project::new(&[("main.tf", MAIN), ("scenario.hcl", &format!("allow = [\"scripts\"]\n{steps}"))])
}

fn script(text: &str, checks: &str) -> Project {
    project(&format!("script \"s\" {{\nrun = {text:?}\nexpect {{\n{checks}\n}}\n}}"))
}

#[test]
fn a_script_needs_permission() {
    let project = Project::new(&[("main.tf", MAIN), ("scenario.hcl", "script \"s\" { run = \"true\" }")]);
    project.run(&[]).exits(2).says("--allow scripts");
    project.run(&["--allow", "provisioners"]).exits(2);
    project.run(&["--allow", "scripts"]).exits(0);
}

#[test]
fn a_script_fails_at_its_first_failing_command_and_shows_what_it_printed() {
    script("echo looking; false; true", "").run(&[]).exits(1).says("wrong `exit_code`").says("stdout: looking");
    script("echo 'a  b'; exit 3", "exit_code = 3\nstdout = \"a  b\"").run(&[]).exits(0);
    script("echo 'a  b'", "stdout = \"a b\"").run(&[]).exits(1);
    project("script \"s\" {\nrun = \"sleep 60\"\ntimeout = \"100ms\"\n}").run(&[]).exits(1).says("timed out");
}

#[test]
fn a_command_that_could_not_run_satisfies_no_check() {
    for (text, checks) in
        [("! no-such-program", ""), ("echo $UNSET", "exit_code = not(0)"), ("if", "exit_code = not(0)")]
    {
        assert_eq!(script(text, checks).run(&[]).says("could not run").verdicts(), ["error"], "{text}");
    }
    script("true", "error { summary = anything() }").run(&[]).exits(2).says("launches no engine");
    project("script \"s\" {}").run(&[]).exits(2).says("either `run`");
}

#[test]
fn a_script_is_confined_as_a_provisioner_is() {
    if !can_confine() {
        return;
    }
    let project = project("script \"s\" { args = [\"./look.sh\"] }");
    project.write("outside", "mine");
    project.write_program("case/look.sh", &format!("#!/bin/sh\n! cat {:?}", project.path("outside")));
    project.run(&[]).exits(2).says("host_files").never_says("mine");
    project.write_program("case/look.sh", &format!("#!/bin/sh\necho changed > {:?}", project.path("outside")));
    project.run(&["--allow", "host_files"]).exits(2).says("denied writing");
    assert_eq!(project.read("outside"), "mine");
}

#[test]
fn what_a_script_prints_of_secrets_is_masked_and_it_gets_only_the_variables_that_it_names() {
    let project = project(
        r#"apply "a" { settles = false }
           script "s" {
             pass_env = ["NAMED"]
             run      = "cat $TFCORNER_OUTPUTS; echo $TFCORNER_OUTPUT_key $NAMED $${OTHER:-unset} >&2; false"
           }"#,
    );
    project.write("case/main.tf", "output \"key\" {\nvalue = upper(\"hunter2-zz\")\nsensitive = true\n}");
    let ran = project.finish(project.run_command(TERRAFORM).envs([("NAMED", "n4med-v4lue"), ("OTHER", "x")]));
    ran.exits(1).says("(sensitive) (sensitive) unset").never_says("HUNTER2").never_says("n4med");
}

#[test]
fn an_export_has_scripts_and_given_files_or_says_why_it_cannot() {
    let project = project(
        r#"script "make" { args = ["./make.sh", "it's"] }
           apply "a" {
             wait  = "1ms"
             files = { "main.tf" = null, "new.tf" = "output \"made\" { value = file(\"made\") }" }
           }"#,
    );
    project.write_program("case/make.sh", "#!/bin/sh\nprintf %s \"$1\" > made");
    project.finish(&mut project.command(&["export", "case", "--out", "plain"])).exits(0).says("not confined");
    let mut reproduce = std::process::Command::new(project.path("plain/reproduce.sh"));
    let ran = project.finish(reproduce.arg(engine(TERRAFORM).path).env("TF_CLI_ARGS", "-no-color"));
    ran.exits(0).says("= \"it's\"").never_says("a b");
    project.write_program("case/make.sh", "#!/bin/sh\ncat $TFCORNER_STATE");
    project.finish(&mut project.command(&["export", "case", "--out", "other"])).exits(2).says("reads the state");
}
