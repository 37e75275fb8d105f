//! The oracles for a stage that succeeded: what it shows, what it stores, and whether it settles.

use std::collections::BTreeSet;

use tfcorner_hcl::write::quoted;
use tfcorner_model::observation::{Action, Change, Observation};
use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Wrap, tokens};
use super::probe::{Operation, Probe};
use super::scenario::{Extent, Numbered};
use super::schema::{Flag, Member, Presence};
use super::secrets;
use super::sighting::{Precision, Rule, Sighting};

const PLANNED: Extent = Extent { renders: false, applies: false, replans: false };
const RENDERED: Extent = Extent { renders: true, ..PLANNED };

/// What one probe showed in a launch.
pub struct Evidence<'a> {
    pub numbered: Numbered<'a>,
    pub stage: usize,
    pub seen: &'a Observation,
    /// The parts of the rendered plan or state that are about the probe and its reader.
    pub text: Option<&'a str>,
}

impl Evidence<'_> {
    pub fn sightings(&self) -> Vec<Sighting> {
        let found = [self.leak(), self.hidden_change(), self.lost_value(), self.ignored_change(), self.unsettled()];
        found.into_iter().flatten().chain(self.differs_from_generated()).collect()
    }

    fn probe(&self) -> &Probe {
        self.numbered.probe
    }

    fn operation(&self) -> Operation {
        self.probe().stages[self.stage].operation
    }

    /// The probe as a finding names it.
    fn alone(&self) -> Numbered<'_> {
        Numbered { number: None, ..self.numbered }
    }

    fn change(&self) -> Option<&Change> {
        let plan = self.seen.plan.as_ref()?;
        let changes = if self.operation() == Operation::Refresh { &plan.drift } else { &plan.resources };
        changes.get(&self.numbered.address())
    }

    fn sighting(&self, rule: Rule, symptom: &str, expected: &str, checks: String, extent: Extent) -> Option<Sighting> {
        let explanation = format!("{expected}, but {symptom}.");
        // The first plan of a stage that generates is not the one that was judged.
        let extent = Extent { applies: extent.applies || self.operation() == Operation::Generate, ..extent };
        Some(Sighting {
            rule,
            signature: symptom.into(),
            precision: Precision::Shared,
            symptom: symptom.into(),
            explanation,
            checks,
            names_probe: true,
            stage: self.stage,
            extent,
        })
    }

    fn leak(&self) -> Option<Sighting> {
        let mut secrets = secrets::of_stage(self.probe(), self.stage, self.stage);
        if let Some(change) = self.change().filter(|_| self.stage > 0) {
            // A value that stays after the configuration has stopped marking it is no secret any more.
            secrets
                .extend(&secrets::of_stage(self.probe(), self.stage - 1, self.stage) - &tokens_of(&change.after.value));
        }
        let secret = tokens(self.text?).intersection(&secrets).next()?.clone();
        let checks = format!("text {{ matches = containing({}) }}", quoted(&secret));
        self.sighting(Rule::Leak, "a sensitive value is shown", "What is sensitive should be hidden", checks, RENDERED)
    }

    fn hidden_change(&self) -> Option<Sighting> {
        let (text, change) = (self.text?, self.change()?);
        let missing = |symptom, words: &str| {
            let checks = format!("text {{ matches = not(containing({})) }}", quoted(words));
            self.sighting(Rule::HiddenChange, symptom, "The rendered plan should show each change", checks, RENDERED)
        };
        let (mut changed, mut unknown) = (BTreeSet::new(), BTreeSet::new());
        for (name, member) in &self.probe().members {
            let [before, after] = [&change.before, &change.after].map(|side| side.value.attr(name));
            let [old, new] = [before, after].map(|value| value.map(tokens_of).unwrap_or_default());
            if self.may_be_sensitive(name, member) {
                continue;
            }
            changed.extend(&old ^ &new);
            unknown.extend(
                after.and_then(|after| unknown_members(name, member, after).into_iter().find(|it| !text.contains(it))),
            );
        }
        if let Some(token) = changed.difference(&tokens(text)).next() {
            return missing("a value that changes is not shown", token);
        } else if let Some(name) = unknown.first() {
            return missing("a value that becomes unknown is not shown", name);
        } else if change.action.is_replace() && !change.replace_paths.is_empty() && !text.contains("forces replacement")
        {
            return missing("nothing is shown to force the replacement", "forces replacement");
        }
        None
    }

    /// Engines rightly hide more than the sensitive part of a value, such as the whole set that holds it.
    fn may_be_sensitive(&self, name: &str, member: &Member) -> bool {
        let mut values = self.probe().trees().filter_map(|tree| tree.get(name)).flat_map(Expr::all);
        member.any(&|inner| inner.has(Flag::Sensitive)) || values.any(|value| value.has(Wrap::Sensitive))
    }

    fn lost_value(&self) -> Option<Sighting> {
        let config = self.probe().stages[self.stage].config.as_ref()?;
        let stored = self.seen.state.as_ref()?.resources.get(&self.numbered.address())?;
        if self.probe().ignores.is_some() || !self.seen.applied {
            return None;
        }
        let kept = self.probe().members.iter().filter(|(_, member)| !member.any(&|inner| inner.has(Flag::WriteOnly)));
        let configured: String = kept.filter_map(|(name, _)| config.get(name)).map(Expr::spelling).collect();
        let lost = tokens(&configured).difference(&tokens_of(&stored.value.value)).next()?.clone();
        let checks = format!("stored {{ state = not(containing({})) }}", quoted(&lost));
        let expected = "The state should hold what is configured";
        self.sighting(Rule::WrongValue, "a configured value is lost", expected, checks, Extent::PASSING)
    }

    fn ignored_change(&self) -> Option<Sighting> {
        let change = self.change().filter(|change| change.action == Action::Update || change.action.is_replace())?;
        let ignores_all = self.probe().ignores.as_ref().is_some_and(|path| path.0.is_empty());
        let is_drift = self.operation() == Operation::Refresh;
        if !ignores_all || is_drift || change.before.value == change.after.value || self.may_merge_elements() {
            return None;
        }
        let expected = "With `ignore_changes = all` an object should stay as it is";
        self.sighting(
            Rule::WrongValue,
            "a change is planned",
            expected,
            planned(&self.alone().address(), change),
            PLANNED,
        )
    }

    fn unsettled(&self) -> Option<Sighting> {
        let replan = self.seen.replan.as_ref()?;
        let changes = if self.operation() == Operation::Refresh { &replan.drift } else { &replan.resources };
        let mut addresses = vec![(self.numbered.address(), self.alone().address())];
        if self.probe().kind != Kind::Ephemeral {
            addresses.push((self.numbered.reader_address(), self.alone().reader_address()));
        }
        let (change, address) = addresses.iter().find_map(|(address, alone)| {
            Some((changes.get(address).filter(|change| change.action != Action::NoOp)?, alone))
        })?;
        let symptom = if change.before.value == change.after.value {
            "the next plan changes what is sensitive"
        } else {
            "the next plan changes a value"
        };
        let key = if self.operation() == Operation::Refresh { "drift" } else { "action" };
        let checks = format!("replan {{\n  resource \"{address}\" {{ {key} = \"{}\" }}\n}}", change.action.name());
        let extent = Extent { renders: false, ..Extent::WHOLE };
        self.sighting(Rule::Unsettled, symptom, "An apply should leave nothing to do", checks, extent)
    }

    /// Elements of a set become one if they differ only in what a configuration that is made from the state leaves out.
    fn may_merge_elements(&self) -> bool {
        let is_left_out = |inner: &Member| inner.presence == Presence::Computed || inner.has(Flag::Sensitive);
        let may_merge = |member: &Member| member.nesting() == Some(Nesting::Set) && member.any(&is_left_out);
        self.probe().members.values().any(|member| member.any(&may_merge))
    }

    fn differs_from_generated(&self) -> Option<Sighting> {
        let change = self.change().filter(|change| change.before.value != change.after.value)?;
        if self.operation() != Operation::Generate || self.may_merge_elements() {
            return None;
        }
        let expected = "Generated configuration should describe the imported object";
        self.sighting(
            Rule::Generated,
            "it changes the object",
            expected,
            planned(&self.alone().address(), change),
            PLANNED,
        )
    }
}

fn planned(address: &str, change: &Change) -> String {
    format!("resource \"{address}\" {{ action = \"{}\" }}", change.action.name())
}

/// Those in its known strings. The prefix of an unknown is not shown.
fn tokens_of(value: &Value) -> BTreeSet<String> {
    value.as_str().map_or_else(|| value.members().flat_map(tokens_of).collect(), tokens)
}

/// The names of `member` and of the members beneath it whose part of `value` is unknown.
fn unknown_members<'a>(name: &'a str, member: &'a Member, value: &Value) -> Vec<&'a str> {
    if value.is_unknown() {
        return vec![name];
    }
    let Some(members) = member.members() else { return Vec::new() };
    let objects = if member.ty().element().is_some() { value.members().collect() } else { vec![value] };
    let of_object = |object: &Value| {
        let parts = members.iter().filter_map(|(name, member)| Some(unknown_members(name, member, object.attr(name)?)));
        parts.flatten().collect::<Vec<_>>()
    };
    objects.into_iter().flat_map(of_object).collect()
}
