//! Each oracle is shown what a sound engine does, and then the same with one thing wrong.

use serde_json::json;
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::observation::{Action, Change, Crash, Observation, Plan};
use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::{Call, Rpc};

use super::outcome::Verb;
use super::{Outcome, faults};
use crate::hunt::graphs::model::{Attribute, Edit, Id, Ignored, Kind, Link, Step, Via};
use crate::hunt::graphs::state::State;
use crate::hunt::graphs::write::{Names, PLANTED, Part, starting_state};

const A: Id = Id(0);
const B: Id = Id(1);
const SILENT: [&str; 0] = [];

/// What a state holds of `box_crate.a` or `box_crate.b`.
#[derive(Clone, Copy)]
enum Stored {
    Old(Id),
    Updated(Id),
    Deposed(Id),
    New(Id),
    NewTainted(Id),
}
use Stored::*;

/// A step on two resources, of which `b` waits for `a`, and what an engine made of it.
#[derive(Clone)]
struct Run {
    start: Step,
    step: Step,
    seen: Observation,
}

fn old_id(id: Id) -> String {
    format!("<box_crate.{id}>")
}

fn object(id: Id, object_id: &str, input: &str) -> Value {
    Value::object([("id", object_id.into()), ("name", id.to_string().into()), ("input", input.into())])
}

fn change(id: Id, action: Action) -> (String, Change) {
    let (null, old) = (Value::Null(Type::Dynamic), object(id, &old_id(id), "v0"));
    let (before, after) = match action {
        Action::NoOp => (old.clone(), old),
        Action::Create => (null, object(id, "", "v0")),
        Action::Update => (old, object(id, &old_id(id), "v1")),
        Action::Delete | Action::Forget => (old, null),
        _ => (old, object(id, "", "v0")),
    };
    (format!("box_crate.{id}"), Change::new(action, before.into(), after.into()))
}

impl Run {
    fn new(start: &[Edit], edits: &[Edit], plan: [Action; 2]) -> Self {
        let pair =
            [Edit::Add(A, Kind::Managed), Edit::Add(B, Kind::Managed), Edit::Link(B, A, Link::plain(Via::DependsOn))];
        let start = Step::after(None, &[&pair, start].concat());
        let plan = Plan { resources: [change(A, plan[0]), change(B, plan[1])].into(), ..Plan::default() };
        let seen = Observation { plan: Some(plan), ..Observation::default() };
        Self { step: Step::after(Some(start.graph.clone()), edits), start, seen }
    }

    fn call(mut self, verb: Verb, id: Id, fails: bool) -> Self {
        let (null, old) = (Value::Null(Type::Dynamic), object(id, &old_id(id), "v0"));
        let (prior, planned) = match verb {
            Verb::Create => (null, object(id, &format!("new {id}"), "v0")),
            Verb::Update => (old, object(id, &old_id(id), "v1")),
            Verb::Delete => (old, null),
        };
        let diagnostics = Value::Tuple(Vec::from_iter(fails.then(|| PLANTED.into())));
        let result = if fails { prior.clone() } else { planned.clone() };
        let call = Call {
            rpc: Rpc::ApplyResourceChange.name(),
            connection: 0,
            arrival: 0,
            type_name: None,
            request: Value::object([("prior_state", prior), ("planned_state", planned)]).into(),
            response: Value::object([("new_state", result), ("diagnostics", diagnostics)]).into(),
        };
        self.seen.calls.push((Phase::Apply, call));
        if fails { self.error(PLANTED) } else { self }
    }

    fn did(self, verb: Verb, id: Id) -> Self {
        self.call(verb, id, false)
    }

    fn failed(self, verb: Verb, id: Id) -> Self {
        self.call(verb, id, true)
    }

    fn error(mut self, summary: &str) -> Self {
        let (summary, (detail, address, file, line)) = (summary.to_owned(), Default::default());
        let error = Diagnostic { severity: Severity::Error, phase: Phase::Plan, summary, detail, address, file, line };
        self.seen.diagnostics.push(error);
        self
    }

