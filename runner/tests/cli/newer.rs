//! Releases that are newer than the matrix. None of them runs here: a real engine stands behind a wrapper, which alters
//! its output in the way that the newer one's source says.

use std::fs::{self, File};
use std::io::{Read, Write};

use prost::Message;
use tfcorner_model::providers::ProviderAddress;
use tfcorner_proto::planfile as wire;

use crate::rig::{Project, Ran, TERRAFORM, TOFU};

const MAIN: &str = r#"
resource "terraform_data" "odd" { input = toset(["a"]) }
resource "corner_refined" "plain" { prefix = "ami-" }
output "names" { value = toset(["a"]) }
"#;

/// Checks that need the types and refinements of all but `terraform_data.odd`.
const OTHERS: &str = r#"
resource "corner_refined.plain" { planned = { id = unknown({ prefix = "ami-" }) } }
output "names" { type = set(string) }
"#;

const ODD_TYPE: &str = r#"resource "terraform_data.odd" { planned = { input = typed(set(string), ["a"]) } }"#;

/// Gives `terraform_data` a block `store` in the engine's schema, as Terraform 1.16 does.
const SCHEMA_WITH_STORE: &str = r#"
if [ "$1" = providers ]; then
  store='"block_types":{"store":{"nesting_mode":"single","block":{"attributes":{"sensitive_output":{"type":"dynamic","computed":true,"sensitive":true}}}}},'
  "$REAL" "$@" | sed 's/"terraform_data":{"version":0,"block":{/&'"$store/"
  exit
fi
"#;

/// A project whose plan is recorded once, and then altered.
struct Recorded {
    project: Project,
    release: &'static str,
}

