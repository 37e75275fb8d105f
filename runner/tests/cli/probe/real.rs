//! A bug of a released provider.

use super::runs::{probe, rules};
use crate::rig::{Project, real_provider};

#[test]
fn a_negative_length_panics_the_random_provider() {
    let Some((_, binary)) = real_provider("random") else { return };
    let project = Project::new(&[("main.tf", "resource \"random_id\" \"a\" { byte_length = 4 }\n")]);
    std::os::unix::fs::symlink(binary, project.path("random")).unwrap();
    let ran = probe(&project, "--apply --family negative --provider hashicorp/random=random");
    assert_eq!(rules(ran.exits(1), "findings"), ["crash"]);
    ran.says("makeslice: len out of range").says("in provider.(*idResource).Create");
    assert_eq!(project.leftovers(), [] as [std::path::PathBuf; 0]);
}
