//! Checks on what the engine asked the provider.

use tfcorner_model::check::CallCheck;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::failure::{Failure, FailureKind, Happening};
use tfcorner_proto::value::{Marked, Value};
use tfcorner_provider::Call;

use super::judge::{Judge, explained};
use super::lookup::{count, optional};

impl Judge<'_> {
    pub(super) fn calls(&self) -> Vec<Failure> {
        let counted = self.checks().calls.iter().map(|calls| self.counted(calls));
        let ordered = self.checks().sequences.iter().map(|sequence| self.ordered(sequence));
        counted.chain(ordered).filter_map(Result::err).map(|failure| *failure).collect()
    }

    fn counted(&self, calls: &CallCheck) -> Result<(), Box<Failure>> {
        let Some(expected) = &calls.count else { return self.at_least_one(calls).map(drop) };
        let fitting = self.fitting(calls).len();
        if fitting == 0 {
            self.comparable(calls)?;
        }
        let actual = count(fitting).into();
        self.fit_alone(expected, &actual)
            .map_err(|miss| explained(FailureKind::WrongCallCount(calls.rpc), &expected.at, miss).into())
    }

    fn ordered(&self, sequence: &[CallCheck]) -> Result<(), Box<Failure>> {
        let mut next = 0;
        for calls in sequence {
            let position = self.at_least_one(calls)?.into_iter().find(|position| *position >= next);
            let too_early = || FailureKind::CallOutOfOrder(calls.rpc).at(&calls.filter.at);
            next = position.ok_or_else(too_early)? + 1;
        }
        Ok(())
    }

    fn at_least_one(&self, calls: &CallCheck) -> Result<Vec<usize>, Box<Failure>> {
        let chosen = self.fitting(calls);
        if chosen.is_empty() {
            let candidates: Vec<_> = self.candidates(calls).map(|(_, call)| call).collect();
            return Err(self.none_fits(&calls.filter, Happening::Call(calls.rpc), &candidates).into());
        }
        Ok(chosen)
    }

    /// No call may fail to fit just because the filter has a field that no call of its type has.
    fn comparable(&self, calls: &CallCheck) -> Result<(), Box<Failure>> {
        let of_type =
            |call: &Marked| calls.filter.field("type").is_none_or(|field| self.fit_alone(field, call).is_ok());
        let candidates: Vec<_> = self.candidates(calls).map(|(_, call)| call).filter(of_type).collect();
        for field in &calls.filter.fields {
            let open = candidates.iter().map(|call| self.fit_alone(field, call).err().filter(|miss| miss.open));
            if let Some(miss) = open.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next()) {
                return Err(
                    explained(FailureKind::CallsNotComparable(calls.rpc, miss.path.clone()), &field.at, miss).into()
                );
            }
        }
        Ok(())
    }

    /// The positions of the calls that fit.
    fn fitting(&self, calls: &CallCheck) -> Vec<usize> {
        let fitting = self.candidates(calls).filter(|(_, call)| self.misses(&calls.filter, call).is_empty());
        fitting.map(|(position, _)| position).collect()
    }

    fn candidates(&self, calls: &CallCheck) -> impl Iterator<Item = (usize, Marked)> {
        let of_rpc = self.seen.calls.iter().enumerate().filter(|(_, (_, call))| call.rpc == calls.rpc.name());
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
