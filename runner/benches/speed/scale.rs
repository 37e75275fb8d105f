//! How our own time and memory grow with the input.

use crate::measure::{self, expect, side_by_side};
use crate::rig::Project;

/// Scenarios of an ordinary size, in groups.
pub fn scenarios(count: usize) -> Project {
    let project = Project::new(&[]);
    for n in 0..count {
        let dir = format!("case/group-{}/scenario-{n}", n / 50);
        let config = format!(
            "variable \"name\" {{}}\n\nresource \"corner_thing\" \"a\" {{\n  name  = var.name\n  value = {{ n = {n} }}\n}}\n"
        );
        let checks = format!(
            "action = \"create\"\nplanned = {{ id = unknown(), name = matching(\"^n[0-9]+$\"), value = {{ n = {n} }} }}"
        );
        let step = format!(
            "plan \"p\" {{\nvariables = {{ name = \"n{n}\" }}\nexpect {{\nresource \"corner_thing.a\" {{\n{checks}\n}}\n}}\n}}"
        );
        project.write(&format!("{dir}/main.tf"), config);
        project.write(&format!("{dir}/scenario.hcl"), format!("description = \"Scenario {n}.\"\n{step}\n"));
    }
    project
}

pub fn listing() {
    let project = scenarios(2000);
    let [list] = side_by_side([&|| expect(0, &mut project.command(&["list", "case"]))]);
    project.write("case/group-39/scenario-1999/scenario.hcl", "aply \"a\" {}");
    let [invalid] = side_by_side([&|| expect(2, &mut measure::run(&project, "case"))]);
    println!("2,000 scenarios: `list` {list:.2} s; reporting an invalid one {invalid:.2} s");
}

fn planned(config: &str, checks: &str) -> Project {
    Project::new(&[
        ("main.tf", config),
        ("scenario.hcl", &format!("plan \"p\" {{\ntimeout = \"10m\"\nexpect {{\n{checks}\n}}\n}}")),
    ])
}

pub fn resources(count: usize) -> Project {
    let checks = (0..count).map(|n| format!("resource \"corner_thing.a[{n}]\" {{ planned = {{ value = {n} }} }}\n"));
    planned(
        &format!("resource \"corner_thing\" \"a\" {{\ncount = {count}\nvalue = count.index\n}}"),
        &checks.collect::<String>(),
    )
}

fn set_elements(count: usize) -> Project {
    let elements = |element: fn(usize) -> String| (0..count).map(element).collect::<Vec<_>>().join(", ");
    let given = elements(|n| format!("{{ key = \"k{n}\", size = {n} }}"));
    let expected = elements(|n| format!("{{ key = \"k{n}\", size = not_null() }}"));
    let config = format!("resource \"corner_thing\" \"a\" {{ value = toset([{given}]) }}");
    planned(&config, &format!("resource \"corner_thing.a\" {{ planned = {{ value = [{expected}] }} }}"))
}

fn bytes(count: usize) -> Project {
    let checks = "resource \"corner_thing.a\" { planned = { name = matching(\"é!$\") } }";
    let project = planned("resource \"corner_thing\" \"a\" { name = file(\"value\") }", checks);
    project.write("case/value", "12345678é".repeat(count / 10) + "!");
    project
}

pub fn tenfold() {
    // The kernel reports CPU time in steps of 10 ms, so that of a quick case is taken from one run over several copies.
    // Copies of scenarios would be more scenarios.
    let inputs = [
        ("scenarios", 200, [1, 1], scenarios as fn(usize) -> Project),
        ("resources", 500, [30, 3], resources),
        ("set elements", 500, [30, 3], set_elements),
        ("bytes in a value", 1_000_000, [30, 3], bytes),
    ];
    for (what, size, [small_copies, large_copies], make) in inputs {
        let cost = |size: usize, copies: usize| {
            let projects: Vec<_> = (0..copies).map(|_| make(size)).collect();
            let mut command = measure::run(&projects[0], "case");
            let one = measure::usage(command.args(["-j", "1"]))?;
            command.args(projects[1..].iter().map(|project| project.path("case")));
            let all = if copies == 1 { one } else { measure::usage(&mut command)? };
            Some((all.own_seconds / copies as f64, one.peak_mb))
        };
        let small_and_large = cost(size, small_copies).zip(cost(size * 10, large_copies));
        let Some(((time, memory), (more_time, more_memory))) = small_and_large else { return };
        println!(
            "{size} and {} {what}: own CPU {time:.3} and {more_time:.2} s ({:.1} times), peak {memory:.0} and {more_memory:.0} MB ({:.1} times)",
            size * 10,
            more_time / time,
            more_memory / memory,
        );
    }
}
