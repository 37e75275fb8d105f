//! Reaching a limit is reported as that, and can be expected.

use crate::rig::Project;

/// Makes a file reach 1 GiB without filling the disk.
const PAST_THE_LIMIT: &str = "dd if=/dev/zero bs=1 seek=1073741823 count=2";

fn expecting(kind: &str, listed: &str) -> String {
    format!("{kind} \"s\" {{\n expect {{\n {listed}\n }}\n}}")
}

#[test]
fn memory_is_limited_for_the_command_line_and_for_stacks() {
    let module = "resource \"terraform_data\" \"a\" { count = 1e7 }";
    let product = "output \"o\" {\n type = number\n value = length(setproduct(range(999), range(999), range(999)))\n}";
    for files in [[("main.tf", module)], [("main.tfcomponent.hcl", product)]] {
        let project = Project::new(&files);
        for (listed, code) in [("limit { on = \"memory\" }", 0), ("crash {}", 1)] {
            project.write("case/scenario.hcl", expecting("plan", listed));
            let ran = project.run(&["--memory", "128MiB"]);
            ran.exits(code).says(if code == 0 { "1 passed" } else { "reached the limit on memory" });
        }
    }
}

#[test]
fn a_size_without_its_unit_is_refused() {
    Project::new(&[("main.tf", "")]).run(&["--memory", "8"]).exits(2).says("8GiB");
}

#[test]
fn the_size_of_a_file_is_limited() {
    let command = format!("trap '' XFSZ; {PAST_THE_LIMIT} of=big");
    let main =
        format!("resource \"terraform_data\" \"a\" {{\n provisioner \"local-exec\" {{ command = {command:?} }}\n}}");
    let project = Project::new(&[("main.tf", &main)]);
    for (listed, code) in [("limit { on = \"file_size\" }", 0), ("error { summary = anything() }", 1)] {
        project.write("case/scenario.hcl", expecting("apply", listed));
        project.run(&["--allow", "provisioners"]).exits(code);
    }
}

#[test]
fn output_is_limited_while_the_engine_runs() {
    let project = Project::new(&[("main.tf", ""), ("scenario.hcl", &expecting("plan", "limit { on = \"output\" }"))]);
    let engine = project.wrapped_engine(&format!("trap '' XFSZ; {PAST_THE_LIMIT}; exec sleep 600"));
    project.finish(&mut project.command(&["run", "case", "-e", &engine])).exits(0);
}
