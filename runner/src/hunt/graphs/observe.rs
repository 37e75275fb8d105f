//! Runs the steps of a generated scenario, with the calls and the state's text that the oracles need.

use std::sync::Arc;

use tfcorner_exec::Goal;
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::observation::Observation;
use tfcorner_model::scenario::{FILE_NAME, StartingState};
use tfcorner_model::source::Source;
use tfcorner_model::tree::{File, Tree};

use super::write::{Block, Files};
use crate::exit::Fatal;
use crate::hunt::lab::Lab;

/// What each of `steps` shows, from the state with this text if there is one.
pub fn observe(
    lab: &Lab,
    providers: Option<Block>,
    steps: Vec<Block>,
    files: &Files,
    state: Option<String>,
) -> Result<Vec<Observation>, Fatal> {
    // These checks are never judged. They have the calls recorded and the state's text kept.
    let stored = Block::new("stored").key("state", "containing(\"version\")");
    let expect = Block::new("expect").blocks([Block::new("call \"ApplyResourceChange\""), stored]);
    let steps = steps.into_iter().map(|step| step.blocks([&expect]));
    let source = Source::new(FILE_NAME, Block::file(&Vec::from_iter(providers.into_iter().chain(steps))));
    let mut scenario = Draft { place: Arc::default(), source: Some(source), tree: tree(files) }.parse(&[])?.remove(0);
    let (resources, outputs, providers) = Default::default();
    scenario.state = state.map(|text| Arc::new(StartingState { text, resources, outputs, providers }));
    lab.observe_scenario(&scenario, Goal::Observe { text: false, replan: true })
}

pub fn tree(files: &Files) -> Tree {
    files.iter().map(|(path, text)| (path.clone(), File::new(text.as_str()))).collect()
}
