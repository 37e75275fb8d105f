//! A comment and an export hold only what the case needs.

use tfcorner_hcl::config::needed_files;

use super::written::scenario;
use crate::rig::{Project, TERRAFORM, engine};

/// Exactly the files whose text is `no` are left out.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    let mut unread = Vec::from_iter(files.iter().filter(|(_, text)| *text == "no").map(|(path, _)| *path));
    unread.sort_unstable();
    assert_eq!(needed_files(&scenario(files)).left_out, unread);
}

#[test]
fn only_what_is_loaded_called_or_read_is_needed() {
    let config = r#"# See .env and notes.txt.
        module "m" { source = "./m" }
        locals {
          about = "notes.txt"
          a     = [for n in [1, 2] : file("parts/${n}.txt")]
          b     = fileset(path.module, "set/**/*.json")
          c     = fileexists("flag") ? 1 : 0
        }"#;
    let module = r#"{"locals": {"a": "${templatefile(\"${path.module}/t.tftpl\", {})}"}}"#;
    check(&[
        ("main.tf", config),
        ("scenario.hcl", "command \"c\" { args = [\"plan\", \"-var-file=envs/dev.tfvars\"] }"),
        ("m/main.tf.json", module),
        ("m/t.tftpl", "${file(\"inner.txt\")}"),
        ("m/terraform.tfvars", "no"),
        ("inner.txt", ""),
        ("flag", ""),
        ("parts/1.txt", ""),
        ("parts/.hidden.txt", "no"),
        ("set/a.json", ""),
        ("set/deep/b.json", ""),
        ("set/c.pem", "no"),
        ("terraform.tfvars", ""),
        ("a.auto.tfvars", ""),
        ("envs/dev.tfvars", ""),
        ("envs/prod.tfvars", "no"),
        ("unused/main.tf", "no"),
        ("notes.txt", "no"),
        ("old.tfstate", "no"),
        (".env", "no"),
    ]);
}

#[test]
fn a_path_that_only_a_run_knows_takes_the_files_that_are_named() {
    let config = "variable \"f\" { default = \"a.txt\" }\nlocals { a = file(\"${path.module}/${var.f}\") }";
    check(&[
        ("main.tf", config),
        ("terraform.tfvars", "f = \"b.txt\""),
        ("a.txt", ""),
        ("b.txt", ""),
        ("id_rsa", "no"),
    ]);
    let config = "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" { command = \"sh ${path.module}/run.sh\" }\n}";
    check(&[("main.tf", config), ("run.sh", ""), ("other.sh", "no")]);
}

#[test]
fn a_comment_and_an_export_say_what_they_left_out() {
    let project = Project::new(&[
        ("main.tf", "variable \"v\" { sensitive = true }\noutput \"o\" { value = file(\"read.txt\") }"),
        (
            "backend.tf.json",
            "{\"terraform\": {\"backend\": {\"pg\": {\n\"address\": \"hunter2\"}}, \"required_version\": \">= 1\"}}",
        ),
        ("scenario.hcl", "command \"c\" { args = [\"plan\", \"-var\", \"v=q7\"] }"),
        ("read.txt", "Read."),
        ("prod.tfvars", "w = \"hunter2\""),
        (".env", "A=hunter2"),
    ]);
    let mut compare = project.command(&["compare", "case", "--repeat", "1", "--markdown", "comment.md", "-e"]);
    project.finish(compare.arg(engine(TERRAFORM).path)).exits(0).says("succeeds");
    let comment = project.read("comment.md");
    assert!(!comment.contains("hunter2") && !comment.contains("q7"), "{comment}");
    let exported = project.finish(&mut project.command(&["export", "case", "--out", "plain"]));
    for said in ["the backend in backend.tf.json", "(.env, prod.tfvars)"] {
        assert!(comment.contains(said), "{comment}");
        exported.exits(0).says(said);
    }
    let files = walkdir::WalkDir::new(project.path("plain")).min_depth(1).sort_by_file_name().into_iter();
    let names = Vec::from_iter(files.map(|file| file.unwrap().file_name().to_str().unwrap().to_owned()));
    assert_eq!(names, ["backend.tf.json", "main.tf", "read.txt", "reproduce.sh"]);
    assert!(!project.read("plain/backend.tf.json").contains("hunter2"));
}