impl Recorded {
    fn new(release: &'static str) -> Self {
        let recorded = Self { project: Project::new(&[("main.tf", MAIN)]), release };
        recorded.run(r#"if [ "$1" = plan ]; then "$REAL" "$@" && cp "$out" "$HERE/recorded"; exit; fi"#, "").exits(0);
        recorded
    }

    /// Runs a plan with these checks. `script` has the project's directory in `$HERE` and the plan's file in `$out`.
    fn run(&self, script: &str, checks: &str) -> Ran {
        let project = &self.project;
        project.write("case/scenario.hcl", format!("plan \"p\" {{\nexpect {{\n{checks}\n}}\n}}"));
        project.write("launches", "");
        let prelude =
            r#"echo "$1" >> "$HERE/launches"; for word; do case $word in -out=*) out=${word#-out=};; esac; done"#;
        run_wrapped(project, self.release, &format!("HERE={:?}\n{prelude}\n{script}", project.path("")), &[])
    }

    /// Changes the entry of `terraform_data.odd` in the plan's file.
    fn alter(&self, change: impl Fn(&mut Vec<u8>)) {
        let mut bytes = Vec::new();
        let mut archive = zip::ZipArchive::new(File::open(self.project.path("recorded")).unwrap()).unwrap();
        archive.by_name("tfplan").unwrap().read_to_end(&mut bytes).unwrap();
        let mut plan = wire::Plan::decode(&bytes[..]).unwrap();
        let is_odd = |entry: &&mut Vec<u8>| wire::ResourceChange::decode(&entry[..]).unwrap().address.ends_with("odd");
        change(plan.resource_changes.iter_mut().find(is_odd).unwrap());
        let mut altered = zip::ZipWriter::new(File::create(self.project.path("altered")).unwrap());
        altered.start_file("tfplan", zip::write::SimpleFileOptions::default()).unwrap();
        altered.write_all(&plan.encode_to_vec()).unwrap();
        altered.finish().unwrap();
    }

    /// Runs with the altered file in place of the engine's. `show` is given the one that the engine can read.
    fn run_altered(&self, script: &str, checks: &str) -> Ran {
        let replay = r#"
            if [ "$1" = plan ]; then "$REAL" "$@" && cp "$HERE/altered" "$out"; exit; fi
            if [ "$1" = show ]; then exec "$REAL" show -json "$HERE/recorded"; fi"#;
        self.run(&format!("{script}{replay}"), checks)
    }

    fn launches(&self) -> String {
        self.project.read("launches").replace('\n', " ")
    }
}

fn run_wrapped(project: &Project, release: &str, script: &str, more: &[&str]) -> Ran {
    let engine = project.wrapped(release, script);
    project.finish(project.command(&["run", "case", "--json", "results.json", "-e", &engine]).args(more))
}

/// Adds `store = null` to the planned object.
fn add_store(entry: &mut Vec<u8>) {
    let mut resource = wire::ResourceChange::decode(&entry[..]).unwrap();
    let object = &mut resource.change.as_mut().unwrap().values[0].msgpack;
    // The first byte counts the entries.
    object[0] += 1;
    object.extend(b"\xa5store\xc0");
    *entry = resource.encode_to_vec();
}

/// Of two values for a field, protobuf takes the last.
fn set_reason(entry: &mut Vec<u8>, reason: i32) {
    entry.extend(wire::ResourceChange { reason, ..Default::default() }.encode_to_vec());
}

#[test]
fn a_built_in_type_with_a_new_block_is_read_by_the_schema_that_the_engine_gives() {
    let recorded = Recorded::new(TERRAFORM);
    recorded.alter(add_store);
    let checks = ODD_TYPE.replace("input =", "store = null, input =");
    recorded.run_altered(SCHEMA_WITH_STORE, &format!("{OTHERS}{checks}")).exits(0);
    assert_eq!(recorded.launches(), "plan providers ");
}

#[test]
fn what_is_unknown_in_one_object_costs_the_others_nothing() {
    let recorded = Recorded::new(TERRAFORM);
    // Terraform has no reason 14, and the last is a field of the wrong type.
    let changes: [fn(&mut Vec<u8>); 3] = [add_store, |entry| set_reason(entry, 14), |entry| entry.extend(b"\x48\x01")];
    let plain = "resource \"terraform_data.odd\" {\nreason = null\nplanned = { input = [\"a\"] }\n}";
    for change in changes {
        recorded.alter(change);
        recorded.run_altered("", &format!("{OTHERS}{plain}")).exits(0);
        assert!(recorded.launches().ends_with("show "));
    }

    let ran = recorded.run_altered("", ODD_TYPE);
    assert_eq!(ran.exits(3).says("`planned` at `input` cannot be judged: the engine stored").verdicts(), ["error"]);
    let wrong_too = format!("{ODD_TYPE}{}", OTHERS.replace("ami-", "vol-"));
    assert_eq!(recorded.run_altered("", &wrong_too).exits(1).verdicts(), ["fail"]);
    let known_to_be_wrong = r#"resource "terraform_data.odd" { planned = { id = "known" } }"#;
    assert_eq!(recorded.run_altered("", known_to_be_wrong).exits(1).verdicts(), ["fail"]);
}

#[test]
fn opentofus_imported_identity_and_new_reasons_are_read_from_the_file() {
    let recorded = Recorded::new(TOFU);
    for (number, place) in [(15, "state"), (16, "config")] {
        recorded.alter(|entry| {
            set_reason(entry, number);
            // `change { importing { identity { msgpack: nil } } }`, with the identity as field 2.
            entry.extend(b"\x4a\x07\x2a\x05\x12\x03\x0a\x01\xc0");
        });
        let keys = format!("\nimporting = true\nreason = \"forgot_because_lifecycle_destroy_in_{place}\"\nplanned");
        let checks = ODD_TYPE.replace(" planned", &keys).replace("} }", "}\n}");
        recorded.run_altered("", &format!("{OTHERS}{checks}")).exits(0);
        assert_eq!(recorded.launches(), "plan providers ");
    }
}

#[test]
fn a_state_or_a_stack_keeps_its_types_beside_an_object_that_does_not_fit_its_schema() {
    let module = "resource \"terraform_data\" \"odd\" { input = 1 }\nresource \"corner_refined\" \"plain\" {}\n\
                  terraform {\nrequired_providers {\ncorner = { source = \"hashicorp/corner\" }\n}\n}";
    let stack = "required_providers {\ncorner = { source = \"hashicorp/corner\", version = \"~> 5.0\" }\n\
                 terraform = { source = \"terraform.io/builtin/terraform\" }\n}\n\
                 provider \"corner\" \"main\" {}\nprovider \"terraform\" \"main\" {}\n\
                 component \"c\" {\nsource = \"./m\"\nproviders = { corner = provider.corner.main, terraform = provider.terraform.main }\n}";
    let cases: [(&[_], _); 2] =
        [(&[("main.tf", module)], ""), (&[("m/main.tf", module), ("main.tfcomponent.hcl", stack)], "component.c.")];
    for (files, prefix) in cases {
        let project = Project::new(files);
        let run = |input: &str| {
            let checks = format!(
                "resource \"{prefix}corner_refined.plain\" {{ applied = {{ id = typed(string, not(null)) }} }}\n\
                 resource \"{prefix}terraform_data.odd\" {{ applied = {{ input = {input} }} }}"
            );
            project.write("case/scenario.hcl", format!("apply \"a\" {{\nexpect {{\n{checks}\n}}\n}}"));
            run_wrapped(&project, TERRAFORM, SCHEMA_WITH_STORE, &[])
        };
        run("1").exits(0);
        run("typed(number, 1)").exits(3).says("cannot be judged");
    }
}

#[test]
fn a_binary_is_asked_for_its_built_in_schemas_once_and_only_when_they_are_needed() {
    let project = Project::new(&[("main.tf", "output \"a\" { value = 1 }")]);
    let run = || project.finish(project.run_command(TERRAFORM).env("TFCORNER_CACHE_DIR", project.path("cache")));
    let memo = || Some(fs::read_dir(project.path("cache/built-in")).ok()?.next()?.unwrap().path());
    run().exits(0);
    assert_eq!(memo(), None);
    project.write("case/main.tf", MAIN);
    project.write("case/scenario.hcl", format!("plan \"p\" {{\nexpect {{\n{ODD_TYPE}\n}}\n}}"));
    run().exits(0);
    let first = tfcorner_hcl::disk::Stamp::of(&memo().unwrap()).unwrap();
    run().exits(0);
    assert!(first.holds());
    fs::write(memo().unwrap(), "{ damaged").unwrap();
    run().exits(0);
}

#[test]
fn the_warning_about_reattached_providers_is_not_the_scenarios() {
    let project = Project::new(&[("main.tf", ""), ("scenario.hcl", "command \"init\" { args = [\"init\"] }")]);
    let run = |summary: &str| {
        let script = format!("printf '\\nWarning: {summary}\\n\\nThe following are set:\\n - hashicorp/corner\\n'");
        run_wrapped(&project, TERRAFORM, &script, &["--strict-warnings"])
    };
    run("Unmanaged providers are in effect").exits(0);
    run("Something else").exits(1).says("an unexpected warning: Something else");
}

#[test]
fn opentofus_reworded_usage_error_satisfies_no_check() {
    let scenario = "plan \"p\" {\nexpect {\nerror { summary = containing(\"Failed\") }\n}\n}";
    let project = Project::new(&[("main.tf", ""), ("scenario.hcl", scenario)]);
    let script = "printf 'Error: Failed to parse command-line options\\n\\nno such option\\n' >&2; exit 1";
    run_wrapped(&project, TOFU, script, &[]).exits(3).says("its command line is wrong");
}

#[test]
fn a_namespace_may_have_an_underscore() {
    assert!("app.example.com/my_org/thing".parse::<ProviderAddress>().is_ok());
    assert!("my_org/my_thing".parse::<ProviderAddress>().is_err());
}

#[test]
fn a_backend_in_the_run_block_of_a_test_is_taken_out() {
    // Terraform 1.15 refuses such a block, so these pass only without it.
    let tests = [
        ("a.tftest.hcl", "run \"r\" {\nbackend \"local\" {}\n}"),
        ("a.tftest.json", r#"{"run": {"r": {"backend": {"local": {}}}}}"#),
    ];
    for test in tests {
        let scenario = ("scenario.hcl", "command \"t\" { args = [\"test\"] }");
        Project::new(&[("main.tf", "output \"a\" { value = 1 }"), scenario, test]).run(&[]).exits(0);
    }
}
