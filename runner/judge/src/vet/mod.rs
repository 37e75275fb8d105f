//! Refuses, before anything runs, what could only ever pass: a check that names nothing, and a block that no engine
//! would be held to.

use tfcorner_model::problem::Problems;
use tfcorner_model::scenario::Scenario;

mod addresses;
mod blocks;
mod calls;
mod stacks;
mod subjects;

/// All that is vacuous in the scenarios of one file: its rows, or just the one.
pub fn vacuous(rows: &[Scenario]) -> Problems {
    let mut problems = blocks::unreachable(rows);
    for scenario in rows {
        let misfits = stacks::misfits(scenario);
        if misfits.is_empty() {
            problems.extend(subjects::unknown(scenario));
            problems.extend(calls::unknown(scenario));
        }
        problems.extend(misfits);
    }
    Problems(problems)
}
