//! The wrong event satisfies no check.

use std::fs;
use std::process::Command;

use super::{THING, run, step};
use crate::rig::{self, Project, TERRAFORM};

const CRASHES: &str = "plan \"p\" {\nknown_bug {\ncrash {}\n}\n}";

#[test]
fn a_providers_error_is_no_crash_whatever_it_quotes() {
    for summary in ["Request cancelled", "Plugin did not respond", "no space left on device"] {
        let main = format!(
            "resource \"corner_fallible\" \"f\" {{\nreport {{\nduring = \"plan\"\nsummary = \"{summary}\"\n}}\n}}"
        );
        run(&main, CRASHES).exits(1).says("there was no crash");
        run(&main, &step("plan \"p\"", "", &format!("error {{ summary = \"{summary}\" }}"))).exits(0);
    }
}

#[test]
fn a_damaged_engine_is_no_crash() {
    let (project, engine) = (Project::new(&[("main.tf", THING), ("scenario.hcl", CRASHES)]), rig::engine(TERRAFORM));
    let entry = engine.path.parent().unwrap();
    let copy = format!("cache/{}", entry.strip_prefix(rig::engines().cache_dir()).unwrap().display());
    project.write(&format!("{copy}/origin"), &engine.origin);
    project.write_program(&format!("{copy}/terraform"), "");
    project.write(&format!("{copy}/terraform"), &fs::read(&engine.path).unwrap()[..3_000_000]);
    let run = || {
        project
            .finish(project.command(&["run", "case", "-e", TERRAFORM]).env("TFCORNER_CACHE_DIR", project.path("cache")))
    };
    run().exits(3).says("is damaged: it cannot even print its version");
    project.write(&format!("{copy}/digest"), "00\n1 1.1\n");
    run().exits(3).says("is damaged: it has changed since it was fetched");
}

#[test]
fn a_wrong_command_line_is_not_the_failure_that_a_step_expects() {
    let lines =
        [r#""state", "lst""#, r#""plan", "out""#, r#""taint""#, r#""output", "a", "b""#, r#""plan", "-var", "x""#];
    let rows: String =
        lines.iter().enumerate().map(|(n, args)| format!("row \"{n}\" {{ args = [{args}] }}\n")).collect();
    let scenario = rows + &step("command \"c\"", "args = row.args", "exit_code = anything()");
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &scenario)]);
    for release in rig::matrix() {
        assert_eq!(project.finish(&mut project.run_command(&release)).exits(3).verdicts(), ["error"; 5], "{release}");
    }
}

#[test]
fn few_descriptors_make_fewer_jobs() {
    let rows: String = (0..12).map(|n| format!("row \"{n}\" {{}}\n")).collect();
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &(rows + "plan \"p\" {}"))]);
    let inner = project.run_command(TERRAFORM);
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -n 64 && exec \"$@\" -j 12", "sh"]).arg(inner.get_program()).args(inner.get_args());
    project.finish(limited.current_dir(project.path("")).env("TMPDIR", project.path("tmp"))).exits(0);
    assert_eq!(project.leftovers(), [] as [std::path::PathBuf; 0]);
}

#[test]
fn a_destroy_refreshes_while_it_plans() {
    let destroy =
        |keys: &str, checks: &str| run(THING, &format!("apply \"a\" {{}}\n{}", step("destroy \"d\"", keys, checks)));
    destroy("", "call \"ReadResource\" { phase = \"plan\" }\ncall \"ApplyResourceChange\" { phase = \"apply\" }")
        .exits(0);
    destroy("", "call \"ReadResource\" { phase = \"apply\" }").exits(1);
    let fault = "provider \"hashicorp/corner\" {\nfault \"ConfigureProvider\" {\nphase = \"apply\"\nerror { summary = \"No\" }\n}\n}";
    destroy(fault, "error { phase = \"apply\" }").exits(0);
}

#[test]
fn the_text_of_a_failed_plan_is_that_of_the_same_failure() {
    let fault = "provider \"hashicorp/corner\" {\nfault \"PlanResourceChange\" {\nnth = [1, 2]\nerror { summary = \"No luck\" }\n}\n}\n";
    let failing = |name: &str| {
        step(
            &format!("plan \"{name}\""),
            "",
            "error { summary = \"No luck\" }\ntext { matches = containing(\"No luck\") }",
        )
    };
    run(THING, &format!("{fault}{}{}plan \"third\" {{}}", failing("first"), failing("second"))).exits(0);
}

#[test]
fn a_command_is_tried_again_from_the_start() {
    let scenario = "command \"c\" {\nargs = [\"apply\", \"-auto-approve\"]\nattempts = 2\nknown_bug { stdout = containing(\"0 added\") }\n}";
    run(THING, scenario).exits(1).says("did not show");
}

#[test]
fn an_import_that_would_change_its_object_stops_before_the_apply() {
    let main =
        "variable \"email\" {}\nresource \"corner_user\" \"a\" {\nname = \"a\"\nteam = \"t\"\nemail = var.email\n}";
    let import = |checks: &str| {
        let keys = "address = \"corner_user.a\"\nvariables = { email = \"new@example.com\" }";
        let first = "apply \"a\" { variables = { email = \"old@example.com\" } }\n";
        run(main, &(first.to_owned() + &step("import \"i\"", keys, checks)))
    };
    let ran = import(
        "call \"ApplyResourceChange\" { count = 0 }\nresource \"corner_user.a\" { applied = { email = \"old@example.com\" } }",
    );
    ran.exits(1).says("would update `corner_user.a` as it imports it");
    assert_eq!(ran.json["cases"][0]["steps"][1]["failures"].as_array().unwrap().len(), 1);
    import("resource \"corner_user.a\" {\naction = \"update\"\napplied = { email = \"new@example.com\" }\n}").exits(0);
}

#[test]
fn a_providers_version_means_what_it_means_to_terraform() {
    let Some((mirror, binary)) = rig::real_provider("null") else { return };
    let project = Project::new(&[("main.tf", "resource \"null_resource\" \"a\" {}")]);
    // The cache holds only a later patch, and the mirror nothing that is as old.
    let cached =
        format!("cache/providers/{}/registry.terraform.io/hashicorp/null/0.5.1", tfcorner_exec::engine::platform());
    fs::create_dir_all(project.path(&cached)).unwrap();
    fs::copy(binary, project.path(&cached).join("terraform-provider-null")).unwrap();
    project.write("cli.tfrc", format!("provider_installation {{\n filesystem_mirror {{ path = {mirror:?} }}\n}}"));
    for (version, code) in [("0.5", 3), ("0.5.1", 0), ("~> 0.5", 0)] {
        project.write(
            "case/scenario.hcl",
            format!("provider \"hashicorp/null\" {{ version = \"{version}\" }}\nplan \"p\" {{}}"),
        );
        let mut command = project.run_command(TERRAFORM);
        command.env("TFCORNER_CACHE_DIR", project.path("cache")).env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc"));
        project.finish(&mut command).exits(code);
    }
}
