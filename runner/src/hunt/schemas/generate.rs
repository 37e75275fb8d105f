//! Draws a probe.

use fastrand::Rng;
use tfcorner_provider::Kind;

use super::draw_schema::{self, path};
use super::draw_values::Values;
use super::probe::{Operation, Probe, Stage};
use super::reader::Reader;
use super::schema::Members;
use crate::hunt::values::Draw;

/// What the engine has that older ones lack.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// Ephemeral values and resources, and write-only attributes.
    pub ephemeral: bool,
    pub actions: bool,
}

/// A probe that takes an object through these operations.
pub fn probe(rng: &mut Rng, operations: &[Operation], abilities: Abilities) -> Probe {
    let kind = match (operations[0], rng.u8(..12)) {
        (Operation::Apply | Operation::Mock, 0 | 1) => Kind::Data,
        (Operation::Apply, 2) if abilities.ephemeral => Kind::Ephemeral,
        (Operation::Apply, 3) if abilities.actions => Kind::Action,
        _ => Kind::Resource,
    };
    let members = draw_schema::members(rng, abilities.ephemeral);
    let stages = stages(Values::new(rng), kind, &members, operations);
    let ignores = rng.one_in(5).then(|| path(rng, &members));
    let reader = match rng.u8(..8) {
        0..=2 => Some(Reader::Argument(path(rng, &members))),
        3 => Some(Reader::Trigger(path(rng, &members))),
        4 => Some(Reader::Copy),
        _ => None,
    };
    let probe = Probe { kind, members, accepts_proposed: rng.one_in(4), ignores, reader, stages };
    probe.valid().expect("the first operation makes an object")
}

fn stages(mut values: Values, kind: Kind, members: &Members, operations: &[Operation]) -> Vec<Stage> {
    let (mut stages, mut last) = (Vec::new(), None);
    for &operation in operations {
        let has_remote = match (operation, kind) {
            (Operation::Mock, _) | (Operation::Refresh | Operation::Import | Operation::Generate, Kind::Resource) => {
                true
            }
            (Operation::Apply, Kind::Resource) => values.rng.one_in(3),
            (Operation::Apply, _) | (Operation::Show | Operation::Destroy, Kind::Resource) => false,
            // The rest is only for resources.
            _ => break,
        };
        let remote = has_remote.then(|| values.object(members, last.as_ref()));
        let is_configured = matches!(operation, Operation::Apply | Operation::Import | Operation::Mock);
        let config = is_configured.then(|| values.object(members, last.as_ref().or(remote.as_ref())));
        last = config.clone().or(last);
        stages.push(Stage { operation, config, remote });
    }
    stages
}
