//! The generator, the edits and each oracle, apart from any engine.

use std::sync::Arc;

use fastrand::Rng;
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::observation::{Action, Change, Crash, Instance, Observation, Plan, State};
use tfcorner_model::source::Source;
use tfcorner_proto::value::{Path, Type, Value};
use tfcorner_provider::Kind;

use super::explanations::Explanations;
use super::expr::{Expr, Form, Wrap};
use super::generate::{self, Abilities};
use super::oracles::Evidence;
use super::probe::Operation::{self, Apply, Destroy, Generate, Import, Mock, Refresh, Show};
use super::probe::{Probe, Stage};
use super::scenario::{Extent, Numbered};
use super::schema::{self, Flag, Member, Presence, Shape};
use super::sighting::{Rule, Sighting};
use super::{edits, failure, finding};
use crate::chosen_scenario::ChosenScenario;

const ADDRESS: &str = "box_crate_0.a";

fn drawn(count: u64) -> impl Iterator<Item = Probe> {
    let lives: [&[Operation]; 4] = [&[Apply, Refresh, Apply, Show, Destroy], &[Import, Apply], &[Generate], &[Mock]];
    let abilities = Abilities { ephemeral: true, actions: true };
    (0..count).map(move |seed| generate::probe(&mut Rng::with_seed(seed), lives[seed as usize % 4], abilities))
}

/// A probe with one string, `name`, which each stage configures as the next of `names`.
fn named(operation: Operation, names: &[Expr]) -> Probe {
    let member = Member { shape: Shape::Typed(Type::String), presence: Presence::Optional, flags: [].into() };
    let config = |name: &Expr| Some(Form::Mapping([("name".to_owned(), name.clone())].into()).into());
    Probe {
        kind: Kind::Resource,
        members: [("name".to_owned(), member)].into(),
        accepts_proposed: false,
        ignores: None,
        reader: None,
        stages: names.iter().map(|name| Stage { operation, config: config(name), remote: None }).collect(),
    }
}

fn renamed() -> Probe {
    named(Apply, &[Expr::string("w001x"), Expr::string("w002x")])
}

fn object(name: impl Into<Value>) -> Value {
    Value::object([("name", name.into())])
}

fn plan(action: Action, before: impl Into<Value>, after: impl Into<Value>) -> Option<Plan> {
    let change = Change::new(action, object(before).into(), object(after).into());
    Some(Plan { resources: [(ADDRESS.to_owned(), change)].into(), ..Plan::default() })
}

fn updated() -> Observation {
    Observation { plan: plan(Action::Update, "w001x", "w002x"), ..Observation::default() }
}

/// The rules that fire at the probe's last stage.
fn fired(probe: &Probe, seen: &Observation, text: Option<&str>) -> Vec<Rule> {
    let evidence =
        Evidence { numbered: Numbered { probe, number: Some(0) }, stage: probe.stages.len() - 1, seen, text };
    evidence.sightings().into_iter().map(|sighting| sighting.rule).collect()
}

fn refused(operation: Operation, summary: &str, detail: &str) -> Sighting {
    let (severity, phase, summary, detail) = (Severity::Error, Phase::Plan, summary.into(), detail.into());
    let error = Diagnostic { severity, phase, summary, detail, address: None, file: None, line: None };
    let seen = Observation { diagnostics: vec![error], ..Observation::default() };
    failure::sighting(&named(operation, &[Expr::string("a")]), 0, &seen).unwrap()
}

#[test]
fn every_probe_makes_a_scenario_that_can_be_read() {
    for probe in drawn(60) {
        assert_eq!(probe.clone().valid().as_ref(), Some(&probe));
        let sighting = Sighting { stage: probe.stages.len() - 1, extent: Extent::WHOLE, ..refused(Apply, "No", "") };
        let finding = finding::of(&probe, &sighting);
        let draft =
            Draft { place: Arc::default(), source: Some(Source::new("probe", &finding.steps)), tree: finding.tree };
        if let Err(problems) = ChosenScenario::of(draft) {
            panic!("{}\n{}", problems.message(), finding.steps);
        }
    }
}

#[test]
fn edits_shrink_a_probe_to_what_its_oracle_needs() {
    let fires = |probe: &Probe| schema::all(&probe.members).iter().any(|(_, member)| member.has(Flag::Sensitive));
    // An attribute called `id` cannot move to the top, where the provider has its own.
    let has_id = |probe: &Probe| schema::all(&probe.members).iter().any(|(name, _)| *name == "id");
    let suspects: Vec<_> = drawn(40).filter(|probe| fires(probe) && !has_id(probe)).take(5).collect();
    assert_eq!(suspects.len(), 5);
    for mut probe in suspects {
        for _ in 0..6 {
            for edit in edits::of(&probe) {
                probe = edits::edited(&probe, &edit).filter(fires).unwrap_or(probe);
            }
        }
        let members = schema::all(&probe.members);
        assert!(matches!(members[..], [(_, Member { shape: Shape::Typed(Type::String), .. })]), "{probe:?}");
        assert_eq!((probe.wraps().count(), probe.reader, probe.ignores), (0, None, None));
    }
}

#[test]
fn a_failure_is_a_crash_an_inconsistency_or_a_refusal() {
    assert!(failure::sighting(&renamed(), 0, &updated()).is_none());
    let crash = Crash { phase: Phase::Apply, message: "panic: value is marked".to_owned(), of_provider: false };
    let crashed = failure::sighting(&renamed(), 0, &Observation { crash: Some(crash), ..updated() }).unwrap();
    assert_eq!((crashed.rule, crashed.symptom.as_str()), (Rule::Crash, "value is marked"));
    assert_eq!(refused(Apply, "Error in function call", "panic in function implementation: no").rule, Rule::Crash);
    assert_eq!(refused(Apply, "Provider produced invalid plan", "").rule, Rule::Inconsistency);
    assert_eq!(refused(Apply, "Failed", "This is a bug in Terraform.").rule, Rule::Inconsistency);
    assert_eq!(refused(Apply, "Unsuitable value", "").rule, Rule::Refusal);
    assert_eq!(refused(Generate, "Unsuitable value", "").rule, Rule::Generated);
}

