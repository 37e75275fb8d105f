//! What the first cases show of a block, by which the others are run.

use std::time::Duration;

use tfcorner_model::observation::{Action, Instance, Observation};
use tfcorner_proto::value::{Marked, Value};

use super::observer::Trial;
use super::root_module::address;
use super::target::{Target, is_instance_of};
use super::variant::twin;

pub struct Facts {
    /// How long it took as it is written.
    pub time: Duration,
    pub settles: bool,
    /// Its first instance, if it was applied.
    pub object: Option<Marked>,
    /// Two of it can exist at once, and do not disturb each other.
    pub is_separate: bool,
    /// The provider sees no difference once one is destroyed, so it lives in the state alone.
    pub is_state_only: bool,
    /// Two that differ have the same `id`, which therefore imports neither.
    shares_id: bool,
}

/// The first instance of a block in the state that a step left.
fn instance<'a>(seen: &'a Observation, block: &str) -> Option<&'a Instance> {
    seen.state.as_ref()?.resources.iter().find(|(address, _)| is_instance_of(address, block)).map(|(_, it)| it)
}

impl Facts {
    /// `None` if the block does not work as it is written.
    pub fn of_base(target: &Target, trial: &Trial, settles: bool) -> Option<Self> {
        let (_, seen) = trial.execution.observations.first().filter(|(_, seen)| !seen.failed())?;
        Some(Self {
            time: Duration::from_millis(trial.execution.details.millis),
            settles,
            object: instance(seen, &target.address()).map(|it| it.value.clone()),
            is_separate: !target.is_real,
            is_state_only: false,
            shares_id: false,
        })
    }

    pub fn learn_from_twin(&mut self, target: &Target, trial: &Trial) {
        let seen = &trial.execution.observations;
        let (own, twin) = (target.address(), address(&twin(&target.block)));
        if let Some((own, twin)) = seen.first().and_then(|(_, first)| instance(first, &own).zip(instance(first, &twin)))
        {
            let (own, twin) = (&own.value.value, &twin.value.value);
            self.shares_id = own != twin && own.attr("id") == twin.attr("id");
        }
        let has_ended_well = seen.len() == trial.scenario.steps.len() && seen.iter().all(|(_, step)| !step.failed());
        let (Some(plan), true) = (seen.last().and_then(|(_, last)| last.plan.as_ref()), has_ended_well) else { return };
        let is_idle = |block| {
            plan.resources.iter().all(|(it, change)| change.action == Action::NoOp || !is_instance_of(it, block))
        };
        self.is_separate = is_idle(&own);
        self.is_state_only = self.is_separate && is_idle(&twin);
    }

    /// Whether its `id` may serve to import it.
    pub fn has_telling_id(&self) -> bool {
        !self.shares_id && !self.object.as_ref().and_then(|it| it.value.attr("id")).is_none_or(Value::is_null)
    }
}
