//! Takes a scenario's steps to a real engine, and brings back observations.

pub mod cli;
mod stack;
mod workspace;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use tfcorner_provider::Protocol;
pub use workspace::{NETWORK_VARIABLES, Workspace, socket_dir};

use crate::engine::{Engine, Release, Selector};
use crate::exit::Fatal;
use crate::observe::{Needs, Observation};
use crate::providers::Hosting;
use crate::results::Cause;
use crate::scenario::{Scenario, Step};

/// Why a step gave no observation.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    /// What happened says nothing about the scenario's claim.
    Unjudged(Cause, String),
}

impl Halt {
    pub fn scenario(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Scenario, message.into())
    }

    pub fn surroundings(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Surroundings, message.into())
    }
}

impl From<Halt> for Fatal {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Interrupted => Self::interrupted(),
            Halt::Unjudged(Cause::Scenario, why) => Self::usage(why),
            Halt::Unjudged(Cause::Surroundings, why) => Self::surroundings(why),
        }
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::surroundings(format!(
            "cannot work in the temporary directory `{}`: {error}",
            std::env::temp_dir().display()
        ))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub protocol: Protocol,
    /// For each launch of the engine.
    pub timeout: Duration,
    /// Keep a journal of the providers' calls.
    pub record: bool,
    /// Leave the working directory behind.
    pub keep: bool,
}

/// One step in hand: all that a driver works with.
pub struct Turn<'a> {
    pub scenario: &'a Scenario,
    pub step: &'a Step,
    pub engine: &'a Engine,
    pub needs: &'a Needs,
    pub timeout: Duration,
    pub workspace: &'a Workspace,
    pub hosting: &'a Hosting,
}

/// A way to have an engine carry out steps. One serves a whole case, and remembers what it must between steps.
pub trait Driver {
    fn step(&mut self, turn: &Turn) -> Result<Observation, Halt>;
}

/// Why `release` cannot run this step, if it cannot.
pub fn obstacle(step: &Step, release: &Release) -> Option<String> {
    let (selector, feature) = step.config.is_stack.then_some(stack::REQUIRES).or(step.kind.requires())?;
    let has_it = selector.parse::<Selector>().expect("our own selectors are valid").fits(release);
    (!has_it).then(|| format!("{release} lacks {feature}"))
}

/// A case under way: a private copy of the scenario, its providers and its state.
pub struct Session<'a> {
    scenario: &'a Scenario,
    settings: Settings,
    cli: cli::Cli,
    stack: stack::Stack,
    hosting: Hosting,
    workspace: Workspace,
}

/// What a case leaves behind.
#[derive(Debug, Default)]
pub struct Remains {
    pub kept: Option<PathBuf>,
    /// Why real objects may still exist.
    pub trouble: Option<String>,
}

impl<'a> Session<'a> {
    pub fn open(scenario: &'a Scenario, settings: Settings) -> Result<Self, Halt> {
        let workspace = Workspace::new(scenario)?;
        let hosting = Hosting::start(scenario, settings, &workspace);
        Ok(Self { scenario, settings, cli: cli::Cli::default(), stack: stack::Stack::default(), hosting, workspace })
    }

    pub fn step(&mut self, step: &Step, engine: &Engine, needs: &Needs) -> Result<Observation, Halt> {
        if !step.config.survey(engine.release.product).loads_root {
            return Err(Halt::scenario(format!(
                "{} would ignore every configuration file of step `{}`; rename the `.tofu` files, or set `requires = \"tofu\"`",
                engine.release, step.name
            )));
        }
        self.workspace.enter(&step.config.root)?;
        self.hosting.prepare(step, engine, &self.workspace)?;
        let timeout = step.timeout.unwrap_or(self.settings.timeout);
        let (workspace, hosting) = (&self.workspace, &self.hosting);
        let turn = Turn { scenario: self.scenario, step, engine, needs, timeout, workspace, hosting };
        let driver: &mut dyn Driver = if step.config.is_stack { &mut self.stack } else { &mut self.cli };
        let seen = driver.step(&turn);
        hosting.retire(hosting.grace(timeout).unwrap_or_default());
        let mut seen = Observation { misfires: hosting.misfires(step), ..seen? };
        for name in &needs.files {
            seen.files.extend(workspace.read(name)?.map(|text| (name.clone(), text)));
        }
        if step.kind.generates_only_to_look() {
            workspace.remove(cli::arguments::GENERATED)?;
        }
        Ok(seen)
    }

    /// Deletes what real providers have created. If any of it may be left, so is the working directory.
    pub fn close(self) -> Remains {
        drop(self.stack);
        let left = self.hosting.close();
        let trouble = (!left.is_empty()).then(|| {
            // A stack's state is in no file.
            let state = self.workspace.state_file().ok().filter(|file| file.exists());
            let (what, path) = state.map_or(("working directory", self.workspace.cwd()), |file| ("state", file));
            format!("real objects may still exist; the {what} is kept at `{}`:\n{}", path.display(), left.join("\n"))
        });
        Remains { kept: (self.settings.keep || trouble.is_some()).then(|| self.workspace.keep()), trouble }
    }
}
