//! Each further feature, on a small input and a large one.

use std::fs;

use serde_json::Value as Json;

use crate::measure::{self, expect, seconds};
use crate::rig::{self, Project};
use crate::scale;

/// It panics inside a function on Terraform 1.15.5.
const BUG: &str = "output \"bug\" { value = log(-1, 10) }\n";
/// It is wrong from Terraform 1.7 to 1.11 only.
const REGRESSION: &str = "output \"bug\" { value = format(\"<%v>\", null) }\n";

pub fn all() {
    triage();
    stacks();
    stand_in();
    reports();
}

/// A configuration of about so many lines, which refer to one another, with `cause` in the middle.
fn padded(cause: &str, lines: usize) -> Project {
    let resource = |n: usize| {
        let name = n.checked_sub(1).map_or("\"first\"".to_owned(), |before| format!("corner_thing.r{before}.name"));
        format!("resource \"corner_thing\" \"r{n}\" {{\n  name = {name}\n  value = {{\n    size = {n}\n  }}\n}}\n")
    };
    let mut blocks: Vec<_> = (0..lines / 6).map(resource).collect();
    blocks.insert(blocks.len() / 2, cause.to_owned());
    Project::new(&[("main.tf", &blocks.concat())])
}

fn triage() {
    let range = "terraform@>=1.5, <=1.15";
    expect(0, rig::tfcorner().args(["engines", "install", range]));
    for lines in [6, 300] {
        let time = |cause, args: &[&str]| {
            let project = padded(cause, lines);
            seconds(|| expect(0, &mut project.command(args)))
        };
        let compare = time(REGRESSION, &["compare", "case", "-e", range]);
        // The first search may fetch releases.
        let bisect = [(); 2].map(|()| time(REGRESSION, &["bisect", "case", "-e", range]))[1];
        let reduce = time(BUG, &["reduce", "case", "-e", rig::TERRAFORM, "--out", "small"]);
        println!(
            "{lines} lines, `{range}`: compare {compare:.1} s, bisect {bisect:.1} s; on one engine, reduce {reduce:.1} s"
        );
    }
}

fn stacks() {
    for components in [1, 100] {
        let stack = format!(
            "required_providers {{\nterraform = {{ source = \"terraform.io/builtin/terraform\" }}\n}}\nprovider \"terraform\" \"a\" {{}}\n\
             component \"c\" {{\nfor_each = toset([for n in range({components}) : tostring(n)])\nsource = \"./m\"\n\
             providers = {{ terraform = provider.terraform.a }}\n}}\n"
        );
        let project =
            Project::new(&[("main.tfcomponent.hcl", &stack), ("m/main.tf", "resource \"terraform_data\" \"a\" {}")]);
        let [time] = measure::side_by_side([&|| expect(0, &mut measure::run(&project, "case"))]);
        println!("applying a stack of {components} components: {time:.2} s");
    }
}

fn stand_in() {
    let Some((_, aws)) = rig::real_provider("aws") else { return };
    let types = [
        "vpc",
        "instance",
        "s3_bucket",
        "security_group",
        "sqs_queue",
        "sns_topic",
        "eip",
        "kms_key",
        "launch_template",
        "lb",
    ];
    let config: String = types.iter().map(|name| format!("resource \"aws_{name}\" \"a\" {{}}\n")).collect();
    for (all, what) in [(None, "only those types"), (Some("--all"), "every type")] {
        let project = Project::new(&[("main.tf", &config)]);
        expect(0, project.command(&["schema", "hashicorp/aws", "case", "--binary"]).arg(&aws).args(all));
        project.write("case/scenario.hcl", "provider \"hashicorp/aws\" { stand_in = \"aws.schema.json\" }");
        let size = fs::metadata(project.path("case/aws.schema.json")).unwrap().len() as f64 / 1e6;
        let [time] = measure::side_by_side([&|| expect(0, &mut measure::run(&project, "case"))]);
        let peak = measure::usage(&mut measure::run(&project, "case")).unwrap_or_default().peak_mb;
        println!(
            "applying 10 resources to a stand-in for aws, from {size:.1} MB with {what}: {time:.2} s, peak {peak:.0} MB"
        );
    }
}

fn reports() {
    let project = scale::scenarios(10);
    project.write("case/group-0/scenario-0/main.tf", "variable \"name\" {}\nresource \"corner_thing\" \"a\" {}");
    expect(1, measure::run(&project, "case").args(["--json", "ten.json"]));
    let ten: Json = serde_json::from_str(&project.read("ten.json")).unwrap();
    for count in [1_000, 10_000] {
        let copies = ten["cases"].as_array().unwrap().iter().cycle().take(count).zip(0..).map(|(case, n)| {
            let mut case = case.clone();
            (case["scenario"], case["engine"]) =
                (format!("s{}", n / 10).into(), format!("terraform@1.{}.0", n % 10).into());
            case
        });
        project.write(
            "many.json",
            serde_json::json!({ "format_version": 1, "cases": Vec::from_iter(copies) }).to_string(),
        );
        let times = ["--json", "--junit", "--markdown", "--html"].map(|format| {
            let [time] =
                measure::side_by_side([&|| expect(1, &mut project.command(&["report", "many.json", format, "out"]))]);
            format!("{format} {time:.2} s")
        });
        println!("a report of {count} cases, a tenth failed: {}", times.join(", "));
    }
}
