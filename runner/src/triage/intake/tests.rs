//! Reports in the shapes that people write them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const CALL: &str = "module \"shed\" {\n  source = \"./modules/shed\"\n  doors  = 2\n}\n";
const MODULE: &str = "variable \"doors\" {}\n";
const OUTPUT: &str = "output \"a\" {\n  value = 1\n}\n";

fn take(report: &str) -> Intake {
    Intake::of(report, "bug").unwrap()
}

fn files(intake: &Intake) -> Vec<(&str, String)> {
    let files = intake.files.0.iter().filter(|(path, _)| *path != FILE_NAME);
    files.map(|(path, file)| (path.as_str(), file.text().unwrap().into_owned())).collect()
}

fn scenario(intake: &Intake) -> String {
    intake.files.0[FILE_NAME].text().unwrap().into_owned()
}

#[test]
fn a_module_is_found_however_its_file_is_named() {
    let reports = [
        format!("```hcl\n# main.tf\n{CALL}\n# modules/shed/main.tf\n{MODULE}```\n"),
        format!("```\n// File: main.tf\n{CALL}\n### ./modules/shed/main.tf ###\n{MODULE}```\n"),
        format!("#### `main.tf`\n```tf\n{CALL}```\n**modules\\shed\\main.tf**:\n```terraform\n{MODULE}```\n"),
        format!("```\nme@box:~/bug$ cat main.tf\n{CALL}me@box:~/bug$ cat shed/main.tf\n{MODULE}$ ls\nmain.tf\n```\n"),
        format!("```sh\ncat > main.tf <<'END'\n{CALL}END\ncat <<END >modules/shed/main.tf\n{MODULE}END\n```\n"),
        format!("```hcl title=\"modules/shed/main.tf\"\n{MODULE}```\n~~~\n{CALL}~~~\n"),
        format!("I have\n```hcl\n{CALL}```\nand this too:\n```hcl\n{MODULE}```\n"),
        format!("### root module - main.tf\n{CALL}\n### child module - main.tf\n{MODULE}"),
        format!("<details><summary>modules/shed/main.tf</summary>\n```\n{MODULE}```\n</details>\n\n```\n{CALL}```"),
        format!("```\n==> repro/main.tf <==\n{CALL}\n==> repro/modules/shed/main.tf <==\n{MODULE}```\n"),
    ];
    for report in reports {
        for report in [format!("\u{feff}{}", report.replace('\n', "\r\n")), report.replace('\n', "\r"), report] {
            let expected = [("main.tf", CALL.to_owned()), ("modules/shed/main.tf", MODULE.to_owned())];
            assert_eq!(files(&take(&report)), expected, "{report}");
        }
    }
}

#[test]
fn a_template_gives_its_release_error_and_values_and_loses_the_rest() {
    let intake = take(&format!(
        "# Doors \"${{stick}}\"\n<!--\n```hcl\noutput \"sample\" {{ value = 0 }}\n```\n-->\n### OpenTofu Version\n```shell\n1.9.1\n```\n\
         ### OpenTofu Configuration Files\n```hcl\n{MODULE}variable \"tags\" {{ type = list(string) }}\nvariable \"hue\" {{}}\n```\n\
         With\n```hcl\ndoors = 3\n```\n### Expected Behavior\n```\nError: A kinder one\n```\n### Actual Behavior\n\
         ```\n╷\n│ \x1b[31mError: \x1b[0mStuck door\n│\n│   on main.tf line 1:\n│    1: variable \"doors\" {{}}\n╵\n```\n\
         ### Steps to Reproduce\n1. `tofu plan -var 'tags=[\"a\"]'`\n### Workaround\n```hcl\n{OUTPUT}```\n"
    ));
    assert_eq!(files(&intake)[1], ("terraform.tfvars", "doors = 3\n".to_owned()));
    assert!(!files(&intake)[0].1.contains("output"));
    let expected = "description = \"Doors \\\"$${stick}\\\"\"\n\nvariables = {\n  tags = [\"a\"]\n}\n\napply \"reported\" {\n  \
                    known_bug \"tofu = 1.9.1\" {\n    error { summary = containing(\"Stuck door\") }\n  }\n}\n";
    assert_eq!(scenario(&intake), expected);
    assert_eq!(intake.left_out, ["lines 9, 23, 27: output", "line 38: code outside the configuration's section"]);
    assert_eq!(intake.missing, ["a value for the variable `hue`: put it in `terraform.tfvars`"]);
}

