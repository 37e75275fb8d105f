//! One generated type, and the stages that an object of it is taken through.

use tfcorner_proto::value::Path;
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Form, Wrap};
use super::fit::{Side, fit};
use super::reader::{Reader, valid_path};
use super::schema::{self, Flag, Member, Members, Presence, Shape, Surroundings};

const MOST_REPAIRS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// A resource, a data source, an ephemeral resource or an action.
    pub kind: Kind,
    pub members: Members,
    /// The provider plans an update just as the engine proposes it.
    pub accepts_proposed: bool,
    /// What `ignore_changes` lists. The empty path is `all`.
    pub ignores: Option<Path>,
    pub reader: Option<Reader>,
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub operation: Operation,
    /// `None` keeps the configuration of the stage before.
    pub config: Option<Expr>,
    /// The object that is imported, the members that have drifted, or the defaults of a mock.
    pub remote: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Apply,
    /// A refresh-only apply.
    Refresh,
    /// An apply with an `import` block.
    Import,
    /// The same with no configuration but what the engine generates.
    Generate,
    /// `show`, of the state.
    Show,
    /// A plan to destroy.
    Destroy,
    /// An apply and a plan under `test`, with the provider mocked.
    Mock,
}

impl Operation {
    /// Whether it leaves the state and the remote object as they are.
    pub fn only_shows(self) -> bool {
        matches!(self, Self::Show | Self::Destroy)
    }
}

impl Probe {
    /// The configuration that is in force at a stage. One that is kept from before has no unknowns any more.
    pub fn config(&self, stage: usize) -> Option<Expr> {
        let mut config = self.stages[..=stage].iter().rev().find_map(|stage| stage.config.clone())?;
        if self.stages[stage].config.is_none() {
            config.change_all(&|expr| expr.wraps.retain(|wrap| !wrap.is_unknown()));
        }
        Some(config)
    }

    /// Every configuration and remote object.
    pub fn trees(&self) -> impl Iterator<Item = &Expr> {
        self.stages.iter().flat_map(|stage| stage.config.iter().chain(&stage.remote))
    }

    pub fn trees_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.stages.iter_mut().flat_map(|stage| stage.config.iter_mut().chain(&mut stage.remote))
    }

    /// The probe without anything that engines refuse on purpose, or `None` if its stages make no sense.
    pub fn valid(mut self) -> Option<Self> {
        // One repair may call for another: an attribute that stops being write-only is then just sensitive.
        for _ in 0..MOST_REPAIRS {
            let repaired = self.clone().repaired()?;
            if repaired == self {
                break;
            }
            self = repaired;
        }
        Some(self)
    }

    fn repaired(mut self) -> Option<Self> {
        let first = self.stages.first_mut()?;
        match first.operation {
            Operation::Refresh | Operation::Show | Operation::Destroy => return None,
            Operation::Apply => first.remote = None,
            Operation::Import | Operation::Mock => {}
            Operation::Generate => self.prepare_to_generate(),
        }
        self.restrict_schema();
        for stage in &mut self.stages {
            if let Some(config) = &mut stage.config {
                fit(&self.members, config, Side::Configuration);
            }
            if let Some(remote) = &mut stage.remote {
                fit(
                    &remote_members(&self.members, stage.operation, stage.config.as_ref(), remote),
                    remote,
                    Side::Remote,
                );
            }
            stage.remote.take_if(|remote| remote.children().is_empty());
        }
        self.reader = match self.kind {
            Kind::Action => Some(Reader::Trigger(Path::default())),
            kind => self.reader.and_then(|reader| reader.valid(kind, &self.members)),
        };
        self.ignores.take_if(|_| self.kind != Kind::Resource);
        self.ignores = self.ignores.and_then(|path| valid_path(&self.members, path));
        Some(self)
    }

    fn restrict_schema(&mut self) {
        // The provider's own `id` finds the object.
        self.members.remove("id");
        let (is_resource, is_action) = (self.kind == Kind::Resource, self.kind == Kind::Action);
        // Engines choose not to pair the elements of a set in a set when they propose.
        let is_set = |member: &Member| member.nesting() == Some(Nesting::Set);
        let holds_set =
            |outer: &Member| outer.members().into_iter().flat_map(Members::values).any(|it| it.any(&is_set));
        let has_set_in_set = schema::all(&self.members).iter().any(|(_, outer)| is_set(outer) && holds_set(outer));
        self.accepts_proposed &= is_resource && !has_set_in_set;
        let accepts_proposed = self.accepts_proposed;
        schema::change_all(&mut self.members, &|member| {
            // An engine takes a prior value with an attribute that is not computed to have been configured, and
            // proposes to remove it.
            if accepts_proposed && member.is_computed() {
                for inner in member.members_mut().into_iter().flat_map(Members::values_mut) {
                    inner.presence = if inner.is_computed() { inner.presence } else { Presence::OptionalComputed };
                }
            }
            if is_action && member.is_computed() {
                member.presence = Presence::Optional;
            }
            member.flags.retain(|flag| match flag {
                Flag::Sensitive | Flag::Deprecated => true,
                Flag::WriteOnly => is_resource || is_action,
                Flag::UseStateForUnknown | Flag::Refined => is_resource,
                // A proposal has no defaults, and the provider would compare it with a plan that has.
                Flag::Default | Flag::RequiresReplace => is_resource && !accepts_proposed,
            });
        });
        schema::make_valid(&mut self.members, Surroundings::default());
    }

    /// Engines leave sensitive, deprecated and write-only values out of what they generate, write an empty string as
    /// null for the old SDK's sake, and cannot tell a list from a tuple. None of that could settle.
    fn prepare_to_generate(&mut self) {
        (self.reader, self.ignores) = (None, None);
        schema::change_all(&mut self.members, &|member| {
            member.flags.retain(|flag| !matches!(flag, Flag::Deprecated | Flag::Default));
            if member.has(Flag::WriteOnly) {
                member.presence = Presence::Optional;
            } else if member.has(Flag::Sensitive) && !member.is_computed() {
                member.presence = Presence::OptionalComputed;
            }
        });
        for tree in self.trees_mut() {
            tree.change_all(&|expr| {
                expr.wraps.clear();
                if *expr == Expr::string("") {
                    *expr = Expr::string("plain");
                }
            });
        }
    }

    /// The wraps that its configurations use.
    pub fn wraps(&self) -> impl Iterator<Item = Wrap> {
        self.trees().flat_map(Expr::all).flat_map(|expr| expr.wraps.iter().copied())
    }
}

/// The members that `remote` may set. Drift leaves the others as they are, and a mock gives only computed values that
/// are not configured.
fn remote_members(members: &Members, operation: Operation, config: Option<&Expr>, remote: &Expr) -> Members {
    let mut members = members.clone();
    members.retain(|name, member| match operation {
        Operation::Import | Operation::Generate => true,
        Operation::Apply | Operation::Refresh | Operation::Show | Operation::Destroy => remote.get(name).is_some(),
        Operation::Mock => {
            let is_given = remote.get(name).is_some_and(|value| value.form != Form::Null);
            let is_configured = config.is_some_and(|config| config.get(name).is_some());
            is_given && !is_configured && member.is_computed() && matches!(member.shape, Shape::Typed(_))
        }
    });
    members
}