    /// The kinds of fault, if the run leaves this state.
    fn leaving(&self, stored: &[Stored]) -> Vec<String> {
        let resource = |stored: &Stored| {
            let (Old(id) | Updated(id) | Deposed(id) | New(id) | NewTainted(id)) = *stored;
            let mut object = json!({ "attributes": { "id": old_id(id), "name": id.to_string(), "input": "v0" } });
            match stored {
                Old(_) => {}
                Updated(_) => object["attributes"]["input"] = "v1".into(),
                Deposed(_) => object["deposed"] = "00000001".into(),
                New(_) | NewTainted(_) => object["attributes"]["id"] = format!("new {id}").into(),
            }
            object["status"] = matches!(stored, NewTainted(_)).then_some("tainted").into();
            json!({ "mode": "managed", "type": "box_crate", "name": id.to_string(), "instances": [object] })
        };
        let (names, after) =
            (Names::alone(false), State { resources: stored.iter().map(resource).collect(), ..State::default() });
        let part = Part { step: &self.step, names: &names };
        let outcome = Outcome::new(part, &self.seen, &starting_state(&self.start, &names), &after);
        faults(&outcome).into_iter().map(|fault| fault.kind).collect()
    }
}

fn idle() -> Run {
    Run::new(&[], &[], [Action::NoOp; 2])
}

#[test]
fn a_crash_or_an_error_is_a_fault_unless_it_was_planted_or_is_intended() {
    let untouched = [Old(A), Old(B)];
    assert_eq!(idle().error(PLANTED).leaving(&untouched), SILENT);
    assert_eq!(idle().error("Moved resource instances excluded by targeting").leaving(&untouched), SILENT);
    assert_eq!(idle().error("missing state for box_crate.a (0a1b2c3d)").leaving(&untouched), ["missing state for"]);

    let mut crashed = idle();
    crashed.seen.crash = Some(Crash { phase: Phase::Apply, message: "panic: nil map".into(), of_provider: false });
    assert!(crashed.leaving(&untouched)[0].starts_with("nil map"));
}

#[test]
fn a_cycle_is_told_by_whether_a_dependency_was_reversed() {
    let cycle = "Cycle: box_crate.a (destroy), box_crate.b (destroy)";
    assert_eq!(idle().error(cycle).leaving(&[]), ["cycle through a destroyed object"]);
    let reversed = Run::new(&[], &[Edit::Link(A, B, Link::plain(Via::Input))], [Action::NoOp; 2]);
    assert_eq!(reversed.error(cycle).leaving(&[]), ["cycle after a dependency is reversed"]);
}

#[test]
fn a_cycle_is_told_by_whether_create_before_destroy_was_lost_or_gained() {
    let (cycle, first) = ("Cycle: box_crate.a (destroy), box_crate.b", Edit::CreateBeforeDestroy(B, true));
    let kinds = |start: &[Edit], edits: &[Edit]| Run::new(start, edits, [Action::NoOp; 2]).error(cycle).leaving(&[]);
    assert_eq!(kinds(&[first], &[Edit::Remove(B)]), ["cycle after create_before_destroy is no longer inherited"]);
    assert_eq!(kinds(&[], &[first, Edit::Remove(A)]), ["cycle after create_before_destroy is gained"]);
}

#[test]
fn the_state_must_hold_just_the_objects_that_exist() {
    let replacing = Run::new(&[], &[Edit::CreateBeforeDestroy(B, true)], [Action::NoOp, Action::CreateThenDelete]);
    let stuck = replacing.clone().did(Verb::Create, B).failed(Verb::Delete, B);
    assert_eq!(stuck.leaving(&[Old(A), New(B), Deposed(B)]), SILENT);
    assert_eq!(stuck.leaving(&[Old(A), New(B)]), ["dropped from the state"]);
    assert_eq!(stuck.leaving(&[Old(A), Old(B)]), ["result not stored"]);
    assert_eq!(stuck.leaving(&[Old(A), NewTainted(B), Deposed(B)]), ["wrong taint after create"]);

    let refused = replacing.clone().failed(Verb::Create, B);
    assert_eq!(refused.leaving(&[Old(A), Old(B)]), SILENT);
    assert_eq!(refused.leaving(&[Old(A), Deposed(B)]), ["deposed with no successor"]);

    let done = replacing.did(Verb::Create, B).did(Verb::Delete, B);
    assert_eq!(done.leaving(&[Old(A), New(B)]), SILENT);
    assert_eq!(done.leaving(&[Old(A), New(B), Deposed(B)])[0], "deleted but kept");
}