#[test]
fn a_signature_leaves_out_what_belongs_to_one_probe() {
    let invalid = |reason: &str| {
        let detail =
            format!("Provider \"box\" planned an invalid value for {reason}.\n\nThis is a bug in the provider.");
        refused(Apply, "Provider produced invalid plan", &detail).signature
    };
    let first =
        invalid("box_crate_1.a.rule[0]: planned value cty.StringVal(\"a)\") does not match config value cty.True");
    assert_eq!(
        first,
        invalid("box_crate_7.a.disk: planned value cty.ListVal([]cty.Value{}) does not match config value cty.False")
    );
    assert_ne!(first, invalid("box_crate_1.a.rule: block count in plan (1) doesn't match count in config (2)"));
}

#[test]
fn a_secret_leaks_if_it_is_shown_and_was_never_open() {
    let secret = |text| Expr { wraps: vec![Wrap::Sensitive], ..Expr::string(text) };
    let marked = named(Apply, &[secret("w001x"), secret("w002x")]);
    assert_eq!(fired(&marked, &updated(), Some("name = (sensitive value)")), []);
    for shown in ["w001x", "w002x"] {
        assert_eq!(fired(&marked, &updated(), Some(shown)), [Rule::Leak]);
    }
    assert_eq!(fired(&named(Apply, &[Expr::string("w002x"), secret("w002x")]), &updated(), Some("w002x")), []);
    let mut declared = renamed();
    schema::change_all(&mut declared.members, &|member| member.flags = [Flag::Sensitive].into());
    assert_eq!(fired(&declared, &updated(), Some("w002x")), [Rule::Leak]);
}

#[test]
fn a_change_is_hidden_if_a_side_an_unknown_or_the_reason_to_replace_is_not_shown() {
    assert_eq!(fired(&renamed(), &updated(), Some("w001x -> w002x")), []);
    assert_eq!(fired(&renamed(), &updated(), Some("w002x")), [Rule::HiddenChange]);
    let unknown = Observation { plan: plan(Action::Update, "a", Value::unknown(Type::String)), ..updated() };
    assert_eq!(fired(&renamed(), &unknown, Some("name = (known after apply)")), []);
    assert_eq!(fired(&renamed(), &unknown, Some("id = 1")), [Rule::HiddenChange]);
    let mut replaced = Observation { plan: plan(Action::DeleteThenCreate, "a", "b"), ..updated() };
    let change = replaced.plan.as_mut().unwrap().resources.get_mut(ADDRESS).unwrap();
    change.replace_paths.push("name".parse().unwrap());
    assert_eq!(fired(&renamed(), &replaced, Some("a -> b # forces replacement")), []);
    assert_eq!(fired(&renamed(), &replaced, Some("a -> b")), [Rule::HiddenChange]);
}

#[test]
fn a_value_is_wrong_if_it_is_lost_or_changes_though_ignored() {
    let stored = |name: &str| {
        let instance = Instance {
            value: object(name).into(),
            identity: Value::Null(Type::Dynamic).into(),
            tainted: false,
            approximate: false,
        };
        let state = State { resources: [(ADDRESS.to_owned(), instance)].into(), ..State::default() };
        Observation { applied: true, state: Some(state), ..updated() }
    };
    assert_eq!(fired(&renamed(), &stored("w002x"), None), []);
    assert_eq!(fired(&renamed(), &stored("w001x"), None), [Rule::WrongValue]);
    let ignoring = Probe { ignores: Some(Path::default()), ..renamed() };
    assert_eq!(fired(&ignoring, &updated(), None), [Rule::WrongValue]);
    assert_eq!(
        fired(&ignoring, &Observation { plan: plan(Action::NoOp, "w001x", "w001x"), ..stored("w001x") }, None),
        []
    );
}

#[test]
fn an_apply_is_unsettled_if_the_next_plan_does_anything() {
    let then = |action| Observation { replan: plan(action, "w002x", "w002x"), ..updated() };
    assert_eq!(fired(&renamed(), &then(Action::NoOp), None), []);
    assert_eq!(fired(&renamed(), &then(Action::Update), None), [Rule::Unsettled]);
}

#[test]
fn generated_configuration_is_wrong_if_it_changes_the_object() {
    let generated = named(Generate, &[Expr::string("w001x")]);
    assert_eq!(fired(&generated, &Observation { plan: plan(Action::NoOp, "a", "a"), ..updated() }, None), []);
    assert_eq!(fired(&generated, &updated(), None), [Rule::Generated]);
}

#[test]
fn an_explanation_excuses_a_probe_with_its_features_but_is_doubted_now_and_then() {
    let (explanations, blamed) = (Explanations::default(), refused(Apply, "Provider produced invalid plan", ""));
    let ignoring = Probe { ignores: Some(Path::default()), ..renamed() };
    explanations.add(&ignoring, blamed.clone());
    assert!(!explanations.excuse(&renamed(), &blamed));
    assert!(!explanations.excuse(&ignoring, &refused(Apply, "Provider produced null object", "")));
    let doubts: Vec<_> = (2..100).filter(|_| !explanations.excuse(&ignoring, &blamed)).collect();
    assert_eq!(doubts, [8, 64]);
}