#[test]
fn a_crash_is_known_by_its_panic_line() {
    let banner = "!!!!!! TERRAFORM CRASH !!!!!!\n";
    let trace =
        format!("{banner}\nPlease report it.\n\n{banner}\nthe door is ajar\ngoroutine 1 [running]:\nmain.f()\n");
    let intake = take(&format!("On Terraform v1.3.0-rc1:\n```\n{OUTPUT}```\n```\n{trace}```\n"));
    assert!(
        scenario(&intake).contains("\"terraform = 1.3.0\" {\n    crash { message = containing(\"the door is ajar\") }")
    );
}

#[test]
fn what_cannot_run_is_named_and_never_allowed() {
    let intake = take(&format!(
        "```hcl\n{CALL}resource \"aws_vpc\" \"a\" {{\n  ...\n  cidr = var.range\n  provisioner \"local-exec\" {{ command = \"true\" }}\n}}\n```\n\
         scenario.hcl:\n```hcl\nallow = [\"provisioners\"]\n```\n"
    ));
    let missing = intake.missing.join("\n");
    for part in ["`var.range`", "module `modules/shed`", "tfcorner schema hashicorp/aws bug", "--allow provisioners"] {
        assert!(missing.contains(part), "{missing}");
    }
    assert!(
        files(&intake).len() == 1 && files(&intake)[0].1.contains("  # ...\n") && !scenario(&intake).contains("allow")
    );
}

#[test]
fn a_second_version_is_left_out_and_a_root_gets_room_above_it() {
    let intake = take(&format!("```\n{OUTPUT}```\nor\n```\n{}```\n", OUTPUT.replace('1', "2")));
    assert_eq!(
        (files(&intake), &*intake.left_out[0]),
        (vec![("main.tf", OUTPUT.to_owned())], "line 8: another version of `output \"a\"`")
    );

    let intake = take(&format!("```\n# env/main.tf\n{}# modules/shed/main.tf\n{MODULE}```", CALL.replace("./", "../")));
    assert_eq!(Vec::from_iter(files(&intake).iter().map(|file| file.0)), ["env/main.tf", "modules/shed/main.tf"]);
    assert!(scenario(&intake).contains("config = \"env\"") && intake.missing == ["the release: the report names none"]);
}

#[test]
fn a_report_of_endless_blocks_is_refused() {
    assert!(Intake::of(&"locals {\n".repeat(2_001), "bug").is_err_and(|why| why.contains("limit")));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 96, ..Config::default() })]

    #[test]
    fn no_report_names_a_path_outside_or_hidden(
        parts in prop::collection::vec(prop_oneof![
            r"# (\.\./|/|~/|C:\\|\.terraform/|a/|a\.tf/|\./){0,3}(a\.tf|b\.tfvars|c\.json|\.d\.tf)\n",
            r#"module "[ab]" \{\n  source = "(\./|\.\./){1,3}(a|\.git|a\.tf|scenario\.hcl)?"\n  x = file\("c\.json"\)\n\}\n"#,
            r#"variable "x" \{\}\n|x = 1\n|\{\}\n|```\n|é\n|### Actual\n|locals \{\n"#,
        ], 0..12),
    ) {
        let files = take(&format!("```\n{}", parts.concat())).files;
        for path in files.0.keys() {
            prop_assert!(path.split('/').all(|name| !name.is_empty() && !name.starts_with(['.', '~'])), "{path}");
            prop_assert!(files.under(path).next().is_none(), "{path}");
        }
    }
}