#[test]
fn an_object_that_could_not_be_replaced_stays_tainted() {
    let run = Run::new(&[Edit::Taint(B)], &[], [Action::NoOp, Action::DeleteThenCreate]).failed(Verb::Delete, B);
    assert_eq!(run.leaving(&[Old(A), Old(B)]), ["taint lost"]);
}

#[test]
fn an_apply_must_do_all_of_its_plan_and_no_more() {
    let updating = Run::new(&[], &[Edit::Update(A)], [Action::Update, Action::NoOp]);
    assert_eq!(updating.leaving(&[Old(A), Old(B)]), ["change skipped"]);
    let updated = updating.did(Verb::Update, A);
    assert_eq!(updated.leaving(&[Updated(A), Old(B)]), SILENT);
    assert_eq!(updated.leaving(&[Old(A), Old(B)])[0], "stale in the state");
    assert_eq!(updated.did(Verb::Update, B).leaving(&[Updated(A), Updated(B)]), ["unplanned update"]);
}

#[test]
fn nothing_may_be_done_after_what_it_waits_for_has_failed() {
    let updating = Run::new(&[], &[Edit::Update(A), Edit::Update(B)], [Action::Update; 2]);
    let in_order = updating.clone().did(Verb::Update, A).failed(Verb::Update, B);
    assert_eq!(in_order.leaving(&[Updated(A), Old(B)]), SILENT);
    let too_early = updating.failed(Verb::Update, A).did(Verb::Update, B);
    assert_eq!(too_early.leaving(&[Old(A), Updated(B)]), ["made before its dependency"]);

    let destroying = Run::new(&[], &[Edit::Destroy], [Action::Delete; 2]);
    assert_eq!(destroying.clone().did(Verb::Delete, B).failed(Verb::Delete, A).leaving(&[Old(A)]), SILENT);
    let too_early = destroying.failed(Verb::Delete, B).did(Verb::Delete, A);
    assert_eq!(too_early.leaving(&[Old(B)]), ["deleted before its dependent"]);
}

#[test]
fn a_plan_must_follow_the_configuration_and_the_options() {
    let removed = [Edit::Remove(B), Edit::Removed { id: B, destroy: false, beside: false }];
    assert_eq!(Run::new(&[], &removed, [Action::NoOp, Action::Forget]).leaving(&[Old(A)]), SILENT);
    let destroyed = Run::new(&[], &removed, [Action::NoOp, Action::Delete]).did(Verb::Delete, B);
    assert_eq!(destroyed.leaving(&[Old(A)]), ["removed object destroyed"]);

    let kinds = |edits: &[Edit]| {
        Run::new(&[], edits, [Action::Update, Action::NoOp]).did(Verb::Update, A).leaving(&[Updated(A), Old(B)])
    };
    let trigger = |attribute| Edit::Link(B, A, Link { attribute, ..Link::plain(Via::Trigger) });
    assert_eq!(kinds(&[Edit::Ignore(A, Ignored::Replacing), trigger(Attribute::Id)]), SILENT);
    assert_eq!(kinds(&[Edit::Ignore(A, Ignored::Input)]), ["ignored change made"]);
    assert_eq!(kinds(&[trigger(Attribute::Input)]), ["trigger ignored"]);
    assert_eq!(kinds(&[Edit::Replace(B)]), ["replace option ignored"]);
    assert_eq!(kinds(&[Edit::Rename(B), Edit::Moved(B)]), ["move not made"]);
}

#[test]
fn a_whole_apply_must_leave_nothing_to_do() {
    let replanning = |action| {
        let mut run = idle();
        run.seen.replan = Some(Plan { resources: [change(A, action)].into(), ..Plan::default() });
        run.leaving(&[Old(A), Old(B)])
    };
    assert_eq!(replanning(Action::NoOp), SILENT);
    assert_eq!(replanning(Action::Update), ["resource update"]);
    assert_eq!(Run::new(&[], &[Edit::Destroy], [Action::NoOp; 2]).leaving(&[Old(A), Old(B)]), ["left by destroy"; 2]);
}
