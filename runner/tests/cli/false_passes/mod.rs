//! A check that could not have failed is refused, and the wrong event satisfies none.

mod copy;
mod events;
mod names;
mod text;

use crate::rig::{Project, Ran};

const THING: &str = "resource \"corner_thing\" \"a\" { name = \"x\" }\n";

/// A step whose one `expect` block has these checks. `keys` are the step's own.
fn step(header: &str, keys: &str, checks: &str) -> String {
    format!("{header} {{\n{keys}\nexpect {{\n{checks}\n}}\n}}\n")
}

fn run(main: &str, scenario: &str) -> Ran {
    Project::new(&[("main.tf", main), ("scenario.hcl", scenario)]).run(&[])
}
