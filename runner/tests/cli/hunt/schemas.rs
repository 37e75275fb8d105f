//! The family of provider schemas on a real engine.

use super::rig::{all_show_again, causes, hunt};
use crate::rig::Project;

/// It is `found/generate-sensitive-nested-object` in the catalogue.
#[test]
fn a_round_finds_generated_configuration_that_changes_the_object() {
    let (project, engine) = (Project::new(&[]), "terraform@1.15.5");
    let ran = hunt(&project, engine, &["--only", "schemas", "--rounds", "1", "--seed", "4"]);
    assert_eq!(causes(&ran, "findings"), ["generated-config: sensitive: it changes the object"]);
    all_show_again(&project, engine, &ran);
}
