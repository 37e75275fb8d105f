//! Checks on what the engine asked the provider.

use tfcorner_proto::value::{Marked, Value};
use tfcorner_provider::Call;

use super::Calls;
use super::judge::{Judge, explained};
use super::lookup::{count, optional};
use crate::results::{Failure, Phase};

impl Judge<'_> {
    pub(super) fn calls(&self) -> Vec<Failure> {
        let counted = self.checks.calls.iter().map(|calls| self.counted(calls));
        let ordered = self.checks.sequences.iter().map(|sequence| self.ordered(sequence));
        counted.chain(ordered).filter_map(Result::err).map(|failure| *failure).collect()
    }

    fn counted(&self, calls: &Calls) -> Result<(), Box<Failure>> {
        let Some(expected) = &calls.count else { return self.at_least_one(calls).map(drop) };
        let fitting = self.fitting(calls).len();
        if fitting == 0 {
            self.comparable(calls)?;
        }
        let actual = count(fitting).into();
        self.fit_alone(expected, &actual).map_err(|miss| {
            explained(&expected.at, format!("the wrong number of `{}` calls fit", calls.rpc), miss).into()
        })
    }

    fn ordered(&self, sequence: &[Calls]) -> Result<(), Box<Failure>> {
        let mut next = 0;
        for calls in sequence {
            let position = self.at_least_one(calls)?.into_iter().find(|position| *position >= next);
            let too_early =
                || calls.filter.at.failure(format!("every such `{}` call came before the one above it", calls.rpc));
            next = position.ok_or_else(too_early)? + 1;
        }
        Ok(())
    }

    fn at_least_one(&self, calls: &Calls) -> Result<Vec<usize>, Box<Failure>> {
        let chosen = self.fitting(calls);
        if chosen.is_empty() {
            let candidates: Vec<_> = self.candidates(calls).map(|(_, call)| call).collect();
            return Err(self.none_fits(&calls.filter, &format!("`{}` call", calls.rpc), &candidates).into());
        }
        Ok(chosen)
    }

    /// No call may fail to fit just because the filter has a field that none of them has.
    fn comparable(&self, calls: &Calls) -> Result<(), Box<Failure>> {
        let candidates: Vec<_> = self.candidates(calls).map(|(_, call)| call).collect();
        for field in &calls.filter.fields {
            let open = candidates.iter().map(|call| self.fit_alone(field, call).err().filter(|miss| miss.open));
            if let Some(miss) = open.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next()) {
                let message = format!("no `{}` call can be compared at `{}`", calls.rpc, miss.path);
                return Err(explained(&field.at, message, miss).into());
            }
        }
        Ok(())
    }

    /// The positions of the calls that fit.
    fn fitting(&self, calls: &Calls) -> Vec<usize> {
        let fitting = self.candidates(calls).filter(|(_, call)| self.misses(&calls.filter, call).is_empty());
        fitting.map(|(position, _)| position).collect()
    }

    fn candidates(&self, calls: &Calls) -> impl Iterator<Item = (usize, Marked)> {
        let of_rpc = self.seen.calls.iter().enumerate().filter(|(_, (_, call))| call.rpc == calls.rpc);
        of_rpc.map(|(position, (phase, call))| (position, as_record(*phase, call)))
    }
}

fn as_record(phase: Phase, call: &Call) -> Marked {
    Marked::object([
        ("type", optional(call.type_name.as_deref()).into()),
        ("phase", Value::from(phase.name()).into()),
        ("request", call.request.clone()),
        ("response", call.response.clone()),
    ])
}
